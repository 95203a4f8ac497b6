//! What a screen held when its last frame was sent.
//!
//! A frame is the difference between that and the screen as it is now. Most rows are the same in
//! both, so a row is copied only when it is about to be drawn on, and kept only until the next frame.

use std::cell::Cell;

use crate::grid::Grid;

/// A bit for every row that a screen can have.
const ALL_ROWS: u128 = u128::MAX;

thread_local! {
    /// The room that the screens of all the calls on this thread take turns in. Unlike room of a
    /// call's own, it is still in the processor's cache.
    static SPARE: Cell<Grid> = const { Cell::new(Grid::EMPTY) };
}

#[derive(Debug)]
pub(crate) struct Past {
    /// A bit for each row that need not be copied: it has been, or no past is being kept.
    settled: u128,
    /// Empty until a row is copied. The rows that have not been copied hold rubbish.
    rows: Grid,
}

/// A screen's cells as they were and as they are, in reading order.
pub(crate) struct Changes<'a> {
    /// A bit for each row that has been drawn on. In the others, `before` holds rubbish or nothing.
    pub rows: u128,
    pub before: &'a [u16],
    pub now: &'a [u16],
}

impl Past {
    /// Keeps nothing.
    pub(crate) fn none() -> Self {
        Self {
            settled: ALL_ROWS,
            rows: Grid::EMPTY,
        }
    }

    /// Starts to keep the cells as they are now. `spare` is left empty, and its memory goes to the
    /// next screen on this thread that has a row to copy.
    pub(crate) fn begin(&mut self, spare: &mut Grid) {
        SPARE.set(std::mem::replace(spare, Grid::EMPTY));
        (self.rows, self.settled) = (Grid::EMPTY, 0);
    }

    /// Gives up the copied rows after a frame, and keeps the cells as they are now.
    #[inline]
    pub(crate) fn restart(&mut self) {
        if std::mem::take(&mut self.settled) != 0 {
            SPARE.set(std::mem::replace(&mut self.rows, Grid::EMPTY));
        }
    }

    /// What has become of `cells`. `None` if no past is being kept, or if two bytes do not hold each cell.
    #[inline]
    pub(crate) fn changes<'a>(&'a self, cells: &'a Grid) -> Option<Changes<'a>> {
        let is_kept = self.settled == 0 || !self.rows.is_empty();
        let (before, now) = (self.rows.as_u16()?, cells.as_u16()?);
        let rows = self.settled;
        is_kept.then_some(Changes { rows, before, now })
    }

    /// Comes before any change to row `y` of `cells`.
    #[inline]
    pub(crate) fn keep_row(&mut self, cells: &Grid, y: usize) {
        if self.settled & 1 << y == 0 {
            self.copy_row(cells, y);
        }
    }

    /// The same for a change to all their `height` rows.
    pub(crate) fn keep_all(&mut self, cells: &Grid, height: usize) {
        (0..height).for_each(|y| self.keep_row(cells, y));
    }

    #[inline(never)]
    fn copy_row(&mut self, cells: &Grid, y: usize) {
        self.make_room(cells);
        self.rows.copy_row(cells, y);
        self.settled |= 1 << y;
    }

    #[inline]
    fn make_room(&mut self, cells: &Grid) {
        if self.settled == 0 {
            self.rows = SPARE.replace(Grid::EMPTY);
            self.rows.shape_like(cells);
        }
    }

    /// Ends the keeping, and makes `into` what `cells` were, in all their `height` rows. It is made
    /// empty if no past was being kept.
    pub(crate) fn end(&mut self, cells: &Grid, height: usize, into: &mut Grid) {
        self.keep_all(cells, height);
        self.make_room(cells);
        std::mem::swap(&mut self.rows, into);
        *self = Self::none();
    }
}

/// A copy of a screen has never been sent, so it has no past.
impl Clone for Past {
    fn clone(&self) -> Self {
        Self::none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Style};

    #[test]
    fn memory_is_held_only_from_the_first_change_to_the_next_frame() {
        let (mut cells, mut past, mut before) = (Grid::new(4, 2), Past::none(), Grid::EMPTY);
        past.begin(&mut Grid::new(4, 2));
        assert!(past.rows.is_empty());
        for letter in ['a', 'b'] {
            past.keep_row(&cells, 1);
            cells.set(0, 1, Cell::new(letter, Style::NORMAL));
        }
        past.end(&cells, 2, &mut before);
        assert_eq!([0, 1].map(|y| before.row(y).non_blank()), [0, 0]);
        assert!(past.rows.is_empty() && !before.is_empty());
    }
}
