//! `doorsrv doors`: the catalogue, and how much each door is played.

use anyhow::Result;
use serde::Serialize;

use crate::cli::output::{self, Format, or_dash};
use crate::home::Home;
use crate::settings::Settings;
use crate::store::{self, lobby_keys, visits};

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    title: &'a str,
    category: Option<&'a str>,
    /// What is typed in the lobby to reach it.
    keys: &'a str,
    ranked: bool,
    plays: i64,
    players: i64,
    minutes: i64,
}

pub fn run(home: &Home, format: Format) -> Result<()> {
    let settings = Settings::load(home)?;
    let (mut keys, mut figures) = Default::default();
    if home.database().exists() {
        let db = store::connect_current(home)?;
        (keys, figures) = (lobby_keys::all(&db)?, visits::figures(&db)?);
    }
    let (directory, _) = settings.catalog.directory_with(&keys);
    let rows = directory.doors().map(|listed| {
        let door = &listed.door;
        let played = figures.get(&*door.info.name).copied().unwrap_or_default();
        Row {
            name: &door.info.name,
            title: &door.info.title,
            category: door.placement.category.as_deref(),
            keys: &listed.keys,
            ranked: door.ranked,
            plays: played.plays,
            players: played.players,
            minutes: (played.seconds + 30) / 60,
        }
    });
    let headings = [
        "Keys", "Name", "Title", "Category", "Plays", "Players", "Minutes",
    ];
    output::list(
        format,
        rows,
        "Every door is switched off.",
        headings,
        |row| {
            [
                row.keys.to_owned(),
                row.name.to_owned(),
                row.title.to_owned(),
                or_dash(row.category),
                row.plays.to_string(),
                row.players.to_string(),
                row.minutes.to_string(),
            ]
        },
    )
}
