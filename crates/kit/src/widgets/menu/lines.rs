//! A menu as scrolling text.

use super::{Item, Menu, detail_column, key_width, narrowest, widest};
use crate::widgets::{plain_heading, prompt, say};
use crate::{Key, Terminal};

/// The blanks and brackets round a key.
const KEY_MARGINS: usize = "  () ".len();
/// The rows that the heading, the greeting and the prompt take, and the fewest that a page has.
const OTHER_ROWS: usize = 10;
const LEAST_ROWS: usize = 8;

impl<T: Clone> Menu<T> {
    pub(super) fn print(&self, term: &mut Terminal) {
        plain_heading(term, &self.title);
        if !self.intro.is_empty() {
            say(term, &format!("{}\n", self.intro.trim_end()));
        }
        match self.printed_page(term) {
            None => print_columns(term, &self.items, 1),
            Some((columns, size)) => {
                let (list, pinned) = self.items.split_at(self.paged().end);
                let (page, pages) = (self.in_view / size, list.len().div_ceil(size));
                print_columns(
                    term,
                    list.chunks(size).nth(page).unwrap_or_default(),
                    columns,
                );
                if pages > 1 {
                    say(
                        term,
                        &format!("  (+) More: this is page {} of {pages}", page + 1),
                    );
                }
                term.println("");
                print_columns(term, pinned, columns_of(term, pinned, narrowest));
            }
        }
        let default = self.items.get(self.chosen).map_or("", |item| &item.key);
        prompt(term, &format!("\nYour choice [{default:1}]:"));
    }

    /// Goes to the next page, if `key` asks for that and there is one.
    pub(super) fn turn_printed_page(&mut self, term: &Terminal, key: Key) -> bool {
        let (count, asks) = (
            self.paged().end,
            matches!(key, Key::Char('+' | ' ') | Key::PageDown),
        );
        let Some((_, size)) = self
            .printed_page(term)
            .filter(|&(_, size)| asks && size < count)
        else {
            return false;
        };
        self.typed.clear();
        self.move_to((self.in_view / size + 1) % count.div_ceil(size) * size);
        true
    }

    /// The columns and the items of a page, if the menu has pinned items and would scroll away.
    fn printed_page(&self, term: &Terminal) -> Option<(usize, usize)> {
        let (list, pinned) = self.items.split_at(self.pinned?);
        let height = term.size().height.saturating_sub(OTHER_ROWS);
        let pinned_rows = pinned.len().div_ceil(columns_of(term, pinned, narrowest));
        let rows = height.saturating_sub(pinned_rows).max(LEAST_ROWS);
        let columns = list
            .len()
            .div_ceil(rows)
            .clamp(1, columns_of(term, list, widest));
        (self.items.len() > height.max(LEAST_ROWS)).then_some((columns, columns * rows))
    }
}

fn columns_of<T>(
    term: &Terminal,
    items: &[Item<T>],
    label_width: fn(&[Item<T>]) -> usize,
) -> usize {
    (term.line_width() / (key_width(items) + KEY_MARGINS + label_width(items))).max(1)
}

fn print_columns<T>(term: &mut Terminal, items: &[Item<T>], columns: usize) {
    let (width, keys) = (term.line_width() / columns, key_width(items) + KEY_MARGINS);
    let (room, rows) = (width.saturating_sub(keys), items.len().div_ceil(columns));
    let details = detail_column(items, room);
    let cell = |item: &Item<T>| {
        let words = match details.and_then(|column| item.remark(column, room)) {
            Some((start, remark)) => format!("{:start$}{remark}", item.label),
            None => item.label_within(room),
        };
        format!(
            "{:keys$}{:room$}",
            format!("  ({:1})", item.key),
            text::fit(&words, room)
        )
    };
    for row in 0..rows {
        let line: String = items.iter().skip(row).step_by(rows).map(cell).collect();
        term.println(line.trim_end());
    }
}
