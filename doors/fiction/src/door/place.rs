//! A player's place in a story: the machine and its screen, as they were when the call ended.
//!
//! A value is a format byte, a line of JSON, and the machine's own snapshot.

use std::borrow::Cow;
use std::sync::Arc;

use kit::{Host, HostError};
use serde::{Deserialize, Serialize};
use zmachine::{Machine, Options, Story};

use crate::game::Game;
use crate::model::Model;
use crate::slots::Slot;

const PREFIX: &str = "place/";
const FORMAT: u8 = 1;

#[derive(Serialize, Deserialize)]
struct Head<'a> {
    ranked: bool,
    screen: Cow<'a, Model>,
}

pub fn key(story_id: &str) -> String {
    format!("{PREFIX}{story_id}")
}

/// The places that a player has, as slots with no name.
pub async fn list(host: &dyn Host) -> Result<Vec<Slot>, HostError> {
    let places = host.list(PREFIX).await?.into_iter().map(|stored| Slot {
        story_id: stored.key.trim_start_matches(PREFIX).to_owned(),
        key: stored.key,
        name: String::new(),
        bytes: stored.bytes,
        saved: stored.saved,
    });
    Ok(places.collect())
}

pub fn encode(game: &Game, model: &Model) -> Vec<u8> {
    let head = Head {
        ranked: game.ranked,
        screen: Cow::Borrowed(model),
    };
    let json = serde_json::to_vec(&head).expect("a screen is plain data");
    [&[FORMAT], &json[..], b"\n", &game.machine.snapshot()].concat()
}

/// The error says why the place is of no use.
pub fn decode(value: &[u8], story: Arc<Story>, options: Options) -> Result<(Game, Model), String> {
    let damaged = || "it is damaged".to_owned();
    let rest = match value {
        [FORMAT, rest @ ..] => rest,
        [(FORMAT..), ..] => return Err("it was kept by a newer version of doorsrv".to_owned()),
        _ => return Err(damaged()),
    };
    let end = rest
        .iter()
        .position(|&byte| byte == b'\n')
        .ok_or_else(damaged)?;
    let head: Head = serde_json::from_slice(&rest[..end]).map_err(|_| damaged())?;
    let machine =
        Machine::resume(story, options, &rest[end + 1..]).map_err(|error| error.to_string())?;
    Ok((
        Game {
            machine,
            ranked: head.ranked,
        },
        head.screen.into_owned(),
    ))
}
