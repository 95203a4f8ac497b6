//! A list of choices, each with a hot key.

mod lines;
mod view;

use std::ops::Range;

use super::plain::key_or_room;
use super::say;
use crate::{Ended, Key, Rect, Screen, Terminal};

/// A remark longer than this is cut short, sooner than all being left out.
const LONG_DETAIL: usize = 20;
/// In less room than this, as on a phone, most remarks would end in mid-sentence, so none is cut.
const LEAST_ROOM_TO_CUT: usize = 48;

struct Item<T> {
    /// One character or several, or none.
    key: String,
    /// Another key that picks it, which is not shown.
    alias: Option<char>,
    label: String,
    /// What stands in for the label where that does not fit, longest first.
    shorter: Vec<String>,
    detail: String,
    /// Whether a blank row follows.
    gap: bool,
    value: T,
}

impl<T> Item<T> {
    /// The fullest wording that fits in `width`, or else as much as fits of the shortest.
    fn label_within(&self, width: usize) -> String {
        let mut wordings = std::iter::once(&self.label).chain(&self.shorter);
        let fitting = wordings.find(|label| label.chars().count() <= width);
        let label = fitting.or(self.shorter.last()).unwrap_or(&self.label);
        text::shorten(label.trim_end(), width)
    }

    /// The first column that is free for its remark.
    fn label_end(&self) -> usize {
        self.label.chars().count() + 2
    }

    /// Where its remark begins and what fits of it, if the menu's remarks begin at `column` and end
    /// by `width`. There is none if a long label leaves too little room.
    fn remark(&self, column: usize, width: usize) -> Option<(usize, String)> {
        let start = column.max(self.label_end());
        let room = width.saturating_sub(start);
        (!self.detail.is_empty() && room >= self.room_for_remark(width))
            .then(|| (start, text::shorten_remark(&self.detail, room)))
    }

    /// The least room in which its remark is worth showing, in a list of this `width`.
    fn room_for_remark(&self, width: usize) -> usize {
        let whole = self.detail.chars().count();
        match width {
            LEAST_ROOM_TO_CUT.. => whole.min(LONG_DETAIL),
            _ => whole,
        }
    }
}

/// The room that some items' keys take.
fn key_width<T>(items: &[Item<T>]) -> usize {
    items.iter().map(|item| item.key.len()).fold(1, usize::max)
}

/// The width of the longest label, as it is first worded.
fn widest<T>(items: &[Item<T>]) -> usize {
    let widths = items
        .iter()
        .map(|item| item.label.trim_end().chars().count());
    widths.max().unwrap_or(0)
}

/// The same, when each is worded at its shortest.
fn narrowest<T>(items: &[Item<T>]) -> usize {
    let labels = items
        .iter()
        .map(|item| item.shorter.last().unwrap_or(&item.label));
    labels.map(|label| label.chars().count()).max().unwrap_or(0)
}

/// The column at which remarks begin, if they fit in `width`.
///
/// A few long labels may reach past it, if their own remarks would be cut or left out anyway.
/// Otherwise one long label would have every remark cut.
fn detail_column<T>(items: &[Item<T>], width: usize) -> Option<usize> {
    let with_detail = || items.iter().filter(|item| !item.detail.is_empty());
    let past_all = with_detail().map(Item::label_end).max()?;
    let whole =
        with_detail().filter(|item| item.label_end() + item.detail.chars().count() <= width);
    let past_most = whole.map(Item::label_end).max().filter(|&column| {
        let longer = with_detail().filter(|item| item.label_end() > column);
        3 * longer.count() <= with_detail().count()
    });
    let column = past_most.unwrap_or(past_all);
    let mut in_column = with_detail().filter(|item| item.label_end() <= column);
    (in_column.all(|item| column + item.room_for_remark(width) <= width)).then_some(column)
}

/// A hot key picks at once; the arrows move a bar and Enter picks that. Esc means `Q`.
pub struct Menu<T> {
    title: String,
    intro: String,
    items: Vec<Item<T>>,
    /// Where the items begin that stay in view while those before them are paged.
    pinned: Option<usize>,
    /// Choices that are not listed, but that the page can make buttons for.
    shortcuts: Vec<T>,
    chosen: usize,
    /// The item whose page is shown. It stays behind when the bar is on a pinned one.
    in_view: usize,
    /// The start of a key that has several characters.
    typed: String,
    escapes: bool,
}

