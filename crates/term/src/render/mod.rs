//! From what a terminal shows and the newest screen to the bytes between them.
//!
//! Only codes that every BBS terminal and every xterm agree on are used.

mod damage;
mod glyphs;
mod motion;
mod pen;
mod printer;
mod snippet;

use std::ops::Range;

pub(crate) use damage::Damage;
pub(crate) use pen::{Pen, mono};

use crate::grid::{Cells, Grid};
use crate::{Cell, Layout, Look, Screen, Size};
use printer::Printer;
use snippet::Snippet;

/// Below this many changed cells, clearing or scrolling first cannot pay.
const BIG_CHANGE: usize = 120;

/// Remembers what one terminal shows.
#[derive(Debug)]
pub struct Renderer {
    terminal: Size,
    /// The part of the screen that fits on the terminal.
    size: Size,
    /// Empty when the terminal's content is unknown.
    shown: Grid,
    printer: Printer,
    cursor_visible: Option<bool>,
    /// The cells around the last change, counted in reading order.
    recent: Range<usize>,
}

impl Renderer {
    /// The first frame clears the terminal.
    pub fn new(look: Look, terminal: Size) -> Self {
        Self {
            terminal,
            size: terminal,
            shown: Grid::default(),
            printer: Printer {
                look,
                origin: (0, 0),
                pen: Pen::default(),
                at: None,
            },
            cursor_visible: None,
            recent: 0..0,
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
            self.printer.origin = Layout::origin(size, self.terminal);
            self.shown = Grid::new(size.width, size.height);
            self.clear(out);
            damage = Damage::ALL;
        } else if self.clear_or_scroll(screen, damage, out) {
            damage = Damage::ALL;
        }
        for y in damage.rows(size.height) {
            self.render_row(y, self.wanted(screen, y), damage, out);
        }
        self.recent = damage.surroundings(size);
        let cursor = screen.cursor();
        let cursor = cursor.filter(|&(x, y)| x < size.width && y < size.height);
        if let Some(at) = cursor {
            self.printer.go(at, out);
        }
        self.show_cursor(cursor.is_some(), out);
    }

    /// Notes the cells around the last change, since a game is likely to make its next one there.
    pub(crate) fn note_footprint(&self, screen: &Screen) {
        self.shown.note_footprint(self.recent.clone());
        screen.note_footprint(self.recent.clone());
    }

    /// Leaves the terminal fit for ordinary text, on the line after the last that is in use.
    pub fn leave(&mut self, out: &mut Vec<u8>) {
        if !self.shown.is_empty() {
            let last = (0..self.size.height).rfind(|&y| self.shown.row(y).non_blank() > 0);
            let row = last.map_or(0, |y| self.printer.origin.1 + y);
            motion::travel(self.printer.at, (0, row), out);
            self.printer.pen.reset(out);
            self.show_cursor(true, out);
            if last.is_some() {
                out.extend_from_slice(b"\r\n");
            }
        }
        *self = Self::new(self.printer.look, self.terminal);
    }

    /// The cells of a row that can be shown. Writing the bottom-right cell would scroll.
    fn wanted<'a>(&self, screen: &'a Screen, y: usize) -> Cells<'a> {
        let corner = usize::from(y + 1 == self.size.height);
        screen.cells(y).part(0..self.size.width - corner)
    }

    fn clear(&mut self, out: &mut Vec<u8>) {
        self.printer
            .pen
            .prepare(Cell::BLANK, self.printer.look, out);
        out.extend_from_slice(b"\x1b[2J\x1b[H");
        self.printer.at = Some((0, 0));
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
            let kept = (0..height - by)
                .filter(|&y| self.shown.row(y + by).matches(self.wanted(screen, y)));
            (
                cleared - kept.map(|y| row_costs[y]).sum::<usize>() + 2 * by,
                by,
            )
        };
        // Scrolling would push rows into the margin above a centred screen.
        let steps = if self.printer.origin.1 == 0 {
            1..height
        } else {
            0..0
        };
        match steps.map(scrolled).min() {
            Some((cost, by)) if cost < in_place.min(cleared) => self.scroll(by, out),
            // Clearing flickers, so it has to save a good deal.
            _ if cleared + cleared / 4 < in_place => self.clear(out),
            _ => return false,
        }
        true
    }

    fn scroll(&mut self, by: usize, out: &mut Vec<u8>) {
        self.printer
            .pen
            .prepare(Cell::BLANK, self.printer.look, out);
        // The terminal may have more rows than it says, so go down as far as it lets us.
        out.extend_from_slice(b"\x1b[255B");
        out.extend(b"\r\n".repeat(by));
        self.printer.at = None;
        self.shown.scroll(by);
    }

    fn render_row(&mut self, y: usize, wanted: Cells<'_>, damage: Damage, out: &mut Vec<u8>) {
        let (shown, span) = (self.shown.row(y), damage.columns(wanted.len()));
        if let (Some(shown), Some(wanted)) = (shown.as_u16(), wanted.as_u16()) {
            self.printer.row(y, shown, wanted, span.clone(), out);
        } else {
            let [shown, wanted] = [shown, wanted].map(|cells| Vec::from_iter(cells.iter()));
            self.printer.row(y, &shown, &wanted, span.clone(), out);
        }
        self.shown.copy(span.start, y, wanted.part(span));
    }

    fn show_cursor(&mut self, visible: bool, out: &mut Vec<u8>) {
        if self.cursor_visible.replace(visible) != Some(visible) {
            out.extend_from_slice(if visible { b"\x1b[?25h" } else { b"\x1b[?25l" });
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Charset, Color, Display};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn looking_only_at_the_damage_gives_the_same_bytes(
            edits in prop::collection::vec((0..20usize, 0..3usize, "[a █Р]{1,8}| {4,12}", 6..9u8), 1..40),
            display in prop::sample::select(vec![Display::Color, Display::Mono]),
        ) {
            let (look, size) = (Look::new(display, Charset::Utf8), Size::new(20, 3));
            let [mut whole, mut part] = [(); 2].map(|()| Renderer::new(look, size));
            let (mut screen, mut expected, mut sent) = (Screen::new(size, look), vec![], vec![]);
            for (x, y, text, color) in edits {
                screen.text(x, y, &text, Color::from_index(color).ink());
                whole.render(&screen, &mut expected);
                let damage = screen.take_touched();
                part.repair(&screen, damage, &mut sent);
            }
            prop_assert_eq!(sent, expected);
        }
    }
}
