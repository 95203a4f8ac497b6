//! A stored game as text, for where no picture can move.

use std::time::Duration;

use crate::replay::{Playback, Replay};
use crate::widgets::{Align, Table};
use crate::{Line, Unreadable, tagged, thousands};

const MOST_ROWS: u64 = 12;
/// The seconds from one row to the next, if no more are needed.
const STEPS: [u64; 5] = [5, 10, 15, 30, 60];

/// Minutes and seconds.
pub(super) fn clock(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

/// Whose game it was, and its figures at even steps from its start to its end.
pub fn commentary(replay: &Replay, width: usize) -> Result<Vec<Line>, Unreadable> {
    let (recording, playback) = replay.start()?;
    Ok(tell(replay, playback, recording.length(), width))
}

/// The same for a game that has been opened, and that lasted for `length`.
pub(super) fn tell(
    replay: &Replay,
    mut playback: Box<dyn Playback>,
    length: Duration,
    width: usize,
) -> Vec<Line> {
    let (scoring, theme) = (replay.table.scoring, replay.table.theme);
    let mut table =
        Table::default()
            .column("Time", Align::Right, 0)
            .column("Score", Align::Right, 0);
    for heading in scoring.details {
        table = table.column(heading, Align::Right, 0).optional();
    }
    let least = length.as_secs().div_ceil(MOST_ROWS);
    let step = STEPS.into_iter().find(|&step| step >= least);
    let step = step.unwrap_or(least.next_multiple_of(60));
    let times = (step..length.as_secs()).step_by(step as usize);
    for time in times.map(Duration::from_secs).chain([length]) {
        playback.advance(time);
        let figures = playback.figures();
        let mut cells = vec![
            (theme.text, clock(time)),
            (theme.key, scoring.show(figures.points)),
        ];
        let details = figures.details.iter().take(scoring.details.len());
        cells.extend(details.map(|&n| (theme.text, thousands(n))));
        table.row(cells);
    }
    let heading = format!(
        "{}, played by {} on {}",
        replay.table.title,
        tagged(&replay.name, replay.tag.as_deref(), 40),
        replay.began.format("%-d %B %Y"),
    );
    let mut lines = Line::new(theme.strong, heading).wrap(width);
    lines.push(Line::default());
    lines.extend(table.lines(theme, width));
    lines
}
