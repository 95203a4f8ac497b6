//! `doorsrv scores`: one door's table.

use anyhow::{Result, ensure};
use chrono::NaiveDate;
use kit::widgets::scores;
use kit::{Crown, DoorInfo, Line, Period, Query, Standings, Week};
use serde::Serialize;

use super::output::{self, Format};
use crate::home::Home;
use crate::ids::Origin;
use crate::settings::Settings;
use crate::store::standings::{self, Entry};
use crate::store::{self, Store};

#[derive(clap::Args)]
pub struct Args {
    /// wheel, letters, tt, fiction, or an external door that keeps scores
    door: String,
    /// One of the door's further tables, such as race in fiction
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// Only the best N [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// The week that holds this day, as YYYY-MM-DD, or in a daily table that day [default: today]
    #[arg(long, value_name = "DATE", value_parser = day)]
    week: Option<NaiveDate>,
    /// All weeks together
    #[arg(long, conflicts_with = "week")]
    all_time: bool,
    /// Only this level of tt, or this story
    #[arg(long = "board", value_name = "B", allow_negative_numbers = true)]
    leaderboard: Option<String>,
    #[command(flatten)]
    format: Format,
}

fn day(text: &str) -> Result<NaiveDate, &'static str> {
    text.parse()
        .map_err(|_| "give a day as YYYY-MM-DD, such as 2027-01-04")
}

#[derive(Serialize)]
struct Row<'a> {
    rank: usize,
    /// As shown, which in `play` may be a label.
    name: &'a str,
    player: &'a str,
    origin: &'a Origin,
    score: i64,
    #[serde(rename = "board")]
    leaderboard: Option<&'a str>,
    week: Option<Week>,
    details: serde_json::Map<String, serde_json::Value>,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let (settings, _mistakes) = Settings::read(home);
    let door = &super::ranked_door(&settings.catalog, &args.door)?;
    let door = super::table_of(door, args.mode.as_deref())?;
    Store::require(home)?;
    ensure!(
        args.leaderboard.is_none() || door.scoring.leaderboard.is_some(),
        "{} has only one board; leave out --board",
        door.name
    );
    let calendar = &settings.config.calendar;
    let named_day = match (&args.leaderboard, door.scoring.crown) {
        (Some(name), Crown::MostDays) => Some(day(name).map_err(anyhow::Error::msg)?),
        _ => None,
    };
    let day = named_day
        .or(args.week)
        .unwrap_or(calendar.now().date_naive());
    let week = (!args.all_time).then(|| Week::of(day));
    let db = store::connect_current(home)?;
    let top = args.top.unwrap_or(u32::MAX) as usize;
    let mut query = match week {
        Some(_) => Query::current(door, day, top),
        None => Query::of(door, Period::AllTime, top),
    };
    if let Some(name) = named_day.map(|day| day.to_string()).or(args.leaderboard) {
        query.leaderboard = Some(standings::leaderboard_named(&db, door, name)?);
    }
    let entries = standings::top(&db, door, &query)?;
    if args.format.json {
        return output::json(
            &entries
                .iter()
                .map(|entry| row(door, week, entry))
                .collect::<Vec<_>>(),
        );
    }
    let table = Standings {
        top: entries.into_iter().map(|entry| entry.standing).collect(),
        own: None,
    };
    let lines = match week {
        Some(_) => scores::weekly(door, day, &table, &standings::last_winners(&db, door, day)?),
        None => scores::table(door, &table, door.theme, usize::MAX),
    };
    output::line(&Line::new(door.theme.heading, &*door.title))?;
    lines.iter().try_for_each(output::line)
}

fn row<'a>(
    door: &DoorInfo,
    week: Option<Week>,
    Entry {
        standing, player, ..
    }: &'a Entry,
) -> Row<'a> {
    let details = door.scoring.details.iter().zip(&standing.details);
    Row {
        rank: standing.rank,
        name: &standing.name,
        player: &player.name,
        origin: &player.origin,
        score: standing.points,
        leaderboard: door
            .scoring
            .leaderboard
            .map(|_| standing.leaderboard.as_str()),
        week,
        details: details
            .map(|(heading, &figure)| (heading.to_lowercase(), figure.into()))
            .collect(),
    }
}
