//! The well, and the pile of squares in it.

use std::ops::Range;

use super::piece::{ENTRY, Kind, Piece};

pub const WIDTH: i8 = 10;
pub const DEPTH: i8 = 20;
/// Row 0 is the well's top row. Pieces enter through the rows above it.
pub const ROWS: Range<i8> = ENTRY.1..DEPTH;

type Row = [Option<Kind>; WIDTH as usize];
const EMPTY: Row = [None; WIDTH as usize];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Well([Row; (ROWS.end - ROWS.start) as usize]);

fn index(y: i8) -> usize {
    (y - ROWS.start) as usize
}

impl Well {
    /// The square at a place inside the well.
    pub fn get(&self, x: i8, y: i8) -> Option<Kind> {
        self.0[index(y)][x as usize]
    }

    pub fn set(&mut self, x: i8, y: i8, kind: Kind) {
        self.0[index(y)][x as usize] = Some(kind);
    }

    pub fn fits(&self, piece: Piece) -> bool {
        let free =
            |(x, y)| (0..WIDTH).contains(&x) && ROWS.contains(&y) && self.get(x, y).is_none();
        piece.squares().into_iter().all(free)
    }

    /// Where a piece that fits would come to rest.
    pub fn landing(&self, mut piece: Piece) -> Piece {
        while self.fits(piece.moved(0, 1)) {
            piece = piece.moved(0, 1);
        }
        piece
    }

    /// Adds a piece that fits, and removes the rows that it fills. Says which they were.
    pub fn settle(&mut self, piece: Piece) -> Cleared {
        for (x, y) in piece.squares() {
            self.set(x, y, piece.kind);
        }
        let mut cleared = Cleared::default();
        for y in piece.y..(piece.y + 4).min(DEPTH) {
            if self.0[index(y)].iter().all(Option::is_some) {
                self.0.copy_within(..index(y), 1);
                self.0[0] = EMPTY;
                cleared.0 |= 1 << index(y);
            }
        }
        cleared
    }

    /// The number of rows from the floor to the top of the pile.
    pub fn height(&self) -> i8 {
        self.0.iter().skip_while(|row| **row == EMPTY).count() as i8
    }
}

/// The rows that one piece filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleared(u32);

impl Cleared {
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn rows(self) -> impl Iterator<Item = i8> {
        ROWS.filter(move |&y| self.0 & 1 << index(y) != 0)
    }
}
