//! From what a terminal shows and the newest screen to the bytes between them.
//!
//! Only codes that every BBS terminal and every xterm agree on are used.

mod damage;
mod motion;
mod pen;

pub(crate) use damage::Damage;
pub(crate) use pen::{Pen, mono};

use crate::grid::{Cells, Grid};
use crate::{Cell, Layout, Look, Screen, Size};
use pen::visible;

/// Below this many changed cells, clearing or scrolling first cannot pay.
const BIG_CHANGE: usize = 120;
/// About what a cursor move costs, in bytes.
const MOVE_COST: usize = 4;

/// Remembers what one terminal shows.
#[derive(Debug)]
pub struct Renderer {
    look: Look,
    terminal: Size,
    /// The part of the screen that fits on the terminal.
    size: Size,
    /// Where that begins, since a screen is centred on a larger terminal.
    origin: (usize, usize),
    /// Empty when the terminal's content is unknown.
    shown: Grid,
    pen: Pen,
    /// The cursor's place on the terminal.
    at: Option<(usize, usize)>,
    cursor_visible: Option<bool>,
}

impl Renderer {
    /// The first frame clears the terminal.
    pub fn new(look: Look, terminal: Size) -> Self {
        Self {
            look,
            terminal,
            size: terminal,
            origin: (0, 0),
            shown: Grid::default(),
            pen: Pen::default(),
            at: None,
            cursor_visible: None,
        }
    }

    /// Appends the bytes that make the terminal show `screen`.
    pub fn render(&mut self, screen: &Screen, out: &mut Vec<u8>) {
        self.repair(screen, Damage::ALL, out);
    }

    /// As [`Renderer::render`], when nothing outside `damage` can have changed.
    pub(crate) fn repair(&mut self, screen: &Screen, mut damage: Damage, out: &mut Vec<u8>) {
        let size = screen.size().within(self.terminal);
        if self.shown.is_empty() || size != self.size {
            self.size = size;
            self.origin = Layout::origin(size, self.terminal);
            self.shown = Grid::new(size.width, size.height);
            self.clear(out);
            damage = Damage::ALL;
        } else if self.clear_or_scroll(screen, damage, out) {
            damage = Damage::ALL;
        }
        for y in damage.rows(size.height) {
            self.render_row(y, self.wanted(screen, y), damage, out);
        }
        let cursor = screen.cursor();
        let cursor = cursor.filter(|&(x, y)| x < size.width && y < size.height);
        if let Some(at) = cursor {
            self.go(at, out);
        }
        self.show_cursor(cursor.is_some(), out);
    }

    /// Notes the rows around the last change, since a game is likely to make its next one there.
    pub(crate) fn note_footprint(&self, screen: &Screen) {
        if let Some((_, row)) = self.at {
            let row = row.saturating_sub(self.origin.1);
            let rows = row.saturating_sub(2)..row + 2;
            self.shown.note_footprint(rows.clone());
            screen.note_footprint(rows);
        }
    }

    /// Leaves the terminal fit for ordinary text, on the line after the last that is in use.
    pub fn leave(&mut self, out: &mut Vec<u8>) {
        if !self.shown.is_empty() {
            let last = (0..self.size.height).rfind(|&y| self.shown.row(y).non_blank() > 0);
            let row = last.map_or(0, |y| self.origin.1 + y);
            motion::travel(self.at, (0, row), out);
            self.pen.reset(out);
            self.show_cursor(true, out);
            if last.is_some() {
                out.extend_from_slice(b"\r\n");
            }
        }
        *self = Self::new(self.look, self.terminal);
    }

