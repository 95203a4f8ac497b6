//! Rows of cells. Every caller has such a grid, so it is a good part of a caller's memory.

use std::ops::Range;

use crate::{Cell, Size, note_footprint};

const BLANK: u16 = Cell::BLANK.0 as u16;

/// It takes two bytes for each cell, or four from its first rare character until it is cleared.
/// A cell's place is its number in reading order.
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
pub(crate) trait Bits: Copy + Eq + 'static {
    /// As many as the widest row has.
    const BLANKS: &[Self];

    fn cell(self) -> Cell;
}

impl Bits for u16 {
    const BLANKS: &[Self] = &[BLANK; Size::MAX.width];

    fn cell(self) -> Cell {
        Cell(self.into())
    }
}

impl Bits for Cell {
    const BLANKS: &[Self] = &[Cell::BLANK; Size::MAX.width];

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

    /// Leaves it empty.
    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::EMPTY)
    }

    /// Takes the size of `other`. The bits of any new cells are zero.
    #[inline]
    pub(crate) fn shape_like(&mut self, other: &Self) {
        self.low.resize(other.low.len(), 0);
        self.width = other.width;
    }

    /// The places of all its cells.
    pub(crate) fn places(&self) -> Range<usize> {
        0..self.low.len()
    }

    #[inline]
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

    /// Notes that the cells at these places are likely to be used in the next frame.
    pub(crate) fn note_footprint(&self, places: Range<usize>) {
        let places = places.start..self.low.len().min(places.end);
        note_footprint(self.low.get(places).unwrap_or_default());
    }

    /// Puts `cell` at a place in the grid, and returns the bits that this has flipped.
    #[inline]
    pub(crate) fn set(&mut self, at: usize, cell: Cell) -> u32 {
        match u16::try_from(cell.0) {
            Ok(low) if self.high.is_empty() => {
                (std::mem::replace(&mut self.low[at], low) ^ low).into()
            }
            _ => self.set_halves(at, cell),
        }
    }

    #[cold]
    fn set_halves(&mut self, at: usize, cell: Cell) -> u32 {
        let high = self.high.get(at).copied().unwrap_or(0);
        let bits = (u32::from(high) << 16 | u32::from(self.low[at])) ^ cell.0;
        self.flip(at, bits);
        bits
    }

    /// Puts `cell` at several places, and says whether that changed any.
    pub(crate) fn fill(&mut self, places: Range<usize>, cell: Cell) -> bool {
        match u16::try_from(cell.0) {
            Ok(low) if self.high.is_empty() => {
                let cells = &mut self.low[places];
                let changed = cells.iter().any(|&old| old != low);
                cells.fill(low);
                changed
            }
            _ => places.fold(0, |bits, at| bits | self.set(at, cell)) != 0,
        }
    }

    /// Flips these bits of the cell at a place.
    #[inline]
    pub(crate) fn flip(&mut self, at: usize, bits: u32) {
        self.low[at] ^= bits as u16;
        if bits > u16::MAX.into() {
            self.high_halves()[at] ^= (bits >> 16) as u16;
        }
    }

    /// At these places, flips the bits that are set in `other`, which is of the same size.
    pub(crate) fn flip_by(&mut self, other: &Self, places: Range<usize>) {
        let flip = |own: &mut [u16], other: &[u16]| {
            let pairs = own[places.clone()].iter_mut().zip(&other[places.clone()]);
            pairs.for_each(|(own, other)| *own ^= other);
        };
        flip(&mut self.low, &other.low);
        if !other.high.is_empty() {
            flip(self.high_halves(), &other.high);
        }
    }

    #[cold]
    fn high_halves(&mut self) -> &mut [u16] {
        self.high.resize(self.low.len(), 0);
        &mut self.high
    }

    /// Makes the bits of these rows zero, and drops the upper halves of all cells.
    #[inline]
    pub(crate) fn zero(&mut self, rows: Range<usize>) {
        let end = rows.end.saturating_mul(self.width).min(self.low.len());
        self.low[end.min(rows.start * self.width)..end].fill(0);
        self.high = Vec::new();
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.low.iter().chain(&self.high).all(|&bits| bits == 0)
    }

    /// Puts `cells` in row `y`, from column `x` on.
    pub(crate) fn copy(&mut self, x: usize, y: usize, cells: Cells<'_>) {
        let at = y * self.width + x;
        match cells.as_u16().filter(|_| self.high.is_empty()) {
            Some(bits) => self.low[at..][..bits.len()].copy_from_slice(bits),
            None => (at..)
                .zip(cells.iter())
                .for_each(|(at, cell)| _ = self.set(at, cell)),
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
    pub(crate) fn differences(self, other: Self) -> usize {
        match (self.high, other.high) {
            ([], []) => count(self.low.iter().zip(other.low).map(|(a, b)| a != b)),
            _ => count(self.iter().zip(other.iter()).map(|(a, b)| a != b)),
        }
    }

    /// Makes each of `marks` zero only where the two are equal, as far as the shortest goes.
    pub(crate) fn mark_differences(self, other: Self, marks: &mut [u16]) {
        let marks = marks.iter_mut();
        match (self.high, other.high) {
            ([], []) => {
                (marks.zip(self.low).zip(other.low)).for_each(|((mark, a), b)| *mark = a ^ b)
            }
            _ => (marks.zip(self.iter()).zip(other.iter()))
                .for_each(|((mark, a), b)| *mark = u16::from(a != b)),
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

/// How many of a row's `answers` are true. Summing in `u16` lets the compiler use vector
/// instructions, and a row is too short to overflow it.
#[inline]
pub(crate) fn count(answers: impl Iterator<Item = bool>) -> usize {
    answers.map(u16::from).sum::<u16>().into()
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
            grid.set(x, cell(ch));
        }
        assert_eq!(grid.high.capacity(), 0);
        grid.set(9, cell('Ж'));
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
            assert!(grid.fill(7..10, cell(ch)) && !grid.fill(8..10, cell(ch)));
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
        assert!(grid.set(2, rare) != 0 && grid.set(2, rare) == 0);
        assert!(!grid.row(0).matches(blank.row(0)));
        assert_eq!(blank.row(0).differences(grid.row(0)), 1);
        assert_eq!(grid.row(0).non_blank(), 1);
        let mut marks = [9; 4];
        grid.row(0).mark_differences(blank.row(0), &mut marks);
        assert_eq!(marks.map(|mark| mark != 0), [false, false, true, false]);
        grid.copy(1, 0, blank.row(0).part(0..2));
        assert!(grid.row(0).matches(blank.row(0)));
    }
}
