//! Text on the screen that the story did not print: what was typed, and our own remarks.

use kit::Rect;
use zmachine::Style;

use super::grid::LineEnd;
use super::text::Interrupt;
use super::window::{SCROLLS, WRAPS};
use super::{Cell, LOWER, Model, Pen};

impl Model {
    /// Notes that the story asks for input. If it has printed `supplied` for the player to
    /// edit, that is taken off the screen, since the frontend shows the whole line.
    pub fn begin_input(&mut self, supplied: &str) {
        if self.interrupt == Interrupt::Running && self.word.is_empty() {
            self.interrupt = Interrupt::None;
        }
        self.mark_read();
        self.printed = 0;
        let count = supplied.chars().count();
        let before = self.before_cursor();
        let Some(start) = before.len().checked_sub(count) else {
            return;
        };
        let shown: String = before[start..].iter().map(|cell| cell.ch()).collect();
        if count > 0 && shown.to_lowercase() == supplied.to_lowercase() {
            self.erase_before_cursor(count);
        }
    }

    /// The text in front of the cursor, on its row.
    pub fn unfinished_line(&self) -> String {
        self.before_cursor().iter().map(|cell| cell.ch()).collect()
    }

    /// The cells that are free for typing, on the cursor's row.
    pub fn room(&self) -> usize {
        self.text_room().min(self.size().width - self.caret().0)
    }

    /// Goes to a new line if fewer than `cells` are free on this one.
    pub fn make_room(&mut self, cells: usize) {
        let window = self.window();
        if self.text_room() < cells && window.has(SCROLLS) && !window.at_margin() {
            self.new_line(LineEnd::Space);
        }
    }

    /// Adds what the player typed. `\n` ends the line.
    pub fn echo(&mut self, text: &str) {
        self.write(text, self.pen());
        self.unread = false;
    }

    /// Adds a remark of ours on a line of its own, above the unfinished line of the story's.
    pub fn aside(&mut self, remark: &str) {
        let selected = std::mem::replace(&mut self.selected, LOWER as u8);
        let unfinished = self.before_cursor().to_vec();
        self.erase_before_cursor(unfinished.len());
        let pen = self.pen().styled(Style::ITALIC);
        for (index, word) in remark.split(' ').enumerate() {
            let fits = word.chars().count() < self.text_room() || !self.window().has(WRAPS);
            match (index, fits) {
                (0, _) => {}
                (_, true) => self.write(" ", pen),
                (_, false) => self.new_line(LineEnd::Space),
            }
            self.write(word, pen);
        }
        self.write("\n", pen);
        unfinished.into_iter().for_each(|cell| self.place(cell));
        self.selected = selected;
    }

    fn write(&mut self, text: &str, pen: Pen) {
        for ch in text.chars() {
            if ch == '\n' {
                self.new_line(LineEnd::Break);
                continue;
            }
            if self.text_room() == 0 && self.window().has(WRAPS) {
                self.new_line(LineEnd::Glued);
            }
            self.place(Cell::new(ch, pen));
        }
    }

    /// The cells from the left margin to the cursor.
    fn before_cursor(&self) -> &[Cell] {
        let window = self.window();
        let (x, y) = window.cursor();
        let left = usize::from(window.x) + usize::from(window.left_margin);
        self.grid.row(y).get(left..x).unwrap_or_default()
    }

    fn erase_before_cursor(&mut self, count: usize) {
        self.drawn = None;
        if let Some(scrollback) = self.running_text() {
            scrollback.take_back(count);
        }
        self.window_mut().column -= count as u16;
        let (x, y) = self.window().cursor();
        self.grid
            .fill(Rect::new(x, y, count, 1), Cell::blank(self.pen()));
    }
}
