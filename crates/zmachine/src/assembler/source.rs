//! Splits the assembler's source into lines and words.

use crate::Charset;
use crate::zscii::NEWLINE;

/// A line that is not blank.
pub struct Line<'a> {
    text: &'a str,
    pub words: Vec<&'a str>,
}

impl<'a> Line<'a> {
    pub fn word(&self, index: usize) -> &'a str {
        self.words
            .get(index)
            .unwrap_or_else(|| self.mistake("a word is missing"))
    }

    /// # Panics
    /// Always.
    pub fn mistake(&self, problem: &str) -> ! {
        panic!("{problem}, in `{}`", self.text.trim())
    }
}

pub fn lines(source: &str) -> Vec<Line<'_>> {
    let lines = source.lines().map(|text| Line {
        text,
        words: words(text),
    });
    lines.filter(|line| !line.words.is_empty()).collect()
}

fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next().filter(|&first| first != ';') {
        let end = match first {
            '"' | '\'' => rest[1..].find(first).map(|close| close + 2),
            _ => rest.find(char::is_whitespace),
        };
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// A decimal number, a hexadecimal one after `$`, or one character in single quotes.
pub fn number(word: &str) -> Option<u16> {
    match word.chars().collect::<Vec<_>>()[..] {
        ['\'', c, '\''] => Charset::default().to_zscii(c).map(u16::from),
        ['$', ..] => u16::from_str_radix(&word[1..], 16).ok(),
        _ => word.parse::<i32>().ok().map(|number| number as u16),
    }
}

/// The ZSCII of a string, without its quotes.
pub fn zscii(text: &str) -> Vec<u8> {
    let charset = Charset::default();
    let code = |c| match c {
        '^' => NEWLINE,
        '~' => b'"',
        _ => charset
            .to_zscii(c)
            .unwrap_or_else(|| panic!("{c} is not in ZSCII")),
    };
    text.trim_matches('"').chars().map(code).collect()
}
