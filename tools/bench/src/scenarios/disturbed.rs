//! Key to screen in tt while the server has something else to do.

use std::net::SocketAddr;
use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use super::{MIX, Plan, fiction, tt};
use crate::board::Board;
use crate::caller::Caller;
use crate::caller::player::ServerKind;
use crate::crowd::{Crowd, Scores, for_each};
use crate::report::{Target, heading, judged, row};
use crate::seed::{self, WEEKS_A_YEAR};
use crate::source;

const SECOND: Duration = Duration::from_secs(1);
/// One command is over too soon for a percentile, so it runs many times.
const COMMANDS: usize = 30;
/// The server gives memory back within this long of a crowd's leaving.
const GIVING_BACK: Duration = Duration::from_secs(6);
const MIX_AT_WORK: &str = "Round ";

pub async fn run(plan: &Plan) -> Result<()> {
    let (players, endings, stories) = (plan.callers / 2, plan.callers / 10, plan.callers / 100);
    let title = format!("Key to screen with {players} playing tt, on ten years of scores");
    heading(&title);
    let board = Board::new(&plan.binary, plan.callers).await?;
    let earlier = seed::history(&mut board.database()?, plan.callers, 10 * WEEKS_A_YEAR)?;
    let bans = 5 * plan.callers;
    seed::bans(&board.database()?, bans)?;
    board.add_story(&source(MIX))?;
    seed::no_more_prompts(&board.database()?)?;
    let server = board.serve().await?;
    let crowd = Crowd::gather(&server, ServerKind::Doorsrv, players).await?;

    let calm = crowd.measure_for(plan.window / 2).await?;
    row("Undisturbed", calm.key_to_screen.summary_with_longest());
    row("  in the worst second", calm.worst_second.summary());

    let rush = crowd.measure(crowd.end_games(endings)).await?;
    let measure = format!("While {endings} games end together");
    row(&measure, rush.key_to_screen.summary_with_longest());
    let ratio = rush.key_to_screen.p99() / calm.key_to_screen.p99();
    judged("  at p99", ratio, "times undisturbed", Target::AtMost(5.0));
    row("  in the worst second", rush.worst_second.summary());
    let (waits, unranked) = crowd.quit_to_rank();
    let waits = waits.summary_with_longest();
    let waits = format!("{waits}; {unranked} had no points to rank");
    row("  from quitting to the rank", waits);
    sleep(3 * SECOND).await;

    let event = crowd.measure(run_events(&board)).await?;
    row(
        "While the event runs",
        event.key_to_screen.summary_with_longest(),
    );

    let banning = crowd.measure(add_bans(&board)).await?;
    let measure = format!("While bans are added to {bans}");
    row(&measure, banning.key_to_screen.summary_with_longest());

    let visitors = players + stories..plan.callers;
    let measure = format!("While {} others hang up in tt", visitors.len());
    let (port, mut shown) = (server.address.into(), Scores::default());
    let visitors = Crowd::gather_at(&server, port, ServerKind::Doorsrv, visitors).await?;
    // Whatever their arrival leaves the server to do is not part of this measure.
    sleep(GIVING_BACK).await;
    let leaving = crowd.measure(async {
        shown = visitors.leave().await?;
        sleep(GIVING_BACK).await;
        Ok(())
    });
    let leaving = leaving.await?;
    row(&measure, leaving.key_to_screen.summary_with_longest());
    row("  in the worst second", leaving.worst_second.summary());

    let readers = start_stories(server.address, players..players + stories).await?;
    let busy = crowd.measure_for(5 * SECOND).await?;
    let measure = format!("While {stories} stories compute");
    row(&measure, busy.key_to_screen.summary_with_longest());
    let cores = format!("{:.2} cores, against {:.2}", busy.cores, calm.cores);
    row("  the server then used", cores);
    for mut reader in readers {
        reader.wait_for(MIX_AT_WORK).await?;
    }

    tt::check_scores(shown + crowd.leave().await?, &board, earlier)
}

async fn run_events(board: &Board<'_>) -> Result<()> {
    for _ in 0..COMMANDS {
        board.time_event().await?;
    }
    Ok(())
}

async fn add_bans(board: &Board<'_>) -> Result<()> {
    for number in 0..COMMANDS {
        board.time_ban(number).await?;
    }
    Ok(())
}

/// Brings callers to the menu of stories, and then has them all choose mix.
async fn start_stories(address: SocketAddr, numbers: Range<usize>) -> Result<Vec<Caller>> {
    let mut readers = Vec::new();
    let arrive = |number| fiction::arrive(address, number);
    for_each(numbers, arrive, |reader| readers.push(reader)).await?;
    for reader in &mut readers {
        reader.send(fiction::ADDED_STORY).await?;
    }
    Ok(readers)
}
