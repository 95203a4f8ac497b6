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
    look: Look,
    glyphs: &'static Glyphs,
    /// Where the screen begins, since it is centred on a larger terminal.
    origin: (usize, usize),
    pen: Pen,
    /// The cursor's place on the terminal.
    at: Option<(usize, usize)>,
}

impl Printer {
    /// The cursor's place and the colours are unknown at first.
    pub fn new(look: Look) -> Self {
        Self {
            look,
            glyphs: Glyphs::of(look.charset),
            origin: (0, 0),
            pen: Pen::default(),
            at: None,
        }
    }

    pub fn look(&self) -> Look {
        self.look
    }

    pub fn set_origin(&mut self, origin: (usize, usize)) {
        self.origin = origin;
    }

    pub fn clear(&mut self, out: &mut Vec<u8>) {
        self.blank_with(b"\x1b[2J\x1b[H", out);
        self.at = Some((0, 0));
    }

    /// Scrolling would push rows into the margin above a centred screen.
    pub fn can_scroll(&self) -> bool {
        self.origin.1 == 0
    }

    pub fn scroll(&mut self, rows: usize, out: &mut Vec<u8>) {
        // The terminal may have more rows than it says, so go down as far as it lets us.
        self.blank_with(b"\x1b[255B", out);
        out.extend(b"\r\n".repeat(rows));
        self.at = None;
    }

    /// Goes to the terminal's left edge, in this row or else at the top, and to its own colours.
    pub fn leave(&mut self, y: Option<usize>, out: &mut Vec<u8>) {
        let to = (0, y.map_or(0, |y| self.origin.1 + y));
        motion::travel(self.at.replace(to), to, out);
        self.pen.reset(out);
    }

    /// Sends a code by which cells come to be blank, which they do in the present colours.
    fn blank_with(&mut self, code: &[u8], out: &mut Vec<u8>) {
        self.pen.prepare(Cell::BLANK, self.look, out);
        out.extend_from_slice(code);
    }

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
        let end = erased.unwrap_or(span.end);
        let (old, new, mut x) = (&shown[..end], &wanted[..end], span.start);
        while let Some(start) = next_difference(old, new, x) {
            x = (start + 1..end).find(|&x| old[x] == new[x]).unwrap_or(end);
            self.approach(start, y, wanted, out);
            self.print(&wanted[start..x], out);
            // Terminals disagree on where the cursor is after the last column.
            self.at = (x < shown.len()).then(|| self.on_terminal((x, y)));
        }
        if let Some(x) = erased {
            self.approach(x, y, wanted, out);
            self.blank_with(b"\x1b[K", out);
        }
    }

    /// As a function of its own, this loop keeps all that it needs in registers.
    #[inline(never)]
    fn print(&mut self, cells: &[impl Bits], out: &mut Vec<u8>) {
        let (look, glyphs) = (self.look, self.glyphs);
        for bits in cells {
            let cell = visible(bits.cell(), look);
            self.pen.prepare(cell, look, out);
            glyphs.encode(cell, out);
        }
    }

    /// Moves to a cell of `row`, by printing a short gap again if that is cheaper than a code.
    #[inline]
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

/// The first column from `x` on in which two rows of the same length differ.
#[inline]
fn next_difference<B: Bits>(old: &[B], new: &[B], mut x: usize) -> Option<usize> {
    // Eight two-byte cells fit in one vector comparison.
    const LEAP: usize = 8;
    while let Some(cells) = old[x..].first_chunk::<LEAP>()
        && Some(cells) == new[x..].first_chunk()
    {
        x += LEAP;
    }
    (x..old.len()).find(|&x| old[x] != new[x])
}

/// The column from which to erase the rest of a row, if that is cheaper than printing blanks.
#[inline]
fn erasable<B: Bits>(shown: &[B], wanted: &[B], span: Range<usize>) -> Option<usize> {
    let is_blank = |bits: &B| bits.cell() == Cell::BLANK;
    // The row has to be blank from at least that many cells before the end of the span. A page
    // mostly has something near its right edge, so the search begins there.
    if span.len() < MOVE_COST || !wanted[span.end - MOVE_COST..].iter().rev().all(is_blank) {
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
