//! The squares that lie in a well.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Piece;
use crate::rules::{DEPTH, Kind, Spin, WIDTH};

/// Row 0 is the well's top row. Kicks and garbage can lift squares into those above it.
pub const ROWS: Range<i8> = -6..DEPTH;
const COUNT: usize = (ROWS.end - ROWS.start) as usize;
/// A row with a square in every column. Column 0 is the lowest bit.
pub const FULL: u16 = (1 << WIDTH) - 1;
/// The paint of a row of garbage.
const ALL_GARBAGE: u32 = (1 << (3 * WIDTH)) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Piece(Kind),
    Garbage,
    /// Part of a row that can never be cleared.
    Stone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pile {
    rows: [u16; COUNT],
    /// Three bits for each square: its kind, or 7 for garbage.
    paint: [u32; COUNT],
    /// The rows of stone at the bottom.
    stone: i8,
}

fn index(y: i8) -> usize {
    (y - ROWS.start) as usize
}

impl Pile {
    /// The columns that are taken in a row. Above and below the [`ROWS`], all are.
    pub fn row(&self, y: i8) -> u16 {
        *self.rows.get(index(y)).unwrap_or(&FULL)
    }

    /// The walls and the floor count too.
    pub fn is_taken(&self, (x, y): (i8, i8)) -> bool {
        !(0..WIDTH).contains(&x) || self.row(y) >> x & 1 != 0
    }

    /// The square at a place inside the well.
    pub fn get(&self, x: i8, y: i8) -> Option<Square> {
        self.is_taken((x, y)).then(|| {
            let paint = self.paint[index(y)] >> (3 * x) & 7;
            match Kind::ALL.get(paint as usize) {
                _ if y >= self.floor() => Square::Stone,
                Some(&kind) => Square::Piece(kind),
                None => Square::Garbage,
            }
        })
    }

    pub fn set(&mut self, (x, y): (i8, i8), kind: Kind) {
        self.rows[index(y)] |= 1 << x;
        let paint = &mut self.paint[index(y)];
        *paint = *paint & !(7 << (3 * x)) | (kind as u32) << (3 * x);
    }

    pub fn fits(&self, piece: Piece) -> bool {
        !piece.squares().into_iter().any(|at| self.is_taken(at))
    }

    /// Where a piece that fits would come to rest.
    pub fn landing(&self, mut piece: Piece) -> Piece {
        // It need not feel its way through the rows that are above the whole pile.
        piece.y = piece.y.max(DEPTH - self.height() - 4);
        while self.fits(piece.moved(0, 1)) {
            piece = piece.moved(0, 1);
        }
        piece
    }

    /// Where a turn leaves a piece, and how many places it had tried before that one.
    pub fn turn(&self, piece: Piece, spin: Spin) -> Option<(usize, Piece)> {
        let mut places = piece.turned(spin).into_iter().enumerate();
        places.find(|&(_, piece)| self.fits(piece))
    }

    /// Adds a piece that fits, and removes the rows that it fills. Says which they were.
    pub fn settle(&mut self, piece: Piece) -> Cleared {
        for at in piece.squares() {
            self.set(at, piece.kind);
        }
        let mut cleared = Cleared::default();
        for y in piece.y.max(ROWS.start)..(piece.y + 4).min(self.floor()) {
            if self.row(y) == FULL {
                self.rows.copy_within(..index(y), 1);
                self.paint.copy_within(..index(y), 1);
                (self.rows[0], self.paint[0]) = (0, 0);
                cleared.0 |= 1 << index(y);
            }
        }
        cleared
    }

    /// Lifts the pile by a row of garbage with a hole in one column, or else by a row of stone.
    /// Says whether there was room.
    pub fn raise(&mut self, hole: Option<u8>) -> bool {
        if self.rows[0] != 0 {
            return false;
        }
        let last = index(self.floor() - 1);
        self.rows.copy_within(1..=last, 0);
        self.paint.copy_within(1..=last, 0);
        self.rows[last] = hole.map_or(FULL, |x| FULL & !(1 << (x % WIDTH as u8)));
        self.paint[last] = ALL_GARBAGE;
        self.stone += i8::from(hole.is_none());
        true
    }

    /// Lets the pile down by taking a row of stone away, and says whether there was one.
    pub fn remove_stone(&mut self) -> bool {
        if self.stone == 0 {
            return false;
        }
        self.rows.copy_within(..COUNT - 1, 1);
        self.paint.copy_within(..COUNT - 1, 1);
        (self.rows[0], self.paint[0], self.stone) = (0, 0, self.stone - 1);
        true
    }

    /// The first row that no piece can enter.
    pub fn floor(&self) -> i8 {
        DEPTH - self.stone
    }

    /// The number of rows from the bottom of the well to the top of the pile.
    pub fn height(&self) -> i8 {
        (COUNT - self.rows.iter().position(|&row| row != 0).unwrap_or(COUNT)) as i8
    }

    /// Whether there is nothing but stone.
    pub fn is_empty(&self) -> bool {
        self.height() == self.stone
    }
}

/// The rows that one piece filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cleared(u32);

impl Cleared {
    pub fn count(self) -> u8 {
        self.0.count_ones() as u8
    }

    pub fn contains(self, y: i8) -> bool {
        self.0 >> index(y) & 1 != 0
    }
}
