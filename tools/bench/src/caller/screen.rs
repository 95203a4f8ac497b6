//! An 80x24 UTF-8 terminal without colours. It keeps a byte for each cell, so that thousands
//! of them cost less than the server that they measure.

use std::fmt;

use vte::{Params, Perform};

const WIDTH: usize = 80;
pub const HEIGHT: usize = 24;
const BLANK_ROW: [u8; WIDTH] = [b' '; WIDTH];
/// Stands for a full block.
pub const BLOCK: u8 = b'#';
/// Stands for a light shade.
pub const SHADE: u8 = b'`';
/// Stands for any other character beyond ASCII.
const GRAPHIC: u8 = b'~';

pub struct Screen {
    rows: [[u8; WIDTH]; HEIGHT],
    x: usize,
    y: usize,
    /// What the terminal has to say to the server.
    pub replies: Vec<u8>,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            rows: [BLANK_ROW; HEIGHT],
            x: 0,
            y: 0,
            replies: Vec::new(),
        }
    }
}

impl Screen {
    pub fn cell(&self, x: usize, y: usize) -> u8 {
        self.rows[y][x]
    }

    pub fn row(&self, y: usize) -> &str {
        str::from_utf8(&self.rows[y]).unwrap_or_default()
    }

    /// The cursor's row, as far as the cursor.
    pub fn before_cursor(&self) -> &str {
        &self.row(self.y)[..self.x]
    }

    pub fn shows(&self, words: &str) -> bool {
        (0..HEIGHT).any(|y| self.row(y).contains(words))
    }

    /// The number that follows `label`, without its commas.
    pub fn number_after(&self, label: &str) -> Option<i64> {
        let (_, rest) = (0..HEIGHT).find_map(|y| self.row(y).split_once(label))?;
        rest.split(' ').next()?.replace(',', "").parse().ok()
    }
}

impl Perform for Screen {
    fn print(&mut self, ch: char) {
        self.rows[self.y][self.x] = match ch {
            '█' => BLOCK,
            '░' => SHADE,
            _ if ch.is_ascii() => ch as u8,
            _ => GRAPHIC,
        };
        self.x = (self.x + 1).min(WIDTH - 1);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\r' => self.x = 0,
            b'\n' if self.y + 1 < HEIGHT => self.y += 1,
            b'\n' => {
                self.rows[0] = BLANK_ROW;
                self.rows.rotate_left(1);
            }
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        let mut numbers = params.iter().map(|number| usize::from(number[0]).max(1));
        let first = numbers.next().unwrap_or(1);
        match action {
            'A' => self.y = self.y.saturating_sub(first),
            'B' => self.y += first,
            'C' => self.x += first,
            'D' => self.x = self.x.saturating_sub(first),
            'H' => (self.y, self.x) = (first - 1, numbers.next().unwrap_or(1) - 1),
            'J' => self.rows.fill(BLANK_ROW),
            'K' => self.rows[self.y][self.x..].fill(b' '),
            'n' => {
                let report = format!("\x1b[{};{}R", self.y + 1, self.x + 1);
                self.replies.extend(report.bytes());
            }
            _ => {}
        }
        (self.x, self.y) = (self.x.min(WIDTH - 1), self.y.min(HEIGHT - 1));
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..HEIGHT).try_for_each(|y| writeln!(f, "{}", self.row(y).trim_end()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(output: &str) -> Screen {
        let mut screen = Screen::default();
        vte::Parser::new().advance(&mut screen, output.as_bytes());
        screen
    }

    #[test]
    fn a_probe_finds_80_by_24_and_utf_8() {
        let screen = after("\x1b[255B\x1b[255C\x1b[6n\r─\x1b[6n");
        assert_eq!(screen.replies, b"\x1b[24;80R\x1b[24;2R");
    }

    #[test]
    fn a_number_is_read_across_colours_and_commas() {
        let screen = after("\x1b[5;9HScore\x1b[C\x1b[93m1,204\x1b[4CLevel");
        assert_eq!(screen.number_after("Score "), Some(1204));
    }
}
