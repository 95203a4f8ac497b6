//! Crowds of three sizes play the floor, and then tt.

use anyhow::{Result, ensure};

use super::Plan;
use crate::board::Board;
use crate::caller::player::ServerKind;
use crate::crowd::{Crowd, Measured, Scores};
use crate::figures::growth_each;
use crate::floor;
use crate::report::{Target, heading, judged, row};

/// For a telnet caller, in KiB, with the replay.
const MEMORY: Target = Target::AtMost(24.0);
/// A crowd is held if it sees this share of the falls that the floor's sees. Frames in all would
/// not compare, because tt's rules refuse some moves and the floor's refuse none.
const HELD: f64 = 0.98;

pub async fn run(plan: &Plan) -> Result<()> {
    for &size in &plan.crowds {
        heading(&format!("{size} callers playing tt"));
        let floor = play_floor(plan, size).await?;
        floor.describe("Floor");
        let (ours, memory) = play_tt(plan, size).await?;
        ours.describe("doorsrv");
        let frames = ours.falls / floor.falls;
        judged(
            "Falls seen",
            frames,
            "times the floor",
            Target::AtLeast(HELD),
        );
        let cpu = ours.cores / floor.cores;
        let p99 = ours.key_to_screen.p99() / floor.key_to_screen.p99();
        for (measure, ratio, most) in [("CPU", cpu, 1.4), ("Key to screen, p99", p99, 5.0)] {
            // A server that skips frames saves the work of sending them.
            if frames >= HELD {
                judged(measure, ratio, "times the floor", Target::AtMost(most));
            } else {
                let shown = format!("{ratio:.2} times the floor");
                row(
                    measure,
                    format!("{shown:28}at most {most}: MISSED, the crowd is not held"),
                );
            }
        }
        judged("Memory for each caller", memory, "KiB", MEMORY);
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

/// Also returns the memory for each caller.
async fn play_tt(plan: &Plan, size: usize) -> Result<(Measured, f64)> {
    let board = Board::new(&plan.binary, size).await?;
    let server = board.serve().await?;
    let idle = server.memory()?;
    let crowd = Crowd::gather(&server, ServerKind::Doorsrv, size).await?;
    let measured = crowd.measure_for(plan.window).await?;
    let each = growth_each(idle, server.memory()?, size);
    end_and_check_scores(crowd, &board, 0).await?;
    Ok((measured, each))
}

/// Ends every game, and checks that the scores after the first `earlier` are those that the
/// players were shown.
pub async fn end_and_check_scores(
    crowd: Crowd<'_>,
    board: &Board<'_>,
    earlier: usize,
) -> Result<()> {
    check_scores(crowd.leave().await?, board, earlier)
}

pub fn check_scores(shown: Scores, board: &Board<'_>, earlier: usize) -> Result<()> {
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
