//! A rush of logins with the real password hash, while others play tt.

use std::time::Duration;

use anyhow::Result;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use super::{Plan, tt};
use crate::board::Board;
use crate::caller::Caller;
use crate::caller::player::ServerKind;
use crate::crowd::Crowd;
use crate::figures::Timings;
use crate::report::{heading, row};
use crate::seed;

/// How often the server's memory is looked at during the rush.
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub async fn run(plan: &Plan) -> Result<()> {
    let (players, rush) = (plan.callers / 10, plan.callers / 20);
    heading(&format!(
        "{rush} log in at once with the real hash, while {players} play tt"
    ));
    let board = Board::new(&plan.binary, players + rush).await?;
    seed::real_hashes(&board.database()?, players)?;
    let server = board.serve().await?;
    let crowd = Crowd::gather(&server, ServerKind::Doorsrv, players).await?;
    let calm = crowd.measure_for(plan.window / 4).await?;

    let before = server.memory()?;
    let (mut most, mut callers, mut waits) = (before, Vec::new(), Vec::new());
    let (address, began) = (server.address, Instant::now());
    let log_in = |number| async move {
        let caller = Caller::log_in(address, number).await?;
        anyhow::Ok((caller, began.elapsed()))
    };
    let rushing = async {
        let mut calls: JoinSet<_> = (players..players + rush).map(log_in).collect();
        while !calls.is_empty() {
            sleep(LOOK_EVERY).await;
            most = most.max(server.memory()?);
            while let Some(outcome) = calls.try_join_next() {
                let (caller, wait) = outcome??;
                callers.push(caller);
                waits.push(wait);
            }
        }
        Ok(())
    };
    let busy = crowd.measure(rushing).await?;

    let waits = Timings::new(waits);
    row("From dialling to the lobby", waits.summary());
    let rate = rush as f64 * 1000.0 / waits.percentile(100);
    row("Logins in a second", format!("{rate:.0}"));
    let added = (most - before) as f64 / 1024.0;
    row(
        "The most memory that the rush added",
        format!("{added:.1} MiB"),
    );
    row("Key to screen before", calm.key_to_screen.summary());
    row("Key to screen meanwhile", busy.key_to_screen.summary());
    tt::check_scores(crowd.leave().await?, &board, 0)
}
