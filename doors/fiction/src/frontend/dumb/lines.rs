//! From the screen image to a stream of lines.

use super::settings::{Compression, Reverse, Settings};
use crate::model::{Cell, Model};

/// What follows the rows that are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FollowedBy {
    /// The cursor's row, as a prompt.
    Prompt,
    /// More of the same text, or nothing.
    Text,
}

pub struct Lines<'a> {
    pub model: &'a Model,
    pub settings: &'a Settings,
}

impl Lines<'_> {
    /// Every row from `first` on.
    pub fn screen(&self, first: usize) -> String {
        let rows = first..self.model.size().height;
        rows.map(|y| self.row(y, true)).collect()
    }

    /// The rows that the compression asks for. `continuing` says that the last thing printed
    /// was the text just above them.
    pub fn new_rows(&self, followed_by: FollowedBy, continuing: bool) -> String {
        let hidden = self.settings.hidden_rows;
        if self.settings.compression == Compression::None {
            return self.screen(hidden);
        }
        let (x, cursor) = self.model.caret();
        let is_new = |&y: &usize| {
            // The prompt shows what is before the cursor.
            let is_prompt = followed_by == FollowedBy::Prompt && y == cursor;
            let from = if is_prompt { x } else { 0 };
            let mut cells = self.model.row(y)[from..].iter();
            self.model.is_touched(y)
                && cells.any(|&cell| cell.is_unshown() && self.glyph(cell) != ' ')
        };
        let mut out = String::new();
        let mut previous = None;
        for y in (hidden..self.model.size().height).filter(is_new) {
            out += &self.separator(previous, y, continuing);
            // Where the cursor is matters only when the story waits.
            out += &self.row(y, followed_by == FollowedBy::Prompt);
            previous = Some(y);
        }
        if followed_by == FollowedBy::Prompt {
            out += &self.separator(previous, cursor, continuing);
        }
        out
    }

    /// The cursor's row as far as the cursor, with `kind` for its type.
    pub fn prompt(&self, kind: char) -> String {
        let (x, y) = self.model.caret();
        self.gutter(Some(y), kind) + &self.text(&self.model.row(y)[..x])
    }

    /// What to print between the `previous` row that was printed, if any, and row `y`.
    fn separator(&self, previous: Option<usize>, y: usize, continuing: bool) -> String {
        let blank_above = || y > 0 && self.visible(y - 1).is_empty();
        match previous {
            _ if self.settings.compression != Compression::Spans => String::new(),
            Some(above) if y == above + 1 => String::new(),
            Some(above) if y == above + 2 && blank_above() => self.row(y - 1, false),
            Some(_) => self.gutter(None, '.').trim_end().to_owned() + "\n",
            None if continuing && blank_above() => self.row(y - 1, false),
            None => String::new(),
        }
    }

    fn row(&self, y: usize, marks_cursor: bool) -> String {
        let has_cursor = marks_cursor && y == self.model.caret().1;
        let kind = if has_cursor { ']' } else { ' ' };
        let mut line = self.gutter(Some(y), kind) + &self.text(self.visible(y));
        line.truncate(line.trim_end_matches(' ').len());
        line + "\n"
    }

    fn gutter(&self, y: Option<usize>, kind: char) -> String {
        let mut gutter = match y {
            _ if !self.settings.line_numbers => String::new(),
            Some(y) => format!("{:02}", y + 1),
            None => "..".to_owned(),
        };
        if self.settings.line_types {
            gutter.push(kind);
        }
        if !gutter.is_empty() {
            gutter.push(' ');
        }
        gutter
    }

    /// A row without its trailing blanks.
    fn visible(&self, y: usize) -> &[Cell] {
        let row = self.model.row(y);
        let last = row.iter().rposition(|&cell| self.glyph(cell) != ' ');
        &row[..last.map_or(0, |last| last + 1)]
    }

    fn text(&self, cells: &[Cell]) -> String {
        let mut text = String::with_capacity(cells.len());
        for &cell in cells {
            let ch = self.glyph(cell);
            match self.settings.reverse {
                _ if !cell.pen().is_reverse() || cell.is_space() => text.push(ch),
                Reverse::None => text.push(ch),
                Reverse::Capitals => text.extend(ch.to_uppercase().next()),
                Reverse::DoubleStrike => text.extend([ch, '\x08', ch]),
                Reverse::Underline => text.extend(['_', '\x08', ch]),
            }
        }
        text
    }

    fn glyph(&self, cell: Cell) -> char {
        let (ch, pen) = (cell.ch(), cell.pen());
        match ch {
            _ if pen.is_picture() && !self.settings.picture_boxes => ' ',
            '░' if pen.is_picture() => ':',
            ' ' if pen.is_reverse() => self.settings.reverse_blank,
            _ if pen.is_picture() || self.settings.ascii => text::ascii(ch).into(),
            _ => ch,
        }
    }
}
