//! The part of a screen that may have changed, so that a frame need not look at the rest.

use std::ops::Range;

use crate::Size;

/// Some rows, and one span of columns that covers the changes in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Damage {
    /// One bit for each row.
    rows: u128,
    left: usize,
    /// The column after the last.
    right: usize,
}

impl Damage {
    pub(crate) const NONE: Self = Self {
        rows: 0,
        left: usize::MAX,
        right: 0,
    };
    pub(crate) const ALL: Self = Self {
        rows: u128::MAX,
        left: 0,
        right: usize::MAX,
    };

    #[inline]
    pub(crate) fn add_cells(&mut self, columns: Range<usize>, y: usize) {
        self.add(Self {
            rows: 1 << y,
            left: columns.start,
            right: columns.end,
        });
    }

    #[inline]
    pub(crate) fn add(&mut self, other: Self) {
        self.rows |= other.rows;
        self.left = self.left.min(other.left);
        self.right = self.right.max(other.right);
    }

    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::NONE)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.rows == 0
    }

    pub(crate) fn has_row(self, y: usize) -> bool {
        self.rows & 1 << y != 0
    }

    /// Its rows on a screen of this height, from the top.
    #[inline]
    pub(crate) fn rows(self, height: usize) -> impl Iterator<Item = usize> {
        let (mut left, height) = (self.rows, height.min(u128::BITS as usize));
        std::iter::from_fn(move || {
            let y = left.trailing_zeros() as usize;
            left &= left.wrapping_sub(1);
            (y < height).then_some(y)
        })
    }

    /// From its first row to its last.
    pub(crate) fn row_range(self) -> Range<usize> {
        self.rows.trailing_zeros() as usize..(u128::BITS - self.rows.leading_zeros()) as usize
    }

    /// At most how many cells it covers on a screen of this size.
    pub(crate) fn area(self, size: Size) -> usize {
        self.row_range().len() * self.columns(size.width).len()
    }

    /// The cells that are worth prefetching for the next frame, counted in reading order: its rows and
    /// the one below. There are none if it is large.
    pub(crate) fn surroundings(self, size: Size) -> Range<usize> {
        const MOST_ROWS: usize = 5;
        match self.row_range() {
            rows if rows.is_empty() || rows.len() > MOST_ROWS => 0..0,
            rows => rows.start * size.width..(rows.end + 1) * size.width,
        }
    }

    /// Its columns in a row of this width.
    pub(crate) fn columns(self, width: usize) -> Range<usize> {
        let right = self.right.min(width);
        self.left.min(right)..right
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_rows_come_in_order_and_end_with_the_screen_however_high_that_is() {
        let (mut damage, height) = (Damage::NONE, Size::MAX.height);
        for y in [height - 1, 64, 0] {
            damage.add_cells(0..1, y);
        }
        assert_eq!(Vec::from_iter(damage.rows(height)), [0, 64, height - 1]);
        assert_eq!(Vec::from_iter(damage.rows(64)), [0]);
        assert_eq!(Damage::ALL.rows(usize::MAX).take(999).count(), 128);
    }
}
