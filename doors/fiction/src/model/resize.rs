//! Fitting the screen to another size. Running text is wrapped again; the rest is cropped.

use kit::Size;

use super::grid::{Grid, LineEnd};
use super::window::{SCROLLS, WRAPS, Window};
use super::wrap::{trim_end, wrap};
use super::{Cell, LOWER, Model, UPPER, usable};

/// The screen at the size for which the story drew it. A window that shrinks and grows again,
/// as a phone's does for its keyboard, gets all of it back.
#[derive(Clone, Debug)]
pub struct Drawn {
    grid: Grid,
    windows: [Window; 8],
    margin: u8,
}

impl Drawn {
    /// Whether a window of version 6 holds only text that has scrolled up, and so no layout.
    fn is_plain_text(&self, index: usize) -> bool {
        let window = self.windows[index];
        let area = self.grid.clip(window.area());
        let mut cells =
            (area.y..area.bottom()).flat_map(|y| &self.grid.row(y)[area.x..area.right()]);
        window.has(SCROLLS)
            && window.has(WRAPS)
            && window.on_last_row()
            && !cells.any(|cell| cell.pen().is_picture())
    }
}

impl Model {
    /// Prose is to leave `margin` columns free on each side.
    pub fn resize(&mut self, size: Size, margin: u8) {
        let size = usable(size);
        if (size, margin) == (self.size(), self.margin) {
            return;
        }
        if let Some(drawn) = self.drawn.take() {
            let unread = self.windows.map(|window| window.lines);
            (self.grid, self.windows, self.margin) = (drawn.grid, drawn.windows, drawn.margin);
            for (window, lines) in self.windows.iter_mut().zip(unread) {
                window.lines = lines;
            }
            return self.resize(size, margin);
        }
        let lines = match &self.scrollback {
            Some(scrollback) => scrollback.page(),
            None => self.lines_on_screen(),
        };
        let fresh = Grid::new(size, self.windows[LOWER].pen);
        let old = Drawn {
            grid: std::mem::replace(&mut self.grid, fresh),
            windows: self.windows,
            margin: std::mem::replace(&mut self.margin, margin),
        };
        if self.version == 6 {
            let is_plain_text = self.scrollback.is_some() && old.is_plain_text(self.text_window());
            self.crop(&old.grid);
            if is_plain_text {
                self.refill(self.text_window(), &lines);
            }
        } else {
            self.reflow(&old.grid, &lines);
        }
        // A stream of lines shows nothing twice, so has no use for it.
        self.drawn = self.scrollback.is_some().then(|| Box::new(old));
    }

    /// Version 6 lays out its own screen. Windows keep their distance from the far edges.
    fn crop(&mut self, old: &Grid) {
        let (from, to) = (old.size(), self.size());
        let index = self.text_window();
        let text = self.windows[index];
        let stretch = |start: u16, length: u16, from: usize, to: usize| {
            let mut end = usize::from(start) + usize::from(length);
            if 2 * end > from {
                end = (end + to).saturating_sub(from);
            }
            let length = end.min(to).saturating_sub(start.into()) as u16;
            length.max(1)
        };
        for window in self.windows.iter_mut().filter(|window| window.height > 0) {
            window.x = window.x.min(to.width as u16 - 1);
            window.y = window.y.min(to.height as u16 - 1);
            window.width = stretch(window.x, window.width, from.width, to.width);
            window.height = stretch(window.y, window.height, from.height, to.height);
            window.row = window.row.min(window.height - 1);
            window.column = window.column.min(window.width);
        }
        // The prompt has to stay in sight, so text above it gives way.
        let (_, row_before) = text.cursor();
        let lost = row_before.saturating_sub(self.windows[index].cursor().1);
        for y in 0..to.height {
            let source = if y >= self.text_area().y { y + lost } else { y };
            self.copy_row(y, old.row(source));
        }
    }

    fn reflow(&mut self, old: &Grid, lines: &[Vec<Cell>]) {
        let (text, width) = (self.windows[LOWER], self.size().width);
        for index in [LOWER, UPPER] {
            self.windows[index].width = width as u16;
        }
        self.lay_out(self.windows[UPPER].height);
        let top = self.text_top();
        for y in 0..top {
            // A status bar goes on to the new edge.
            if let Some(last) = old.row(y).last() {
                self.grid.row_mut(y).fill(Cell::new(' ', last.pen()));
            }
            self.copy_row(y, old.row(y));
        }
        self.draw_status();

        self.refill(LOWER, lines);

        // What the upper window left behind, such as a quote on a title page, stays if it can.
        let cursor = self.windows[LOWER].cursor().1;
        let is_blank = lines.iter().all(Vec::is_empty);
        let below = text.cursor().1.max(cursor) + 1;
        for y in if is_blank { top } else { below }..old.size().height {
            self.copy_row(y, trim_end(old.row(y)));
        }
    }

    /// Fills a window with as many of the last of `lines` as it holds, and puts its cursor after.
    fn refill(&mut self, index: usize, lines: &[Vec<Cell>]) {
        let window = self.windows[index];
        let area = self.grid.clip(window.area());
        let (left, right) = (window.left_margin.into(), window.right_margin.into());
        let field = area.split_left(left).1.split_right(right).0;
        if field.width == 0 {
            return;
        }
        let mut rows = Vec::new();
        for line in lines {
            let wrapped = wrap(line, self.measure().min(field.width), field.width).into_iter();
            rows.extend(wrapped.map(|(row, line_end)| (&line[row], line_end)));
        }
        // A word that is held back for MORE needs the empty row that was made for it.
        if !self.word.is_empty()
            && let Some(([_, ..], line_end)) = rows.last_mut()
        {
            *line_end = LineEnd::Space;
            rows.push((&[], LineEnd::Break));
        }
        let rows = &rows[rows.len().saturating_sub(area.height)..];
        // Up to version 4, text starts at the bottom of the window.
        let spare = area.height - rows.len();
        let first = if self.version <= 4 { spare } else { 0 };
        self.grid.fill(area, Cell::blank(window.pen));
        for (row, (cells, line_end)) in (first..).zip(rows) {
            self.grid.row_mut(area.y + row)[field.x..][..cells.len()].copy_from_slice(cells);
            self.grid.set_line_end(area.y + row, *line_end);
            let window = &mut self.windows[index];
            (window.column, window.row) = ((left + cells.len()) as u16, row as u16);
        }
    }

    fn copy_row(&mut self, y: usize, cells: &[Cell]) {
        for (slot, cell) in self.grid.row_mut(y).iter_mut().zip(cells) {
            *slot = *cell;
        }
    }

    /// The lines that the story printed, from the top of the running text to its cursor.
    pub(super) fn lines_on_screen(&self) -> Vec<Vec<Cell>> {
        let (x, last) = self.windows[self.text_window()].cursor();
        let (mut lines, mut line) = (Vec::new(), Vec::new());
        for y in self.text_area().y..last.min(self.size().height) {
            let row = trim_end(self.row(y));
            line.extend(row);
            match self.grid.line_end(y) {
                LineEnd::Break => lines.push(std::mem::take(&mut line)),
                LineEnd::Space => line.extend(row.last().map(|end| Cell::new(' ', end.pen()))),
                LineEnd::Glued => {}
            }
        }
        line.extend(self.row(last).iter().take(x));
        lines.push(line);
        lines
    }
}
