//! Columns of text.

use crate::{Line, Style, Theme, tagged};

/// How far a flexible column shrinks before an optional one is left out: to the longest handle.
const COMFORTABLE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// What gives way when a table is too wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Give {
    Nothing,
    Width,
    Column,
}

#[derive(Clone, Debug)]
struct Column {
    heading: String,
    align: Align,
    /// The width that it takes when there is room.
    preferred: usize,
    /// The width of its heading and widest cell.
    needed: usize,
    give: Give,
}

#[derive(Clone, Debug)]
pub struct TableCell {
    style: Style,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Text(String),
    Name { name: String, tag: Option<String> },
}

impl TableCell {
    /// A name, usually a player's. However narrow its column gets, a sign of its tag stays.
    pub fn name(style: Style, name: &str, tag: Option<&str>) -> Self {
        let (name, tag) = (name.to_owned(), tag.map(str::to_owned));
        let content = Content::Name { name, tag };
        Self { style, content }
    }

    fn within(&self, width: usize) -> String {
        match &self.content {
            Content::Text(text) => text::shorten(text, width),
            Content::Name { name, tag } => tagged(name, tag.as_deref(), width),
        }
    }
}

impl From<(Style, String)> for TableCell {
    fn from((style, text): (Style, String)) -> Self {
        let content = Content::Text(text);
        Self { style, content }
    }
}

/// Rows under headings. Each column is as wide as its widest cell, while there is room.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<TableCell>>,
}

impl Table {
    /// Below this width, gaps and margins shrink to one column.
    pub(super) const NARROW: usize = 48;
    /// The most that a name and its tag take.
    const NAME_WIDTH: usize = 30;

    /// Adds a column that is at least `width` wide where there is room.
    #[must_use]
    pub fn column(mut self, heading: &str, align: Align, width: usize) -> Self {
        self.columns.push(Column {
            heading: heading.to_owned(),
            align,
            preferred: width,
            needed: heading.chars().count(),
            give: Give::Nothing,
        });
        self
    }

    /// Lets the last column's cells be cut short.
    #[must_use]
    pub fn flexible(self) -> Self {
        self.giving(Give::Width)
    }

    /// Lets the last column be left out. Those on the right go first.
    #[must_use]
    pub fn optional(self) -> Self {
        self.giving(Give::Column)
    }

    fn giving(mut self, give: Give) -> Self {
        if let Some(column) = self.columns.last_mut() {
            column.give = give;
        }
        self
    }

    /// Adds a row, with one cell for each column.
    pub fn row(&mut self, cells: Vec<impl Into<TableCell>>) {
        let cells: Vec<TableCell> = cells.into_iter().map(Into::into).collect();
        for (column, cell) in self.columns.iter_mut().zip(&cells) {
            let most = if column.give == Give::Width {
                Self::NAME_WIDTH
            } else {
                usize::MAX
            };
            column.needed = cell.within(most).chars().count().max(column.needed);
        }
        self.rows.push(cells);
    }

    /// The headings, a rule and the rows, in at most `width` if its columns can give enough.
    pub fn lines(&self, theme: Theme, width: usize) -> Vec<Line> {
        let gap = if width < Self::NARROW { 1 } else { 2 };
        let widths = self.widths(width, gap);
        let line = |cells: &[TableCell]| {
            let shown = self.columns.iter().zip(&widths).zip(cells);
            let shown = shown.filter(|((_, width), _)| **width > 0).enumerate();
            shown.fold(
                Line::default(),
                |line, (index, ((column, &width), cell))| {
                    let (gap, text) = (" ".repeat(gap * index.min(1)), cell.within(width));
                    match column.align {
                        Align::Left => line.then(cell.style, format!("{gap}{text:<width$}")),
                        Align::Right => line.then(cell.style, format!("{gap}{text:>width$}")),
                    }
                },
            )
        };
        let heading = |column: &Column| (theme.heading, column.heading.clone()).into();
        let headings = line(&Vec::from_iter(self.columns.iter().map(heading)));
        let rule = Line::new(theme.border, "─".repeat(headings.width()));
        let rows = self.rows.iter().map(|cells| line(cells));
        [headings, rule].into_iter().chain(rows).collect()
    }

    /// Zero for a column that is left out. Room that is left over goes to preferred widths.
    fn widths(&self, room: usize, gap: usize) -> Vec<usize> {
        let total = |widths: &[usize]| {
            let shown = widths.iter().filter(|&&width| width > 0);
            shown
                .map(|width| width + gap)
                .sum::<usize>()
                .saturating_sub(gap)
        };
        let giving =
            |give| (0..self.columns.len()).filter(move |&at| self.columns[at].give == give);
        let mut widths: Vec<usize> = self.columns.iter().map(|column| column.needed).collect();
        giving(Give::Width).for_each(|at| widths[at] = widths[at].min(COMFORTABLE));
        for at in giving(Give::Column).rev() {
            if total(&widths) > room {
                widths[at] = 0;
            }
        }
        while total(&widths) > room
            && let Some(at) = giving(Give::Width)
                .filter(|&at| widths[at] > 1)
                .max_by_key(|&at| widths[at])
        {
            widths[at] -= 1;
        }
        for wanted in [
            |column: &Column| column.needed,
            |column: &Column| column.preferred,
        ] {
            for (at, column) in self.columns.iter().enumerate() {
                if widths[at] > 0 {
                    let spare = room.saturating_sub(total(&widths));
                    widths[at] += wanted(column).saturating_sub(widths[at]).min(spare);
                }
            }
        }
        widths
    }
}