    /// The cells of a row that can be shown. Writing the bottom-right cell would scroll.
    fn wanted<'a>(&self, screen: &'a Screen, y: usize) -> Cells<'a> {
        let corner = usize::from(y + 1 == self.size.height);
        screen.cells(y).part(0..self.size.width - corner)
    }

    fn clear(&mut self, out: &mut Vec<u8>) {
        self.pen.prepare(Cell::BLANK, self.look, out);
        out.extend_from_slice(b"\x1b[2J\x1b[H");
        self.at = Some((0, 0));
        self.shown.clear();
    }

    /// Clears or scrolls the terminal if that leaves less to send.
    fn clear_or_scroll(&mut self, screen: &Screen, damage: Damage, out: &mut Vec<u8>) -> bool {
        let height = self.size.height;
        if damage.area(self.size) < BIG_CHANGE {
            return false;
        }
        let changed = |y| {
            let wanted = self.wanted(screen, y);
            let span = damage.columns(wanted.len());
            (wanted.part(span.clone())).differences(self.shown.row(y).part(span))
        };
        let in_place: usize = damage.rows(height).map(changed).sum();
        if in_place < BIG_CHANGE {
            return false;
        }
        let row_costs: Vec<usize> = (0..height)
            .map(|y| self.wanted(screen, y).non_blank())
            .collect();
        let cleared: usize = row_costs.iter().sum();
        let scrolled = |by: usize| {
            let kept = (0..height - by).filter(|&y| {
                self.shown
                    .row(y + by)
                    .first_difference(self.wanted(screen, y))
                    .is_none()
            });
            (
                cleared - kept.map(|y| row_costs[y]).sum::<usize>() + 2 * by,
                by,
            )
        };
        // Scrolling would push rows into the margin above a centred screen.
        let steps = if self.origin.1 == 0 { 1..height } else { 0..0 };
        match steps.map(scrolled).min() {
            Some((cost, by)) if cost < in_place.min(cleared) => self.scroll(by, out),
            // Clearing flickers, so it has to save a good deal.
            _ if cleared + cleared / 4 < in_place => self.clear(out),
            _ => return false,
        }
        true
    }

    fn scroll(&mut self, by: usize, out: &mut Vec<u8>) {
        self.pen.prepare(Cell::BLANK, self.look, out);
        // The terminal may have more rows than it says, so go down as far as it lets us.
        out.extend_from_slice(b"\x1b[255B");
        out.extend(b"\r\n".repeat(by));
        self.at = None;
        self.shown.scroll(by);
    }

    fn render_row(&mut self, y: usize, wanted: Cells<'_>, damage: Damage, out: &mut Vec<u8>) {
        let mut span = damage.columns(wanted.len());
        while let Some(same) =
            (wanted.part(span.clone())).first_difference(self.shown.row(y).rest(span.start))
        {
            let x = span.start + same;
            let cell = wanted.get(x);
            span.start = x + 1;
            self.approach(x, y, out);
            if cell == Cell::BLANK
                && wanted.rest(x).is_blank()
                && self.shown.row(y).rest(x).non_blank() >= MOVE_COST
            {
                self.pen.prepare(Cell::BLANK, self.look, out);
                out.extend_from_slice(b"\x1b[K");
                self.shown.erase(x, y);
                return;
            }
            self.pen.print(visible(cell, self.look), self.look, out);
            self.shown.set(x, y, cell);
            // Terminals disagree on where the cursor is after the last column.
            self.at = (x + 1 < self.size.width).then(|| self.on_terminal((x + 1, y)));
        }
    }

    /// Moves to a cell, by printing a short gap again if that is cheaper than a code.
    fn approach(&mut self, x: usize, y: usize, out: &mut Vec<u8>) {
        if self.at == Some(self.on_terminal((x, y))) {
            return;
        }
        let (left, top) = self.origin;
        if let Some((column, row)) = self.at
            && row == top + y
            && let Some(from) = column.checked_sub(left)
            && (from..from + MOVE_COST).contains(&x)
        {
            let gap = self.shown.row(y).part(from..x).iter();
            let gap = gap.map(|cell| visible(cell, self.look));
            if gap.clone().all(|cell| self.pen.fits(cell)) {
                gap.for_each(|cell| self.look.charset.encode(cell.ch(), out));
                self.at = Some(self.on_terminal((x, y)));
            }
        }
        self.go((x, y), out);
    }

    fn go(&mut self, to: (usize, usize), out: &mut Vec<u8>) {
        let to = self.on_terminal(to);
        motion::travel(self.at, to, out);
        self.at = Some(to);
    }

    fn on_terminal(&self, (x, y): (usize, usize)) -> (usize, usize) {
        (self.origin.0 + x, self.origin.1 + y)
    }

    fn show_cursor(&mut self, visible: bool, out: &mut Vec<u8>) {
        if self.cursor_visible.replace(visible) != Some(visible) {
            out.extend_from_slice(if visible { b"\x1b[?25h" } else { b"\x1b[?25l" });
        }
    }
}

fn push_number(out: &mut Vec<u8>, number: usize) {
    if number >= 10 {
        push_number(out, number / 10);
    }
    out.push(b'0' + (number % 10) as u8);
}
