//! The leaderboards and the event, on a young board and on an old one.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Plan;
use crate::board::Board;
use crate::caller::{Caller, LOBBY, TT_TITLE};
use crate::figures::Timings;
use crate::report::{heading, row};
use crate::seed::{self, WEEKS_A_YEAR};

/// Each figure is the median of this many, each by another player.
const TRIES: usize = 15;

/// A caller's way through the leaderboards: the key, words on the page that it opens, and the
/// page's name if it is timed.
const TOUR: [(&str, &str, Option<&str>); 7] = [
    ("s", "Top Scores for", Some("This week's boards")),
    ("q", LOBBY, Some("The lobby, with its leaders")),
    ("h", "champions", Some("The hall of fame")),
    ("q", LOBBY, None),
    ("t", TT_TITLE, None),
    ("a", "All-time high", Some("tt's all-time table")),
    ("q", TT_TITLE, None),
];

/// The timings of each measure, in the order of the report.
#[derive(Default)]
struct TimingsByMeasure(Vec<(&'static str, Vec<Duration>)>);

impl TimingsByMeasure {
    fn note(&mut self, measure: &'static str, time: Duration) {
        match self.0.iter_mut().find(|(name, _)| *name == measure) {
            Some((_, times)) => times.push(time),
            None => self.0.push((measure, vec![time])),
        }
    }
}

pub async fn run(plan: &Plan) -> Result<()> {
    for years in [1, 10] {
        let board = Board::new(&plan.binary, plan.callers).await?;
        let games = seed::history(&mut board.database()?, plan.callers, years * WEEKS_A_YEAR)?;
        let players = plan.callers;
        heading(&format!("Year {years}: {games} scores, {players} players"));
        let server = board.serve().await?;
        let mut timings = TimingsByMeasure::default();
        for number in 0..TRIES {
            tour(Caller::log_in(server.address, number).await?, &mut timings).await?;
            let scores = board.time(&["scores", "tt"], "caller").await?;
            timings.note("doorsrv scores tt", scores);
            timings.note("doorsrv event", board.time_event().await?);
        }
        for (measure, times) in timings.0 {
            row(measure, format!("{:.2} ms", Timings::new(times).median()));
        }
    }
    Ok(())
}

async fn tour(mut caller: Caller, timings: &mut TimingsByMeasure) -> Result<()> {
    for (key, words, measure) in TOUR {
        let began = Instant::now();
        caller.ask(key, words).await?;
        if let Some(measure) = measure {
            timings.note(measure, began.elapsed());
        }
    }
    Ok(())
}
