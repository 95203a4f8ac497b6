//! From connecting to the welcome screen.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::time::timeout;

use super::Plan;
use crate::board::Board;
use crate::caller::{Caller, WELCOME};
use crate::figures::Timings;
use crate::report::{Target, heading, judged, row};

const CALLS: usize = 200;
/// The round trip of a distant caller.
const ROUND_TRIP: Duration = Duration::from_millis(200);
const PATIENCE: Duration = Duration::from_secs(10);

pub async fn run(plan: &Plan) -> Result<()> {
    heading("Connect to first screen");
    let board = Board::new(&plan.binary, 0).await?;
    let server = board.serve().await?;
    let mut times = Vec::new();
    for _ in 0..CALLS {
        let began = Instant::now();
        let mut caller = Caller::connect(server.address).await?;
        caller.wait_for(WELCOME).await?;
        times.push(began.elapsed());
    }
    row("Over loopback", Timings::new(times).summary());
    let distant = timeout(PATIENCE, call_from_afar(server.address)).await;
    let distant = distant.context("no welcome screen came")??;
    let trips = distant.div_duration_f64(ROUND_TRIP);
    // The tenth is room for the work itself. A second trip or a pause does not fit in it.
    let measure = "With answers 200 ms late";
    judged(measure, trips, "round trips", Target::AtMost(1.1));
    Ok(())
}

/// Reads at once, but answers only after a round trip.
async fn call_from_afar(address: SocketAddr) -> Result<Duration> {
    let began = Instant::now();
    let mut caller = Caller::connect(address).await?;
    loop {
        match timeout(ROUND_TRIP, read_to_welcome(&mut caller)).await {
            Ok(outcome) => return outcome.map(|()| began.elapsed()),
            Err(_) => caller.answer().await?,
        }
    }
}

async fn read_to_welcome(caller: &mut Caller) -> Result<()> {
    while !caller.screen.shows(WELCOME) {
        caller.receive().await?;
    }
    Ok(())
}
