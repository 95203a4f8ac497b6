//! Putting cells in their places on a terminal, with as few codes as can be.

use std::ops::Range;

use super::glyphs::Glyphs;
use super::motion;
use super::pen::{Pen, visible};
use super::runs::for_each_run;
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
    /// How many columns the screen has.
    width: usize,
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
            width: 0,
            pen: Pen::default(),
            at: None,
        }
    }

    pub fn look(&self) -> Look {
        self.look
    }

    pub fn set_place(&mut self, origin: (usize, usize), width: usize) {
        (self.origin, self.width) = (origin, width);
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

    /// Makes row `y` show `wanted`. It already does where `flips` is zero, which is everywhere
    /// outside `span`.
    pub fn row(
        &mut self,
        y: usize,
        wanted: &[impl Bits],
        flips: &[u16],
        span: Range<usize>,
        out: &mut Vec<u8>,
    ) {
        let erased = erasable(wanted, flips, span.clone());
        let printed = span.start..erased.unwrap_or(span.end);
        for_each_run(flips, printed, |run| self.print(y, wanted, run, out));
        if let Some(x) = erased {
            self.erase_from(x, y, wanted, out);
        }
    }

    #[inline(never)]
    fn erase_from(&mut self, x: usize, y: usize, row: &[impl Bits], out: &mut Vec<u8>) {
        self.print(y, row, x..x, out);
        self.blank_with(b"\x1b[K", out);
    }

    /// Prints these columns of row `y`. A short gap before them is printed again, if that is cheaper
    /// than moving over it.
    #[inline(always)]
    fn print(&mut self, y: usize, row: &[impl Bits], run: Range<usize>, out: &mut Vec<u8>) {
        let start = self.short_gap(run.start, y, row).unwrap_or_else(|| {
            self.go((run.start, y), out);
            run.start
        });
        // Terminals disagree on where the cursor is after the last column.
        self.at = (run.end < self.width).then(|| self.on_terminal((run.end, y)));
        let (look, glyphs) = (self.look, self.glyphs);
        for bits in &row[start..run.end] {
            let cell = visible(bits.cell(), look);
            self.pen.prepare(cell, look, out);
            glyphs.encode(cell, out);
        }
    }

    /// The cursor's column, if it is a little before `x` in `row`, with only cells between that need
    /// no colour code.
    #[inline]
    fn short_gap(&self, x: usize, y: usize, row: &[impl Bits]) -> Option<usize> {
        let (left, top) = self.origin;
        let (column, _) = self.at.filter(|&(_, line)| line == top + y)?;
        let from = column.checked_sub(left)?;
        let gap = row.get(from..x).filter(|gap| gap.len() < MOVE_COST)?;
        let mut cells = gap.iter().map(|bits| visible(bits.cell(), self.look));
        cells.all(|cell| self.pen.fits(cell)).then_some(from)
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
fn erasable<B: Bits>(wanted: &[B], flips: &[u16], span: Range<usize>) -> Option<usize> {
    // Erasing pays only if the span ends in several blanks, and the rest of the row is blank too.
    if span.len() < MOVE_COST || !B::BLANKS.starts_with(&wanted[span.end - MOVE_COST..]) {
        return None;
    }
    let is_blank = |bits: &&B| bits.cell() == Cell::BLANK;
    let blanks = wanted[span.clone()].iter().rev().take_while(is_blank);
    let mut stale = (span.end - blanks.count()..span.end).filter(|&x| flips[x] != 0);
    let first = stale.next()?;
    (1 + stale.count() >= MOVE_COST).then_some(first)
}
