//! `doorsrv games`: single scores.

use anyhow::{Result, ensure};
use kit::{Moment, Week};
use serde::Serialize;

use super::output::{self, Format, or_dash};
use super::{existing_board, players, ranked_door, replays, table_of};
use crate::home::Home;
use crate::ids::Origin;
use crate::settings::Settings;
use crate::store::scores;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only this door's
    #[arg(long)]
    door: Option<String>,
    /// Only those in this mode of that door
    #[arg(long, value_name = "NAME", requires = "door")]
    mode: Option<String>,
    /// Only this player's: a name, or id:7
    #[arg(long)]
    player: Option<String>,
    /// How many, newest first
    #[arg(long, value_name = "N", default_value_t = 20)]
    last: u32,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove one score; tables, winners and bulletins follow
    Remove { id: i64 },
    /// Play a game again from its replay, and fail unless that gives its score
    Verify { id: i64 },
    /// Show a game's replay in this terminal, or as text if the output is piped
    Replay { id: i64 },
}

#[derive(Serialize)]
struct Row {
    id: i64,
    door: String,
    mode: Option<String>,
    #[serde(rename = "board")]
    leaderboard: Option<String>,
    name: String,
    origin: Origin,
    score: i64,
    week: Week,
    began: Moment,
    replay: bool,
}

pub async fn run(home: &Home, args: Args) -> Result<()> {
    let find = |name: String| ranked_door(&Settings::read(home).0.catalog, &name);
    let door = args
        .door
        .map(find)
        .transpose()?
        .map(|door| table_of(&door, args.mode.as_deref()).map(|table| table.name.clone()))
        .transpose()?;
    let (store, settings) = existing_board(home)?;
    let doors = settings.catalog.all.ranked();
    if let Some(Action::Remove { id }) = args.action {
        let removing = store.write(move |db| scores::remove(db, &doors.infos(), id));
        ensure!(
            removing.await?,
            "there is no game {id}; `doorsrv games` lists them"
        );
        return players::changed(home, &settings, format!("Removed game {id}."));
    }
    if let Some(Action::Verify { id }) = args.action {
        return replays::verify(id, &replays::find(&store, &settings, id).await?);
    }
    if let Some(Action::Replay { id }) = args.action {
        return replays::show(id, &replays::find(&store, &settings, id).await?).await;
    }
    let player = match &args.player {
        Some(wanted) => Some(players::find(&store, wanted).await?.id),
        None => None,
    };
    let reading = store.read(move |db| scores::latest(db, door.as_deref(), player, args.last));
    let games = reading.await?;
    let rows = games.into_iter().map(|game| Row {
        id: game.id,
        door: game.door,
        mode: game.mode,
        leaderboard: Some(game.leaderboard).filter(|name| !name.is_empty()),
        name: game.player.name,
        origin: game.player.origin,
        score: game.points,
        week: game.week,
        began: settings.config.calendar.at_second(game.began),
        replay: game.has_replay,
    });
    let headings = [
        "Id", "Began", "Door", "Board", "Name", "Origin", "Score", "Replay",
    ];
    output::list(
        args.format,
        rows,
        "There are no such games.",
        headings,
        |row| {
            [
                row.id.to_string(),
                output::time(row.began),
                match row.mode {
                    Some(mode) => format!("{}/{mode}", row.door),
                    None => row.door,
                },
                or_dash(row.leaderboard),
                row.name,
                row.origin.to_string(),
                row.score.to_string(),
                or_dash(row.replay.then(|| "yes".to_owned())),
            ]
        },
    )
}
