//! Putting cells in their places on a terminal, with as few codes as can be.

use std::ops::Range;

use super::glyphs::Glyphs;
use super::motion;
use super::pen::{Pen, visible};
use crate::grid::Bits;
use crate::{Cell, Look};

/// About what a cursor move costs, in bytes.
const MOVE_COST: usize = 4;

/// A terminal's cursor and colours. Columns and rows are those of the screen that it shows.
#[derive(Debug)]
pub(super) struct Printer {
    pub look: Look,
    /// Where the screen begins, since it is centred on a larger terminal.
    pub origin: (usize, usize),
    pub pen: Pen,
    /// The cursor's place on the terminal.
    pub at: Option<(usize, usize)>,
}

impl Printer {
    /// Turns row `y` from `shown` into `wanted`, which differ only within `span`. `shown` is as
    /// wide as the screen.
    pub fn row<B: Bits>(
        &mut self,
        y: usize,
        shown: &[B],
        wanted: &[B],
        span: Range<usize>,
        out: &mut Vec<u8>,
    ) {
        let erased = erasable(shown, wanted, span.clone());
        let (mut x, end) = (span.start, erased.unwrap_or(span.end));
        let pairs = |x: usize| shown[x..end].iter().zip(&wanted[x..end]);
        while let Some(same) = pairs(x).position(|(old, new)| old != new) {
            let start = x + same;
            x = pairs(start)
                .position(|(old, new)| old == new)
                .map_or(end, |run| start + run);
            self.approach(start, y, wanted, out);
            self.print(&wanted[start..x], out);
            // Terminals disagree on where the cursor is after the last column.
            self.at = (x < shown.len()).then(|| self.on_terminal((x, y)));
        }
        if let Some(x) = erased {
            self.approach(x, y, wanted, out);
            self.pen.prepare(Cell::BLANK, self.look, out);
            out.extend_from_slice(b"\x1b[K");
        }
    }

    /// As a function of its own, this loop keeps all that it needs in registers.
    #[inline(never)]
    fn print(&mut self, cells: &[impl Bits], out: &mut Vec<u8>) {
        let (look, glyphs) = (self.look, Glyphs::of(self.look.charset));
        for bits in cells {
            let cell = visible(bits.cell(), look);
            self.pen.prepare(cell, look, out);
            glyphs.encode(cell, out);
        }
    }

    /// Moves to a cell of `row`, by printing a short gap again if that is cheaper than a code.
    fn approach(&mut self, x: usize, y: usize, row: &[impl Bits], out: &mut Vec<u8>) {
        let (left, top) = self.origin;
        if let Some((column, line)) = self.at
            && line == top + y
            && let Some(from) = column.checked_sub(left)
            && (from..from + MOVE_COST).contains(&x)
        {
            let gap = &row[from..x];
            if (gap.iter()).all(|bits| self.pen.fits(visible(bits.cell(), self.look))) {
                self.at = Some(self.on_terminal((x, y)));
                return self.print(gap, out);
            }
        }
        self.go((x, y), out);
    }

    #[inline]
    pub fn go(&mut self, to: (usize, usize), out: &mut Vec<u8>) {
        let to = self.on_terminal(to);
        motion::travel(self.at.replace(to), to, out);
    }

    fn on_terminal(&self, (x, y): (usize, usize)) -> (usize, usize) {
        (self.origin.0 + x, self.origin.1 + y)
    }
}

/// The column from which to erase the rest of a row, if that is cheaper than printing blanks.
#[inline]
fn erasable<B: Bits>(shown: &[B], wanted: &[B], span: Range<usize>) -> Option<usize> {
    let is_blank = |bits: &B| bits.cell() == Cell::BLANK;
    // The row has to be blank from at least that many cells before the end of the span.
    if span.len() < MOVE_COST || !wanted[span.end - MOVE_COST..].iter().all(is_blank) {
        return None;
    }
    let blanks = wanted[span.clone()]
        .iter()
        .rev()
        .take_while(|bits| is_blank(bits));
    let mut stale = (span.end - blanks.count()..span.end).filter(|&x| !is_blank(&shown[x]));
    let first = stale.next()?;
    (1 + stale.count() >= MOVE_COST).then_some(first)
}
