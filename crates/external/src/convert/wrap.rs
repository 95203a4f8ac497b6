//! A PC's right-hand edge, on a terminal that has another.
//!
//! A PC moves to the next row as soon as its last column is written, and doors count on that.
//! Other terminals wait for one more character, and may be wider.

use std::fmt::Write;

const ESCAPE: char = '\x1b';
/// A sequence longer than this has lost its end, and must not swallow the rest.
const MAX_SEQUENCE: usize = 64;

pub(super) struct Wrapper {
    pub width: usize,
    column: usize,
    saved_column: usize,
    wraps: bool,
    /// An unfinished escape sequence.
    held: String,
}

impl Wrapper {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width,
            column: 0,
            saved_column: 0,
            wraps: true,
            held: String::new(),
        }
    }

    /// The PC's pictures in `text` are characters already, so each control in it is obeyed.
    pub(super) fn wrap(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for ch in text.chars() {
            match (self.held.as_str(), ch) {
                (_, ESCAPE) => out += &std::mem::replace(&mut self.held, ch.into()),
                ("", _) => self.print(ch, &mut out),
                ("\x1b", '[') => self.held.push(ch),
                (held, ' '..='?') if (2..MAX_SEQUENCE).contains(&held.len()) => self.held.push(ch),
                _ => {
                    let begun = std::mem::take(&mut self.held);
                    self.obey(&begun, ch, &mut out);
                }
            }
        }
        out
    }

    fn last(&self) -> usize {
        self.width.saturating_sub(1)
    }

    fn print(&mut self, ch: char, out: &mut String) {
        out.push(ch);
        self.column = match ch {
            '\r' => 0,
            '\x08' => self.column.saturating_sub(1),
            '\t' => (self.column / 8 * 8 + 8).min(self.last()),
            _ if ch.is_control() => self.column,
            _ if self.column < self.last() => self.column + 1,
            _ if self.wraps => {
                out.push_str("\r\n");
                0
            }
            _ => self.column,
        };
    }

    /// Passes a sequence on, with any move to the right stopped at the edge.
    fn obey(&mut self, begun: &str, command: char, out: &mut String) {
        let parameters = begun.strip_prefix("\x1b[");
        let number = |index| {
            let number = parameters.and_then(|all| all.split(';').nth(index)?.parse().ok());
            number.unwrap_or(1usize).max(1)
        };
        let before = self.column;
        let wanted = match (parameters, command) {
            (Some(_), 'C') => before.saturating_add(number(0)),
            (Some(_), 'D') => before.saturating_sub(number(0)),
            (Some(_), 'H' | 'f') => number(1) - 1,
            (Some(_), 'G') => number(0) - 1,
            (Some(_), 'E' | 'F') | (None, 'c') => 0,
            (Some(""), 'u') | (None, '8') => self.saved_column,
            _ => before,
        };
        match (parameters, command) {
            (Some(""), 's') | (None, '7') => self.saved_column = before,
            (Some("?7" | "=7"), 'h' | 'l') => self.wraps = command == 'h',
            _ => {}
        }
        self.column = wanted.min(self.last());
        out.push_str(begun);
        out.push(command);
        if wanted > self.column {
            write!(out, "\x1b[{}G", self.width).ok();
        }
    }
}
