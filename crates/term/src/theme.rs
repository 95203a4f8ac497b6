//! The named colour roles that pages are drawn in.

use crate::{Color, Style};

/// The colours of the board's pages, or of one door's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    /// A dim colour for ornaments.
    pub base: Color,
    pub text: Style,
    /// Names, values and questions.
    pub strong: Style,
    /// Remarks that matter less, but are still to be read.
    pub faint: Style,
    pub heading: Style,
    /// Keys to press, scores, and whatever else should catch the eye.
    pub key: Style,
    pub error: Style,
    /// Frames and rules, never words.
    pub border: Style,
    /// The title bar, fields and the chosen line of a menu.
    pub bar: Style,
}

impl Theme {
    /// For the board's own pages.
    pub const BOARD: Self = Self::new(Color::Blue, Color::Yellow);

    /// All the roles from a dim `base` and a bright `accent`.
    pub const fn new(base: Color, accent: Color) -> Self {
        // Even the bright blue of a PC is hard to read on black.
        let heading = match base.dim() {
            Color::Blue | Color::Black => Color::LightCyan,
            other => other.bright(),
        };
        let on_bar = match base.dim() {
            Color::Gray => Color::Black,
            _ => Color::White,
        };
        Self {
            base: base.dim(),
            text: Style::NORMAL,
            strong: Style::BOLD,
            faint: Color::Cyan.ink(),
            heading: heading.ink(),
            key: accent.ink(),
            error: Style::ERROR,
            border: base.dim().ink(),
            bar: on_bar.on(base),
        }
    }

    /// A key on a bar.
    pub fn bar_key(self) -> Style {
        let (ink, paper) = (self.key.foreground(), self.bar.background());
        if ink == paper || paper == Color::Gray {
            self.bar
        } else {
            ink.on(paper)
        }
    }

    /// The lit edge of a frame.
    pub const fn highlight(self) -> Style {
        self.border.foreground().bright().ink()
    }
}
