//! Crowds of three sizes play the floor, and then tt.

use anyhow::{Result, ensure};

use super::Plan;
use crate::board::Board;
use crate::caller::player::ServerKind;
use crate::crowd::{Crowd, Measured, Scores};
use crate::figures::growth_each;
use crate::floor;
use crate::report::{Target, heading, judged, row};

pub async fn run(plan: &Plan) -> Result<()> {
    for size in [plan.callers / 10, plan.callers / 2, plan.callers] {
        heading(&format!("{size} callers playing tt"));
        let floor = play_floor(plan, size).await?;
        describe("Floor", &floor, size);
        let ours = play_tt(plan, size).await?;
        describe("doorsrv", &ours, size);
        let cpu = ours.cores / floor.cores;
        judged("CPU", cpu, "times the floor", Target::AtMost(2.0));
        let p99 = ours.key_to_screen.p99() / floor.key_to_screen.p99();
        let measure = "Key to screen, p99";
        // The largest crowd has no target: its callers leave the server too little of two cores.
        if size == plan.callers {
            row(measure, format!("{p99:.2} times the floor"));
        } else {
            judged(measure, p99, "times the floor", Target::AtMost(5.0));
        }
    }
    Ok(())
}

async fn play_floor(plan: &Plan, size: usize) -> Result<Measured> {
    let server = floor::start().await?;
    let crowd = Crowd::gather(&server, ServerKind::Floor, size).await?;
    let measured = crowd.measure_for(plan.window).await?;
    crowd.leave().await?;
    Ok(measured)
}

async fn play_tt(plan: &Plan, size: usize) -> Result<Measured> {
    let board = Board::new(&plan.binary, size).await?;
    let server = board.serve().await?;
    let idle = server.memory()?;
    let crowd = Crowd::gather(&server, ServerKind::Doorsrv, size).await?;
    let measured = crowd.measure_for(plan.window).await?;
    let each = growth_each(idle, server.memory()?, size);
    end_and_check_scores(crowd, &board, 0).await?;
    judged("Memory for each caller", each, "KiB", Target::AtMost(32.0));
    Ok(measured)
}

/// Ends every game, and checks that the scores after the first `earlier` are those that the
/// players were shown.
pub async fn end_and_check_scores(
    crowd: Crowd<'_>,
    board: &Board<'_>,
    earlier: usize,
) -> Result<()> {
    let shown = crowd.leave().await?;
    let sql = "SELECT count(*), coalesce(sum(points), 0) FROM scores WHERE id > ?";
    let (games, points) =
        (board.database()?).query_row(sql, [earlier as i64], |row| row.try_into())?;
    let stored = Scores { games, points };
    ensure!(
        stored == shown,
        "the players saw {shown:?}, but the database has {stored:?}"
    );
    let outcome = format!("none dropped, all {games} stored");
    row("Callers and scores", outcome);
    Ok(())
}

fn describe(server: &str, measured: &Measured, size: usize) {
    let (cores, keys, frames) = (measured.cores, measured.keys, measured.frames);
    let cpu = cores * 1e6 / size as f64;
    let load =
        format!("{keys:.2} keys, {frames:.2} frames, {cpu:.0} µs of CPU ({cores:.2} cores in all)");
    row(&format!("{server}: each caller, each second"), load);
    let latency = measured.key_to_screen.summary();
    row(&format!("{server}: key to screen"), latency);
}
