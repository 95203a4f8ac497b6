//! A list of choices, each with a hot key.

use super::plain_heading;
use crate::{Ended, Key, Rect, Screen, Style, Terminal, Theme};

/// On the last row of a list that goes on.
const MORE: &str = " (more) ";

struct Item<T> {
    key: char,
    label: String,
    detail: String,
    /// Whether a blank row follows.
    gap: bool,
    value: T,
}

/// A hot key picks at once; the arrows move a bar and Enter picks that. Esc means `Q`.
pub struct Menu<T> {
    theme: Theme,
    title: String,
    intro: String,
    items: Vec<Item<T>>,
    chosen: usize,
    escapes: bool,
}

impl<T: Clone> Menu<T> {
    /// `title` is for plain terminals; on others the backdrop says where the caller is.
    pub fn new(theme: Theme, title: impl Into<String>) -> Self {
        Self {
            theme,
            title: title.into(),
            intro: String::new(),
            items: Vec::new(),
            chosen: 0,
            escapes: true,
        }
    }

    /// Text that a plain terminal gets in place of the backdrop.
    #[must_use]
    pub fn intro(mut self, intro: impl Into<String>) -> Self {
        self.intro = intro.into();
        self
    }

    /// Adds a choice. `key` is in upper case; a space means that it has none.
    #[must_use]
    pub fn item(mut self, key: char, label: impl Into<String>, value: T) -> Self {
        self.items.push(Item {
            key,
            label: label.into(),
            detail: String::new(),
            gap: false,
            value,
        });
        self
    }

    /// Gives the last choice a remark, shown in a second column.
    #[must_use]
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        if let Some(item) = self.items.last_mut() {
            item.detail = detail.into();
        }
        self
    }

    /// Leaves a blank row after the last choice, if there is room.
    #[must_use]
    pub fn gap(mut self) -> Self {
        if let Some(item) = self.items.last_mut() {
            item.gap = true;
        }
        self
    }

    /// For a menu whose `Q` cannot be taken back: a split arrow key begins with an Esc too.
    #[must_use]
    pub fn without_escape(mut self) -> Self {
        self.escapes = false;
        self
    }

    /// Whether `key` is the hot key of a choice.
    pub fn has_key(&self, key: Key) -> bool {
        self.items
            .iter()
            .any(|item| Key::Char(item.key) == key.upper())
    }

    /// Makes the choice at `index` the default, in place of the first.
    #[must_use]
    pub fn default_item(mut self, index: usize) -> Self {
        self.chosen = index.min(self.items.len().saturating_sub(1));
        self
    }

    /// Draws `backdrop` on a cleared screen and the choices in `area`, and waits for one.
    /// A list that is longer than the area scrolls.
    pub async fn run(
        &mut self,
        term: &mut Terminal,
        area: Rect,
        backdrop: impl FnOnce(&mut Screen),
    ) -> Result<T, Ended> {
        self.show(term, area, backdrop);
        self.choose(term, area).await
    }

    /// The first half of [`Menu::run`].
    pub fn show(&self, term: &mut Terminal, area: Rect, backdrop: impl FnOnce(&mut Screen)) {
        if is_listed(term, area) {
            self.print(term);
        } else {
            term.screen().clear();
            backdrop(term.screen());
            self.draw(term.screen(), area);
        }
    }

    /// The second half of [`Menu::run`].
    pub async fn choose(&mut self, term: &mut Terminal, area: Rect) -> Result<T, Ended> {
        let plain = is_listed(term, area);
        loop {
            if !plain {
                self.draw(term.screen(), area);
            }
            let key = term.key().await?;
            if key == Key::Ctrl('z') {
                term.suspend().await?;
            }
            if let Some(item) = self.press(key, plain) {
                if plain {
                    term.println(&item.label);
                }
                return Ok(item.value.clone());
            }
        }
    }

    fn press(&mut self, key: Key, plain: bool) -> Option<&Item<T>> {
        let count = self.items.len().max(1);
        let hot_key = match key.upper() {
            Key::Enter => return self.items.get(self.chosen),
            Key::Esc | Key::Ctrl('c') if self.escapes => 'Q',
            Key::Char(ch) if ch != ' ' => ch,
            _ if plain => return None,
            other => {
                self.chosen = match other {
                    Key::Up | Key::BackTab => (self.chosen + count - 1) % count,
                    Key::Down | Key::Tab => (self.chosen + 1) % count,
                    Key::Home | Key::PageUp => 0,
                    Key::End | Key::PageDown => count - 1,
                    _ => self.chosen,
                };
                return None;
            }
        };
        self.chosen = self.items.iter().position(|item| item.key == hot_key)?;
        self.items.get(self.chosen)
    }

    /// The width of the labels that have a remark after them.
    fn label_width(&self) -> usize {
        let with_detail = self.items.iter().filter(|item| !item.detail.is_empty());
        with_detail
            .map(|item| item.label.chars().count())
            .max()
            .unwrap_or(0)
    }

    fn print(&self, term: &mut Terminal) {
        plain_heading(term, &self.title);
        if !self.intro.is_empty() {
            term.println(&format!("{}\n", self.intro.trim_end()));
        }
        let width = self.label_width();
        for item in &self.items {
            let line = format!("  ({}) {:width$}  {}", item.key, item.label, item.detail);
            term.println(text::fit(line.trim_end(), term.size().width - 1));
        }
        let default = self.items.get(self.chosen).map_or(' ', |item| item.key);
        term.print(&format!("\nYour choice [{default}]: "));
    }

    fn draw(&self, screen: &mut Screen, area: Rect) {
        let first = (self.chosen + 1).saturating_sub(area.height);
        let width = self.label_width();
        let shown = self.items.iter().enumerate().skip(first).take(area.height);
        let gaps = self.items.iter().filter(|item| item.gap).count();
        let roomy = self.items.len() + gaps <= area.height;
        let mut y = area.y;
        for (index, item) in shown {
            let [key, label, detail] = if index == self.chosen {
                [
                    self.theme.accent.on(self.theme.base),
                    self.theme.bar(),
                    self.theme.bar(),
                ]
            } else {
                [self.theme.key(), Style::NORMAL, self.theme.heading()]
            };
            let room = |x: usize| (area.x + area.width).saturating_sub(x);
            screen.fill(Rect::new(area.x, y, area.width, 1), ' ', label);
            screen.put(area.x + 1, y, item.key, key);
            let x = area.x + 4;
            screen.text(x, y, text::fit(&item.label, room(x)), label);
            let x = x + width + 2;
            screen.text(x, y, text::fit(&item.detail, room(x)), detail);
            y += 1 + usize::from(roomy && item.gap);
        }
        if area.height > 0 && first + area.height < self.items.len() {
            let x = (area.x + area.width).saturating_sub(MORE.len());
            screen.text(x, area.y + area.height - 1, MORE, self.theme.key());
        }
    }
}

/// Whether the menu has to be scrolling text: the terminal is plain, or too small to show it.
fn is_listed(term: &Terminal, area: Rect) -> bool {
    let size = term.size();
    term.look().is_plain() || area.x + area.width > size.width || area.y + area.height > size.height
}
