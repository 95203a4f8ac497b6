//! Many tt battles at once, of two, three and four callers.

use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use tokio::time::{Instant, sleep};

use super::{Plan, tt};
use crate::board::Board;
use crate::caller::battler::{Battler, Table};
use crate::crowd::{Crowd, SETTLE, for_each};
use crate::figures::growth_each;
use crate::report::{heading, row};

/// How many of the stored results are played again.
const SAMPLE: i64 = 50;

pub async fn run(plan: &Plan) -> Result<()> {
    let seats = Vec::from_iter((0..plan.callers / 20).map(|index| 2 + index % 3));
    let size = seats.iter().sum();
    heading(&format!(
        "{} tt battles between {size} callers",
        seats.len()
    ));
    let board = Board::new(&plan.binary, size).await?;
    let server = board.serve().await?;
    let idle = server.memory()?;

    let (mut waiting, mut tables) = (Vec::new(), Vec::new());
    let arrive = |number| Battler::arrive(server.address, number);
    for_each(0..size, arrive, |battler| waiting.push(battler)).await?;
    let (mut crowd, all_seated) = (Crowd::empty(&server), Arc::<OnceLock<_>>::default());
    for (index, &count) in seats.iter().enumerate() {
        let mut party = waiting.split_off(waiting.len() - count);
        Battler::seat(&mut party).await?;
        let table = Arc::new(Table::new(index, all_seated.clone()));
        for (seat, battler) in party.into_iter().enumerate() {
            let table = table.clone();
            crowd.add(|shared| async move { battler.play(seat, &table, &shared).await });
        }
        tables.push(table);
    }
    sleep(2 * SETTLE).await;
    let battles = || tables.iter().map(|table| table.battles());
    let at_once = tables.iter().filter(|it| it.is_in_first_battle()).count();
    ensure!(
        at_once == tables.len(),
        "only {at_once} battles ran at once"
    );
    row("Battles running at once", at_once);
    all_seated.set(Instant::now()).ok();

    let measured = crowd.measure_for(plan.window).await?;
    let each = growth_each(idle, server.memory()?, size);
    measured.describe("doorsrv");
    row(
        "Memory for each caller",
        format!("{each:.1} KiB, tables included"),
    );
    row("Battles that ended meanwhile", battles().sum::<usize>());

    let shown = crowd.leave().await?;
    let results: usize = battles()
        .zip(&seats)
        .map(|(ended, seats)| ended * seats)
        .sum();
    let seen = shown.games;
    ensure!(
        seen == results as i64,
        "the players saw {seen} results of {results}"
    );
    row("Battles in all", battles().sum::<usize>());
    tt::check_scores(shown, &board, 0)?;
    verify(&board).await
}

async fn verify(board: &Board<'_>) -> Result<()> {
    let db = board.database()?;
    let mut sample = db.prepare("SELECT score FROM replays ORDER BY random() LIMIT ?")?;
    let games = sample.query_map([SAMPLE], |row| row.get(0))?;
    let games: Vec<i64> = games.collect::<Result<_, _>>()?;
    ensure!(!games.is_empty(), "no battle has a replay");
    for game in &games {
        (board.time(&["games", "verify", &game.to_string()], "is verified")).await?;
    }
    row(
        "doorsrv games verify",
        format!("{} of a sample of {0} give their scores", games.len()),
    );
    Ok(())
}
