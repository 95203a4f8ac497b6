//! Printing: word wrap, scrolling, MORE and the newline routines of version 6.
//!
//! A word moves to the next line as soon as it outgrows its own. So the word that is held
//! back always fits, and placing it never has to hold the machine up.

use kit::Rect;
use serde::{Deserialize, Serialize};
use zmachine::{Flow, Printed, Style};

use super::grid::LineEnd;
use super::window::{BUFFERED, SCROLLS, WRAPS};
use super::{Cell, GRAPHICS_FONT, Hold, LOWER, Model, Pen};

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

fn is_plain(byte: &u8) -> bool {
    (b' '..=b'~').contains(byte)
}

impl Model {
    pub(super) fn print_text(&mut self, text: &str) -> Printed {
        if self.interrupt == Interrupt::Running {
            self.interrupt = Interrupt::None;
        }
        let mut at = 0;
        while at < text.len() {
            at += self.take_plain_run(&text.as_bytes()[at..]);
            let Some(ch) = text[at..].chars().next() else {
                break;
            };
            if let Some(flow) = self.take(ch) {
                return Printed::Until(at, flow);
            }
            at += ch.len_utf8();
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

    /// Takes one character, or says why it cannot yet.
    pub(super) fn take(&mut self, ch: char) -> Option<Flow> {
        loop {
            match self.offer(ch) {
                Offered::Taken => break,
                Offered::Again => {}
                Offered::Held(flow) => return Some(flow),
            }
        }
        self.printed += 1;
        None
    }

    /// Whether an ASCII character that fits on the line would need nothing but placing.
    #[inline]
    fn is_unhindered(&self) -> bool {
        self.interrupt == Interrupt::None
            && !self.line_counted
            && !(self.needs.pages && self.window().is_full())
            && self.font() != GRAPHICS_FONT
    }

    /// Takes the ASCII at the start of `text` that surely fits on the line, as [`Self::take`] would
    /// but all at once. Returns how much that was.
    fn take_plain_run(&mut self, text: &[u8]) -> usize {
        if !text.first().is_some_and(is_plain) || !self.is_unhindered() {
            return 0;
        }
        let room = self.text_room().saturating_sub(self.word.len());
        let run = &text[..text.len().min(room)];
        let run = &run[..run.iter().take_while(|byte| is_plain(byte)).count()];
        let placed = match self.window().has(WRAPS) && self.window().has(BUFFERED) {
            true => run.iter().rposition(|&byte| byte == b' '),
            false => run.len().checked_sub(1),
        };
        let (placed, rest) = run.split_at(placed.map_or(0, |last| last + 1));
        let pen = self.text_pen();
        let cell = move |&byte: &u8| Cell::from((u16::from(byte), pen));
        if let Some(&last) = placed.last() {
            self.place_word();
            self.place_all(placed.iter().map(cell));
            self.after_space = last == b' ';
        }
        // A word may break after a hyphen, which is left to `take`.
        let held = match self.word.last().is_some_and(|last| last.ch() == '-') {
            true => 0,
            false => rest.iter().take_while(|&&byte| byte != b'-').count(),
        };
        self.word.extend(rest[..held].iter().map(cell));
        self.printed += placed.len() + held;
        placed.len() + held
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

    fn font(&self) -> u16 {
        self.windows[self.pen_owner(self.current())].font
    }

    fn text_pen(&self) -> Pen {
        let pen = self.pen();
        // Wrapping it again has to know that it may use the margins.
        match self.margin > 0 && self.is_fixed_pitch() {
            true => pen.styled(Style(pen.style().0 | Style::FIXED.0)),
            false => pen,
        }
    }

    fn cell(&self, ch: char) -> Cell {
        let index = (ch as usize).wrapping_sub(' ' as usize);
        let drawn = (self.font() == GRAPHICS_FONT).then(|| GRAPHICS.chars().nth(index));
        Cell::new(drawn.flatten().unwrap_or(ch), self.text_pen())
    }

    /// Puts the word that was held back on the grid.
    pub(super) fn place_word(&mut self) {
        if self.word.is_empty() || self.interrupt == Interrupt::Running {
            return;
        }
        let mut word = std::mem::take(&mut self.word);
        self.place_all(word.iter().copied());
        word.clear();
        (self.word, self.after_space) = (word, false);
    }

    /// Does as [`Self::place`] does for each of `cells`.
    #[inline]
    fn place_all(&mut self, cells: impl ExactSizeIterator<Item = Cell> + Clone) {
        let may_show_picture = |cell: Cell| cell.pen().is_transparent();
        if cells.len() > self.window().room() || cells.clone().any(may_show_picture) {
            return cells.for_each(|cell| self.place(cell));
        }
        self.drawn = None;
        if let Some(scrollback) = self.running_text() {
            cells.clone().for_each(|cell| scrollback.push(cell));
        }
        if !self.unread && self.current() == LOWER {
            self.unread = !cells.clone().all(Cell::is_space);
        }
        let (x, y) = self.window().cursor();
        self.window_mut().column += cells.len() as u16;
        self.grid.set_run(x, y, cells);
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
