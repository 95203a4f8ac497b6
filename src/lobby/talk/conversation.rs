//! Lines that come and go while the caller types: the chat room, or a talk between two.

use std::collections::VecDeque;

use kit::widgets::{Entry, Input, Leave, plain_heading, say};
use kit::{Ended, Key, Moment, Terminal, Typing};

use super::view;
use crate::talk::MAX_LINE;

const MOST_KEPT: usize = 100;
/// How many earlier lines a plain terminal is shown on coming in.
const PLAIN_HISTORY: usize = 12;
const PROMPT: &str = "> ";

/// Who says a line, as the page shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Voice {
    /// A name with its tag, and a number that chooses its colour.
    Caller(String, usize),
    Own(String),
    Sysop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Room,
    /// With another caller.
    Private,
    /// Between a caller and the console.
    Sysop,
}

/// What the caller did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Say(String),
    Ignore,
    Leave,
}

pub(super) enum Said {
    Line(Voice, Moment, String),
    /// The board's own remark.
    Note(String),
}

pub struct Conversation {
    pub(super) kind: Kind,
    /// On the frame. It may change, as while a page is waiting.
    pub title: String,
    pub can_ignore: bool,
    /// Those in the room.
    pub people: Vec<Voice>,
    pub(super) lines: VecDeque<Said>,
    pub(super) input: Input,
    /// How many of the newest lines are scrolled out of view.
    pub(super) skipped: usize,
    /// How many lines scrolling text has yet to get. `None` until its heading is printed.
    unprinted: Option<usize>,
    /// What scrolling text shows of the prompt and the typing.
    echoed: String,
    last_day: Option<chrono::NaiveDate>,
}

impl Conversation {
    pub fn new(kind: Kind, title: impl Into<String>) -> Self {
        Self {
            kind,
            title: title.into(),
            can_ignore: kind != Kind::Sysop,
            people: Vec::new(),
            lines: VecDeque::new(),
            input: Input::new(Entry::Text, MAX_LINE),
            skipped: 0,
            unprinted: None,
            echoed: String::new(),
            last_day: None,
        }
    }

    /// Adds a line that was said `at` that time. Where the day is not plain, a note gives it.
    pub fn add(&mut self, by: Voice, at: Moment, now: Moment, text: &str) {
        let day = at.date_naive();
        if self.last_day.replace(day).unwrap_or(now.date_naive()) != day {
            self.note(at.format("%A, %-d %B").to_string());
        }
        self.push(Said::Line(by, at, text.to_owned()));
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.push(Said::Note(text.into()));
    }

    fn push(&mut self, said: Said) {
        if self.lines.len() >= MOST_KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back(said);
        // Whoever is reading earlier lines keeps their place.
        if self.skipped > 0 {
            self.skipped = (self.skipped + 1).min(self.lines.len() - 1);
        }
        self.unprinted = self.unprinted.map(|count| count + 1);
    }

    /// Takes the lines of the caller with this name off the page.
    pub fn forget(&mut self, name: &str) {
        let is_theirs =
            |said: &Said| matches!(said, Said::Line(Voice::Caller(by, _), ..) if by == name);
        self.lines.retain(|said| !is_theirs(said));
        self.skipped = 0;
    }

    /// Says why a line was not sent, and gives it back to be sent again.
    pub fn refuse(&mut self, term: &mut Terminal, line: String, why: &str) {
        if term.needs_lines() {
            self.note(why);
        } else {
            self.input.text = line;
            term.notice(why);
        }
    }

    /// Brings the page up to date and waits for the caller. It is cancel safe, so that it can be
    /// raced against the next line to arrive.
    pub async fn next(&mut self, term: &mut Terminal) -> Result<Action, Ended> {
        loop {
            // While the caller reads nothing, lines pile up here, where they have a bound.
            if term.needs_lines() && self.unprinted > Some(0) {
                term.flush().await?;
            }
            let shown = self.show(term);
            let Some(key) = term.key_or_redraw().await? else {
                continue;
            };
            match key {
                Key::PageUp | Key::Up if self.skipped + shown < self.lines.len() => {
                    self.skipped += if key == Key::Up { 1 } else { shown.max(1) };
                }
                Key::PageDown => self.skipped = self.skipped.saturating_sub(shown.max(1)),
                Key::Down => self.skipped = self.skipped.saturating_sub(1),
                _ if !term.needs_lines() && self.input.move_cursor(key) => {}
                _ => {
                    if let Some(action) = self.press(key) {
                        self.clear_echo(term);
                        return Ok(action);
                    }
                }
            }
        }
    }

