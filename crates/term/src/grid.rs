//! Rows of cells. Every caller has such a grid, so it is a good part of a caller's memory.

use std::ops::Range;

use crate::{Cell, note_footprint};

const BLANK: u16 = Cell::BLANK.0 as u16;

/// It takes two bytes for each cell, or four from its first rare character until it is cleared.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    width: usize,
    /// The lower half of each cell.
    low: Vec<u16>,
    /// The upper halves, or nothing while all are zero.
    high: Vec<u16>,
}

/// Cells that lie side by side in a [`Grid`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cells<'a> {
    low: &'a [u16],
    high: &'a [u16],
}

/// A cell in two bytes or in four.
pub(crate) trait Bits: Copy + Eq {
    fn cell(self) -> Cell;
}

impl Bits for u16 {
    fn cell(self) -> Cell {
        Cell(self.into())
    }
}

impl Bits for Cell {
    fn cell(self) -> Cell {
        self
    }
}

impl Grid {
    pub(crate) const EMPTY: Self = Self {
        width: 0,
        low: Vec::new(),
        high: Vec::new(),
    };

    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            low: vec![BLANK; width * height],
            high: Vec::new(),
        }
    }

    /// Takes the size of `other`. The cells then hold rubbish.
    #[inline]
    pub(crate) fn shape_like(&mut self, other: &Self) {
        if self.low.len() != other.low.len() {
            self.low = vec![BLANK; other.low.len()];
        }
        (self.width, self.high) = (other.width, Vec::new());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.low.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.low.fill(BLANK);
        self.high = Vec::new();
    }

    /// The cells of row `y`; none if there is no such row.
    #[inline]
    pub(crate) fn row(&self, y: usize) -> Cells<'_> {
        let start = y.saturating_mul(self.width);
        let (low, high) = (&self.low[..], &self.high[..]);
        Cells { low, high }.part(start..start.saturating_add(self.width))
    }

    /// The bits of every cell in reading order, unless it has held a rare character.
    #[inline]
    pub(crate) fn as_u16(&self) -> Option<&[u16]> {
        self.high.is_empty().then_some(&self.low)
    }

    /// Notes that these cells, counted in reading order, are likely to be used in the next frame.
    pub(crate) fn note_footprint(&self, cells: Range<usize>) {
        let cells = cells.start..self.low.len().min(cells.end);
        note_footprint(self.low.get(cells).unwrap_or_default());
    }

    /// Says whether that changed the cell, which has to be in the grid.
    #[inline]
    pub(crate) fn set(&mut self, x: usize, y: usize, cell: Cell) -> bool {
        let at = y * self.width + x;
        match u16::try_from(cell.0) {
            Ok(low) if self.high.is_empty() => std::mem::replace(&mut self.low[at], low) != low,
            _ => self.set_halves(at, cell),
        }
    }

    /// The same for several cells of row `y`.
    pub(crate) fn fill(&mut self, columns: Range<usize>, y: usize, cell: Cell) -> bool {
        match u16::try_from(cell.0) {
            Ok(low) if self.high.is_empty() => {
                let cells = &mut self.low[y * self.width..][columns];
                let changed = cells.iter().any(|&old| old != low);
                cells.fill(low);
                changed
            }
            _ => columns.filter(|&x| self.set(x, y, cell)).count() > 0,
        }
    }

    #[cold]
    fn set_halves(&mut self, at: usize, cell: Cell) -> bool {
        self.high.resize(self.low.len(), 0);
        let (old, new) = (
            (self.low[at], self.high[at]),
            (cell.0 as u16, (cell.0 >> 16) as u16),
        );
        (self.low[at], self.high[at]) = new;
        old != new
    }

    /// Makes row `y` the same as that of `other`, which is of the same size.
    #[inline]
    pub(crate) fn copy_row(&mut self, other: &Self, y: usize) {
        let row = y * self.width..(y + 1) * self.width;
        self.low[row.clone()].copy_from_slice(&other.low[row.clone()]);
        if !other.high.is_empty() {
            self.high.resize(self.low.len(), 0);
            self.high[row.clone()].copy_from_slice(&other.high[row]);
        } else if let Some(high) = self.high.get_mut(row) {
            high.fill(0);
        }
    }

    /// Puts `cells` in row `y`, from column `x` on.
    pub(crate) fn copy(&mut self, x: usize, y: usize, cells: Cells<'_>) {
        match cells.as_u16().filter(|_| self.high.is_empty()) {
            Some(bits) => self.low[y * self.width + x..][..bits.len()].copy_from_slice(bits),
            None => (x..)
                .zip(cells.iter())
                .for_each(|(x, cell)| _ = self.set(x, y, cell)),
        }
    }

    /// Moves every row up, and blanks those that this leaves at the bottom.
    pub(crate) fn scroll(&mut self, rows: usize) {
        let gone = rows * self.width;
        self.low[..gone].fill(BLANK);
        self.low.rotate_left(gone);
        if !self.high.is_empty() {
            self.high[..gone].fill(0);
            self.high.rotate_left(gone);
        }
    }
}

