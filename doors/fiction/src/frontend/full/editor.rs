//! Editing a line, with a history of earlier ones.

use std::collections::VecDeque;

use kit::Key;

const HISTORY: usize = 20;

/// The cursor and the history. The text is passed in, since a story may change it.
#[derive(Debug, Default)]
pub struct Editor {
    /// How many characters are after the cursor.
    behind: usize,
    /// Newest first.
    history: VecDeque<Box<str>>,
    /// The line from the history that is shown, and the one that it replaced.
    recalled: Option<(usize, String)>,
}

impl Editor {
    /// Starts on another line.
    pub fn begin(&mut self) {
        (self.behind, self.recalled) = (0, None);
    }

    pub fn remember(&mut self, line: &str) {
        if !line.trim().is_empty() && self.history.front().is_none_or(|last| **last != *line) {
            self.history.truncate(HISTORY - 1);
            self.history.push_front(line.into());
        }
    }

    /// How many characters of `text` are before the cursor.
    pub fn cursor(&self, text: &str) -> usize {
        text.chars().count().saturating_sub(self.behind)
    }

    pub fn press(&mut self, key: Key, text: &mut String, max_len: usize) {
        let mut chars: Vec<char> = text.chars().collect();
        let mut at = self.cursor(text);
        match key {
            Key::Up | Key::Ctrl('p') => return self.recall(1, text, max_len),
            Key::Down | Key::Ctrl('n') => return self.recall(-1, text, max_len),
            Key::Left | Key::Ctrl('b') => at = at.saturating_sub(1),
            Key::Right | Key::Ctrl('f') => at = (at + 1).min(chars.len()),
            Key::Home | Key::Ctrl('a') => at = 0,
            Key::End | Key::Ctrl('e') => at = chars.len(),
            Key::Delete | Key::Ctrl('d') if at < chars.len() => drop(chars.remove(at)),
            Key::Backspace if at > 0 => {
                at -= 1;
                chars.remove(at);
            }
            Key::Ctrl('k') => chars.truncate(at),
            Key::Ctrl('u') => (chars, at) = (Vec::new(), 0),
            // Browsers keep Ctrl-W for themselves.
            Key::Ctrl('r' | 'w') => {
                let start = word_start(&chars[..at]);
                chars.drain(start..at);
                at = start;
            }
            Key::Char(ch) if chars.len() < max_len && text::is_narrow(ch) => {
                chars.insert(at, ch);
                at += 1;
            }
            _ => {}
        }
        self.behind = chars.len() - at;
        *text = chars.into_iter().collect();
    }

    fn recall(&mut self, step: isize, text: &mut String, max_len: usize) {
        let (depth, typed) = self.recalled.take().unwrap_or_else(|| (0, text.clone()));
        let depth = depth.saturating_add_signed(step).min(self.history.len());
        let line = match depth {
            0 => &*typed,
            _ => &self.history[depth - 1],
        };
        *text = text::fit(line, max_len).to_owned();
        self.behind = 0;
        self.recalled = (depth > 0).then_some((depth, typed));
    }
}

fn word_start(before: &[char]) -> usize {
    let end = before.iter().rposition(|&ch| ch != ' ').unwrap_or(0);
    let space = before[..end].iter().rposition(|&ch| ch == ' ');
    space.map_or(0, |space| space + 1)
}
