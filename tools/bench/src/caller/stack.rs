//! What a player sees in their own well in a battle, and where the piece should go.

use super::screen::{BLOCK, SHADE, Screen};
use super::well::{COLUMNS, ROWS, TOP};

const FULL: u16 = (1 << COLUMNS) - 1;

/// Squares in a box of four rows, against its top and its left. Each row has a bit for each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape([u16; 4]);

impl Shape {
    /// A quarter turn clockwise.
    fn turned(self) -> Self {
        let height = self.0.iter().filter(|&&row| row != 0).count();
        let column = |x: usize| {
            (0..height)
                .map(|y| (self.0[y] >> x & 1) << (height - 1 - y))
                .sum()
        };
        Self(std::array::from_fn(column))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub shape: Shape,
    pub left: usize,
    pub top: usize,
}

/// The squares that have settled.
#[derive(Clone, Copy)]
pub struct Pile([u16; ROWS]);

/// The well whose first square is in column `left` of the screen. `None` unless a whole piece is
/// falling in it.
pub fn read(screen: &Screen, left: usize) -> Option<(Pile, Piece)> {
    let (mut pile, mut falling) = ([0; ROWS], [0_u16; ROWS + 3]);
    for (y, x) in (0..ROWS).flat_map(|y| (0..COLUMNS).map(move |x| (y, x))) {
        match screen.cell(left + 2 * x, TOP + y) {
            b' ' | SHADE => {}
            BLOCK => falling[y] |= 1 << x,
            _ => pile[y] |= 1 << x,
        }
    }
    let top = falling.iter().position(|&row| row != 0)?;
    let rows: [u16; 4] = std::array::from_fn(|y| falling[top + y]);
    let left = rows.iter().map(|row| row.trailing_zeros()).min()? as usize;
    let shape = Shape(rows.map(|row| row >> left));
    let is_whole = rows.iter().map(|row| row.count_ones()).sum::<u32>() == 4;
    is_whole.then_some((Pile(pile), Piece { shape, left, top }))
}

impl Pile {
    pub fn fits(&self, Piece { shape, left, top }: Piece) -> bool {
        shape.0.iter().zip(top..).all(|(&row, y)| {
            let taken = self.0.get(y).map_or(u16::MAX, |squares| squares | !FULL);
            row << left & taken == 0
        })
    }

    /// The clockwise turns and the left column that leave the lowest, smoothest pile.
    pub fn plan(&self, piece: Piece) -> Option<(usize, usize)> {
        let shapes = std::iter::successors(Some(piece.shape), |shape| Some(shape.turned()));
        let ways = shapes.take(4).enumerate().flat_map(|(turns, shape)| {
            (0..COLUMNS).filter_map(move |left| {
                let fall = (piece.top..ROWS).map(|top| Piece { shape, left, top });
                let landed = fall.take_while(|&piece| self.fits(piece)).last()?;
                Some((self.cost(landed), turns, left))
            })
        });
        ways.min().map(|(_, turns, left)| (turns, left))
    }

    fn cost(mut self, landed: Piece) -> u32 {
        for (row, squares) in self.0[landed.top..].iter_mut().zip(landed.shape.0) {
            *row |= squares << landed.left;
        }
        let (mut covered, mut cost) = (0, 0);
        for row in self.0.into_iter().filter(|&row| row != FULL) {
            covered |= row;
            let (holes, steps) = (covered & !row, (covered ^ covered >> 1) & FULL >> 1);
            cost += 3 * covered.count_ones() + 4 * holes.count_ones() + steps.count_ones();
        }
        cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A well with these rows of squares at its bottom.
    fn well(rows: &[&str]) -> (Pile, Piece) {
        let mut screen = Screen::default();
        for (y, row) in (TOP + ROWS + 1 - rows.len()..).zip(rows) {
            let row = row.replace('.', "░░").replace('F', "█▓").replace('P', "▓▀");
            vte::Parser::new().advance(&mut screen, format!("\x1b[{y};5H{row}").as_bytes());
        }
        read(&screen, 4).unwrap()
    }

    #[test]
    fn a_piece_is_turned_and_steered_to_clear_rows() {
        let (pile, piece) = well(&["...F", "...FFF", "", "", "PPPPPPP.PP", "PPPPPP..PP"]);
        assert_eq!((piece.left, piece.top), (3, ROWS - 6));
        assert_eq!(piece.shape.turned(), Shape([0b11, 0b01, 0b01, 0]));
        let (pile_with_slot, _) = well(&["FFFF", "PPPPPP..PP", "PPPPPP.PPP", "PPPPPP.PPP"]);
        assert_eq!(pile_with_slot.plan(piece), Some((1, 6)));
        assert!(pile.fits(piece) && !pile.fits(Piece { left: 8, ..piece }));
    }
}
