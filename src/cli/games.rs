//! `doorsrv games`: single scores.

use anyhow::{Result, ensure};
use kit::{DoorInfo, Moment, Week};
use serde::Serialize;

use super::output::{self, Format, or_dash};
use super::{existing_server, players};
use crate::doors;
use crate::home::Home;
use crate::store::players::Origin;
use crate::store::scores;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only this door's
    #[arg(long, value_parser = doors::find)]
    door: Option<&'static DoorInfo>,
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
}

#[derive(Serialize)]
struct Row {
    id: i64,
    door: String,
    board: Option<String>,
    name: String,
    origin: Origin,
    score: i64,
    week: Week,
    began: Moment,
}

pub async fn run(home: Home, args: Args) -> Result<()> {
    let server = &existing_server(home)?;
    if let Some(Action::Remove { id }) = args.action {
        let removed = server.store.write(move |db| scores::remove(db, id)).await?;
        ensure!(removed, "there is no game {id}; `doorsrv games` lists them");
        return players::changed(server, format!("Removed game {id}.")).await;
    }
    let player = match &args.player {
        Some(wanted) => Some(players::find(server, wanted).await?.id),
        None => None,
    };
    let (door, calendar) = (
        args.door.map(|door| door.name),
        server.settings().config.calendar,
    );
    let games = server
        .store
        .read(move |db| scores::latest(db, door, player, args.last))
        .await?;
    let rows = games.into_iter().map(|game| Row {
        id: game.id,
        door: game.door,
        board: Some(game.board).filter(|board| !board.is_empty()),
        name: game.player.name,
        origin: game.player.origin,
        score: game.points,
        week: game.week,
        began: calendar.at_second(game.began),
    });
    let headings = ["Id", "Began", "Door", "Board", "Name", "Origin", "Score"];
    output::list(
        args.format,
        rows,
        "There are no such games.",
        headings,
        |row| {
            [
                row.id.to_string(),
                output::time(row.began),
                row.door,
                or_dash(row.board),
                row.name,
                row.origin.to_string(),
                row.score.to_string(),
            ]
        },
    )
}
