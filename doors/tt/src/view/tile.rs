//! How one square looks. It is two cells wide.

use kit::{Color, Look, Screen, Style};

use crate::rules::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Empty,
    /// All on black, so that moving it and blanking its trail takes no colour codes.
    Falling(Kind),
    Settled(Kind),
    Ghost,
    Flash,
}

pub fn color(kind: Kind) -> Color {
    match kind {
        Kind::T => Color::LightMagenta,
        Kind::I => Color::LightCyan,
        Kind::L => Color::White,
        Kind::J => Color::LightBlue,
        Kind::O => Color::Yellow,
        Kind::S => Color::LightGreen,
        Kind::Z => Color::LightRed,
    }
}

fn pair(kind: Kind) -> &'static str {
    match kind {
        Kind::T => "##",
        Kind::I => "<>",
        Kind::L => "()",
        Kind::J => "{}",
        Kind::O => "[]",
        Kind::S => "%%",
        Kind::Z => "@@",
    }
}

impl Tile {
    /// Its two characters and their style. Without coloured blocks, each kind has its own pair.
    fn appearance(self, look: Look) -> (&'static str, Style) {
        let rich = look.has_color_blocks();
        match self {
            Self::Empty => ("  ", Style::NORMAL),
            Self::Ghost => (if rich { "░░" } else { "::" }, Style::NORMAL),
            Self::Flash => (if rich { "▓▓" } else { "==" }, Color::White.on(Color::Gray)),
            Self::Falling(kind) if rich => ("█▓", color(kind).ink()),
            Self::Settled(kind) if rich => ("▓▀", color(kind).on(color(kind))),
            Self::Falling(kind) if look.has_color() => (pair(kind), color(kind).ink()),
            Self::Settled(kind) if look.has_color() => (pair(kind), Color::Black.on(color(kind))),
            Self::Falling(kind) => (pair(kind), Style::BOLD),
            Self::Settled(kind) => (pair(kind), Style::NORMAL),
        }
    }

    pub fn draw(self, screen: &mut Screen, x: usize, y: usize) {
        let (text, style) = self.appearance(screen.look());
        screen.text(x, y, text, style);
    }
}

/// Draws a picture in which the letter of each kind is one of its squares.
pub fn mosaic(screen: &mut Screen, left: usize, top: usize, picture: &str) {
    for (y, line) in picture.lines().enumerate() {
        for (x, letter) in line.chars().enumerate() {
            if let Some(index) = "TILJOSZ".find(letter) {
                Tile::Settled(Kind::ALL[index]).draw(screen, left + 2 * x, top + y);
            }
        }
    }
}
