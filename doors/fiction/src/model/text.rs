//! Printing: word wrap, scrolling, MORE and the newline routines of version 6.
//!
//! A word moves to the next line as soon as it outgrows its own. So the word that is held
//! back always fits, and placing it never has to hold the machine up.

use kit::Rect;
use serde::{Deserialize, Serialize};
use zmachine::{Flow, Printed, Style};

use super::grid::LineEnd;
use super::window::{BUFFERED, SCROLLS, WRAPS};
use super::{Cell, GRAPHICS_FONT, Hold, LOWER, Model};

/// Font 3 from the space on, in what a BBS terminal has. Its runes stay letters.
const GRAPHICS: &str = " <>/\\ ──││┴┬├┤└┌┐┘└┌┐┘█▀▄▌▐▄▀▌▐▀▄▄▀▀▄▄▀····──││ ░░░▌▌▓▓█││X┼^v|■?\
                        abcdefghijklmnopqrstuvwxyz^v|?";

/// Where a newline routine stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interrupt {
    #[default]
    None,
    /// Its line has ended, and it has to run before any more text.
    Due(u16),
    /// It is running. The word that is held back waits for the margins that it sets.
    Running,
}

/// What came of offering a character.
enum Offered {
    Taken,
    /// Room was made for it.
    Again,
    Held(Flow),
}

impl Model {
    pub(super) fn print_text(&mut self, text: &str) -> Printed {
        if self.interrupt == Interrupt::Running {
            self.interrupt = Interrupt::None;
        }
        for (at, ch) in text.char_indices() {
            loop {
                match self.offer(ch) {
                    Offered::Taken => break,
                    Offered::Again => {}
                    Offered::Held(flow) => return Printed::Until(at, flow),
                }
            }
            self.printed += 1;
        }
        match self.interrupt {
            // Nothing is held back after a line's end, so there is no need to mark it as running.
            Interrupt::Due(routine) if self.word.is_empty() => {
                self.interrupt = Interrupt::None;
                Printed::Until(text.len(), Flow::Interrupt(routine))
            }
            _ => Printed::All,
        }
    }

    fn offer(&mut self, ch: char) -> Offered {
        if let Interrupt::Due(routine) = self.interrupt {
            return self.run_routine(routine);
        }
        if self.needs.pages && self.window().is_full() {
            return Offered::Held(self.pause(Hold::More));
        }
        if ch == '\n' {
            self.place_word();
            return self.end_line(LineEnd::Break).unwrap_or(Offered::Taken);
        }
        if self.line_counted {
            // The routine may have widened the margins, but the line that it ran for still ends.
            return self.wrap();
        }
        let after_hyphen = self.word.last().is_some_and(|last| last.ch() == '-') && ch != '-';
        if ch == ' ' || after_hyphen {
            self.place_word();
        }
        let window = self.window();
        let by_words = window.has(WRAPS) && window.has(BUFFERED);
        // A word that is longer than a row of prose may go into the margin.
        let room = match window.at_margin() {
            true => window.room(),
            false => self.text_room(),
        };
        let overflows = window.has(WRAPS) && self.word.len() >= room;
        if overflows && !(by_words && ch == ' ') && !(window.at_margin() && self.word.is_empty()) {
            return self.wrap();
        }
        self.word.push(self.cell(ch));
        if ch == ' ' || !by_words {
            self.place_word();
            self.after_space = ch == ' ';
        }
        Offered::Taken
    }

    fn wrap(&mut self) -> Offered {
        if self.window().at_margin() && !self.line_counted {
            self.place_word();
        }
        let line_end = if self.after_space {
            LineEnd::Space
        } else {
            LineEnd::Glued
        };
        self.end_line(line_end).unwrap_or(Offered::Again)
    }

    /// Ends the line, unless something has to happen first.
    fn end_line(&mut self, line_end: LineEnd) -> Option<Offered> {
        if self.is_busy() {
            return Some(Offered::Held(self.pause(Hold::Busy)));
        }
        // The row above the first unshown one shows whether a paragraph starts there.
        if self.scrolls_at_line_end() && self.would_lose(self.top_rows(2)) {
            return Some(Offered::Held(self.pause(Hold::Unshown)));
        }
        if !self.interrupts_late
            && !self.line_counted
            && self.window().countdown == 1
            && let Some(routine) = self.window_mut().count_down()
        {
            // The line is ended after the routine, and must not count towards a next one.
            self.line_counted = true;
            return Some(self.run_routine(routine));
        }
        self.new_line(line_end);
        None
    }

    fn run_routine(&mut self, routine: u16) -> Offered {
        self.interrupt = Interrupt::Running;
        Offered::Held(Flow::Interrupt(routine))
    }

    pub(super) fn new_line(&mut self, line_end: LineEnd) {
        let (scrolls, paper) = (self.scrolls_at_line_end(), self.pen());
        self.grid.set_line_end(self.window().cursor().1, line_end);
        self.drawn = None;
        if let Some(scrollback) = self.running_text() {
            scrollback.end_row(line_end);
        }
        if scrolls {
            self.grid.scroll(self.window().area(), 1, paper);
        }
        let counted = std::mem::take(&mut self.line_counted);
        let window = self.window_mut();
        window.column = window.left_margin;
        window.row = match scrolls {
            true => window.height.saturating_sub(1),
            false => window.row.saturating_add(1),
        };
        window.count_line();
        if !counted && let Some(routine) = window.count_down() {
            self.interrupt = Interrupt::Due(routine);
        }
    }

    fn scrolls_at_line_end(&self) -> bool {
        self.window().has(SCROLLS) && self.window().on_last_row()
    }

    pub(super) fn top_rows(&self, height: usize) -> Rect {
        let area = self.window().area();
        let height = height.min(area.height);
        Rect { height, ..area }
    }

    /// Whether the frontend has to print `area` before it is gone.
    pub(super) fn would_lose(&self, area: Rect) -> bool {
        self.needs.streams && self.grid.has_unshown(area)
    }

    fn cell(&self, ch: char) -> Cell {
        let font = self.windows[self.pen_owner(self.current())].font;
        let index = (ch as usize).wrapping_sub(' ' as usize);
        let drawn = (font == GRAPHICS_FONT).then(|| GRAPHICS.chars().nth(index));
        let mut pen = self.pen();
        // Wrapping it again has to know that it may use the margins.
        if self.margin > 0 && self.is_fixed_pitch() {
            pen = pen.styled(Style(pen.style().0 | Style::FIXED.0));
        }
        Cell::new(drawn.flatten().unwrap_or(ch), pen)
    }

    /// Puts the word that was held back on the grid.
    pub(super) fn place_word(&mut self) {
        if self.word.is_empty() || self.interrupt == Interrupt::Running {
            return;
        }
        let mut word = std::mem::take(&mut self.word);
        word.drain(..).for_each(|cell| self.place(cell));
        (self.word, self.after_space) = (word, false);
    }

    /// Writes one cell at the cursor, if there is room for it.
    pub(super) fn place(&mut self, cell: Cell) {
        self.drawn = None;
        if let Some(scrollback) = self.running_text() {
            scrollback.push(cell);
        }
        if self.window().room() == 0 {
            return;
        }
        let (x, y) = self.window().cursor();
        let old = self.grid.get(x, y);
        let over_picture = old.is_some_and(|old| old.pen().is_picture());
        if !(cell.is_space() && cell.pen().is_transparent() && over_picture) {
            self.grid.set(x, y, cell);
        }
        self.unread |= self.current() == LOWER && !cell.is_space();
        self.window_mut().column += 1;
    }
}
