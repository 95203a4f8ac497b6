//! A list of choices, each with a hot key.

use super::plain::key_or_room;
use super::{plain_heading, prompt, say};
use crate::{Ended, Key, Rect, Screen, Terminal};

/// On the last row of a list that goes on.
const MORE: &str = " more ";
/// The columns before a label, which hold its key.
const KEY_WIDTH: usize = 4;
/// A remark longer than this is cut short, sooner than all being left out.
const LONG_DETAIL: usize = 20;

struct Item<T> {
    key: char,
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
    fn label_within(&self, width: usize) -> &str {
        let mut wordings = std::iter::once(&self.label).chain(&self.shorter);
        let fitting = wordings.find(|label| label.chars().count() <= width);
        let label = fitting.or(self.shorter.last()).unwrap_or(&self.label);
        text::fit(label, width)
    }
}

/// A hot key picks at once; the arrows move a bar and Enter picks that. Esc means `Q`.
pub struct Menu<T> {
    title: String,
    intro: String,
    items: Vec<Item<T>>,
    chosen: usize,
    escapes: bool,
}

impl<T: Clone> Menu<T> {
    /// `title` is for plain terminals; on others the backdrop says where the caller is.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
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

    /// For a menu whose `Q` cannot be taken back: a split arrow key begins with an Esc too.
    #[must_use]
    pub fn without_escape(mut self) -> Self {
        self.escapes = false;
        self
    }

    /// Whether `key` is the hot key of a choice.
    pub fn has_key(&self, key: Key) -> bool {
        matches!(key.upper(), Key::Char(ch) if self.index_of(ch).is_some())
    }

    /// Makes the choice at `index` the default, in place of the first.
    #[must_use]
    pub fn default_item(mut self, index: usize) -> Self {
        self.chosen = index.min(self.items.len().saturating_sub(1));
        self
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
                Some(key) => {
                    if let Some(item) = self.press(key, area) {
                        if area.is_none() {
                            say(term, &item.label);
                        }
                        return Ok(item.value.clone());
                    }
                    if let Some(area) = area {
                        self.draw(term.screen(), area);
                    }
                }
            }
        }
    }

    fn press(&mut self, key: Key, area: Option<Rect>) -> Option<&Item<T>> {
        let count = self.items.len().max(1);
        self.chosen = match key.upper() {
            Key::Enter => self.chosen,
            Key::Click(index) => usize::from(index).min(count - 1),
            Key::Esc | Key::Ctrl('c') if self.escapes => self.index_of('Q')?,
            Key::Char(ch) if ch != ' ' => self.index_of(ch)?,
            other => {
                let grid = self.grid(area?);
                let (chosen, page) = (self.chosen, grid.rows.max(1));
                self.chosen = match other {
                    Key::Up | Key::BackTab => (chosen + count - 1) % count,
                    Key::Down | Key::Tab => (chosen + 1) % count,
                    Key::Left if grid.columns > 1 => chosen.checked_sub(page).unwrap_or(chosen),
                    Key::Right if grid.columns > 1 => (chosen + page).min(count - 1),
                    Key::PageUp => chosen.saturating_sub(page),
                    Key::PageDown => (chosen + page).min(count - 1),
                    Key::Home => 0,
                    Key::End => count - 1,
                    _ => chosen,
                };
                return None;
            }
        };
        self.items.get(self.chosen)
    }

    fn index_of(&self, key: char) -> Option<usize> {
        let picks = |item: &Item<T>| item.key == key || item.alias == Some(key);
        self.items.iter().position(picks)
    }

    /// The width of the labels that have a remark after them, if the remarks fit in `width`.
    fn detail_column(&self, width: usize) -> Option<usize> {
        let with_detail = || self.items.iter().filter(|item| !item.detail.is_empty());
        let labels = with_detail().map(|item| item.label.chars().count()).max()?;
        let details = with_detail()
            .map(|item| item.detail.chars().count())
            .max()?;
        (labels + 2 + details.min(LONG_DETAIL) <= width).then_some(labels + 2)
    }

    fn print(&self, term: &mut Terminal) {
        plain_heading(term, &self.title);
        if !self.intro.is_empty() {
            say(term, &format!("{}\n", self.intro.trim_end()));
        }
        let room = term.line_width().saturating_sub("  (K) ".len());
        let column = self.detail_column(room);
        for item in &self.items {
            let line = match column {
                Some(width) => format!("{:width$}{}", item.label, item.detail),
                None => item.label_within(room).to_owned(),
            };
            term.println(&format!(
                "  ({}) {}",
                item.key,
                text::fit(line.trim_end(), room)
            ));
        }
        let default = self.items.get(self.chosen).map_or(' ', |item| item.key);
        prompt(term, &format!("\nYour choice [{default}]:"));
    }

    /// The fewest columns that show the whole list, or one column if none do.
    fn grid(&self, area: Rect) -> Grid {
        let labels = self
            .items
            .iter()
            .map(|item| item.label.trim_end().chars().count());
        let widest = KEY_WIDTH + labels.max().unwrap_or(0);
        let columns = self.items.len().div_ceil(area.height.max(1)).max(1);
        if columns > 1 && columns * widest <= area.width {
            let rows = self.items.len().div_ceil(columns);
            return Grid { columns, rows };
        }
        Grid {
            columns: 1,
            rows: area.height,
        }
    }

    fn draw(&self, screen: &mut Screen, area: Rect) {
        if area.height == 0 {
            return;
        }
        screen.fill(area, ' ', screen.theme().text);
        let Grid { columns, rows } = self.grid(area);
        let width = area.width / columns;
        let first = (self.chosen + 1).saturating_sub(rows * columns);
        let gaps = self.items.iter().filter(|item| item.gap).count();
        let roomy = self.items.len() + gaps <= area.height;
        let details = self.detail_column(width.saturating_sub(KEY_WIDTH));
        let mut place = 0;
        for (index, item) in self
            .items
            .iter()
            .enumerate()
            .skip(first)
            .take(rows * columns)
        {
            let row = Rect::new(
                area.x + place / rows * width,
                area.y + place % rows,
                width,
                1,
            );
            self.draw_item(screen, row, index, details);
            place += 1 + usize::from(roomy && item.gap);
        }
        if first + rows * columns < self.items.len() {
            let (row, more) = area.row(rows - 1).split_right(MORE.len());
            screen.text(
                more.x,
                more.y,
                text::fit(MORE, more.width),
                screen.theme().key,
            );
            screen.button(more, Key::PageDown);
            screen.button(row, click(first + rows - 1));
        }
    }

    fn draw_item(&self, screen: &mut Screen, row: Rect, index: usize, details: Option<usize>) {
        let (theme, item) = (screen.theme(), &self.items[index]);
        let [key, label, detail] = if index == self.chosen {
            [theme.bar_key(), theme.bar, theme.bar]
        } else {
            [theme.key, theme.text, theme.faint]
        };
        screen.fill(row, ' ', label);
        screen.put(row.x + 1, row.y, item.key, key);
        let rest = row.split_left(KEY_WIDTH).1;
        screen.text(rest.x, row.y, item.label_within(rest.width), label);
        if let Some(column) = details {
            let rest = rest.split_left(column).1;
            screen.text(rest.x, row.y, text::fit(&item.detail, rest.width), detail);
        }
        screen.button(row, click(index));
    }
}

#[derive(Clone, Copy)]
struct Grid {
    columns: usize,
    rows: usize,
}

fn click(index: usize) -> Key {
    Key::Click(index.try_into().unwrap_or(u16::MAX))
}
