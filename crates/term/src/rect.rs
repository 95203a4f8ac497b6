//! Rectangles, and the ways in which layouts divide them.

use crate::Size;

/// A rectangle of cells. Columns and rows count from 0, top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    pub const fn new(x: usize, y: usize, width: usize, height: usize) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// The column after the last.
    pub const fn right(self) -> usize {
        self.x + self.width
    }

    /// The row after the last.
    pub const fn bottom(self) -> usize {
        self.y + self.height
    }

    pub fn contains(self, x: usize, y: usize) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// What is left inside a margin of `x` columns and `y` rows.
    #[must_use]
    pub const fn inset(self, x: usize, y: usize) -> Self {
        let width = self.width.saturating_sub(2 * x);
        let height = self.height.saturating_sub(2 * y);
        Self::new(self.x + x, self.y + y, width, height)
    }

    /// The column at which something `width` wide is centred.
    pub const fn center(self, width: usize) -> usize {
        self.x + self.width.saturating_sub(width) / 2
    }

    /// A rectangle of at most this size in the middle.
    #[must_use]
    pub fn middle(self, width: usize, height: usize) -> Self {
        let size = Size::new(width, height).within(self.size());
        let y = self.y + (self.height - size.height) / 2;
        Self::new(self.center(size.width), y, size.width, size.height)
    }

    /// One row, counted from the top.
    #[must_use]
    pub const fn row(self, index: usize) -> Self {
        Self::new(self.x, self.y + index, self.width, 1)
    }

    /// The first `rows`, and the rest.
    pub fn split_top(self, rows: usize) -> (Self, Self) {
        let rows = rows.min(self.height);
        (
            Self::new(self.x, self.y, self.width, rows),
            Self::new(self.x, self.y + rows, self.width, self.height - rows),
        )
    }

    /// The rest, and the last `rows`.
    pub fn split_bottom(self, rows: usize) -> (Self, Self) {
        self.split_top(self.height.saturating_sub(rows))
    }

    /// The first `columns`, and the rest.
    pub fn split_left(self, columns: usize) -> (Self, Self) {
        let columns = columns.min(self.width);
        (
            Self::new(self.x, self.y, columns, self.height),
            Self::new(self.x + columns, self.y, self.width - columns, self.height),
        )
    }

    /// The rest, and the last `columns`.
    pub fn split_right(self, columns: usize) -> (Self, Self) {
        self.split_left(self.width.saturating_sub(columns))
    }
}
