//! `doorsrv players`: the list, and the sysop's changes to it.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::{Result, bail, ensure};
use kit::{Ended, Moment};
use rand::seq::IndexedRandom;
use serde::Serialize;

use super::output::{self, Format, or_dash};
use super::{existing_board, moderate};
use crate::accounts;
use crate::accounts::passwords::Passwords;
use crate::bulletins;
use crate::clock::Calendar;
use crate::home::Home;
use crate::ids::{Origin, Player, PlayerId};
use crate::inbox::{self, Calls, Order, Speech};
use crate::nodes::NodeTable;
use crate::priority::Priority;
use crate::settings::Settings;
use crate::store::{Store, players};

/// No two of these look alike.
const PASSWORD_LETTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

#[derive(clap::Args)]
#[command(after_help = "A player is given by name, or by an id from the list, written id:7.")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List all players (the default)
    List,
    /// Change the name that a player shows and logs in with
    Rename { player: String, name: String },
    /// Give all that one player has to another; both ways in then lead to that one
    Merge { from: String, into: String },
    /// Give an account a new password, and print it
    Password {
        player: String,
        /// Read the password from standard input
        #[arg(long)]
        stdin: bool,
    },
    /// Keep a person out, from whatever address or BBS they call, and end their calls
    Ban(moderate::BanArgs),
    /// Lift such a ban
    Unban { player: String },
    /// Give a player a level, in place of any that a BBS gives; `none` takes it back
    Level {
        player: String,
        level: moderate::Level,
    },
    /// Remove a player with all scores, saved games and calls
    Remove { player: String },
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    player: Player,
    games: i64,
    created: Moment,
    last_call: Option<Moment>,
    /// The one that the sysop gave.
    level: Option<u16>,
    ban: Option<Ban>,
}

#[derive(Serialize)]
struct Ban {
    until: Option<Moment>,
    reason: String,
}

pub async fn run(home: &Home, args: Args) -> Result<()> {
    let (store, settings) = &existing_board(home)?;
    let done = match args.action.unwrap_or(Action::List) {
        Action::List => return list(store, &settings.config.calendar, args.format).await,
        Action::Password { player, stdin } => {
            return reset_password(home, store, &player, stdin).await;
        }
        Action::Ban(ban) => {
            return moderate::ban(home, store, &settings.config.calendar, ban).await;
        }
        Action::Unban { player } => return moderate::unban(store, &player).await,
        Action::Level { player, level } => return moderate::level(store, &player, level).await,
        Action::Rename { player, name } => rename(store, &player, &name).await?,
        Action::Merge { from, into } => {
            let (from, into) = (
                offline(home, store, &from).await?,
                find(store, &into).await?,
            );
            ensure!(from.id != into.id, "those are the same player");
            let doors = settings.catalog.all.infos();
            let merging = store.write(move |db| players::merge(db, &doors, from.id, into.id));
            let note = merging.await?.map_or(String::new(), |name| {
                format!(" External doors knew both, and what they keep under {name:?} is now out of reach.")
            });
            let merge = Speech::Merge {
                from: from.id,
                into: into.id,
            };
            inbox::post(home, &Order::Talk(merge));
            format!("Merged {} into {}.{note}", from.name, into.name)
        }
        Action::Remove { player } => {
            let Player { id, name, .. } = offline(home, store, &player).await?;
            store.write(move |db| players::remove(db, id)).await?;
            format!("Removed {name}.")
        }
    };
    changed(home, settings, done)
}

/// Reports a change, and brings the bulletins in line with it.
pub(super) fn changed(home: &Home, settings: &Settings, done: String) -> Result<()> {
    let bulletins = bulletins::write_all(home, settings);
    output::say(done).and(bulletins)
}

/// The one player that a name or `id:7` stands for.
pub(super) async fn find(store: &Store, wanted: &str) -> Result<Player> {
    let (id, name) = (
        wanted.strip_prefix("id:").and_then(|id| id.parse().ok()),
        wanted.to_owned(),
    );
    let finding = store.read(move |db| match id {
        Some(id) => Ok(Vec::from_iter(players::by_id(db, PlayerId(id))?)),
        None => players::named(db, &name),
    });
    let mut found = finding.await?;
    match found.len() {
        0 => bail!("there is no player {wanted:?}; `doorsrv players` lists them"),
        1 => Ok(found.remove(0)),
        _ => {
            let choices: Vec<_> = found
                .iter()
                .map(|player| format!("id:{} ({})", player.id.0, player.origin))
                .collect();
            bail!(
                "several players are called {wanted:?}; say which: {}",
                choices.join(", ")
            )
        }
    }
}

