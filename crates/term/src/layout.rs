//! How much of the caller's window a page takes, and where.

use crate::Size;

/// The rows that a narrow page uses at most. A phone held upright has more than any page needs.
const TALLEST_NARROW: usize = 30;

/// The three ways in which pages are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Narrower or lower than standard, down to [`Size::SMALLEST`].
    Compact,
    Standard,
    /// A standard page in the middle of a larger window.
    Wide,
}

impl Layout {
    pub fn of(window: Size) -> Self {
        if window == Size::STANDARD {
            Self::Standard
        } else if window.holds(Size::STANDARD) {
            Self::Wide
        } else {
            Self::Compact
        }
    }

    /// The size of a page in `window`.
    pub fn page(window: Size) -> Size {
        match Self::of(window) {
            Self::Standard | Self::Wide => Size::STANDARD,
            Self::Compact => window.within(Size::new(Size::STANDARD.width, TALLEST_NARROW)),
        }
    }

    /// The column and row of the window at which a page of this size begins.
    pub(crate) fn origin(page: Size, window: Size) -> (usize, usize) {
        (
            window.width.saturating_sub(page.width) / 2,
            window.height.saturating_sub(page.height) / 2,
        )
    }
}
