//! What a screen held when its last frame was sent.
//!
//! A frame is the difference between that and the screen as it is now. Most rows are the same in
//! both, so a row is copied only when it is about to be drawn on, and kept only until the next frame.

use std::cell::RefCell;

use crate::grid::Grid;

/// A bit for every row that a screen can have.
const ALL_ROWS: u128 = u128::MAX;

thread_local! {
    /// The room that the screens of all the calls on this thread take turns in. Unlike room of a
    /// call's own, it is still in the processor's cache.
    static SPARE: RefCell<Grid> = const { RefCell::new(Grid::EMPTY) };
}

#[derive(Debug)]
pub(crate) struct Past {
    /// A bit for each row that need not be copied: it has been, or no past is being kept.
    settled: u128,
    /// Empty until a row is copied. The rows that have not been copied hold rubbish.
    rows: Grid,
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
        SPARE.with_borrow_mut(|kept| std::mem::swap(kept, spare));
        (*spare, self.rows, self.settled) = (Grid::EMPTY, Grid::EMPTY, 0);
    }

    /// Comes before any change to row `y` of `cells`.
    #[inline]
    pub(crate) fn keep_row(&mut self, cells: &Grid, y: usize) {
        if self.settled & 1 << y == 0 {
            self.copy_row(cells, y);
        }
    }

    pub(crate) fn keep_rows(&mut self, cells: &Grid, rows: impl Iterator<Item = usize>) {
        rows.for_each(|y| self.keep_row(cells, y));
    }

    fn copy_row(&mut self, cells: &Grid, y: usize) {
        self.make_room(cells);
        self.rows.copy(0, y, cells.row(y));
        self.settled |= 1 << y;
    }

    fn make_room(&mut self, cells: &Grid) {
        if self.settled == 0 {
            SPARE.with_borrow_mut(|spare| std::mem::swap(spare, &mut self.rows));
            self.rows.shape_like(cells);
        }
    }

    /// Ends the keeping, and makes `into` a grid in which at least these `rows` are as they were. It
    /// is made empty if no past was being kept.
    pub(crate) fn end(&mut self, cells: &Grid, rows: impl Iterator<Item = usize>, into: &mut Grid) {
        self.keep_rows(cells, rows);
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
        past.end(&cells, 0..2, &mut before);
        assert_eq!([0, 1].map(|y| before.row(y).non_blank()), [0, 0]);
        assert!(past.rows.is_empty() && !before.is_empty());
    }
}
