//! From what a terminal shows and the newest screen to the bytes between them.
//!
//! Only codes that every BBS terminal and every xterm agree on are used.

mod damage;
mod glyphs;
mod motion;
mod pen;
mod printer;
mod runs;
mod snippet;

use std::ops::Range;

pub(crate) use damage::Damage;
pub(crate) use pen::{Pen, mono};

use crate::grid::{Cells, Grid, count};
use crate::past::Changes;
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
    /// Empty when the terminal's content is unknown, or is left to the screen to remember.
    shown: Grid,
    /// Whether the terminal shows the screen's [past](crate::past), so that no copy is needed here.
    relies_on_screen: bool,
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
            shown: Grid::EMPTY,
            relies_on_screen: false,
            printer: Printer::new(look),
            cursor_visible: None,
            recent: 0..0,
        }
    }

    /// Appends the bytes that make the terminal show `screen`.
    pub fn render(&mut self, screen: &Screen, out: &mut Vec<u8>) {
        self.repair(screen, Damage::ALL, out);
    }

    /// The same when nothing outside `damage` can have changed. Afterwards it is `screen` that remembers
    /// what the terminal shows. So call [`Renderer::recall`] before drawing another screen, or leaving.
    pub(crate) fn update(&mut self, screen: &mut Screen, damage: Damage, out: &mut Vec<u8>) {
        if self.relies_on_screen && self.patch(screen, damage, out) {
            return screen.restart_past(damage);
        }
        self.recall(screen);
        let damage = self.send(screen, damage, out);
        if self.size == screen.size() {
            screen.begin_past(&mut self.shown);
            self.relies_on_screen = true;
        } else {
            self.remember(screen, damage);
        }
    }

    /// Sends a small change straight from the screen's past, and says whether it could. Nearly every
    /// frame of a game is such a change.
    fn patch(&mut self, screen: &mut Screen, damage: Damage, out: &mut Vec<u8>) -> bool {
        let (size, fits) = (self.size, screen.size() == self.size);
        let Some(Changes { cells, flips }) = screen.changes().filter(|_| fits) else {
            return false;
        };
        let row = |y| y * size.width..y * size.width + row_length(size, y);
        let changed = |y| count(flips[row(y)].iter().map(|&flip| flip != 0));
        if big_change(damage, size, changed).is_some() {
            return false;
        }
        for y in damage.rows(size.height) {
            let span = damage.columns(row_length(size, y));
            (self.printer).row(y, &cells[row(y)], &flips[row(y)], span, out);
        }
        self.end_frame(screen, damage, out);
        true
    }

    /// Takes back the record of what the terminal shows, if that was left to `screen`.
    pub(crate) fn recall(&mut self, screen: &mut Screen) {
        if std::mem::take(&mut self.relies_on_screen) {
            self.shown = screen.end_past();
            if !self.shown.is_empty() {
                // The bottom-right cell is never sent.
                self.shown.set(self.shown.places().end - 1, Cell::BLANK);
            }
        }
    }

    /// As [`Renderer::render`], when nothing outside `damage` can have changed.
    pub(crate) fn repair(&mut self, screen: &Screen, damage: Damage, out: &mut Vec<u8>) {
        let damage = self.send(screen, damage, out);
        self.remember(screen, damage);
    }

    /// Appends a frame, and returns the part of the record of the terminal that it has outdated.
    fn send(&mut self, screen: &Screen, mut damage: Damage, out: &mut Vec<u8>) -> Damage {
        debug_assert!(!self.relies_on_screen);
        let size = screen.size().within(self.terminal);
        if self.shown.is_empty() || size != self.size {
            self.size = size;
            (self.printer).set_place(Layout::origin(size, self.terminal), size.width);
            self.shown = Grid::new(size.width, size.height);
            self.clear(out);
            damage = Damage::ALL;
        } else if self.clear_or_scroll(screen, damage, out) {
            damage = Damage::ALL;
        }
        for y in damage.rows(size.height) {
            self.render_row(y, self.wanted(screen, y), damage, out);
        }
        self.end_frame(screen, damage, out);
        damage
    }

    fn end_frame(&mut self, screen: &Screen, damage: Damage, out: &mut Vec<u8>) {
        self.recent = damage.surroundings(self.size);
        let cursor = screen.cursor();
        let cursor = cursor.filter(|&(x, y)| x < self.size.width && y < self.size.height);
        if let Some(at) = cursor {
            self.printer.go(at, out);
        }
        self.show_cursor(cursor.is_some(), out);
    }

    /// Records that the terminal now shows this part of `screen`.
    fn remember(&mut self, screen: &Screen, damage: Damage) {
        for y in damage.rows(self.size.height) {
            let wanted = self.wanted(screen, y);
            let span = damage.columns(wanted.len());
            self.shown.copy(span.start, y, wanted.part(span));
        }
    }

    /// Notes the cells around the last change, since a game is likely to make its next one there.
    pub(crate) fn note_footprint(&self, screen: &Screen) {
        screen.note_footprint(self.recent.clone());
    }

    /// Leaves the terminal fit for ordinary text, on the line after the last that is in use.
    pub fn leave(&mut self, out: &mut Vec<u8>) {
        debug_assert!(!self.relies_on_screen);
        if !self.shown.is_empty() {
            let last = (0..self.size.height).rfind(|&y| self.shown.row(y).non_blank() > 0);
            self.printer.leave(last, out);
            self.show_cursor(true, out);
            if last.is_some() {
                out.extend_from_slice(b"\r\n");
            }
        }
        *self = Self::new(self.printer.look(), self.terminal);
    }

    /// The cells of a row that can be shown.
    fn wanted<'a>(&self, screen: &'a Screen, y: usize) -> Cells<'a> {
        screen.cells(y).part(0..row_length(self.size, y))
    }

    fn clear(&mut self, out: &mut Vec<u8>) {
        self.printer.clear(out);
        self.shown.clear();
    }

    /// Clears or scrolls the terminal if that leaves less to send.
    fn clear_or_scroll(&mut self, screen: &Screen, damage: Damage, out: &mut Vec<u8>) -> bool {
        let height = self.size.height;
        let changed = |y| {
            let wanted = self.wanted(screen, y);
            let span = damage.columns(wanted.len());
            (wanted.part(span.clone())).differences(self.shown.row(y).part(span))
        };
        let Some(in_place) = big_change(damage, self.size, changed) else {
            return false;
        };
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
        let steps = if self.printer.can_scroll() {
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
        self.printer.scroll(by, out);
        self.shown.scroll(by);
    }

    fn render_row(&mut self, y: usize, wanted: Cells<'_>, damage: Damage, out: &mut Vec<u8>) {
        let (span, mut flips) = (damage.columns(wanted.len()), [0; Size::MAX.width]);
        let flips = &mut flips[..wanted.len()];
        wanted.mark_differences(self.shown.row(y), flips);
        match wanted.as_u16() {
            Some(wanted) => self.printer.row(y, wanted, flips, span, out),
            None => (self.printer).row(y, &Vec::from_iter(wanted.iter()), flips, span, out),
        }
    }

    fn show_cursor(&mut self, visible: bool, out: &mut Vec<u8>) {
        if self.cursor_visible.replace(visible) != Some(visible) {
            out.extend_from_slice(if visible { b"\x1b[?25h" } else { b"\x1b[?25l" });
        }
    }
}

