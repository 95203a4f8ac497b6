//! Everything but text: splitting, selecting, erasing, the cursor, styles and colours.

use kit::Rect;
use zmachine::{Flow, Op, Style};

use super::grid::LineEnd;
use super::text::Interrupt;
use super::window::{BUFFERED, SCROLLS, TRANSCRIBED, WRAPS, Window, from_one};
use super::{Cell, Hold, LOWER, Model, UPPER};

/// The most rows that a trace is expected to take.
const TRACE_ROWS: usize = 3;

impl Model {
    pub(super) fn apply_op(&mut self, op: &Op) -> Flow {
        // A style may change in the middle of a word.
        if !matches!(
            op,
            Op::SetStyle(_) | Op::SetColour { .. } | Op::FixedPitch(_) | Op::Trace(_)
        ) {
            self.place_word();
        }
        if let Some(hold) = self.hold_for(op) {
            return self.pause(hold);
        }
        self.carry_out(op);
        Flow::Continue
    }

    /// What has to happen before `op` takes text off the screen.
    fn hold_for(&self, op: &Op) -> Option<Hold> {
        let text = self.windows[LOWER].area();
        let (area, erases) = match *op {
            Op::Flush | Op::Status(_) => return None,
            _ if self.is_busy() => return Some(Hold::Busy),
            Op::Reset => (text, false),
            Op::EraseScreen { .. } => (text, true),
            Op::EraseWindow(window) if self.index(window) == LOWER => (text, true),
            Op::Scroll { window, .. } if self.index(window) == LOWER => (text, false),
            Op::Split(rows) if self.version != 6 => {
                let height = (usize::from(rows) + self.status_height()).saturating_sub(text.y);
                (Rect { height, ..text }, false)
            }
            Op::Trace(_) | Op::TableRow if self.window().has(SCROLLS) => {
                if self.needs.pages && self.window().is_full() {
                    return Some(Hold::More);
                }
                (self.top_rows(TRACE_ROWS), false)
            }
            _ => return None,
        };
        if self.needs.streams {
            self.would_lose(area).then_some(Hold::Unshown)
        } else {
            (erases && self.unread && self.needs.pages).then_some(Hold::More)
        }
    }

    fn carry_out(&mut self, op: &Op) {
        self.drawn.take_if(|_| *op != Op::Flush);
        match *op {
            Op::Flush => {}
            Op::FixedPitch(on) => self.fixed_pitch = on,
            Op::Reset => self.reset(),
            Op::Status(ref status) => self.set_status(status),
            Op::Split(rows) => self.split(rows),
            Op::Select(window) => self.select(self.index(window)),
            Op::EraseWindow(window) => self.erase_window(self.index(window)),
            Op::EraseScreen { unsplit } => self.erase_screen(unsplit),
            Op::EraseLine(cells) => self.erase_line(cells),
            Op::SetCursor {
                window,
                row,
                column,
            } => self.set_cursor(self.index(window), from_one(column), from_one(row)),
            Op::ShowCursor(shown) => self.cursor_hidden = !shown,
            Op::SetStyle(style) => self.add_style(style),
            Op::SetColour {
                window,
                foreground,
                background,
            } => {
                let (x, y) = self.window().cursor();
                let under = self.grid.get(x, y).map(Cell::pen).unwrap_or_default();
                let pen = &mut self.windows[self.pen_owner(self.index(window))].pen;
                *pen = pen.coloured(foreground, background, under);
            }
            Op::BufferMode(on) => {
                let attributes = &mut self.windows[LOWER].attributes;
                *attributes = *attributes & !BUFFERED | if on { BUFFERED } else { 0 };
            }
            Op::TableStart => self.table_column = self.window().column,
            Op::TableRow => {
                self.new_line(LineEnd::Break);
                self.window_mut().column = self.table_column;
            }
            Op::Bleep => self.bleeped = true,
            Op::MoveWindow {
                window,
                row,
                column,
            } => {
                let window = self.named(window);
                (window.x, window.y) = (from_one(column), from_one(row));
            }
            Op::ResizeWindow { window, size } => {
                let window = self.named(window);
                (window.width, window.height) = (size.width, size.height);
                if window.column >= size.width || window.row >= size.height {
                    window.home();
                }
            }
            Op::SetAttributes { window, attributes } => self.named(window).attributes = attributes,
            Op::SetMargins {
                window,
                left,
                right,
            } => self.named(window).set_margins(left, right),
            Op::Scroll { window, rows } => {
                let window = *self.named(window);
                self.grid.scroll(window.area(), rows.into(), window.pen);
            }
            Op::SetProperty {
                window,
                property,
                value,
            } => self.named(window).set_property(property, value),
            Op::DrawPicture(picture) => self.draw_picture(picture),
            Op::ErasePicture(picture) => self.erase_picture(picture),
            Op::Trace(ref line) => self.aside(line),
        }
    }

