//! A player's place in a story: the machine and its screen, as they were when the call ended.
//!
//! The body of a value is a line of JSON, and then the machine's own snapshot.

use std::borrow::Cow;
use std::sync::Arc;

use kit::{Format, Host, HostError, Unreadable};
use serde::{Deserialize, Serialize};
use zmachine::{Machine, Options, Story, Undone};

use crate::built_in;
use crate::game::Playthrough;
use crate::game::moves::Moves;
use crate::model::Model;
use crate::slots::Slot;

const PREFIX: &str = "place/";
const FORMAT: Format = Format(1);

#[derive(Serialize, Deserialize)]
struct Head<'a> {
    ranked: bool,
    /// Whether a bare pair on the status line is known to be the score and the moves.
    #[serde(default)]
    counts_moves: bool,
    #[serde(default)]
    moves: Moves,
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

pub fn encode(game: &Playthrough, model: &Model) -> Vec<u8> {
    let head = Head {
        ranked: game.ranked,
        counts_moves: game.status_score.counts_moves,
        moves: game.moves,
        screen: Cow::Borrowed(model),
    };
    let json = serde_json::to_vec(&head).expect("a screen is plain data");
    FORMAT.wrap(&[&json, b"\n", &game.machine.snapshot()])
}

/// Takes back a turn that broke or did not end, and encodes the place before it, if undo can.
pub fn before_turn(game: &mut Playthrough, model: &Model) -> Option<Vec<u8>> {
    let prompt = match game.machine.undo() {
        Undone::Nothing => return None,
        Undone::ToPrompt => ">",
        Undone::ByStory => "",
    };
    let mut screen = model.clone();
    screen.echo("\n");
    screen.aside("[That turn did not finish, so it is undone.]");
    screen.echo(prompt);
    screen.mark_read();
    Some(encode(game, &screen))
}

/// The error says why the place is of no use.
pub fn decode(
    value: &[u8],
    story: Arc<Story>,
    options: Options,
) -> Result<(Playthrough, Model), String> {
    let damaged = || Unreadable::Damaged.to_string();
    let rest = FORMAT.body(value).map_err(|why| why.to_string())?;
    let end = rest
        .iter()
        .position(|&byte| byte == b'\n')
        .ok_or_else(damaged)?;
    let head: Head = serde_json::from_slice(&rest[..end]).map_err(|_| damaged())?;
    let resume = |story| Machine::resume(story, options.clone(), &rest[end + 1..]);
    let machine = resume(story.clone())
        .or_else(|error| built_in::in_another_release(&story, error, resume))
        .map_err(|error| error.to_string())?;
    let mut game = Playthrough::restored(machine, head.ranked);
    game.status_score.counts_moves = head.counts_moves;
    game.moves = head.moves;
    Ok((game, head.screen.into_owned()))
}
