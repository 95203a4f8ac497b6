//! The grid of cells that a door draws on.

use std::ops::Range;

use crate::grid::{Cells, Grid};
use crate::past::{Changes, Past};
use crate::render::Damage;
use crate::{Cell, Key, Layout, Line, Look, Rect, Size, Style, Theme};

/// What the caller should see. Drawing outside it does nothing, but [`Screen::text`] that is cut
/// off fails a test.
///
/// The screen keeps its content between frames, so a door may redraw all of it or only what
/// moved. Either way only the difference is sent. The bottom-right cell is never shown.
#[derive(Clone, Debug)]
pub struct Screen {
    size: Size,
    look: Look,
    theme: Theme,
    cells: Grid,
    cursor: Option<(usize, usize)>,
    status: Option<(Rect, Style)>,
    buttons: Vec<(Rect, Key)>,
    /// The first text that did not fit. Only debug builds look.
    cut_off: Option<Box<str>>,
    /// What has changed since this was last taken.
    touched: Damage,
    past: Past,
}

impl Screen {
    pub fn new(size: Size, look: Look) -> Self {
        let size = size.within(Size::MAX);
        Self {
            size,
            look,
            theme: Theme::BOARD,
            cells: Grid::new(size.width, size.height),
            cursor: None,
            status: None,
            buttons: Vec::new(),
            cut_off: None,
            touched: Damage::ALL,
            past: Past::none(),
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The whole screen.
    pub fn area(&self) -> Rect {
        Rect::new(0, 0, self.size.width, self.size.height)
    }

    /// The terminal that this is drawn for, for views that differ in mono or ASCII.
    pub fn look(&self) -> Look {
        self.look
    }

    /// Whether this is smaller than a standard page, either way.
    pub fn is_compact(&self) -> bool {
        Layout::of(self.size) == Layout::Compact
    }

    pub fn theme(&self) -> Theme {
        self.theme
    }

    /// Changes the colours of what is drawn from now on.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme = theme;
    }

    /// Blanks every cell, hides the cursor and removes the status area and the buttons.
    pub fn clear(&mut self) {
        self.change_all(Grid::clear);
        self.cursor = None;
        self.status = None;
        self.buttons = Vec::new();
        self.cut_off = None;
    }

    fn change_all(&mut self, change: impl FnOnce(&mut Grid)) {
        let places = self.cells.places();
        self.past.note_all(&mut self.cells, places, change);
        self.touched = Damage::ALL;
    }

    /// The cells of row `y`; none if it is off the screen.
    pub fn row(&self, y: usize) -> Vec<Cell> {
        self.cells(y).iter().collect()
    }

    pub(crate) fn cells(&self, y: usize) -> Cells<'_> {
        self.cells.row(y)
    }

    /// The characters of row `y`, without trailing blanks.
    pub fn row_text(&self, y: usize) -> String {
        let text: String = self.cells(y).iter().map(Cell::ch).collect();
        text.trim_end().to_owned()
    }

    pub fn get(&self, x: usize, y: usize) -> Cell {
        self.cells(y).get(x)
    }

    #[inline]
    pub fn set(&mut self, x: usize, y: usize, cell: Cell) {
        self.set_all(x, y, [cell]);
    }

    /// Sets cells side by side, and returns the column after them.
    // Games set one or two cells at a time, and a call would cost as much as that does.
    #[inline(always)]
    pub fn set_all(&mut self, x: usize, y: usize, cells: impl IntoIterator<Item = Cell>) -> usize {
        let (mut cells, mut end) = (cells.into_iter(), x);
        if y < self.size.height {
            let (row, mut flipped) = (y * self.size.width, 0);
            while end < self.size.width
                && let Some(cell) = cells.next()
            {
                let bits = self.cells.set(row + end, cell);
                self.past.note(&self.cells, row + end, bits);
                flipped |= bits;
                end += 1;
            }
            if flipped != 0 {
                self.touched.add_cells(x..end, y);
            }
        }
        end.saturating_add(cells.count())
    }

    #[inline]
    pub fn put(&mut self, x: usize, y: usize, ch: char, style: Style) {
        self.set(x, y, Cell::new(ch, style));
    }

    /// Writes `text` on one row, and returns the column after it.
    pub fn text(&mut self, x: usize, y: usize, text: &str, style: Style) -> usize {
        if cfg!(debug_assertions) {
            self.note_cut_off(x, y, text);
        }
        self.set_all(x, y, text.chars().map(|ch| Cell::new(ch, style)))
    }

    fn note_cut_off(&mut self, x: usize, y: usize, text: &str) {
        let width = text.trim_end().chars().count();
        if width > 0 && !self.area().contains(x + width - 1, y) {
            self.cut_off.get_or_insert_with(|| text.into());
        }
    }

