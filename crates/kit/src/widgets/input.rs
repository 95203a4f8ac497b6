//! Typing one line.

use crate::{Ended, Key, Rect, Screen, Style, Terminal, Typing};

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
    /// A click on another field, which its page numbered.
    Click(u16),
    /// The page should be drawn again, and the line edited on.
    Redraw,
}

/// How typed characters are echoed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Text,
    UpperCase,
    Secret,
}

/// A line being typed. Backspace erases a character and Ctrl-U all of them. In a field, the
/// arrows, Home and End move the cursor.
#[derive(Clone)]
pub struct Input {
    pub text: String,
    entry: Entry,
    max: usize,
    /// How many characters are to the right of the cursor.
    after: usize,
}

impl Input {
    /// An empty line of at most `max` characters.
    pub fn new(entry: Entry, max: usize) -> Self {
        Self {
            text: String::new(),
            entry,
            max,
            after: 0,
        }
    }

    /// Edits in a field on the screen.
    pub async fn edit(
        &mut self,
        term: &mut Terminal,
        field: Rect,
        style: Style,
    ) -> Result<Leave, Ended> {
        term.set_typing(self.typing());
        let leave = loop {
            let cursor = self.draw(term.screen(), field, style);
            term.screen().set_cursor(Some((cursor, field.y)));
            match term.key_or_redraw().await? {
                None => break Leave::Redraw,
                Some(key) if self.move_cursor(key) => {}
                Some(key) => match self.press(key) {
                    Some(leave) => break leave,
                    None => continue,
                },
            }
        };
        term.screen().set_cursor(None);
        term.set_typing(Typing::Keys);
        Ok(leave)
    }

    /// Edits in the field that `draw` returns, having drawn a new screen round it, or else after
    /// `prompt` in scrolling text. Says whether Enter ended it.
    pub async fn read(
        &mut self,
        term: &mut Terminal,
        prompt: &str,
        draw: impl Fn(&mut Screen) -> Rect,
    ) -> Result<bool, Ended> {
        while !term.needs_lines() {
            let (field, style) = (draw(term.new_screen()), term.theme().bar);
            if let leave @ (Leave::Enter | Leave::Cancel) = self.edit(term, field, style).await? {
                return Ok(leave == Leave::Enter);
            }
        }
        self.ask(term, prompt).await
    }

    /// Edits after a prompt in scrolling text. Says whether Enter ended it.
    pub async fn ask(&mut self, term: &mut Terminal, prompt: &str) -> Result<bool, Ended> {
        term.print(prompt);
        term.set_typing(self.typing());
        self.after = 0;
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
                term.set_typing(Typing::Keys);
                return Ok(leave == Leave::Enter);
            }
        }
    }

    /// Draws the text in `field`, as much as fits round the cursor. Returns the cursor's column.
    pub fn draw(&self, screen: &mut Screen, field: Rect, style: Style) -> usize {
        let cursor = self.cursor();
        let hidden = (cursor + 1).saturating_sub(field.width.max(1));
        let shown = self.echo().into_iter().skip(hidden).take(field.width);
        screen.fill(field, ' ', style);
        screen.text(field.x, field.y, &String::from_iter(shown), style);
        field.x + cursor - hidden
    }

    fn typing(&self) -> Typing {
        match self.entry {
            Entry::Secret => Typing::Secret,
            Entry::Text | Entry::UpperCase => Typing::Text,
        }
    }

    /// How many characters are to the left of the cursor.
    fn cursor(&self) -> usize {
        self.text.chars().count().saturating_sub(self.after)
    }

    /// Whether the cursor is after all of the text.
    pub fn is_at_end(&self) -> bool {
        self.after == 0 || self.text.is_empty()
    }

    /// Moves the cursor if `key` is one that does, and says whether it is.
    pub fn move_cursor(&mut self, key: Key) -> bool {
        let length = self.text.chars().count();
        self.after = match key {
            Key::Left => (self.after + 1).min(length),
            Key::Right => self.after.min(length).saturating_sub(1),
            Key::Home => length,
            Key::End => 0,
            _ => return false,
        };
        true
    }

    fn echo(&self) -> Vec<char> {
        let shown = |ch| if self.entry == Entry::Secret { '*' } else { ch };
        self.text.chars().map(shown).collect()
    }

    /// Takes one key, for a page that waits for keys by itself. Says if it ends the line.
    pub fn press(&mut self, key: Key) -> Option<Leave> {
        let (mut chars, cursor) = (Vec::from_iter(self.text.chars()), self.cursor());
        self.after = chars.len() - cursor;
        match key {
            Key::Enter => return Some(Leave::Enter),
            Key::Tab | Key::Down => return Some(Leave::Next),
            Key::BackTab | Key::Up => return Some(Leave::Previous),
            Key::Esc | Key::Ctrl('c') => return Some(Leave::Cancel),
            Key::Click(field) => return Some(Leave::Click(field)),
            Key::Delete if self.after > 0 => {
                chars.remove(cursor);
                self.after -= 1;
            }
            Key::Backspace | Key::Delete if cursor > 0 => drop(chars.remove(cursor - 1)),
            Key::Ctrl('u') => chars.clear(),
            Key::Char(ch) if chars.len() < self.max => match self.entry {
                Entry::Secret => chars.insert(cursor, ch),
                _ if !text::is_narrow(ch) => {}
                Entry::UpperCase => chars.insert(cursor, ch.to_uppercase().next().unwrap_or(ch)),
                Entry::Text => chars.insert(cursor, ch),
            },
            _ => {}
        }
        self.text = String::from_iter(chars);
        None
    }
}
