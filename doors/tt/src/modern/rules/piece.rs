//! The seven pieces under the Super Rotation System, and the bags that they come in.

use kit::Dice;
use serde::{Deserialize, Serialize};

use crate::rules::{Kind, Spin};

/// Four squares, as columns to the right and rows down.
pub type Squares = [(i8, i8); 4];

/// Each kind as it enters, and the side of the box in which it turns.
const ENTERING: [(Squares, i8); 7] = [
    ([(1, 0), (0, 1), (1, 1), (2, 1)], 3),
    ([(0, 1), (1, 1), (2, 1), (3, 1)], 4),
    ([(2, 0), (0, 1), (1, 1), (2, 1)], 3),
    ([(0, 0), (0, 1), (1, 1), (2, 1)], 3),
    ([(0, 0), (1, 0), (0, 1), (1, 1)], 2),
    ([(1, 0), (2, 0), (0, 1), (1, 1)], 3),
    ([(0, 0), (1, 0), (1, 1), (2, 1)], 3),
];

/// Each kind's orientations, in clockwise order.
static SHAPES: [[Squares; 4]; 7] = {
    let mut shapes = [[[(0, 0); 4]; 4]; 7];
    let mut index = 0;
    while index < 7 * 4 * 4 {
        let (kind, turn, square) = (index / 16, index / 4 % 4, index % 4);
        shapes[kind][turn][square] = if turn == 0 {
            ENTERING[kind].0[square]
        } else {
            let (x, y) = shapes[kind][turn - 1][square];
            (ENTERING[kind].1 - 1 - y, x)
        };
        index += 1;
    }
    shapes
};

/// The places that a clockwise turn from each orientation tries, as columns to the right and
/// rows up. The turn back tries their opposites.
type Kicks = [[(i8, i8); 5]; 4];
const KICKS: Kicks = [
    [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
    [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
    [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const KICKS_OF_I: Kicks = [
    [(0, 0), (-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(0, 0), (-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(0, 0), (2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(0, 0), (1, 0), (-2, 0), (1, -2), (-2, 1)],
];

/// A piece in some orientation, by the top left corner of its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    pub kind: Kind,
    /// Quarter turns clockwise, from 0 to 3.
    pub turn: u8,
    pub x: i8,
    pub y: i8,
}

impl Piece {
    /// A piece in the two rows above the well.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            turn: 0,
            x: if kind == Kind::O { 4 } else { 3 },
            y: -2,
        }
    }

    pub fn squares(self) -> Squares {
        SHAPES[self.kind as usize][usize::from(self.turn % 4)]
            .map(|(x, y)| (self.x + x, self.y + y))
    }

    pub fn moved(self, right: i8, down: i8) -> Self {
        let (x, y) = (self.x + right, self.y + down);
        Self { x, y, ..self }
    }

    /// Where a turn may leave it, in the order in which the places are tried.
    pub fn turned(self, spin: Spin) -> [Self; 5] {
        let (turn, row, sign) = match spin {
            Spin::Clockwise => ((self.turn + 1) % 4, self.turn % 4, 1),
            Spin::Anticlockwise => ((self.turn + 3) % 4, (self.turn + 3) % 4, -1),
        };
        let kicks = match self.kind {
            Kind::I => &KICKS_OF_I,
            _ => &KICKS,
        };
        kicks[usize::from(row)].map(|(x, up)| Self { turn, ..self }.moved(sign * x, -sign * up))
    }
}

/// The pieces to come. Each seven of them hold every kind once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Queue {
    seed: u64,
    dealt: u32,
    /// The bag that is being dealt, and the one after it.
    bags: [[Kind; 7]; 2],
}

impl Queue {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            dealt: 0,
            bags: [bag(seed, 0), bag(seed, 1)],
        }
    }

    pub fn deal(&mut self) -> Kind {
        let kind = self.coming()[0];
        self.dealt += 1;
        if self.dealt.is_multiple_of(7) {
            self.bags = [self.bags[1], bag(self.seed, self.dealt / 7 + 1)];
        }
        kind
    }

    /// At least the next eight.
    pub fn coming(&self) -> &[Kind] {
        &self.bags.as_flattened()[self.dealt as usize % 7..]
    }
}

/// The stream of a game's `number`th draw for one `purpose`. No draw depends on another, so every
/// seat of a battle gets the same whatever it does.
pub fn stream(seed: u64, purpose: u32, number: u32) -> Dice {
    let draw = u64::from(purpose) << 32 | u64::from(number);
    Dice::new(seed ^ draw.wrapping_mul(0xd1b5_4a32_d192_ed03)).split()
}

fn bag(seed: u64, number: u32) -> [Kind; 7] {
    let (mut kinds, mut dice) = (Kind::ALL, stream(seed, 0, number));
    for last in (1..kinds.len()).rev() {
        kinds.swap(last, dice.below(last + 1));
    }
    kinds
}