impl<'a> Cells<'a> {
    /// The bits of each cell, if two bytes hold them.
    #[inline]
    pub(crate) fn as_u16(self) -> Option<&'a [u16]> {
        self.high.iter().all(|&high| high == 0).then_some(self.low)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.low.len()
    }

    /// None unless it has them all.
    #[inline]
    pub(crate) fn part(self, range: Range<usize>) -> Self {
        Self {
            low: self.low.get(range.clone()).unwrap_or_default(),
            high: self.high.get(range).unwrap_or_default(),
        }
    }

    /// A blank if it is past the end.
    #[inline]
    pub(crate) fn get(self, x: usize) -> Cell {
        let low = self.low.get(x).copied().unwrap_or(BLANK);
        let high = self.high.get(x).copied().unwrap_or(0);
        Cell(u32::from(high) << 16 | u32::from(low))
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Cell> + use<'a> {
        (0..self.len()).map(move |x| self.get(x))
    }

    pub(crate) fn non_blank(self) -> usize {
        match self.high {
            [] => self.low.iter().filter(|&&low| low != BLANK).count(),
            _ => self.iter().filter(|&cell| cell != Cell::BLANK).count(),
        }
    }

    /// In how many places the two differ, as far as the shorter goes.
    #[inline]
    pub(crate) fn differences(self, other: Self) -> usize {
        match (self.high, other.high) {
            ([], []) => differences(self.low, other.low),
            _ => self
                .iter()
                .zip(other.iter())
                .filter(|(a, b)| a != b)
                .count(),
        }
    }

    /// Whether the two are equal, as far as the shorter goes.
    pub(crate) fn matches(self, other: Self) -> bool {
        match (self.high, other.high) {
            ([], []) => self.low.starts_with(other.low) || other.low.starts_with(self.low),
            _ => self.differences(other) == 0,
        }
    }
}

/// In how many places two rows differ, as far as the shorter goes. Summing in `u16` lets the
/// compiler use vector instructions, and a row is too short to overflow it.
#[inline]
pub(crate) fn differences(one: &[u16], other: &[u16]) -> usize {
    let differing = one.iter().zip(other).map(|(a, b)| u16::from(a != b));
    differing.sum::<u16>().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Style;

    fn cell(ch: char) -> Cell {
        Cell::new(ch, Style::NORMAL)
    }

    #[test]
    fn only_a_rare_character_takes_more_room_and_only_until_the_grid_is_cleared() {
        let mut grid = Grid::new(8, 2);
        for (x, ch) in "a~é╔▓■∙·".chars().enumerate() {
            grid.set(x, 0, cell(ch));
        }
        assert_eq!(grid.high.capacity(), 0);
        grid.set(1, 1, cell('Ж'));
        grid.scroll(1);
        assert_eq!(grid.row(0).get(1), cell('Ж'));
        assert_eq!([0, 1].map(|y| grid.row(y).non_blank()), [1, 0]);
        grid.clear();
        assert_eq!(grid.high.capacity(), 0);
    }

    #[test]
    fn a_fill_sets_every_cell_and_says_whether_any_changed() {
        let mut grid = Grid::new(6, 2);
        for ch in ['x', 'Ж', 'y'] {
            assert!(grid.fill(1..4, 1, cell(ch)) && !grid.fill(2..4, 1, cell(ch)));
            let row = String::from_iter(grid.row(1).iter().map(Cell::ch));
            assert_eq!(row, format!(" {ch}{ch}{ch}  "));
        }
        assert_eq!(grid.row(0).non_blank(), 0);
    }

    #[test]
    fn cells_that_differ_only_in_their_upper_halves_are_told_apart() {
        // The lower half of this one is that of a blank.
        let rare = cell('Р');
        assert_eq!(rare.0 as u16, BLANK);
        let (mut grid, blank) = (Grid::new(4, 1), Grid::new(4, 1));
        assert!(grid.set(2, 0, rare) && !grid.set(2, 0, rare));
        assert!(!grid.row(0).matches(blank.row(0)));
        assert_eq!(blank.row(0).differences(grid.row(0)), 1);
        assert_eq!(grid.row(0).non_blank(), 1);
        grid.copy(1, 0, blank.row(0).part(0..2));
        assert!(grid.row(0).matches(blank.row(0)));
        grid.set(2, 0, rare);
        grid.copy_row(&blank, 0);
        assert!(grid.row(0).matches(blank.row(0)));
    }
}