/// How many cells of row `y` can be shown. Writing the bottom-right cell would scroll.
fn row_length(size: Size, y: usize) -> usize {
    size.width - usize::from(y + 1 == size.height)
}

/// How many cells have changed, if they are many. `changed` counts those of one row.
#[inline]
fn big_change(damage: Damage, size: Size, changed: impl Fn(usize) -> usize) -> Option<usize> {
    if damage.area(size) < BIG_CHANGE {
        return None;
    }
    Some(damage.rows(size.height).map(changed).sum()).filter(|&cells| cells >= BIG_CHANGE)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Charset, Color, Display, Rect};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn looking_only_at_the_damage_and_keeping_no_copy_gives_the_same_bytes(
            edits in prop::collection::vec((0..16u8, 0..80usize, 0..9usize, "[a █Р]{1,8}| {4,12}", 6..9u8), 1..60),
            display in prop::sample::select(vec![Display::Color, Display::Mono]),
            window in prop::sample::select(vec![(80, 8), (84, 12), (30, 6)]),
        ) {
            let (look, size) = (Look::new(display, Charset::Utf8), Size::new(80, 8));
            let [mut whole, mut part] = [(); 2].map(|()| Renderer::new(look, Size::new(window.0, window.1)));
            let (mut screen, mut expected, mut sent) = (Screen::new(size, look), vec![], vec![]);
            for (kind, x, y, text, color) in edits {
                let style = Color::from_index(color).ink();
                match kind {
                    0 => screen.clear(),
                    1 => screen.scroll(),
                    2 | 3 => screen.fill(Rect::new(x / 4, y, 80, 6), char::from(b'a' + y as u8), style),
                    // A notice covers the screen for one frame.
                    4 => {
                        let mut covered = screen.clone();
                        covered.text(x, y, &text, style);
                        whole.render(&covered, &mut expected);
                        part.recall(&mut screen);
                        part.render(&covered, &mut sent);
                        screen.touch_all();
                    }
                    5 => {
                        part.recall(&mut screen);
                        screen = Screen::new(Size::new(80, 8 - y % 2), look);
                    }
                    _ => _ = screen.text(x, y, &text, style),
                }
                // Some frames are skipped, as on a slow link.
                if x % 4 > 0 {
                    whole.render(&screen, &mut expected);
                    let damage = screen.take_touched();
                    part.update(&mut screen, damage, &mut sent);
                }
            }
            part.recall(&mut screen);
            whole.leave(&mut expected);
            part.leave(&mut sent);
            prop_assert_eq!(sent, expected);
        }
    }

    #[test]
    fn only_a_small_change_of_usual_characters_is_sent_straight_from_the_past() {
        let (look, size) = (Look::ANSI, Size::STANDARD);
        for (ch, rows, is_patched) in [('a', 2, true), ('Р', 2, false), ('a', 3, false)] {
            let (mut renderer, mut screen) = (Renderer::new(look, size), Screen::new(size, look));
            renderer.update(&mut screen, Damage::ALL, &mut Vec::new());
            screen.fill(Rect::new(0, 0, 40, rows), ch, Color::Gray.ink());
            let mut sent = Vec::new();
            assert_eq!(
                renderer.patch(&mut screen, Damage::ALL, &mut sent),
                is_patched
            );
            assert_eq!(sent.is_empty(), !is_patched);
        }
    }

    #[test]
    fn the_renderer_holds_no_copy_of_the_screen_between_frames() {
        let (look, size) = (Look::ANSI, Size::STANDARD);
        let (mut renderer, mut screen) = (Renderer::new(look, size), Screen::new(size, look));
        renderer.update(&mut screen, Damage::ALL, &mut Vec::new());
        assert!(renderer.shown.is_empty());
    }

    #[test]
    fn a_screen_that_is_put_in_the_place_of_another_is_sent_whole() {
        let (look, size) = (Look::ANSI, Size::STANDARD);
        let (mut renderer, mut screen) = (Renderer::new(look, size), Screen::new(size, look));
        let mut sent = Vec::new();
        screen.text(0, 0, "early", Color::Gray.ink());
        renderer.update(&mut screen, Damage::ALL, &mut Vec::new());
        let mut earlier = screen.clone();
        screen.text(0, 0, "later", Color::Gray.ink());
        renderer.update(&mut screen, Damage::ALL, &mut Vec::new());
        renderer.update(&mut earlier, Damage::NONE, &mut sent);
        assert_eq!(sent, b"\x1b[2J\x1b[Hearly");
    }
}
