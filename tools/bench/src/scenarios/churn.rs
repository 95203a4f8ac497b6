//! Memory after many calls have come and gone. Each logs in, starts a game of tt and hangs up.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use super::Plan;
use crate::board::Board;
use crate::caller::player::{Player, ServerKind};
use crate::crowd::for_each;
use crate::report::{heading, row};

/// Every account calls once in each.
const ROUNDS: usize = 10;
/// Time for the last calls to be logged.
const REST: Duration = Duration::from_millis(500);

pub async fn run(plan: &Plan) -> Result<()> {
    heading(&format!("Memory over {} calls", ROUNDS * plan.callers));
    let board = Board::new(&plan.binary, plan.callers).await?;
    let server = board.serve().await?;
    row("At the start", format!("{} KiB", server.memory()?));
    for round in 1..=ROUNDS {
        let address = server.address;
        let call = |number| async move {
            let mut player = Player::arrive(address, number, ServerKind::Doorsrv).await?;
            player.start().await
        };
        for_each(0..plan.callers, call, drop).await?;
        if [1, ROUNDS / 2, ROUNDS].contains(&round) {
            sleep(REST).await;
            let measure = format!("After {} calls", round * plan.callers);
            row(&measure, format!("{} KiB", server.memory()?));
        }
    }
    let each = server.cpu()? / (ROUNDS * plan.callers) as u32;
    row("CPU for each call", format!("{} µs", each.as_micros()));
    Ok(())
}
