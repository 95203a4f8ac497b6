//! How one square looks: two cells wide, or half a cell in a low window.

use kit::{Cell, Color, Look, Screen, Style, art};

use crate::rules::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Empty,
    /// All on black, so that moving it and blanking its trail takes no colour codes.
    Falling(Kind),
    Settled(Kind),
    Ghost,
    /// A ghost in the falling piece's own style, so that moving both takes no colour codes.
    Shadow(Kind),
    Flash,
    Garbage,
    Stone,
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
            Self::Shadow(kind) if rich => ("░░", color(kind).ink()),
            Self::Shadow(kind) if look.has_color() => ("::", color(kind).ink()),
            Self::Shadow(_) => ("::", Style::NORMAL),
            Self::Garbage if rich => ("▓▄", Color::DarkGray.on(Color::Gray)),
            Self::Garbage => ("XX", Style::NORMAL),
            Self::Stone if rich => ("▒▒", Color::Brown.ink()),
            Self::Stone => ("//", Color::Brown.ink()),
            Self::Flash => (if rich { "▓▓" } else { "==" }, Color::White.on(Color::Gray)),
            Self::Falling(kind) if rich => ("█▓", color(kind).ink()),
            Self::Settled(kind) if rich => ("▓▀", color(kind).on(color(kind))),
            Self::Falling(kind) if look.has_color() => (pair(kind), color(kind).ink()),
            Self::Settled(kind) if look.has_color() => (pair(kind), Color::Black.on(color(kind))),
            Self::Falling(kind) => (pair(kind), Style::BOLD),
            Self::Settled(kind) => (pair(kind), Style::NORMAL),
        }
    }

    pub fn cells(self, look: Look) -> [Cell; 2] {
        let (text, style) = self.appearance(look);
        let mut characters = text.chars();
        [(); 2].map(|()| Cell::new(characters.next().unwrap_or(' '), style))
    }

    pub fn draw(self, screen: &mut Screen, x: usize, y: usize) {
        screen.set_all(x, y, self.cells(screen.look()));
    }

    /// Its colour as half a cell. The pile is dim, since a cell can hold only one bright colour.
    pub fn pixel(self) -> Color {
        match self {
            Self::Empty => Color::Black,
            Self::Ghost | Self::Shadow(_) => Color::DarkGray,
            Self::Garbage => Color::Gray,
            Self::Stone => Color::Brown,
            Self::Flash => Color::White,
            Self::Falling(kind) => color(kind),
            Self::Settled(kind) => color(kind).dim(),
        }
    }

    pub fn is_solid(self) -> bool {
        self != Self::Empty && !self.is_ghost()
    }

    fn is_ghost(self) -> bool {
        matches!(self, Self::Ghost | Self::Shadow(_))
    }

    fn is_lit(self) -> bool {
        matches!(self, Self::Falling(_) | Self::Flash)
    }
}

/// The cell that shows two squares, one above the other.
pub fn stacked(look: Look, upper: Tile, lower: Tile) -> Cell {
    if look.has_color_blocks() {
        // Of two bright colours, the ghost's gives way.
        let hidden = upper.is_ghost() && lower.is_lit();
        let upper = if hidden { Tile::Empty } else { upper };
        return art::halves(upper.pixel(), lower.pixel());
    }
    let pick = |marks: [char; 4], upper, lower| marks[usize::from(upper) + 2 * usize::from(lower)];
    if !upper.is_solid() && !lower.is_solid() {
        let marks = [' ', '\'', '.', ':'];
        let mark = pick(marks, upper.is_ghost(), lower.is_ghost());
        return Cell::new(mark, Style::NORMAL);
    }
    let marks = if look.has_blocks() {
        [' ', '▀', '▄', '█']
    } else {
        [' ', '"', 'o', '8']
    };
    let leader = if upper.is_lit() || !lower.is_solid() {
        upper
    } else {
        lower
    };
    let style = match leader {
        _ if look.has_color() => leader.pixel().bright().ink(),
        _ if leader.is_lit() => Style::BOLD,
        _ => Style::NORMAL,
    };
    Cell::new(pick(marks, upper.is_solid(), lower.is_solid()), style)
}

/// The squares of a picture in which the letter of each kind is one of its squares.
pub fn squares_of(picture: &str) -> impl Iterator<Item = (usize, usize, Tile)> {
    picture.lines().enumerate().flat_map(|(y, line)| {
        line.chars().enumerate().filter_map(move |(x, letter)| {
            Some((x, y, Tile::Settled(Kind::ALL["TILJOSZ".find(letter)?])))
        })
    })
}

/// Draws such a picture.
pub fn mosaic(screen: &mut Screen, left: usize, top: usize, picture: &str) {
    for (x, y, tile) in squares_of(picture) {
        tile.draw(screen, left + 2 * x, top + y);
    }
}
