//! Players that see nothing but an emulated 80x24 screen, in any look, with the default options.

mod modern;

use kit::testing::Emulator;
use kit::{Color, Size};

use crate::rules::{DEPTH, Kind, Piece, ROWS, Spin, WIDTH, Well};
use crate::view::{Layout, places};
pub use modern::{ModernBot, modern_figure, modern_piece};

/// Steers each piece to where it leaves the lowest, smoothest pile. Use one for each game.
#[derive(Debug, Default)]
pub struct Bot {
    /// What the screen gave as Pieces when the last one was steered.
    steered: Option<u32>,
    points: u32,
}

impl Bot {
    /// The keys to send now: all those for a piece when it first shows, and otherwise none.
    pub fn keys(&mut self, screen: &Emulator) -> String {
        let pieces = figure(screen, "Pieces");
        if pieces.is_none() || pieces == self.steered {
            return String::new();
        }
        let Some((well, piece)) = read(screen) else {
            return String::new();
        };
        let Some((_, keys)) = plans(&well, piece).min() else {
            return String::new();
        };
        self.steered = pieces;
        self.points += piece.kind.points();
        keys
    }

    /// What the pieces that it has steered are worth, without their rows.
    pub fn piece_points(&self) -> u32 {
        self.points
    }
}

/// The number after `Score`, `Pieces` or `Rows` on the screen.
pub fn figure(screen: &Emulator, label: &str) -> Option<u32> {
    let text = screen.text();
    let mut words = text.split_whitespace().skip_while(|word| *word != label);
    words.nth(1)?.replace(',', "").parse().ok()
}

/// The screen's columns and rows at which the falling piece's squares begin.
pub fn falling_squares(screen: &Emulator) -> Vec<(usize, usize)> {
    let cells = places().map(|(x, y)| place(x, y));
    cells.filter(|&at| is_falling(screen, at)).collect()
}

fn place(x: i8, y: i8) -> (usize, usize) {
    let shaft = Layout::new(Size::STANDARD, false).shaft;
    shaft.place(x, y).unwrap_or_default()
}

/// Only the falling piece is bright on black.
fn is_falling(screen: &Emulator, (x, y): (usize, usize)) -> bool {
    let style = screen.cell(x, y).style();
    style.foreground().is_bright() && style.background() == Color::Black
}

fn read(screen: &Emulator) -> Option<(Well, Piece)> {
    let mut well = Well::default();
    let mut falling = Vec::new();
    for (x, y) in places() {
        let (column, row) = place(x, y);
        if is_falling(screen, (column, row)) {
            falling.push((x, y));
        } else if !" ░:".contains(screen.cell(column, row).ch()) {
            well.set(x, y, Kind::O);
        }
    }
    let &(x, y) = falling.first()?;
    let shapes = Kind::ALL.map(|kind| [0, 1, 2, 3].map(|turn| Piece::new(kind, turn)));
    let mut aligned = shapes.as_flattened().iter().map(|piece| {
        let first = piece.squares()[0];
        piece.moved(x - first.0, y - first.1)
    });
    let piece = aligned.find(|piece| piece.squares()[..] == falling)?;
    Some((well, piece))
}

/// Each way to turn, slide and drop `piece`, as its cost and its keys.
fn plans(well: &Well, piece: Piece) -> impl Iterator<Item = (i32, String)> {
    let turned =
        std::iter::successors(Some(piece), |piece| Some(piece.turned(Spin::Anticlockwise)));
    turned.take(4).enumerate().flat_map(move |(turns, piece)| {
        let slides = (-5..=5).filter(move |&by| well.fits(piece.moved(by, 0)));
        slides.map(move |by: i8| {
            let mut after = well.clone();
            after.settle(well.landing(piece.moved(by, 0)));
            let slide = if by < 0 { "," } else { "/" }.repeat(by.unsigned_abs().into());
            let keys = format!("{}{slide} ", ".".repeat(turns));
            (cost(&after) + keys.len() as i32, keys)
        })
    })
}

fn cost(well: &Well) -> i32 {
    let (mut heights, mut holes) = (Vec::new(), 0);
    for x in 0..WIDTH {
        let top = ROWS.into_iter().find(|&y| well.get(x, y).is_some());
        let top = top.unwrap_or(DEPTH);
        holes += (top..DEPTH).filter(|&y| well.get(x, y).is_none()).count() as i32;
        heights.push(i32::from(DEPTH - top));
    }
    let bumps: i32 = heights.windows(2).map(|two| (two[0] - two[1]).abs()).sum();
    50 * heights.iter().sum::<i32>() + 40 * holes + 18 * bumps
}
