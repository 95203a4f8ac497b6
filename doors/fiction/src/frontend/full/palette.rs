//! From the story's styles and colours to the sixteen of a terminal.

use kit::{Color, Style};
use zmachine::Style as TextStyle;

use crate::model::Pen;

/// The colours of a story that chooses none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub name: &'static str,
    paper: Color,
    roman: Color,
    bold: Color,
    italic: Color,
    reverse: Style,
    /// Whether a story's own colours are used.
    pub shows_colours: bool,
}

impl Palette {
    /// Players' choices are stored by position, so only ever add to these.
    pub const ALL: [Self; 4] = [
        Self {
            name: "Lamplight",
            paper: Color::Black,
            roman: Color::Gray,
            bold: Color::Yellow,
            italic: Color::LightCyan,
            reverse: Color::White.on(Color::Blue),
            shows_colours: true,
        },
        Self {
            name: "White on blue",
            paper: Color::Blue,
            roman: Color::Gray,
            bold: Color::White,
            italic: Color::LightCyan,
            reverse: Color::Blue.on(Color::Gray),
            shows_colours: true,
        },
        Self::phosphor("Green screen", Color::Green),
        Self::phosphor("Amber screen", Color::Brown),
    ];

    /// For a terminal that has only bold and reverse video.
    pub const MONO: Self = Self::phosphor("Mono", Color::Gray);

    const fn phosphor(name: &'static str, glow: Color) -> Self {
        Self {
            name,
            paper: Color::Black,
            roman: glow,
            bold: glow.bright(),
            italic: Color::White,
            reverse: Color::Black.on(glow),
            shows_colours: false,
        }
    }

    /// The story's number for the paper.
    pub fn background_number(&self) -> u8 {
        self.paper as u8 + 2
    }

    /// How the player's typing stands out.
    pub fn typing(&self, pen: Pen) -> Style {
        let style = self.style(pen);
        match style.foreground() {
            Color::Black => style,
            ink if ink == style.background() || pen.is_reverse() => style,
            ink => ink.bright().on(style.background()),
        }
    }

    pub fn style(&self, pen: Pen) -> Style {
        let (styles, is_picture) = (pen.style(), pen.is_picture());
        let has = |style| styles.contains(style);
        let background = pen.background().filter(|_| self.shows_colours);
        let paper = background.map_or(self.paper, colour);
        let chosen = pen.foreground().filter(|_| self.shows_colours).map(colour);
        if has(TextStyle::REVERSE) {
            return match (chosen, background) {
                (None, None) => self.reverse,
                _ => paper.on(chosen.unwrap_or(self.roman)),
            };
        }
        let ink = match chosen {
            None if is_picture => Color::DarkGray,
            // Our light inks would be lost on the story's light paper.
            None if paper.dim() == Color::Gray => Color::Black,
            None if has(TextStyle::BOLD) => self.bold,
            None if has(TextStyle::ITALIC) => self.italic,
            None => self.roman,
            Some(Color::Black) if has(TextStyle::BOLD) && paper.dim() == Color::Gray => Color::Blue,
            Some(Color::Black) => Color::Black,
            Some(Color::Gray) if has(TextStyle::ITALIC) => self.italic,
            Some(ink) if has(TextStyle::BOLD) || has(TextStyle::ITALIC) => ink.bright(),
            // The PC's dim yellow is brown, and its dim blue can hardly be read on black.
            Some(ink @ (Color::Brown | Color::Blue)) if paper == Color::Black => ink.bright(),
            Some(ink) => ink,
        };
        ink.on(paper)
    }
}

/// The story's first eight colours are in ANSI order. Its greys follow.
fn colour(number: u8) -> Color {
    match number {
        2..=9 => Color::from_index(number - 2),
        12 => Color::DarkGray,
        _ => Color::Gray,
    }
}
