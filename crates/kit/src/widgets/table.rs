//! Columns of text.

use crate::{Line, Style, Theme};

const GAP: &str = "  ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// Rows under headings. Each column is as wide as its widest cell.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<(String, Align, usize)>,
    rows: Vec<Vec<(Style, String)>>,
}

impl Table {
    /// Adds a column that is at least `width` wide.
    #[must_use]
    pub fn column(mut self, heading: &str, align: Align, width: usize) -> Self {
        let width = width.max(heading.chars().count());
        self.columns.push((heading.to_owned(), align, width));
        self
    }

    /// Adds a row, with one cell for each column.
    pub fn row(&mut self, cells: Vec<(Style, String)>) {
        for ((_, _, width), (_, text)) in self.columns.iter_mut().zip(&cells) {
            *width = text.chars().count().max(*width);
        }
        self.rows.push(cells);
    }

    /// The headings, a rule and the rows.
    pub fn lines(&self, theme: Theme) -> Vec<Line> {
        let headings = self
            .columns
            .iter()
            .map(|(text, ..)| (theme.heading(), text.clone()));
        let headings = self.line(&headings.collect::<Vec<_>>());
        let rule = Line::new(theme.border(), "─".repeat(headings.width()));
        let rows = self.rows.iter().map(|cells| self.line(cells));
        [headings, rule].into_iter().chain(rows).collect()
    }

    fn line(&self, cells: &[(Style, String)]) -> Line {
        let mut line = Line::default();
        for (index, (&(_, align, width), (style, text))) in
            self.columns.iter().zip(cells).enumerate()
        {
            let gap = if index == 0 { "" } else { GAP };
            line = match align {
                Align::Left => line.then(*style, format!("{gap}{text:<width$}")),
                Align::Right => line.then(*style, format!("{gap}{text:>width$}")),
            };
        }
        line
    }
}
