//! The lines of a text drop file, and the kinds of value that the formats share.

use crate::error::{Fault, Field, Problem};

const LONGEST_TEXT: usize = 64;

/// A line's number, from 1, and what belongs on it.
#[derive(Clone, Copy)]
pub(crate) struct Line(pub usize, pub &'static str);

impl Line {
    pub fn damaged(self, fault: Fault) -> Problem {
        Problem::Damaged(Field::Line(self.0, self.1), fault)
    }
}

/// A text drop file. It has no `Debug`, because one of its lines is a password.
pub(crate) struct Lines(Vec<String>);

impl Lines {
    pub fn new(bytes: &[u8]) -> Self {
        let is_padding = |ch: char| ch.is_whitespace() || ch == '\0';
        let text = text::decode(bytes);
        let lines = text.trim_end_matches(is_padding).lines();
        let trimmed = lines.map(|line| line.trim_matches(is_padding).to_owned());
        Self(trimmed.collect())
    }

    /// The number of the last line that is not blank.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A line, or nothing if the file ends before it.
    pub fn get(&self, number: usize) -> &str {
        self.0.get(number - 1).map_or("", String::as_str)
    }

    /// An optional line of free text.
    pub fn text(&self, number: usize) -> Option<String> {
        tidy(self.get(number))
    }

    /// A line that must be there and that `read` must understand.
    pub fn require<T>(
        &self,
        line: Line,
        expected: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Problem> {
        let value = self.get(line.0);
        if line.0 > self.count() {
            return Err(line.damaged(Fault::CutShort));
        }
        read(value).ok_or_else(|| match value {
            "" => line.damaged(Fault::Blank),
            _ => line.damaged(Fault::Expected(expected)),
        })
    }

    pub fn name(&self, line: Line) -> Result<String, Problem> {
        self.require(line, "a name", tidy)
    }

    /// The name on `line`, or else the alias: some boards ask for no real names.
    pub fn name_or(&self, line: Line, alias: Option<&String>) -> Result<String, Problem> {
        self.name(line)
            .or_else(|problem| alias.cloned().ok_or(problem))
    }

    pub fn number(&self, line: Line) -> Result<i64, Problem> {
        self.require(line, "a number", number)
    }

    /// A node number, which may be left blank.
    pub fn node(&self, number: usize) -> Result<Option<u32>, Problem> {
        self.require(Line(number, "node"), "a number", |value| match value {
            "" => Some(None),
            _ => value.parse().ok().map(Some),
        })
    }

    /// Whether a terminal code means ANSI. Avatar, RIP and Max Graphics include it.
    pub fn emulation(&self, number: usize) -> Result<bool, Problem> {
        self.require(Line(number, "graphics"), "0 to 4", |value| {
            let code: u8 = value.parse().ok()?;
            (code <= 4).then_some(code > 0)
        })
    }
}

/// `value` made safe to show, unless nothing is left of it.
pub(crate) fn tidy(value: &str) -> Option<String> {
    let clean = text::clean(value);
    let short = text::fit(&clean, LONGEST_TEXT).trim_end();
    (!short.is_empty()).then(|| short.to_owned())
}

/// A whole number, dropping the decimals that WWIV and PCBoard add.
pub(crate) fn number(value: &str) -> Option<i64> {
    let (whole, decimals) = value.split_once('.').unwrap_or((value, ""));
    let is_number = decimals.bytes().all(|byte| byte.is_ascii_digit());
    whole.parse().ok().filter(|_| is_number)
}

/// The caller's time, or `None` for no limit. Icy Board writes zero for that, where any other
/// BBS means that the time is up.
pub(crate) fn time_limit(minutes: i64, is_icy_board: bool) -> Option<i64> {
    (minutes != 0 || !is_icy_board).then_some(minutes.max(0))
}

/// The speed that `value` starts with, as in `38400 BAUD,N,8,1`.
pub(crate) fn speed(value: &str) -> Option<u32> {
    let digits = value.split(|ch: char| !ch.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|&speed| speed >= 110)
}

/// The number in `COM2:`, `COM2` or `2`. Port 0 is no port.
pub(crate) fn port(value: &str) -> Option<u8> {
    let upper = value.to_ascii_uppercase();
    let digits = upper.trim_start_matches("COM").split(':').next()?;
    digits.trim().parse().ok().filter(|&port| port > 0)
}

/// A screen height. Zero is how a caller turns paging off.
pub(crate) fn rows(value: &str) -> Option<u16> {
    value.parse().ok().filter(|&rows| rows > 0)
}

/// A security level. No door takes a higher one than 32,767.
pub(crate) fn level(value: &str) -> Option<u16> {
    u16::try_from(number(value)?.min(i16::MAX.into())).ok()
}