    fn named(&mut self, window: zmachine::Window) -> &mut Window {
        &mut self.windows[self.index(window)]
    }

    /// Goes back to the empty screen on which a story starts.
    pub fn reset(&mut self) {
        let fresh = Window {
            font: 1,
            attributes: BUFFERED,
            ..Window::default()
        };
        self.windows = [fresh; 8];
        self.windows[LOWER].attributes |= WRAPS | SCROLLS | TRANSCRIBED;
        for index in [LOWER, UPPER] {
            self.windows[index].width = self.size().width as u16;
        }
        (self.status, self.cursor_hidden) = (None, false);
        (self.interrupt, self.line_counted) = (Interrupt::None, false);
        (self.fixed_pitch, self.drawn) = (false, None);
        self.word.clear();
        self.erase_screen(true);
    }

    fn split(&mut self, rows: u16) {
        // Some stories of version 6 count in pixels whatever they are told. Leave room for text.
        let height = self.size().height as u16;
        let in_pixels = self.version == 6 && rows > 2 * height;
        let given = if in_pixels { height * 3 / 4 } else { rows };
        self.lay_out(given);
        self.windows[UPPER].folded = rows - given;
        if self.version == 3 {
            self.erase_window(UPPER);
        }
    }

    /// Gives the upper window `rows`. The lower window's cursor stays put unless it is swallowed.
    pub(super) fn lay_out(&mut self, rows: u16) {
        let (top, height) = (self.status_height() as u16, self.size().height as u16);
        let [lower, upper, ..] = &mut self.windows;
        (upper.y, upper.height) = (top, rows.min(height - top));
        if upper.row >= upper.height {
            upper.home();
        }
        let cursor = lower.y.saturating_add(lower.row);
        lower.y = (top + upper.height).min(height - 1);
        lower.height = height - lower.y;
        lower.row = cursor.saturating_sub(lower.y).min(lower.height - 1);
        if cursor < lower.y {
            lower.home();
        }
    }

    fn select(&mut self, index: usize) {
        self.selected = index as u8;
        if self.version != 6 && index == UPPER {
            self.window_mut().home();
        }
    }

    fn erase_window(&mut self, index: usize) {
        let pen = self.windows[self.pen_owner(index)].pen;
        if !pen.is_transparent() {
            self.grid.fill(self.windows[index].area(), Cell::blank(pen));
        }
        let erases_text = index == self.text_window();
        if let Some(scrollback) = self.scrollback.as_mut().filter(|_| erases_text) {
            scrollback.turn_page();
        }
        self.home_after_erase(index);
    }

    /// Puts a window's cursor where text starts after erasing.
    fn home_after_erase(&mut self, index: usize) {
        let window = &mut self.windows[index];
        window.home();
        window.mark_read();
        if index == LOWER && self.version <= 4 {
            window.row = window.height.saturating_sub(1);
        }
    }

    fn erase_screen(&mut self, unsplit: bool) {
        self.grid.fill(self.grid.area(), Cell::blank(self.pen()));
        self.mark_read();
        if let Some(scrollback) = &mut self.scrollback {
            scrollback.turn_page();
        }
        if unsplit {
            self.split(0);
            self.select(LOWER);
        }
        if unsplit || self.version != 6 {
            self.home_after_erase(LOWER);
            self.home_after_erase(UPPER);
        }
    }

    fn erase_line(&mut self, cells: Option<u16>) {
        let ((x, y), room) = (self.window().cursor(), self.window().room());
        let width = cells.map_or(room, |cells| room.min(cells.into()));
        if !self.pen().is_transparent() {
            self.grid
                .fill(Rect::new(x, y, width, 1), Cell::blank(self.pen()));
        }
    }

    fn set_cursor(&mut self, index: usize, column: u16, row: u16) {
        if self.version != 6 {
            if index != UPPER {
                return;
            }
            // Stories draw below the window that they asked for, and expect it to stay.
            if row >= self.windows[UPPER].height {
                self.lay_out(row + 1);
            }
        }
        let is_text = index == self.text_window();
        let window = &mut self.windows[index];
        let row = window.unfold(row).min(window.height.saturating_sub(1));
        let leaves_text = is_text && row != window.row && !window.at_margin();
        (window.column, window.row) = (column.max(window.left_margin), row);
        if let Some(scrollback) = self.scrollback.as_mut().filter(|_| leaves_text) {
            scrollback.end_row(LineEnd::Break);
        }
    }

    fn add_style(&mut self, style: Style) {
        let pen = &mut self.windows[self.pen_owner(self.current())].pen;
        *pen = pen.styled(match style {
            Style::ROMAN => style,
            _ => Style(pen.style().0 | style.0),
        });
    }
}