impl<T: Clone> Menu<T> {
    /// `title` is for plain terminals; on others the backdrop says where the caller is.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            intro: String::new(),
            items: Vec::new(),
            pinned: None,
            shortcuts: Vec::new(),
            chosen: 0,
            in_view: 0,
            typed: String::new(),
            escapes: true,
        }
    }

    /// Text that a plain terminal gets in place of the backdrop.
    #[must_use]
    pub fn intro(mut self, intro: impl Into<String>) -> Self {
        self.intro = intro.into();
        self
    }

    /// Adds a choice. `key` is in upper case; a space means that it has none. A key of several
    /// characters must not begin with another.
    #[must_use]
    pub fn item(mut self, key: impl ToString, label: impl Into<String>, value: T) -> Self {
        self.items.push(Item {
            key: key.to_string().trim().to_owned(),
            alias: None,
            label: label.into(),
            shorter: Vec::new(),
            detail: String::new(),
            gap: false,
            value,
        });
        self
    }

    /// Gives the last choice a remark, shown in a second column where there is room.
    #[must_use]
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        if let Some(item) = self.items.last_mut() {
            item.detail = detail.into();
        }
        self
    }

    /// Gives the last choice another label, for where those before it do not fit.
    #[must_use]
    pub fn or_shorter(mut self, label: impl Into<String>) -> Self {
        if let Some(item) = self.items.last_mut() {
            item.shorter.push(label.into());
        }
        self
    }

    /// Lets `key` pick the last choice too, without saying so.
    #[must_use]
    pub fn alias(mut self, key: char) -> Self {
        if let Some(item) = self.items.last_mut() {
            item.alias = Some(key);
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

    /// Keeps the choices that follow in view, however many came before.
    #[must_use]
    pub fn pin_the_rest(mut self) -> Self {
        self.pinned = Some(self.items.len());
        self
    }

    /// Adds a choice that is not listed, and returns the key for a button that picks it.
    pub fn shortcut(&mut self, value: T) -> Key {
        self.shortcuts.push(value);
        click(usize::from(u16::MAX) - (self.shortcuts.len() - 1))
    }

    /// For a menu whose `Q` cannot be taken back: a split arrow key begins with an Esc too.
    #[must_use]
    pub fn without_escape(mut self) -> Self {
        self.escapes = false;
        self
    }

    /// Whether `key` is the hot key of a choice.
    pub fn has_key(&self, key: Key) -> bool {
        matches!(key.upper(), Key::Char(ch) if self.index_of(&ch.to_string()).is_some())
    }

    /// Makes the choice at `index` the default, in place of the first.
    #[must_use]
    pub fn default_item(mut self, index: usize) -> Self {
        self.move_to(index);
        self
    }

    /// The place of the choice that the bar is on, which is the one that was picked.
    pub fn position(&self) -> usize {
        self.chosen
    }

    /// Draws `backdrop` on a new screen and the choices in the area that it returns, and waits
    /// for one. A list that is too long for the area takes more columns, or else scrolls.
    pub async fn run(
        &mut self,
        term: &mut Terminal,
        backdrop: impl Fn(&mut Screen) -> Rect,
    ) -> Result<T, Ended> {
        let area = self.show(term, &backdrop);
        self.choose(term, area, backdrop).await
    }

    /// The first half of [`Menu::run`]. Returns the list's area, unless it is scrolling text.
    pub fn show(
        &self,
        term: &mut Terminal,
        backdrop: impl Fn(&mut Screen) -> Rect,
    ) -> Option<Rect> {
        if term.needs_lines() {
            self.print(term);
            return None;
        }
        let area = backdrop(term.new_screen());
        self.draw(term.screen(), area);
        Some(area)
    }

    /// The second half of [`Menu::run`].
    pub async fn choose(
        &mut self,
        term: &mut Terminal,
        mut area: Option<Rect>,
        backdrop: impl Fn(&mut Screen) -> Rect,
    ) -> Result<T, Ended> {
        loop {
            let key = match area {
                Some(_) => term.key_or_redraw().await?,
                None => key_or_room(term).await?,
            };
            match key {
                None => area = self.show(term, &backdrop),
                Some(Key::Ctrl('z')) => term.suspend().await?,
                Some(key) if area.is_none() && self.turn_printed_page(term, key) => {
                    self.print(term)
                }
                Some(key) => match (self.press(key, area), area) {
                    (Some(value), Some(_)) => return Ok(value),
                    (Some(value), None) => {
                        say(term, &self.items[self.chosen].label);
                        return Ok(value);
                    }
                    (None, Some(area)) => self.draw(term.screen(), area),
                    (None, None) => {}
                },
            }
        }
    }

    /// Takes one key, for a page that waits for keys by itself. `area` is where the list is drawn.
    pub fn press(&mut self, key: Key, area: Option<Rect>) -> Option<T> {
        let typed = std::mem::take(&mut self.typed);
        let picked = match key.upper() {
            Key::Enter => self.chosen,
            Key::Click(number) => match self.shortcuts.get(usize::from(u16::MAX - number)) {
                Some(value) => return area.map(|_| value.clone()),
                None => number.into(),
            },
            Key::Esc | Key::Ctrl('c') if self.escapes && typed.is_empty() => self.index_of("Q")?,
            Key::Char(ch) if ch != ' ' => self.type_key(format!("{typed}{ch}"))?,
            other => {
                self.move_to(self.moved(other, area?));
                return None;
            }
        };
        self.move_to(picked);
        self.items.get(self.chosen).map(|item| item.value.clone())
    }

    /// The item that has this key. The start of a key moves the bar to the first that it fits.
    fn type_key(&mut self, typed: String) -> Option<usize> {
        let exact = self.index_of(&typed);
        if exact.is_none() {
            let begun = self
                .items
                .iter()
                .position(|item| item.key.starts_with(&typed))?;
            self.move_to(begun);
            self.typed = typed;
        }
        exact
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        let picks = |item: &Item<T>| {
            item.key == key || item.alias.is_some_and(|alias| key.chars().eq([alias]))
        };
        self.items.iter().position(picks)
    }

    fn move_to(&mut self, index: usize) {
        self.chosen = index.min(self.items.len().saturating_sub(1));
        if self.paged().contains(&self.chosen) {
            self.in_view = self.chosen;
        }
    }

    /// The items that are not pinned.
    fn paged(&self) -> Range<usize> {
        0..self.pinned.unwrap_or(self.items.len())
    }
}

fn click(index: usize) -> Key {
    Key::Click(index.try_into().unwrap_or(u16::MAX))
}
