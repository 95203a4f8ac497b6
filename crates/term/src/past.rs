//! What a screen held when its last frame was sent.
//!
//! It is kept as the bits of each cell that have flipped since then. Drawing copies nothing, and a
//! cell that is erased and drawn again as it was has no flipped bits, so it is not sent.

use std::cell::Cell;
use std::ops::Range;

use crate::grid::Grid;

thread_local! {
    /// The room that the screens of all the calls on this thread take turns in. Unlike room of a
    /// call's own, it is still in the processor's cache. All its bits are zero.
    static SPARE: Cell<Grid> = const { Cell::new(Grid::EMPTY) };
}

#[derive(Debug)]
pub(crate) struct Past {
    is_kept: bool,
    /// Empty from each frame until the screen is next drawn on.
    flips: Grid,
}

/// A screen's cells in reading order, and which of their bits have flipped.
pub(crate) struct Changes<'a> {
    pub cells: &'a [u16],
    pub flips: &'a [u16],
}

impl Past {
    /// Keeps nothing.
    pub(crate) fn none() -> Self {
        Self {
            is_kept: false,
            flips: Grid::EMPTY,
        }
    }

    /// Starts to keep the cells as they are now. `spare` is left empty, and its memory goes to the
    /// next screen on this thread that changes.
    pub(crate) fn begin(&mut self, spare: &mut Grid) {
        (self.is_kept, self.flips) = (true, spare.take());
        self.restart(0..usize::MAX);
    }

    /// Keeps the cells as they are now, after a frame. All the changes were in these `rows`.
    #[inline]
    pub(crate) fn restart(&mut self, rows: Range<usize>) {
        if !self.flips.is_empty() {
            self.flips.zero(rows);
            debug_assert!(self.flips.is_zero(), "a change was outside those rows");
            SPARE.set(self.flips.take());
        }
    }

    /// What has become of `cells`. `None` if no past is being kept, or if two bytes do not hold each cell.
    #[inline]
    pub(crate) fn changes<'a>(&'a mut self, cells: &'a Grid) -> Option<Changes<'a>> {
        let flips = self.flips(cells)?.as_u16()?;
        let cells = cells.as_u16()?;
        Some(Changes { cells, flips })
    }

    /// Notes that `bits` have flipped in the cell at this place of `cells`.
    #[inline]
    pub(crate) fn note(&mut self, cells: &Grid, at: usize, bits: u32) {
        if let Some(flips) = self.flips(cells) {
            flips.flip(at, bits);
        }
    }

    /// Makes a `change` to these `places` of `cells`, and notes it.
    pub(crate) fn note_all<T>(
        &mut self,
        cells: &mut Grid,
        places: Range<usize>,
        change: impl FnOnce(&mut Grid) -> T,
    ) -> T {
        let Some(flips) = self.flips(cells) else {
            return change(cells);
        };
        flips.flip_by(cells, places.clone());
        let outcome = change(cells);
        flips.flip_by(cells, places);
        outcome
    }

    /// Ends the keeping, and returns what `cells` were. That is empty if no past was being kept.
    pub(crate) fn end(&mut self, cells: &Grid) -> Grid {
        if let Some(flips) = self.flips(cells) {
            flips.flip_by(cells, cells.places());
        }
        std::mem::replace(self, Self::none()).flips
    }

    /// `None` if no past is being kept.
    #[inline]
    fn flips(&mut self, cells: &Grid) -> Option<&mut Grid> {
        if self.flips.is_empty() {
            if !self.is_kept {
                return None;
            }
            self.make_room(cells);
        }
        Some(&mut self.flips)
    }

    #[inline(never)]
    fn make_room(&mut self, cells: &Grid) {
        self.flips = SPARE.replace(Grid::EMPTY);
        self.flips.shape_like(cells);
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

    fn put(cells: &mut Grid, past: &mut Past, at: usize, ch: char) {
        let bits = cells.set(at, Cell::new(ch, Style::NORMAL));
        past.note(cells, at, bits);
    }

    fn kept() -> Past {
        let mut past = Past::none();
        past.begin(&mut Grid::new(4, 2));
        past
    }

    #[test]
    fn memory_is_held_only_from_the_first_drawing_to_the_next_frame() {
        let (mut cells, mut past) = (Grid::new(4, 2), kept());
        assert!(past.flips.is_empty());
        put(&mut cells, &mut past, 4, 'a');
        assert!(!past.flips.is_empty());
        past.restart(1..2);
        assert!(past.flips.is_empty());
    }

    #[test]
    fn the_cells_come_back_as_they_were_whatever_was_drawn() {
        let (mut cells, mut past) = (Grid::new(4, 2), Past::none());
        for (at, ch) in [(1, 'a'), (6, 'Ж')] {
            put(&mut cells, &mut past, at, ch);
        }
        let before = cells.clone();
        past.begin(&mut Grid::new(4, 2));
        for (at, ch) in [(1, 'Щ'), (1, 'b'), (6, 'c')] {
            put(&mut cells, &mut past, at, ch);
        }
        past.note_all(&mut cells, 0..8, |cells| cells.scroll(1));
        past.note_all(&mut cells, 0..8, Grid::clear);
        let was = past.end(&cells);
        assert!((0..2).all(|y| was.row(y).iter().eq(before.row(y).iter())));
        assert!(past.end(&cells).is_empty());
    }

    #[test]
    fn a_screen_sees_nothing_of_the_one_that_had_the_room_before() {
        for width in [4, 9, 2, 9] {
            let (mut cells, mut past) = (Grid::new(width, 2), Past::none());
            past.is_kept = true;
            put(&mut cells, &mut past, width, 'a');
            let flips = past.changes(&cells).unwrap().flips;
            let changed = (0..flips.len()).filter(|&at| flips[at] != 0);
            assert_eq!((flips.len(), changed.collect()), (2 * width, vec![width]));
            past.restart(1..2);
        }
    }
}
