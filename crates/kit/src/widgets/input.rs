//! Typing one line.

use crate::{Ended, Key, Rect, Screen, Style, Terminal};

/// The key that ended a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Enter,
    /// Tab or Down, on a full screen.
    Next,
    /// Shift-Tab or Up, on a full screen.
    Previous,
    /// Esc or Ctrl-C.
    Cancel,
}

/// How typed characters are echoed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Text,
    UpperCase,
    Secret,
}

/// A line being typed. Backspace erases a character and Ctrl-U all of them.
#[derive(Clone)]
pub struct Input {
    pub text: String,
    entry: Entry,
    max: usize,
}

impl Input {
    /// An empty line of at most `max` characters.
    pub fn new(entry: Entry, max: usize) -> Self {
        Self {
            text: String::new(),
            entry,
            max,
        }
    }

    /// Edits in a field on the screen.
    pub async fn edit(
        &mut self,
        term: &mut Terminal,
        field: Rect,
        style: Style,
    ) -> Result<Leave, Ended> {
        loop {
            let end = self.draw(term.screen(), field, style);
            term.screen().set_cursor(Some((end, field.y)));
            if let Some(leave) = self.press(term.key().await?) {
                term.screen().set_cursor(None);
                return Ok(leave);
            }
        }
    }

    /// Edits after a prompt in scrolling text. Says whether Enter ended it.
    pub async fn ask(&mut self, term: &mut Terminal, prompt: &str) -> Result<bool, Ended> {
        term.print(prompt);
        let mut echoed = 0;
        loop {
            let echo = self.echo();
            for _ in echo.len()..echoed {
                term.backspace();
                term.print(" ");
                term.backspace();
            }
            term.print(&echo.iter().skip(echoed).collect::<String>());
            echoed = echo.len();
            if let Some(leave @ (Leave::Enter | Leave::Cancel)) = self.press(term.key().await?) {
                term.print("\n");
                return Ok(leave == Leave::Enter);
            }
        }
    }

    /// Draws the end of the text in `field`, and returns the column after it.
    pub fn draw(&self, screen: &mut Screen, field: Rect, style: Style) -> usize {
        let echo = self.echo();
        let hidden = (echo.len() + 1).saturating_sub(field.width);
        screen.fill(field, ' ', style);
        screen.text(
            field.x,
            field.y,
            &echo.iter().skip(hidden).collect::<String>(),
            style,
        )
    }

    fn echo(&self) -> Vec<char> {
        let shown = |ch| if self.entry == Entry::Secret { '*' } else { ch };
        self.text.chars().map(shown).collect()
    }

    fn press(&mut self, key: Key) -> Option<Leave> {
        match key {
            Key::Enter => return Some(Leave::Enter),
            Key::Tab | Key::Down => return Some(Leave::Next),
            Key::BackTab | Key::Up => return Some(Leave::Previous),
            Key::Esc | Key::Ctrl('c') => return Some(Leave::Cancel),
            Key::Backspace | Key::Delete => drop(self.text.pop()),
            Key::Ctrl('u') => self.text.clear(),
            Key::Char(ch) if self.text.chars().count() < self.max => match self.entry {
                Entry::Secret => self.text.push(ch),
                _ if !text::is_narrow(ch) => {}
                Entry::UpperCase => self.text.extend(ch.to_uppercase().next()),
                Entry::Text => self.text.push(ch),
            },
            _ => {}
        }
        None
    }
}
