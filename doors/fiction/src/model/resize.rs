//! Fitting the screen to another size. Running text is wrapped again; the rest is cropped.

use kit::Size;

use super::grid::{Grid, LineEnd};
use super::{Cell, LOWER, Model, UPPER, usable};

type Row = (Vec<Cell>, LineEnd);

impl Model {
    pub fn resize(&mut self, size: Size) {
        let size = usable(size);
        if size == self.size() {
            return;
        }
        let fresh = Grid::new(size, self.windows[LOWER].pen);
        let old = std::mem::replace(&mut self.grid, fresh);
        if self.version == 6 {
            self.crop(&old);
        } else {
            self.reflow(&old);
        }
    }

    /// Version 6 lays out its own screen. Windows keep their distance from the far edges.
    fn crop(&mut self, old: &Grid) {
        let (from, to) = (old.size(), self.size());
        let text = self.windows[LOWER];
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
        let lost = row_before.saturating_sub(self.windows[LOWER].cursor().1);
        for y in 0..to.height {
            let source = if y >= self.text_top() { y + lost } else { y };
            self.copy_row(y, old.row(source));
        }
    }

    fn reflow(&mut self, old: &Grid) {
        let (text, width) = (self.windows[LOWER], self.size().width);
        let lines = paragraphs(old, text.y.into(), text.cursor());
        let rows: Vec<Row> = lines.iter().flat_map(|line| wrap(line, width)).collect();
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

        let height = usize::from(self.windows[LOWER].height);
        let rows = &rows[rows.len().saturating_sub(height)..];
        // Up to version 4, text starts at the bottom of the window.
        let spare = height - rows.len();
        let first = if self.version <= 4 { spare } else { 0 };
        for (row, (cells, line_end)) in (first..).zip(rows) {
            self.copy_row(top + row, cells);
            self.grid.set_line_end(top + row, *line_end);
            let lower = &mut self.windows[LOWER];
            (lower.column, lower.row) = (cells.len() as u16, row as u16);
        }
    }

    fn copy_row(&mut self, y: usize, cells: &[Cell]) {
        for (slot, cell) in self.grid.row_mut(y).iter_mut().zip(cells) {
            *slot = *cell;
        }
    }
}

/// The lines that the story printed, from row `top` to the cursor.
fn paragraphs(grid: &Grid, top: usize, (x, last): (usize, usize)) -> Vec<Vec<Cell>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for y in top..last.min(grid.size().height) {
        let row = grid.row(y);
        let shows = |cell: &Cell| !cell.is_space() || cell.pen().is_reverse();
        let end = row.iter().rposition(shows);
        line.extend(&row[..end.map_or(0, |end| end + 1)]);
        match grid.line_end(y) {
            LineEnd::Break => lines.push(std::mem::take(&mut line)),
            LineEnd::Space => line.extend(end.map(|end| Cell::new(' ', row[end].pen()))),
            LineEnd::Glued => {}
        }
    }
    line.extend(grid.row(last).iter().take(x));
    lines.push(line);
    lines
}

fn wrap(mut line: &[Cell], width: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    while line.len() > width {
        let (end, next, line_end) = match line[..=width].iter().rposition(|cell| cell.is_space()) {
            Some(space) if space > 0 => (space, space + 1, LineEnd::Space),
            _ => (width, width, LineEnd::Glued),
        };
        rows.push((line[..end].to_vec(), line_end));
        line = &line[next..];
    }
    rows.push((line.to_vec(), LineEnd::Break));
    rows
}
