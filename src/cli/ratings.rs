//! `doorsrv ratings`: the ratings in one door's matches.

use anyhow::Result;
use serde::Serialize;

use super::BadArgument;
use super::output::{self, Format};
use crate::home::Home;
use crate::ids::Origin;
use crate::settings::Settings;
use crate::store::{self, Store, ratings};

#[derive(clap::Args)]
pub struct Args {
    /// wheel, letters or tt
    door: String,
    /// Only the best N [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Row {
    rank: usize,
    name: String,
    origin: Origin,
    rating: i64,
    matches: i64,
    wins: i64,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let (settings, _mistakes) = Settings::read(home);
    let door = settings.catalog.all.find(&args.door);
    let door = door.map_err(|no| BadArgument(no.to_string()))?;
    let none = || BadArgument(format!("{} has no matches, and so no ratings", args.door));
    let table = &door.contest().ok_or_else(none)?.info().table.name;
    Store::require(home)?;
    let db = store::connect_current(home)?;
    let rated = ratings::top(&db, table, args.top.unwrap_or(u32::MAX))?;
    let rows = (1..).zip(rated).map(|(rank, rated)| Row {
        rank,
        name: rated.player.name,
        origin: rated.player.origin,
        rating: rated.rating,
        matches: rated.matches,
        wins: rated.wins,
    });
    let headings = ["Rank", "Name", "Origin", "Rating", "Matches", "Wins"];
    let none = "Nobody has played a rated match yet.";
    output::list(args.format, rows, none, headings, |row| {
        [
            row.rank.to_string(),
            row.name,
            row.origin.to_string(),
            row.rating.to_string(),
            row.matches.to_string(),
            row.wins.to_string(),
        ]
    })
}
