//! The status line: ours to draw up to version 3, and the story's own after that.

use std::iter::{once, repeat};

use serde::{Deserialize, Serialize};
use zmachine::{Progress, Status, Style};

use super::{Cell, Model, Pen};

/// An upper window that is taller than this holds a menu or a map, not a status line.
const MOST_ROWS: usize = 5;
/// The least width at which the score and the moves are named.
const WIDE: usize = 60;

/// The status line's text, kept so that it can be drawn again at another width.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StatusLine {
    location: String,
    wide: String,
    narrow: String,
}

impl Model {
    /// The text of the rows above the running text, if they are few enough for a status line.
    pub fn status_text(&self) -> String {
        let rows = Some(self.text_top()).filter(|&rows| rows <= MOST_ROWS);
        let row = |y| self.row(y).iter().map(|cell| cell.ch()).chain(['\n']);
        (0..rows.unwrap_or(0)).flat_map(row).collect()
    }

    /// The rows that are kept from the story's windows.
    pub(super) fn status_height(&self) -> usize {
        usize::from(self.version <= 3)
    }

    pub(super) fn set_status(&mut self, status: &Status) {
        let (wide, narrow) = match status.progress {
            Progress::Score { points, moves } => (
                format!("Score: {points:<8} Moves: {moves:<7}"),
                format!("{points}/{moves}"),
            ),
            Progress::Time { hours, minutes } => {
                let half = if hours % 24 < 12 { "am" } else { "pm" };
                let time = format!("{}:{minutes:02} {half}", (hours % 12 + 11) % 12 + 1);
                (format!("Time: {time:<12}"), time)
            }
        };
        let location = text::fit(&status.location, super::LARGEST.width).to_owned();
        self.status = Some(StatusLine {
            location,
            wide,
            narrow,
        });
        self.draw_status();
    }

    pub(super) fn draw_status(&mut self) {
        let Some(status) = &self.status else {
            return;
        };
        let width = self.size().width;
        let StatusLine { wide, narrow, .. } = status;
        let right = if width >= WIDE { wide } else { narrow };
        let room = width.saturating_sub(right.len() + 3);
        let mut location = status.location.replace('\n', " ");
        if location.chars().count() > room {
            let start = text::fit(&location, room.saturating_sub(3)).trim_end();
            location = format!("{start}...");
        }
        let pen = Pen::default().styled(Style::REVERSE);
        let padded = location
            .chars()
            .chain(repeat(' '))
            .take(room.max(location.chars().count()));
        let line = once(' ')
            .chain(padded)
            .chain([' '])
            .chain(right.chars())
            .chain([' ']);
        self.grid.set_run(0, 0, line.map(|ch| Cell::new(ch, pen)));
    }
}
