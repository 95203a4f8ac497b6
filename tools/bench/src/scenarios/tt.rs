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
/// A crowd is held if it sees this share of the falls that it is owed. Frames in all would
/// not compare, because tt's rules refuse some moves and the floor's refuse none.
const HELD: f64 = 0.98;

pub async fn run(plan: &Plan) -> Result<()> {
    for &size in &plan.crowds {
        heading(&format!("{size} callers playing tt"));
        let floor = play_floor(plan, size).await?;
        floor.describe("Floor");
        let (ours, memory) = play_tt(plan, size).await?;
        ours.describe("doorsrv");
        for (server, measured) in [("Floor", &floor), ("doorsrv", &ours)] {
            let measure = format!("{server}: falls seen");
            judged(
                &measure,
                share_of_falls(measured),
                "of those owed",
                Target::AtLeast(HELD),
            );
        }
        let obstacle = obstacle(share_of_falls(&floor), share_of_falls(&ours));
        let cpu = ours.cpu_per_frame() / floor.cpu_per_frame();
        let p99 = ours.key_to_screen.p99() / floor.key_to_screen.p99();
        for (measure, ratio, most) in [
            ("CPU for each frame", cpu, 1.4),
            ("Key to screen, p99", p99, 5.0),
        ] {
            match obstacle {
                None => judged(measure, ratio, "times the floor", Target::AtMost(most)),
                Some(why) => {
                    let shown = format!("{ratio:.2} times the floor");
                    row(measure, format!("{shown:28}at most {most}: {why}"));
                }
            }
        }
        judged("Memory for each caller", memory, "KiB", MEMORY);
    }
    Ok(())
}

fn share_of_falls(measured: &Measured) -> f64 {
    measured.falls * floor::FALL.as_secs_f64()
}

/// Why the ratios cannot meet their targets, given each server's share of falls. A server that skips
/// frames saves the work of sending them, and a floor that is swamped is too easy to match.
fn obstacle(floor: f64, ours: f64) -> Option<&'static str> {
    match (floor >= HELD, ours >= HELD) {
        (true, true) => None,
        (true, false) => Some("MISSED, the crowd is not held"),
        (false, _) => Some("NOT JUDGED, this machine cannot hold the floor's crowd"),
    }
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
    check_scores(crowd.leave().await?, &board, 0)?;
    Ok((measured, each))
}

/// Checks that the scores after the first `earlier` are those that the players were shown.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_judged_only_if_both_crowds_are_held() {
        assert_eq!(obstacle(1.0, HELD), None);
        assert!(obstacle(1.0, 0.97).is_some_and(|why| why.starts_with("MISSED")));
        assert!(obstacle(0.8, 1.0).is_some_and(|why| why.starts_with("NOT JUDGED")));
    }
}
