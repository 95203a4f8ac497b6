//! What a caller in tt costs by each transport, and what one crowd after another leaves behind.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use super::{Plan, tt};
use crate::board::Board;
use crate::caller::Transport;
use crate::caller::player::ServerKind;
use crate::crowd::{Crowd, Scores};
use crate::figures::growth_each;
use crate::report::{heading, row};

const CROWDS: usize = 4;
/// Time for the last calls to be logged, and for the server to notice that they have gone.
const REST: Duration = Duration::from_secs(6);

pub async fn run(plan: &Plan) -> Result<()> {
    for transport in [Transport::Telnet, Transport::Ssh, Transport::Web] {
        crowds(plan, transport).await?;
    }
    Ok(())
}

async fn crowds(plan: &Plan, transport: Transport) -> Result<()> {
    let size = plan.callers / 10;
    heading(&format!(
        "{CROWDS} crowds of {size} in turn, playing tt by {transport}"
    ));
    let board = Board::new(&plan.binary, size).await?;
    let server = board.serve_every_transport().await?;
    let (port, idle) = (server.port(transport)?, server.memory()?);
    let (mut playing, mut left, mut shown) = (Vec::new(), Vec::new(), Scores::default());
    for turn in 0..CROWDS {
        let crowd = Crowd::gather_at(&server, port, ServerKind::Doorsrv, 0..size).await?;
        let measured = crowd.measure_for(plan.window / 2).await?;
        if turn == 0 {
            measured.describe(&transport.to_string());
        }
        playing.push(growth_each(idle, server.memory()?, size));
        let scores = crowd.leave().await?;
        shown.games += scores.games;
        shown.points += scores.points;
        sleep(REST).await;
        left.push(growth_each(idle, server.memory()?, size));
    }
    row("Memory for each caller, crowd by crowd", list(&playing));
    row("  still held when each had left", list(&left));
    tt::check_scores(shown, &board, 0)
}

fn list(figures: &[f64]) -> String {
    let figures: Vec<_> = figures.iter().map(|each| format!("{each:.1}")).collect();
    format!("{} KiB", figures.join(", "))
}
