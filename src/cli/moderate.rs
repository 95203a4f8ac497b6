//! `doorsrv players ban`, `unban` and `level`.

use std::str::FromStr;

use anyhow::{Result, ensure};
use kit::Ended;

use super::output;
use super::players::find;
use crate::clock::{self, Calendar};
use crate::config::{LEVELS, USUAL_LEVEL};
use crate::home::Home;
use crate::inbox::{self, Calls, Order};
use crate::store::Store;
use crate::store::moderation::{self, PlayerBan};

const MAX_REASON: usize = 200;

#[derive(clap::Args)]
pub struct BanArgs {
    player: String,
    /// For this long [default: for good]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    minutes: Option<u32>,
    /// The same, in days
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u16).range(1..))]
    days: Option<u16>,
    /// What the player is told
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
}

/// A level, or `None` to leave it to the BBS.
#[derive(Clone, Copy)]
pub struct Level(Option<u16>);

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(level) if LEVELS.contains(&level) => Ok(Self(Some(level))),
            _ if text.eq_ignore_ascii_case("none") => Ok(Self(None)),
            _ => Err(format!(
                "give a whole number from 0 to {}, or none",
                LEVELS.end()
            )),
        }
    }
}

pub async fn ban(home: &Home, store: &Store, calendar: &Calendar, args: BanArgs) -> Result<()> {
    let (player, reason) = (find(store, &args.player).await?, text::clean(&args.reason));
    ensure!(
        reason.chars().count() <= MAX_REASON,
        "a reason has at most {MAX_REASON} characters"
    );
    let minutes = args
        .minutes
        .or(args.days.map(|days| u32::from(days) * 24 * 60));
    let until = minutes.map(|minutes| clock::now().timestamp() + 60 * i64::from(minutes));
    let (id, ban) = (player.id, PlayerBan { until, reason });
    store.write(move |db| moderation::ban(db, id, &ban)).await?;
    inbox::post(
        home,
        &Order::End(Calls::Player { id, except: None }, Ended::Kicked),
    );
    let length = until.map_or("for good".to_owned(), |until| {
        format!("until {}", output::time(calendar.at_second(until)))
    });
    output::say(format!("{} is banned {length}.", player.name))
}

pub async fn unban(store: &Store, wanted: &str) -> Result<()> {
    let player = find(store, wanted).await?;
    let was_banned = store
        .write(move |db| moderation::unban(db, player.id))
        .await?;
    ensure!(was_banned, "{} is not banned", player.name);
    output::say(format!("The ban on {} is lifted.", player.name))
}

pub async fn level(store: &Store, wanted: &str, Level(level): Level) -> Result<()> {
    let player = find(store, wanted).await?;
    store
        .write(move |db| moderation::set_level(db, player.id, level))
        .await?;
    output::say(match level {
        Some(level) => format!("{} has level {level}.", player.name),
        None => format!(
            "{} has the level that a BBS gives, or else {USUAL_LEVEL}.",
            player.name
        ),
    })
}
