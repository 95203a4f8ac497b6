//! From the screen image to a stream of lines.

use super::settings::{Compression, Reverse, Settings};
use crate::model::{Cell, Model};

/// Most turns print fewer bytes than this.
const USUAL_TURN: usize = 1000;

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
        let mut out = String::new();
        rows.for_each(|y| self.row(&mut out, y, true));
        out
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
            let shows = |&cell: &Cell| cell.is_unshown() && self.glyph(cell) != ' ';
            self.model.is_touched(y) && self.visible(y).iter().skip(from).any(shows)
        };
        let mut out = String::with_capacity(USUAL_TURN);
        let mut previous = None;
        for y in (hidden..self.model.size().height).filter(is_new) {
            self.separator(&mut out, previous, y, continuing);
            // Where the cursor is matters only when the story waits.
            self.row(&mut out, y, followed_by == FollowedBy::Prompt);
            previous = Some(y);
        }
        if followed_by == FollowedBy::Prompt {
            self.separator(&mut out, previous, cursor, continuing);
        }
        out
    }

    /// The cursor's row as far as the cursor, with `kind` for its type.
    pub fn prompt(&self, kind: char) -> String {
        let (x, y) = self.model.caret();
        let mut out = String::new();
        self.gutter(&mut out, Some(y), kind);
        self.text(&mut out, &self.model.row(y)[..x]);
        out
    }

    /// Adds what goes between the `previous` row that was printed, if any, and row `y`.
    fn separator(&self, out: &mut String, previous: Option<usize>, y: usize, continuing: bool) {
        let blank_above = || y > 0 && self.visible(y - 1).is_empty();
        match previous {
            _ if self.settings.compression != Compression::Spans => {}
            Some(above) if y == above + 1 => {}
            Some(above) if y == above + 2 && blank_above() => self.row(out, y - 1, false),
            Some(_) => {
                self.gutter(out, None, '.');
                end_line(out);
            }
            None if continuing && blank_above() => self.row(out, y - 1, false),
            None => {}
        }
    }

    fn row(&self, out: &mut String, y: usize, marks_cursor: bool) {
        let has_cursor = marks_cursor && y == self.model.caret().1;
        self.gutter(out, Some(y), if has_cursor { ']' } else { ' ' });
        self.text(out, self.visible(y));
        end_line(out);
    }

    fn gutter(&self, out: &mut String, y: Option<usize>, kind: char) {
        match y {
            _ if !self.settings.line_numbers => {}
            Some(y) => *out += &format!("{:02}", y + 1),
            None => *out += "..",
        }
        if self.settings.line_types {
            out.push(kind);
        }
        if self.settings.line_numbers || self.settings.line_types {
            out.push(' ');
        }
    }

    /// A row without its trailing blanks.
    fn visible(&self, y: usize) -> &[Cell] {
        let (mut row, plain) = (self.model.row(y), self.plain());
        // Most of a screen is blank, and eight cells can be looked at in one go.
        let is_bare = |all, cell: &Cell| all & (plain(cell) == b' ');
        while let Some((rest, end)) = row.split_last_chunk::<8>()
            && end.iter().fold(true, is_bare)
        {
            row = rest;
        }
        let last = row.iter().rposition(|&cell| self.glyph(cell) != ' ');
        &row[..last.map_or(0, |last| last + 1)]
    }

    fn text(&self, out: &mut String, cells: &[Cell]) {
        // Nearly every row is plain, and is then copied several cells at a time.
        let bytes = Vec::from_iter(cells.iter().map(self.plain()));
        if let Ok(plain) = str::from_utf8(&bytes) {
            return out.push_str(plain);
        }
        for &cell in cells {
            let ch = self.glyph(cell);
            match self.settings.reverse {
                _ if !cell.pen().is_reverse() || cell.is_space() => out.push(ch),
                Reverse::None => out.push(ch),
                Reverse::Capitals => out.extend(ch.to_uppercase().next()),
                Reverse::DoubleStrike => out.extend([ch, '\x08', ch]),
                Reverse::Underline => out.extend(['_', '\x08', ch]),
            }
        }
    }

    /// Gives the ASCII that a cell prints as, if that is just its character, and otherwise 255.
    fn plain(&self) -> impl Fn(&Cell) -> u8 + use<> {
        let marks_reverse =
            self.settings.reverse != Reverse::None || self.settings.reverse_blank != ' ';
        move |cell| cell.plain(marks_reverse).unwrap_or(u8::MAX)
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

/// Ends the last line of `out`, without its trailing blanks.
fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}
