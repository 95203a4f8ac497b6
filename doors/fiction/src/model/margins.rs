//! Margins for prose, of which the story knows nothing.
//!
//! It is told the screen's whole width, and has all of that for its upper window and for text in a
//! fixed pitch. Prose only wraps early, and a view moves the running text over if all of it can.

use super::window::BUFFERED;
use super::{LOWER, Model, UPPER};

impl Model {
    /// The columns that prose leaves free on each side.
    pub fn margin(&self) -> usize {
        usize::from(self.margin).min(self.size().width / 4)
    }

    /// The width of a full row of prose.
    pub(super) fn measure(&self) -> usize {
        self.size().width - 2 * self.margin()
    }

    /// The cells that are free on the cursor's row for what is printed now.
    pub(super) fn text_room(&self) -> usize {
        let window = self.window();
        let has_margins = self.margin > 0 && self.current() == LOWER && window.has(BUFFERED);
        match has_margins && !self.is_fixed_pitch() {
            true => window.room().saturating_sub(2 * self.margin()),
            false => window.room(),
        }
    }

    pub(super) fn is_fixed_pitch(&self) -> bool {
        self.fixed_pitch || self.pen().is_fixed_pitch() || self.windows[LOWER].font != 1
    }

    /// The first row that a view moves to the right, and by how many columns.
    pub fn indent(&self) -> (usize, usize) {
        let top = self.windows[UPPER].area().bottom();
        let free = |y| {
            let cells = self.row(y).iter().rev().take(self.margin());
            cells.take_while(|cell| !cell.shows()).count()
        };
        (top, (top..self.size().height).map(free).min().unwrap_or(0))
    }
}