    fn press(&mut self, key: Key) -> Option<Action> {
        match self.input.press(key) {
            _ if key == Key::Tab && self.can_ignore => return Some(Action::Ignore),
            Some(Leave::Cancel) => return Some(Action::Leave),
            Some(Leave::Enter) => self.skipped = 0,
            _ => return None,
        }
        let line = std::mem::take(&mut self.input.text);
        match text::clean(&line).to_lowercase().as_str() {
            "" => (self.kind == Kind::Private).then_some(Action::Leave),
            "/q" | "/quit" => Some(Action::Leave),
            "/i" | "/ignore" if self.can_ignore => Some(Action::Ignore),
            "/w" | "/who" if self.kind == Kind::Room => {
                self.note(view::who_is_here(&self.people));
                None
            }
            _ => Some(Action::Say(line)),
        }
    }

    /// Returns how many lines are wholly in view.
    fn show(&mut self, term: &mut Terminal) -> usize {
        if term.needs_lines() {
            self.print(term);
            return self.lines.len();
        }
        self.unprinted = None;
        self.echoed.clear();
        let shown = view::draw(term.new_screen(), self);
        term.set_typing(Typing::Text);
        shown
    }

    fn print(&mut self, term: &mut Terminal) {
        let count = self.unprinted.replace(0).unwrap_or_else(|| {
            self.print_heading(term);
            if self.kind == Kind::Room {
                PLAIN_HISTORY
            } else {
                MOST_KEPT
            }
        });
        if count > 0 {
            self.clear_echo(term);
        }
        for said in self
            .lines
            .iter()
            .skip(self.lines.len().saturating_sub(count))
        {
            for row in view::rows(said, term.theme(), term.line_width(), false) {
                term.print_line(&row);
            }
        }
        self.echo(term, format!("{PROMPT}{}", self.input.text));
    }

    fn print_heading(&self, term: &mut Terminal) {
        plain_heading(term, &self.title);
        let commands = match (self.kind, self.can_ignore) {
            (Kind::Room, true) => "/w says who is here, /i ignores someone and /q leaves.",
            (Kind::Room, false) => "/w says who is here and /q leaves.",
            (Kind::Private, _) => "/i ignores this caller, and an empty line leaves.",
            (Kind::Sysop, _) => "/q leaves.",
        };
        say(term, &format!("Type a line and press Enter. {commands}"));
        if self.kind == Kind::Room {
            say(term, &view::who_is_here(&self.people));
        }
    }

    /// Makes the unfinished line of scrolling text read `wanted`.
    fn echo(&mut self, term: &mut Terminal, wanted: String) {
        let same = self
            .echoed
            .chars()
            .zip(wanted.chars())
            .take_while(|(old, new)| old == new)
            .count();
        for _ in same..self.echoed.chars().count() {
            term.backspace();
            term.print(" ");
            term.backspace();
        }
        term.print(&String::from_iter(wanted.chars().skip(same)));
        self.echoed = wanted;
    }

    /// Frees the line for other text. Typing that has wrapped cannot be rubbed out.
    fn clear_echo(&mut self, term: &mut Terminal) {
        if self.echoed.chars().count() > term.line_width() {
            self.echoed.clear();
            term.print("\n");
        } else if !self.echoed.is_empty() {
            self.echo(term, String::new());
        }
    }

    /// Leaves the terminal ready for another page.
    pub fn close(mut self, term: &mut Terminal) {
        self.clear_echo(term);
        term.set_typing(Typing::Keys);
    }
}
