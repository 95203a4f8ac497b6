//! Taking the escape codes out of a door's output, for a terminal that has none.

const ESCAPE: char = '\x1b';
const BELL: char = '\x07';
/// A sequence longer than this has lost its end, and must not swallow the rest.
const MAX_SEQUENCE: usize = 512;
const MAX_SPACES: usize = 80;

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Escape,
    /// After `ESC [`.
    Control,
    /// In a window title or the like.
    String,
}

/// Keeps the text, and turns cursor movement into spaces and line breaks so that words
/// stay apart.
#[derive(Default)]
pub(super) struct Flattener {
    state: State,
    /// The sequence so far, after its introduction.
    held: String,
    line_has_text: bool,
}

impl Flattener {
    pub(super) fn flatten(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for ch in text.chars() {
            self.state = self.next(ch, &mut out);
            match self.state {
                State::Text | State::Escape => self.held.clear(),
                State::Control | State::String => {}
            }
        }
        out
    }

    fn next(&mut self, ch: char, out: &mut String) -> State {
        match (self.state, ch) {
            (_, ESCAPE) => State::Escape,
            (State::Text, _) | (_, '\r' | '\n') => {
                self.print(ch, out);
                State::Text
            }
            (State::Escape, '[') => State::Control,
            (State::Escape, ']' | 'P' | 'X' | '^' | '_') => State::String,
            (State::Escape, ' '..='/') => State::Escape,
            (State::Escape, _) | (State::String, BELL) => State::Text,
            (State::Control, '@'..='~') => {
                self.imitate(ch, out);
                State::Text
            }
            _ if self.held.len() >= MAX_SEQUENCE => State::Text,
            (state, _) => {
                self.held.push(ch);
                state
            }
        }
    }

    fn print(&mut self, ch: char, out: &mut String) {
        match ch {
            '\x0c' => self.break_line(out),
            BELL | '\x08' | '\t' | '\r' => out.push(ch),
            _ if ch == '\n' || !ch.is_control() => {
                self.line_has_text = ch != '\n';
                out.push(ch);
            }
            _ => {}
        }
    }

    fn imitate(&mut self, command: char, out: &mut String) {
        match command {
            'C' => {
                let count = self.held.parse().unwrap_or(1);
                out.extend(std::iter::repeat_n(' ', count.clamp(1, MAX_SPACES)));
            }
            'A' | 'B' | 'E' | 'F' | 'H' | 'J' | 'd' | 'f' => self.break_line(out),
            _ => {}
        }
    }

    fn break_line(&mut self, out: &mut String) {
        if std::mem::take(&mut self.line_has_text) {
            out.push_str("\r\n");
        }
    }
}
