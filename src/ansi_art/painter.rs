//! Following a file's text and cursor codes as a PC's screen would.

use std::ops::Range;

use kit::Cell;
use vte::{Params, Perform};

use super::pen::Pen;
use super::sauce::Sauce;
use super::{MAX_ROWS, WIDTH};

#[derive(Default)]
pub(super) struct Painter {
    pub rows: Vec<[Cell; WIDTH]>,
    width: usize,
    at: (usize, usize),
    saved: (usize, usize),
    pen: Pen,
}

impl Painter {
    pub fn new(sauce: &Sauce) -> Self {
        let mut painter = Self::default();
        (painter.width, painter.pen.ice) = (sauce.width, sauce.ice);
        painter
    }

    fn erase(&mut self, columns: Range<usize>) {
        let (blank, end) = (self.pen.cell(' '), columns.end.min(self.width));
        if let Some(row) = self.row() {
            row[columns.start..end].fill(blank);
        }
    }

    fn row(&mut self) -> Option<&mut [Cell; WIDTH]> {
        let y = self.at.1;
        if (self.rows.len()..MAX_ROWS).contains(&y) {
            self.rows.resize(y + 1, [Cell::BLANK; WIDTH]);
        }
        self.rows.get_mut(y)
    }

    fn go(&mut self, x: usize, y: usize) {
        self.at = (x.min(self.width - 1), y.min(MAX_ROWS));
    }

    fn clear(&mut self) {
        self.rows.clear();
        self.at = (0, 0);
    }
}

impl Perform for Painter {
    /// Art counts on wrapping as soon as the last column is written.
    fn print(&mut self, ch: char) {
        let ((x, y), cell) = (self.at, self.pen.cell(ch));
        if let Some(row) = self.row() {
            row[x] = cell;
        }
        if x + 1 < self.width {
            self.go(x + 1, y)
        } else {
            self.go(0, y + 1)
        }
    }

    fn execute(&mut self, byte: u8) {
        let (x, y) = self.at;
        match byte {
            b'\n' => self.go(0, y + 1),
            b'\r' => self.go(0, y),
            b'\t' => self.go(x / 8 * 8 + 8, y),
            0x08 => self.go(x.saturating_sub(1), y),
            0x0c => self.clear(),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, private: &[u8], _: bool, action: char) {
        let numbers = || params.iter().filter_map(|parts| parts.first().copied());
        let count = |index| usize::from(numbers().nth(index).unwrap_or(1).max(1));
        let (x, y) = self.at;
        match action {
            'h' | 'l' if private == b"?" && numbers().any(|mode| mode == 33) => {
                self.pen.ice = action == 'h'
            }
            _ if !private.is_empty() => {}
            'm' => self.pen.set(params),
            't' => self.pen.set_as_pablo(&Vec::from_iter(numbers())),
            'A' => self.go(x, y.saturating_sub(count(0))),
            'B' => self.go(x, y + count(0)),
            'C' => self.go(x + count(0), y),
            'D' => self.go(x.saturating_sub(count(0)), y),
            'H' | 'f' => self.go(count(1) - 1, count(0) - 1),
            'J' | 'K' => match (action, numbers().next().unwrap_or(0)) {
                ('J', 0) => {
                    self.rows.truncate(y + 1);
                    self.erase(x..WIDTH);
                }
                ('J', 1) => {
                    self.rows
                        .iter_mut()
                        .take(y)
                        .for_each(|row| row.fill(Cell::BLANK));
                    self.erase(0..x + 1);
                }
                ('J', 2) => self.clear(),
                ('K', 0) => self.erase(x..WIDTH),
                ('K', 1) => self.erase(0..x + 1),
                ('K', 2) => self.erase(0..WIDTH),
                _ => {}
            },
            'X' => self.erase(x..x + count(0)),
            'G' => self.go(count(0) - 1, y),
            's' => self.saved = self.at,
            'u' => self.at = self.saved,
            _ => {}
        }
    }
}
