//! A sysop's .ANS file, drawn into a grid so that it can be sent to any terminal.

use kit::{Cell, Color, Look, Screen, Size, Style};
use vte::{Params, Parser, Perform};

pub const WIDTH: usize = 80;
const MAX_ROWS: usize = 500;
const SAUCE_SIZE: usize = 128;
const COMMENT_SIZE: usize = 64;
/// The pictures that the PC shows for bytes 0 to 31.
const LOW_GLYPHS: &str = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼";

/// Rows of 80 cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Art(pub Vec<[Cell; WIDTH]>);

impl Art {
    /// Reads CP437 or Unicode art. The error says what to fix.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let (body, width) = without_sauce(file);
        if width > WIDTH {
            return Err(format!("it is {width} columns wide; redraw it in {WIDTH}"));
        }
        let mut painter = Painter {
            width,
            ..Painter::default()
        };
        let text: String = text::decode(body).chars().map(picture).collect();
        Parser::new().advance(&mut painter, text.as_bytes());
        let mut rows = painter.rows;
        while rows.pop_if(|row| *row == [Cell::BLANK; WIDTH]).is_some() {}
        if rows.is_empty() {
            return Err("it shows nothing; save it as ANSI, or remove it".into());
        }
        Ok(Self(rows))
    }

    /// Its first screenful.
    pub fn to_screen(&self) -> Screen {
        let mut screen = Screen::new(Size::STANDARD, Look::ANSI);
        self.draw(&mut screen, 0, Size::STANDARD.height);
        screen
    }

    /// Draws so many `rows` from its row `first`.
    pub fn draw(&self, screen: &mut Screen, first: usize, rows: usize) {
        for (y, row) in self.0.iter().skip(first).take(rows).enumerate() {
            for (x, &cell) in row.iter().enumerate() {
                screen.set(x, y, cell);
            }
        }
    }
}

/// The art without its SAUCE record and comments, and its width.
fn without_sauce(file: &[u8]) -> (&[u8], usize) {
    let split = file.split_last_chunk::<SAUCE_SIZE>();
    let Some((body, record)) = split.filter(|(_, record)| record.starts_with(b"SAUCE")) else {
        return (file, WIDTH);
    };
    let comments_size = 5 + COMMENT_SIZE * usize::from(record[104]);
    let (art, comments) = body.split_at(body.len().saturating_sub(comments_size));
    let has_comments = comments.starts_with(b"COMNT");
    let width = match (record[94], u16::from_le_bytes([record[96], record[97]])) {
        (1, width @ 1..) => width.into(),
        _ => WIDTH,
    };
    (if has_comments { art } else { body }, width)
}

/// The picture that the PC shows for a control character which it does not obey.
fn picture(ch: char) -> char {
    match ch {
        '\x07'..='\n' | '\x0c' | '\x1b' => ch,
        _ => LOW_GLYPHS.chars().nth(ch as usize).unwrap_or(ch),
    }
}

#[derive(Clone, Copy, Default)]
struct Pen {
    ink: Option<u8>,
    paper: u8,
    bold: bool,
    reverse: bool,
}

impl Pen {
    fn style(self) -> Style {
        let (mut ink, mut paper) = (self.ink.unwrap_or(Color::Gray as u8), self.paper);
        if self.reverse {
            std::mem::swap(&mut ink, &mut paper);
        }
        Color::from_index(ink | u8::from(self.bold) << 3).on(Color::from_index(paper))
    }

    fn set(&mut self, mut codes: impl Iterator<Item = u16>) {
        while let Some(code) = codes.next() {
            match code {
                0 => *self = Self::default(),
                1 | 22 => self.bold = code == 1,
                7 | 27 => self.reverse = code == 7,
                30..=37 => self.ink = Some(code as u8 - 30),
                90..=97 => self.ink = Some(code as u8 - 82),
                39 => self.ink = None,
                40..=47 | 100..=107 => self.paper = code as u8 % 10,
                49 => self.paper = 0,
                // A 256-colour or 24-bit code, whose numbers must not be taken for others.
                38 | 48 => {
                    let numbers = if codes.next() == Some(2) { 3 } else { 1 };
                    codes.nth(numbers - 1);
                }
                _ => {}
            }
        }
    }
}

#[derive(Default)]
struct Painter {
    rows: Vec<[Cell; WIDTH]>,
    width: usize,
    at: (usize, usize),
    saved: (usize, usize),
    pen: Pen,
}

impl Painter {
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
        let ((x, y), cell) = (self.at, Cell::new(ch, self.pen.style()));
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
            _ if !private.is_empty() => {}
            'm' => self.pen.set(numbers()),
            'A' => self.go(x, y.saturating_sub(count(0))),
            'B' => self.go(x, y + count(0)),
            'C' => self.go(x + count(0), y),
            'D' => self.go(x.saturating_sub(count(0)), y),
            'H' | 'f' => self.go(count(1) - 1, count(0) - 1),
            'J' if count(0) == 2 => self.clear(),
            'K' => {
                let blank = Cell::new(' ', self.pen.style());
                self.row().into_iter().for_each(|row| row[x..].fill(blank));
            }
            's' => self.saved = self.at,
            'u' => self.at = self.saved,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sauce(width: u8) -> Vec<u8> {
        let mut record = [b"SAUCE00".as_slice(), &[b' '; SAUCE_SIZE - 7]].concat();
        (record[94], record[96], record[97], record[104]) = (1, width, 0, 1);
        [b"COMNT".as_slice(), &[b'c'; COMMENT_SIZE], &record].concat()
    }

    #[test]
    fn colours_moves_and_the_wrap_at_column_80_are_followed() {
        let art = Art::parse(b"\x1b[1;33;44m\xdb\x1b[0m\x1b[78Cab\r\n\x03").unwrap();
        assert_eq!(art.0[0][0], Cell::new('█', Color::Yellow.on(Color::Blue)));
        assert_eq!(
            [art.0[0][79], art.0[1][0], art.0[2][0]].map(Cell::ch),
            ['a', 'b', '♥']
        );
    }

    #[test]
    fn a_sauce_record_gives_the_width_and_is_never_shown() {
        for end in [&b"\x1a"[..], b""] {
            let art = Art::parse(&[b"abc", end, &sauce(2)].concat());
            assert_eq!(art, Art::parse(b"ab\nc"));
        }
        assert!(
            Art::parse(&[&b"a"[..], &sauce(160)].concat())
                .unwrap_err()
                .contains("160 columns")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_file_gives_bounded_art_or_an_error(file in r"(\x1b\[[0-9;]{0,9}[A-Kmsu]|[a\n\t█]){0,200}") {
            prop_assert!(Art::parse(file.as_bytes()).map_or(true, |art| art.0.len() <= MAX_ROWS));
        }
    }
}
