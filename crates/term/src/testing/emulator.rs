//! A terminal emulator that answers cursor requests, and can behave like a BBS terminal.

use crate::{Cell, Charset, Color, Look, Renderer, Screen, Size};

/// With CP437 it wraps as soon as the last column is written, as SyncTERM does.
/// Otherwise it waits for the next character, as xterm does.
pub struct Emulator {
    parser: vt100::Parser,
    charset: Charset,
    /// The last four bytes, to spot the codes that the parser lacks.
    recent: [u8; 4],
    /// Every byte that it was sent.
    pub received: Vec<u8>,
}

impl Emulator {
    pub fn new(charset: Charset, size: Size) -> Self {
        Self {
            parser: vt100::Parser::new(size.height as u16, size.width as u16, 0),
            charset,
            recent: [0; 4],
            received: Vec::new(),
        }
    }

    /// Shows `bytes`, and returns what the terminal answers.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.received.extend_from_slice(bytes);
        let mut answers = Vec::new();
        for &byte in bytes {
            self.show(byte);
            self.recent.rotate_left(1);
            self.recent[3] = byte;
            match &self.recent {
                b"\x1b[6n" => {
                    let (x, y) = self.cursor();
                    answers.extend(format!("\x1b[{};{}R", y + 1, x + 1).bytes());
                }
                // The parser knows only DEC's way to save and restore the cursor.
                [_, 0x1b, b'[', b's'] => self.parser.process(b"\x1b7"),
                [_, 0x1b, b'[', b'u'] => self.parser.process(b"\x1b8"),
                _ => {}
            }
        }
        answers
    }

    fn show(&mut self, byte: u8) {
        if self.charset != Charset::Cp437 {
            return self.parser.process(&[byte]);
        }
        self.parser.process(
            text::cp437::to_char(byte)
                .encode_utf8(&mut [0; 4])
                .as_bytes(),
        );
        if self.parser.screen().cursor_position().1 >= self.parser.screen().size().1 {
            self.parser.process(b"\r\n");
        }
    }

    pub fn resize(&mut self, size: Size) {
        self.parser
            .screen_mut()
            .set_size(size.height as u16, size.width as u16);
    }

    pub fn size(&self) -> Size {
        let (height, width) = self.parser.screen().size();
        Size {
            width: width.into(),
            height: height.into(),
        }
    }

    /// The cursor's column and row.
    pub fn cursor(&self) -> (usize, usize) {
        let (y, x) = self.parser.screen().cursor_position();
        (usize::from(x).min(self.size().width - 1), y.into())
    }

    pub fn cursor_is_hidden(&self) -> bool {
        self.parser.screen().hide_cursor()
    }

    /// What it shows at a column and row. Reverse video reads as black on grey.
    pub fn cell(&self, x: usize, y: usize) -> Cell {
        let Some(cell) = self.parser.screen().cell(y as u16, x as u16) else {
            return Cell::BLANK;
        };
        let color = |color, default| match color {
            vt100::Color::Idx(index) => Color::from_index(index),
            _ => default,
        };
        let ink = color(cell.fgcolor(), Color::Gray);
        let ink = if cell.bold() { ink.bright() } else { ink };
        let paper = color(cell.bgcolor(), Color::Black);
        let style = if cell.inverse() {
            paper.on(ink)
        } else {
            ink.on(paper)
        };
        Cell::new(cell.contents().chars().next().unwrap_or(' '), style)
    }

    /// The characters of one row, without trailing blanks.
    pub fn row(&self, y: usize) -> String {
        let row: String = (0..self.size().width)
            .map(|x| self.cell(x, y).ch())
            .collect();
        row.trim_end().to_owned()
    }

    /// All rows.
    pub fn text(&self) -> String {
        (0..self.size().height)
            .map(|y| self.row(y) + "\n")
            .collect()
    }

    /// The column and row at which `text` last appears.
    pub fn find(&self, text: &str) -> Option<(usize, usize)> {
        (0..self.size().height).rev().find_map(|y| {
            let row = self.row(y);
            Some((row[..row.rfind(text)?].chars().count(), y))
        })
    }

    /// Panics unless each of `words` is whole on one row, and no letter is too dark to read.
    pub fn assert_page(&self, words: &[&str]) {
        let (size, text) = (self.size(), self.text());
        for word in words {
            assert!(text.contains(word), "no {word:?} at {size:?} on:\n{text}");
        }
        let dark = [Color::Blue.ink(), Color::DarkGray.ink()];
        for (x, y) in (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))) {
            let cell = self.cell(x, y);
            let readable = !cell.ch().is_ascii_alphanumeric() || !dark.contains(&cell.style());
            assert!(readable, "dark text at {x}, {y} at {size:?} on:\n{text}");
        }
    }

    /// What it shows, as a CP437 .ANS file for an art viewer.
    pub fn to_ansi(&self) -> Vec<u8> {
        let mut screen = Screen::new(self.size(), Look::ANSI);
        for y in 0..self.size().height {
            (0..self.size().width).for_each(|x| screen.set(x, y, self.cell(x, y)));
        }
        let mut ansi = Vec::new();
        Renderer::new(Look::ANSI, self.size()).render(&screen, &mut ansi);
        ansi
    }
}
