//! The seven pieces and how they turn.

use kit::Dice;
use serde::{Deserialize, Serialize};

/// Where a piece's origin enters: a column, and a row above the well.
pub const ENTRY: (i8, i8) = (5, -2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    T,
    I,
    L,
    J,
    O,
    S,
    Z,
}

/// Which way the rotate key turns a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spin {
    Anticlockwise,
    Clockwise,
}

/// Four squares, as columns and rows.
pub type Squares = [(i8, i8); 4];

/// Reads rows split by `/`, from the origin's row down and from the column left of it.
const fn shape(picture: &str) -> Squares {
    let mut squares = [(0, 0); 4];
    let (mut at, mut found, mut x, mut y) = (0, 0, -1, 0);
    while at < picture.len() {
        match picture.as_bytes()[at] {
            b'/' => (x, y) = (-2, y + 1),
            b'#' => {
                squares[found] = (x, y);
                found += 1;
            }
            _ => {}
        }
        (at, x) = (at + 1, x + 1);
    }
    squares
}

/// Each kind's orientations, in anticlockwise order.
static SHAPES: [&[Squares]; 7] = [
    &[
        shape(".../###/.#."),
        shape(".#./.##/.#."),
        shape(".#./###"),
        shape(".#./##./.#."),
    ],
    &[shape(".#/.#/.#/.#"), shape("..../####")],
    &[
        shape(".#./.#./.##"),
        shape("..#/###"),
        shape("##./.#./.#."),
        shape(".../###/#.."),
    ],
    &[
        shape(".#./.#./##."),
        shape(".../###/..#"),
        shape(".##/.#./.#."),
        shape("#../###"),
    ],
    &[shape(".##/.##")],
    &[shape(".##/##."), shape("#./##/.#")],
    &[shape("##./.##"), shape(".#/##/#.")],
];

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::T,
        Self::I,
        Self::L,
        Self::J,
        Self::O,
        Self::S,
        Self::Z,
    ];

    /// What a piece scores when it comes to rest.
    pub fn points(self) -> u32 {
        match self {
            Self::T => 1,
            Self::I => 2,
            Self::L | Self::J => 3,
            Self::O => 4,
            Self::S | Self::Z => 5,
        }
    }
}

/// A piece in some place and orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub kind: Kind,
    /// Quarter turns anticlockwise, from 0 to 3.
    turn: u8,
    pub x: i8,
    pub y: i8,
}

impl Piece {
    /// A piece at the entry.
    pub fn new(kind: Kind, turn: u8) -> Self {
        Self {
            kind,
            turn: turn % 4,
            x: ENTRY.0,
            y: ENTRY.1,
        }
    }

    /// Any kind in any orientation, all equally likely.
    pub fn random(dice: &mut Dice) -> Self {
        let kind = Kind::ALL[dice.below(Kind::ALL.len())];
        Self::new(kind, dice.below(4) as u8)
    }

    /// Its squares in reading order.
    #[inline]
    pub fn squares(self) -> Squares {
        let shapes = SHAPES[self.kind as usize];
        // There are one, two or four, so this is the remainder, without a slow division.
        shapes[usize::from(self.turn) & (shapes.len() - 1)].map(|(x, y)| (self.x + x, self.y + y))
    }

    pub fn moved(self, right: i8, down: i8) -> Self {
        let (x, y) = (self.x + right, self.y + down);
        Self { x, y, ..self }
    }

    pub fn turned(self, spin: Spin) -> Self {
        let quarters = match spin {
            Spin::Anticlockwise => 1,
            Spin::Clockwise => 3,
        };
        let turn = (self.turn + quarters) % 4;
        Self { turn, ..self }
    }
}