    /// Writes `line` on one row, and returns the column after it.
    pub fn line(&mut self, x: usize, y: usize, line: &Line) -> usize {
        let spans = line.0.iter();
        spans.fold(x, |x, (style, text)| self.text(x, y, text, *style))
    }

    /// Writes `text` in the middle of row `y`.
    pub fn centered(&mut self, y: usize, text: &str, style: Style) {
        self.text(self.area().center(text.chars().count()), y, text, style);
    }

    /// Writes `line` in the middle of row `y`.
    pub fn centered_line(&mut self, y: usize, line: &Line) {
        self.line(self.area().center(line.width()), y, line);
    }

    /// Writes `lines` from the top of `area`, each wrapped to its width and centred.
    /// Returns the row after the last.
    pub fn paragraphs(&mut self, area: Rect, lines: &[Line]) -> usize {
        let rows = lines.iter().flat_map(|line| line.wrap(area.width));
        rows.fold(area.y, |y, row| {
            if cfg!(debug_assertions) && y >= area.bottom() {
                self.cut_off.get_or_insert_with(|| row.text().into());
            }
            if y < area.bottom() {
                self.line(area.center(row.width()), y, &row);
            }
            y + 1
        })
    }

    pub fn fill(&mut self, area: Rect, ch: char, style: Style) {
        let cell = Cell::new(ch, style);
        let columns = area.x..area.right().min(self.size.width);
        if columns.is_empty() {
            return;
        }
        for y in area.y..area.bottom().min(self.size.height) {
            let row = y * self.size.width;
            let places = row + columns.start..row + columns.end;
            let fill = |cells: &mut Grid| cells.fill(places.clone(), cell);
            if self.past.note_all(&mut self.cells, places.clone(), fill) {
                self.touched.add_cells(columns.clone(), y);
            }
        }
    }

    /// Copies `other` to the middle, as far as it fits.
    pub fn paste(&mut self, other: &Self) {
        let (left, top) = Layout::origin(other.size, self.size);
        for y in 0..other.size.height {
            self.set_all(left, top + y, other.cells(y).iter());
        }
    }

    /// Moves every row up by one, and blanks the last.
    pub fn scroll(&mut self) {
        self.change_all(|cells| cells.scroll(1));
    }

    pub fn cursor(&self) -> Option<(usize, usize)> {
        self.cursor
    }

    /// Shows the cursor at a column and row, or hides it.
    pub fn set_cursor(&mut self, at: Option<(usize, usize)>) {
        self.cursor = at;
    }

    /// Has a tap or a click in `area` count as `key`, in place of any button that it overlaps.
    pub fn button(&mut self, area: Rect, key: Key) {
        self.remove_buttons(area);
        self.buttons.push((area, key));
    }

    /// Removes the buttons that reach into `area`.
    pub fn remove_buttons(&mut self, area: Rect) {
        self.buttons.retain(|(old, _)| {
            let beside = old.right() <= area.x || area.right() <= old.x;
            beside || old.bottom() <= area.y || area.bottom() <= old.y
        });
    }

    pub(crate) fn buttons(&self) -> &[(Rect, Key)] {
        &self.buttons
    }

    pub(crate) fn cut_off(&self) -> Option<&str> {
        self.cut_off.as_deref()
    }

    /// Gives the terminal a row in which it keeps the time left and the number of watchers,
    /// aligned to the right and as briefly as the width demands.
    pub fn reserve_status(&mut self, area: Rect, style: Style) {
        self.status = Some((area, style));
        self.touched
            .add_cells(area.x..area.x + 1, area.y.min(Size::MAX.height - 1));
    }

    pub(crate) fn status(&self) -> Option<(Rect, Style)> {
        self.status
    }

    pub(crate) fn set_look(&mut self, look: Look) {
        self.look = look;
    }

    pub(crate) fn note_footprint(&self, cells: Range<usize>) {
        self.cells.note_footprint(cells);
    }

    /// Has the cells kept as they are now. See [`Past::begin`].
    pub(crate) fn begin_past(&mut self, spare: &mut Grid) {
        self.past.begin(spare);
    }

    /// The cells as they were then. They are empty if none were kept.
    pub(crate) fn end_past(&mut self) -> Grid {
        self.past.end(&self.cells)
    }

    /// See [`Past::changes`].
    #[inline]
    pub(crate) fn changes(&mut self) -> Option<Changes<'_>> {
        self.past.changes(&self.cells)
    }

    /// Forgets the past that is being kept, and has the cells kept as they are now. `damage` has to
    /// cover all that has changed.
    #[inline]
    pub(crate) fn restart_past(&mut self, damage: Damage) {
        self.past.restart(damage.row_range());
    }

    pub(crate) fn touch_all(&mut self) {
        self.touched = Damage::ALL;
    }

    pub(crate) fn is_touched(&self, y: usize) -> bool {
        y < self.size.height && self.touched.has_row(y)
    }

    pub(crate) fn take_touched(&mut self) -> Damage {
        self.touched.take()
    }
}