/// The same, refusing one who is on: the game in play would have nobody to belong to.
async fn offline(home: &Home, store: &Store, wanted: &str) -> Result<Player> {
    let player = find(store, wanted).await?;
    let everyone = NodeTable::open(home)?.everyone();
    if let Some(on) = everyone
        .iter()
        .find(|on| on.who.player().is_some_and(|on| on.id == player.id))
    {
        bail!(
            "{} is on node {1}; wait, or run `doorsrv kick {1}` first",
            player.name,
            on.node
        );
    }
    Ok(player)
}

async fn list(store: &Store, calendar: &Calendar, format: Format) -> Result<()> {
    let rows = store
        .read(players::list)
        .await?
        .into_iter()
        .map(|listed| Row {
            player: listed.player,
            games: listed.games,
            created: calendar.at_second(listed.created),
            last_call: listed.last_call.map(|time| calendar.at_second(time)),
            level: listed.level,
            ban: listed.ban.map(|ban| Ban {
                until: ban.until.map(|time| calendar.at_second(time)),
                reason: ban.reason,
            }),
        });
    let headings = [
        "Id",
        "Name",
        "Origin",
        "Games",
        "Last call",
        "Level",
        "Banned until",
    ];
    output::list(format, rows, "There are no players yet.", headings, |row| {
        let Player { id, name, origin } = row.player;
        [
            id.0.to_string(),
            name,
            origin.to_string(),
            row.games.to_string(),
            or_dash(row.last_call.map(output::time)),
            or_dash(row.level),
            or_dash(
                row.ban
                    .map(|ban| ban.until.map_or("for good".into(), output::time)),
            ),
        ]
    })
}

async fn rename(store: &Store, wanted: &str, name: &str) -> Result<String> {
    let player = find(store, wanted).await?;
    let name = match player.origin {
        Origin::Account => accounts::tidy_handle(name)?,
        _ => text::clean(name),
    };
    ensure!(
        (1..=64).contains(&name.chars().count()),
        "a name has 1 to 64 characters"
    );
    let done = format!("{} is now {name}.", player.name);
    let renamed = store
        .write(move |db| players::rename(db, &player, &name))
        .await?;
    ensure!(
        renamed,
        "another player has that name; `doorsrv players merge` joins two"
    );
    Ok(done)
}

/// The first line of standard input, which may be a file from any editor.
fn read_line() -> io::Result<String> {
    let (mut input, mut bytes) = (io::stdin().lock().take(1024), Vec::new());
    if io::stdin().is_terminal() {
        input.read_until(b'\n', &mut bytes)?;
    } else {
        input.read_to_end(&mut bytes)?;
    }
    Ok(text::decode(&bytes)
        .lines()
        .next()
        .unwrap_or_default()
        .to_owned())
}

async fn reset_password(home: &Home, store: &Store, wanted: &str, from_stdin: bool) -> Result<()> {
    let player = find(store, wanted).await?;
    let (password, done) = if from_stdin {
        (read_line()?, format!("{} has a new password.", player.name))
    } else {
        let letter = |_| {
            PASSWORD_LETTERS
                .choose(&mut rand::rng())
                .copied()
                .map(char::from)
        };
        let password: String = (0..12).filter_map(letter).collect();
        let done = format!("The new password of {} is {password}", player.name);
        (password, done)
    };
    let hash = Passwords::start(Priority::Equal)?.hash(password).await?;
    let has_account = store
        .write(move |db| players::set_password(db, player.id, &hash))
        .await?;
    ensure!(
        has_account,
        "{} comes from {} and has no password here",
        player.name,
        player.origin
    );
    let calls = Calls::Player {
        id: player.id,
        except: None,
    };
    inbox::post(home, &Order::End(calls, Ended::PasswordChanged));
    output::say(done)
}
