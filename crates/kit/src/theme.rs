//! The colours that make one door's pages look alike.

use crate::{Color, Style};

/// The colours of one door's pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    /// A dim colour for bars and frames. Its bright form is used for headings.
    pub base: Color,
    /// A bright colour for keys and whatever else should catch the eye.
    pub accent: Color,
}

impl Theme {
    /// For the board's own pages.
    pub const BOARD: Self = Self {
        base: Color::Blue,
        accent: Color::Yellow,
    };

    pub const fn heading(self) -> Style {
        self.base.bright().ink()
    }

    pub const fn border(self) -> Style {
        self.base.ink()
    }

    pub const fn key(self) -> Style {
        self.accent.ink()
    }

    /// Bars, fields and the chosen line of a menu.
    pub const fn bar(self) -> Style {
        Color::White.on(self.base)
    }
}
