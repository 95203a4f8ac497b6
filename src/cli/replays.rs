//! `doorsrv games verify` and `doorsrv games replay`: playing a stored game again.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use kit::replay::{Figures, Replay};
use kit::widgets::replays;

use super::{local, output};
use crate::settings::Settings;
use crate::store::{self, Store};
use crate::transport::local::look_from_environment;

pub async fn find(store: &Store, settings: &Settings, id: i64) -> Result<Replay> {
    let game = store.read(move |db| store::replays::game(db, id)).await?;
    let game =
        game.with_context(|| format!("there is no game {id}; `doorsrv games` lists them"))?;
    let door = settings.catalog.all.find(&game.door).ok();
    let door = door.filter(|door| door.info.tables().any(|table| table.replays.is_some()));
    let door =
        door.with_context(|| format!("game {id} is of {}, which has no replays", game.door))?;
    let replay = game.replay(&door.info, |time| settings.config.calendar.at_second(time));
    replay.with_context(|| {
        format!("game {id} has no replay: it is from before replays, or its replay was pruned")
    })
}

pub fn verify(id: i64, replay: &Replay) -> Result<()> {
    let figures = replay.rescore().with_context(|| unplayable(id))?;
    let [stored, played] = [&replay.figures, &figures].map(|it| in_words(replay, it));
    ensure!(
        figures == replay.figures,
        "game {id} is stored as {stored}, but its replay gives {played}. \
         `doorsrv games remove {id}` takes it off the tables"
    );
    output::say(format!("Game {id} is verified: its replay gives {played}."))
}

fn unplayable(id: i64) -> String {
    format!("the replay of game {id} cannot be played")
}

fn in_words(replay: &Replay, figures: &Figures) -> String {
    let scoring = replay.table.scoring;
    // A match's figures have no headings, since its table shows none.
    let named = |(at, figure): (usize, &i64)| match scoring.details.get(at) {
        Some(name) => format!("{name} {figure}"),
        None => figure.to_string(),
    };
    let details = Vec::from_iter(figures.details.iter().enumerate().map(named));
    format!("{} ({})", scoring.show(figures.points), details.join(", "))
}

/// In a terminal the game moves. Anywhere else it is told as text.
pub async fn show(id: i64, replay: &Replay) -> Result<()> {
    let lines = replays::commentary(replay, usize::MAX).with_context(|| unplayable(id))?;
    let look = look_from_environment();
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() || look.is_plain() {
        return lines.iter().try_for_each(output::line);
    }
    let mut term = local::own_terminal()?;
    term.set_theme(replay.table.theme);
    replays::show(&mut term, replay).await.ok();
    term.close().await;
    Ok(())
}
