//! A text or ANSI file for callers to read.

use kit::{Cell, Line, Style};

use crate::ansi_art::Art;

/// The largest file that is read.
pub const MAX_FILE: u64 = 1 << 20;
const MAX_LINES: usize = 2000;
const MAX_LINE: usize = 4000;
const TAB: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    lines: Vec<Line>,
    is_drawn: bool,
}

impl Document {
    /// A file with any escape code is ANSI, whatever its name. `None` if it shows nothing.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text = text::compose(&text::decode(bytes));
        let is_ansi = text.contains("\x1b[");
        let mut lines: Vec<Line> = if is_ansi {
            Art::parse(bytes)
                .ok()?
                .0
                .iter()
                .map(|row| from_cells(row))
                .collect()
        } else {
            text.lines().take(MAX_LINES).map(from_text).collect()
        };
        while lines.pop_if(|line| line.width() == 0).is_some() {}
        let first = lines.iter().position(|line| line.width() > 0)?;
        Some(Self {
            lines: lines.split_off(first),
            is_drawn: is_ansi || text.contains(is_drawing),
        })
    }

    /// Whether it was drawn for 80 columns, and falls apart if it is wrapped.
    pub fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    /// Its lines for a width. A drawing that does not fit is left with its words alone.
    pub fn lines(&self, width: usize) -> Vec<Line> {
        if !self.is_drawn || self.lines.iter().all(|line| line.width() <= width) {
            return self
                .lines
                .iter()
                .flat_map(|line| line.wrap(width))
                .collect();
        }
        let words = self
            .lines
            .iter()
            .map(words_of)
            .filter(|line| line.width() > 0);
        words.flat_map(|line| line.wrap(width)).collect()
    }

    /// Its first words.
    pub fn opening(&self) -> String {
        let mut lines = self.lines.iter().map(|line| words_of(line).text());
        lines
            .find(|line| line.contains(char::is_alphabetic))
            .unwrap_or_default()
    }
}

fn from_cells(row: &[Cell]) -> Line {
    let shows =
        |cell: &Cell| cell.ch() != ' ' || cell.style().background() != Style::NORMAL.background();
    let end = row.iter().rposition(shows).map_or(0, |last| last + 1);
    let runs = row[..end].chunk_by(|a, b| a.style() == b.style());
    Line(
        runs.map(|run| (run[0].style(), run.iter().map(|cell| cell.ch()).collect()))
            .collect(),
    )
}

fn from_text(line: &str) -> Line {
    let mut shown = Vec::new();
    for ch in text::fit(line, MAX_LINE).chars() {
        match ch {
            '\t' => shown.resize((shown.len() + 1).next_multiple_of(TAB), ' '),
            _ if ch.is_control() => {}
            _ if text::is_narrow(ch) => shown.push(ch),
            _ => shown.push(text::ascii(ch).into()),
        }
    }
    Line::new(Style::NORMAL, String::from_iter(shown).trim_end())
}

/// Lines, boxes and blocks.
fn is_drawing(ch: char) -> bool {
    ('\u{2500}'..='\u{25a0}').contains(&ch)
}

/// The line without its drawing, and with single spaces. One that has no word comes out empty.
fn words_of(line: &Line) -> Line {
    let (mut words, mut gap) = (Line::default(), false);
    if !line.text().contains(char::is_alphanumeric) {
        return words;
    }
    for (style, text) in &line.0 {
        let mut run = String::new();
        for ch in text.chars() {
            if ch == ' ' || is_drawing(ch) {
                gap = true;
                continue;
            }
            if std::mem::take(&mut gap) && (words.width() > 0 || !run.is_empty()) {
                run.push(' ');
            }
            run.push(ch);
        }
        words = words.then(*style, run);
    }
    words
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shown(file: &[u8], width: usize) -> Vec<String> {
        let lines = Document::parse(file).unwrap().lines(width);
        lines.iter().map(Line::text).collect()
    }

    #[test]
    fn text_wraps_and_keeps_its_columns() {
        let file = b"\xef\xbb\xbf\r\nOwl\t12\x07\r\n\r\nOne two three four\r\n\x1a";
        assert_eq!(shown(file, 13), ["Owl     12", "", "One two three", "four"]);
        assert_eq!(Document::parse(b" \r\n"), None);
    }

    #[test]
    fn an_accent_that_was_saved_apart_stays_on_its_letter() {
        for file in ["Cafe\u{301} night", "\x1b[1mCafe\u{301} night"] {
            assert_eq!(shown(file.as_bytes(), 80), ["Café night"]);
        }
    }

    #[test]
    fn a_drawing_that_does_not_fit_keeps_its_words() {
        let file = b"\x1b[1;36m\xda\xc4\xc4\xc4\xc4\xbf\r\n\xb3 \x1b[33mOwl\x1b[50C12 \xb3\r\n";
        assert_eq!(shown(file, 80)[0], "┌────┐");
        assert_eq!(shown(file, 40), ["Owl 12"]);
        assert_eq!(Document::parse(file).unwrap().opening(), "Owl 12");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_file_gives_lines_of_text_that_fit(start in "(\x1b\\[)?", rest: Vec<u8>, width in 1..100usize) {
            let document = Document::parse(&[start.as_bytes(), &rest].concat());
            for line in document.iter().flat_map(|document| document.lines(width)) {
                prop_assert!(line.width() <= width && !line.text().contains(char::is_control));
            }
        }
    }
}
