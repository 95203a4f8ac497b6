//! A menu on a full screen: where each item goes, and how the arrows move among them.

use std::ops::Range;

use super::{Menu, click, detail_column, key_width, narrowest, widest};
use crate::{Key, Line, Rect, Screen};

/// On the last row of a list that goes on.
const MORE: &str = " more ";
/// The blanks before and after a key.
const KEY_MARGINS: usize = 3;
/// Items are pinned only where that leaves so many rows for the others.
const LEAST_PAGE: usize = 2;

/// Some items in columns.
struct Grid {
    items: Range<usize>,
    area: Rect,
    columns: usize,
    rows: usize,
    /// The first item that is shown.
    first: usize,
}

impl Grid {
    fn room(&self) -> usize {
        (self.columns * self.rows).max(1)
    }
}

impl<T: Clone> Menu<T> {
    /// The list, and the pinned items if they have to stand apart from it.
    fn grids(&self, area: Rect) -> (Grid, Option<Grid>) {
        self.apart(area).map_or_else(
            || (self.together(area), None),
            |(list, pinned)| (list, Some(pinned)),
        )
    }

    /// The fewest columns that show the whole list, or else one column that scrolls.
    fn together(&self, area: Rect) -> Grid {
        let count = self.items.len();
        let (columns, rows) = match count.div_ceil(area.height.max(1)) {
            columns @ 2.. if columns <= self.columns_in(0..count, area) => {
                (columns, count.div_ceil(columns))
            }
            _ => (1, area.height),
        };
        let first = (self.chosen + 1).saturating_sub(rows * columns);
        Grid {
            items: 0..count,
            area,
            columns,
            rows,
            first,
        }
    }

    /// A page of the list, a rule, and the pinned items in as few rows as they can take.
    fn apart(&self, area: Rect) -> Option<(Grid, Grid)> {
        let (paged, count) = (self.paged(), self.items.len());
        let pinned = &self.items[paged.end..];
        if pinned.is_empty() || count <= area.height {
            return None;
        }
        let columns = area.width / (key_width(pinned) + KEY_MARGINS + narrowest(pinned));
        let rows = pinned.len().div_ceil(columns.max(1));
        let height = area
            .height
            .checked_sub(rows + 1)
            .filter(|&height| height >= LEAST_PAGE)?;
        let foot = Grid {
            items: paged.end..count,
            area: area.split_bottom(rows).1,
            columns: pinned.len().div_ceil(rows),
            rows,
            first: paged.end,
        };
        let most = self.columns_in(paged.clone(), area).max(1);
        let columns = paged.len().div_ceil(height).clamp(1, most);
        let rows = paged.len().div_ceil(columns).clamp(1, height);
        let list = Grid {
            first: self.in_view - self.in_view % (rows * columns),
            items: paged,
            area: area.split_top(height).0,
            columns,
            rows,
        };
        Some((list, foot))
    }

    /// How many columns of these items fit side by side, with no label cut.
    fn columns_in(&self, items: Range<usize>, area: Rect) -> usize {
        let items = &self.items[items];
        area.width / (key_width(items) + KEY_MARGINS + widest(items))
    }

    /// Where a key that picks nothing puts the bar.
    pub(super) fn moved(&self, key: Key, area: Rect) -> usize {
        let (list, pinned) = self.grids(area);
        let (chosen, count) = (self.chosen, self.items.len().max(1));
        let own = pinned
            .as_ref()
            .filter(|pinned| pinned.items.contains(&chosen))
            .unwrap_or(&list);
        let (rows, pages) = (
            own.rows.max(1),
            list.items.len().div_ceil(list.room()).max(1),
        );
        let page = |turns| (list.first / list.room() + turns) % pages * list.room();
        match key {
            Key::Up | Key::BackTab => (chosen + count - 1) % count,
            Key::Down | Key::Tab => (chosen + 1) % count,
            Key::Left if own.columns > 1 && chosen >= own.items.start + rows => chosen - rows,
            Key::Right if own.columns > 1 => (chosen + rows).min(own.items.end - 1),
            Key::PageUp if pinned.is_some() => page(pages - 1),
            Key::PageDown | Key::Char(' ') if pinned.is_some() => page(1),
            Key::PageUp => chosen.saturating_sub(rows),
            Key::PageDown => chosen + rows,
            Key::Home => 0,
            Key::End => count - 1,
            _ => chosen,
        }
    }

    /// Draws the choices, for a page that waits for keys by itself.
    pub fn draw(&self, screen: &mut Screen, area: Rect) {
        if area.height == 0 {
            return;
        }
        screen.fill(area, ' ', screen.theme().text);
        screen.remove_buttons(area);
        let (list, pinned) = self.grids(area);
        self.draw_grid(screen, &list);
        if let Some(pinned) = pinned {
            draw_rule(screen, area.row(list.area.height), &list);
            self.draw_grid(screen, &pinned);
        } else if list.first + list.room() < self.items.len() {
            let (row, more) = area.row(list.rows - 1).split_right(MORE.len());
            screen.text(
                more.x,
                more.y,
                text::fit(MORE, more.width),
                screen.theme().key,
            );
            screen.button(more, Key::PageDown);
            screen.button(row, click(list.first + list.rows - 1));
        }
    }

    fn draw_grid(&self, screen: &mut Screen, grid: &Grid) {
        let (items, area) = (&self.items[grid.items.clone()], grid.area);
        let (width, keys) = (area.width / grid.columns, key_width(items) + KEY_MARGINS);
        let gaps = items.iter().filter(|item| item.gap).count();
        let roomy = grid.columns == 1 && items.len() + gaps <= grid.rows;
        let details = detail_column(items, width.saturating_sub(keys));
        let mut place = 0;
        for index in (grid.first..grid.items.end).take(grid.room()) {
            let row = Rect::new(
                area.x + place / grid.rows * width,
                area.y + place % grid.rows,
                width,
                1,
            );
            self.draw_item(screen, row, index, keys, details);
            place += 1 + usize::from(roomy && self.items[index].gap);
        }
    }

    fn draw_item(
        &self,
        screen: &mut Screen,
        row: Rect,
        index: usize,
        keys: usize,
        details: Option<usize>,
    ) {
        let (theme, item) = (screen.theme(), &self.items[index]);
        let [key, label, detail] = if index == self.chosen {
            [theme.bar_key(), theme.bar, theme.bar]
        } else {
            [theme.key, theme.text, theme.faint]
        };
        screen.fill(row, ' ', label);
        screen.text(
            row.x + 1,
            row.y,
            text::fit(&item.key, row.width.saturating_sub(1)),
            key,
        );
        let rest = row.split_left(keys).1;
        screen.text(rest.x, row.y, &item.label_within(rest.width), label);
        if let Some((start, remark)) = details.and_then(|column| item.remark(column, rest.width)) {
            screen.text(rest.x + start, row.y, &remark, detail);
        }
        screen.button(row, click(index));
    }
}

/// The line above the pinned items, which says which page of the list this is.
fn draw_rule(screen: &mut Screen, row: Rect, list: &Grid) {
    let theme = screen.theme();
    screen.fill(row, '─', theme.border);
    let (page, pages) = (
        list.first / list.room() + 1,
        list.items.len().div_ceil(list.room()),
    );
    let words = Line::marked(
        &format!(" {page}/{pages}  {{Space}} More "),
        theme.text,
        theme.key,
    );
    if pages > 1 && words.width() < row.width {
        screen.line(row.right() - words.width() - 1, row.y, &words);
        screen.button(row, Key::PageDown);
    }
}
