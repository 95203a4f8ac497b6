//! The rectangle of cells under all windows. Whatever falls outside it is dropped.

use kit::{Rect, Size};
use serde::{Deserialize, Serialize};

use super::{Cell, Pen};

/// How a row ends, so that text can be wrapped again at another width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineEnd {
    /// The story ended the line.
    #[default]
    Break,
    /// It was wrapped at a space.
    Space,
    /// It was wrapped inside a word.
    Glued,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "StoredGrid", try_from = "StoredGrid")]
pub struct Grid {
    width: usize,
    cells: Vec<Cell>,
    line_ends: Vec<LineEnd>,
    /// False for a row that surely has no unshown cell, which spares looking through it.
    touched: Vec<bool>,
    /// Cells filled or moved since the owner last cleared this.
    pub work: usize,
}

impl Grid {
    pub fn new(size: Size, paper: Pen) -> Self {
        Self {
            width: size.width,
            cells: vec![Cell::blank(paper); size.width * size.height],
            line_ends: vec![LineEnd::Break; size.height],
            touched: vec![false; size.height],
            work: 0,
        }
    }

    pub fn size(&self) -> Size {
        Size::new(self.width, self.line_ends.len())
    }

    pub fn area(&self) -> Rect {
        Rect::new(0, 0, self.width, self.line_ends.len())
    }

    pub fn row(&self, y: usize) -> &[Cell] {
        let cells = self.cells.get(y * self.width..(y + 1) * self.width);
        cells.unwrap_or_default()
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [Cell] {
        if let Some(touched) = self.touched.get_mut(y) {
            *touched = true;
        }
        let cells = self.cells.get_mut(y * self.width..(y + 1) * self.width);
        cells.unwrap_or_default()
    }

    pub fn get(&self, x: usize, y: usize) -> Option<Cell> {
        self.row(y).get(x).copied()
    }

    /// Writes a cell, which counts as unshown if that changes it.
    pub fn set(&mut self, x: usize, y: usize, cell: Cell) {
        if let Some(slot) = self.row_mut(y).get_mut(x) {
            overwrite(slot, cell);
        }
    }

    /// The same for a run of cells.
    pub fn set_run(&mut self, x: usize, y: usize, cells: impl Iterator<Item = Cell>) {
        let slots = self.row_mut(y).get_mut(x..).unwrap_or_default();
        for (slot, cell) in slots.iter_mut().zip(cells) {
            overwrite(slot, cell);
        }
    }

    pub fn line_end(&self, y: usize) -> LineEnd {
        self.line_ends.get(y).copied().unwrap_or_default()
    }

    pub fn set_line_end(&mut self, y: usize, line_end: LineEnd) {
        if let Some(slot) = self.line_ends.get_mut(y) {
            *slot = line_end;
        }
    }

    /// The part of `area` that is on the grid.
    pub fn clip(&self, area: Rect) -> Rect {
        let Size { width, height } = self.size();
        let (x, y) = (area.x.min(width), area.y.min(height));
        Rect::new(x, y, area.width.min(width - x), area.height.min(height - y))
    }

    pub fn fill(&mut self, area: Rect, cell: Cell) {
        let area = self.clip(area);
        self.work += area.width * area.height;
        for y in area.y..area.y + area.height {
            let slots = &mut self.row_mut(y)[area.x..][..area.width];
            slots.iter_mut().for_each(|slot| overwrite(slot, cell));
            self.line_ends[y] = LineEnd::Break;
        }
    }

    /// Moves what is in `area` up by `rows`, or down if that is negative.
    pub fn scroll(&mut self, area: Rect, rows: isize, paper: Pen) {
        let area = self.clip(area);
        let by = rows.unsigned_abs().min(area.height);
        let kept = area.height - by;
        self.work += area.width * kept;
        // Whole rows that move up, as nearly all do, are one run of cells.
        if rows > 0 && area.width == self.width {
            let moved = (area.y + by) * self.width..(area.y + area.height) * self.width;
            self.cells.copy_within(moved, area.y * self.width);
            let moved = area.y + by..area.y + area.height;
            self.touched.copy_within(moved.clone(), area.y);
            self.line_ends.copy_within(moved, area.y);
        } else {
            for step in 0..kept {
                let (from, to) = match rows {
                    0.. => (area.y + step + by, area.y + step),
                    _ => (area.y + kept - 1 - step, area.y + area.height - 1 - step),
                };
                let start = from * self.width + area.x;
                self.cells
                    .copy_within(start..start + area.width, to * self.width + area.x);
                self.touched[to] |= self.touched[from];
                self.line_ends[to] = self.line_ends[from];
            }
        }
        let bared = if rows > 0 { area.y + kept } else { area.y };
        self.fill(Rect::new(area.x, bared, area.width, by), Cell::blank(paper));
    }

    /// Whether `area` holds text that the dumb frontend has yet to print.
    pub fn has_unshown(&self, area: Rect) -> bool {
        let area = self.clip(area);
        let rows = (area.y..area.y + area.height).filter(|&y| self.touched[y]);
        rows.flat_map(|y| &self.row(y)[area.x..][..area.width])
            .any(|cell| cell.is_unshown() && !cell.is_space() && !cell.pen().is_picture())
    }

    /// Whether a row may have an unshown cell.
    pub fn is_touched(&self, y: usize) -> bool {
        self.touched.get(y) == Some(&true)
    }

    pub fn mark_row(&mut self, y: usize, unshown: bool) {
        if y < self.touched.len() && (unshown || self.touched[y]) {
            for cell in self.row_mut(y) {
                *cell = cell.marked(unshown);
            }
            self.touched[y] = unshown;
        }
    }
}

fn overwrite(slot: &mut Cell, cell: Cell) {
    let same = slot.marked(false) == cell.marked(false);
    *slot = if same { *slot } else { cell.marked(true) };
}

/// A grid as it is stored: each row is runs of text in one pen. All of it comes back unshown.
#[derive(Serialize, Deserialize)]
struct StoredGrid {
    width: usize,
    rows: Vec<(Vec<(Pen, String)>, LineEnd)>,
}

impl From<Grid> for StoredGrid {
    fn from(grid: Grid) -> Self {
        let run = |cells: &[Cell]| (cells[0].pen(), cells.iter().map(|cell| cell.ch()).collect());
        let row = |y| {
            let runs = grid.row(y).chunk_by(|a, b| a.pen() == b.pen());
            (runs.map(run).collect(), grid.line_end(y))
        };
        Self {
            width: grid.width,
            rows: (0..grid.size().height).map(row).collect(),
        }
    }
}

impl TryFrom<StoredGrid> for Grid {
    type Error = &'static str;

    fn try_from(stored: StoredGrid) -> Result<Self, Self::Error> {
        let size = Size::new(stored.width, stored.rows.len());
        if super::usable(size) != size {
            return Err("the screen has an impossible size");
        }
        let mut grid = Self::new(size, Pen::default());
        for (y, (runs, line_end)) in stored.rows.into_iter().enumerate() {
            let cells = runs
                .iter()
                .flat_map(|(pen, text)| text.chars().map(|ch| Cell::new(ch, *pen)));
            cells.enumerate().for_each(|(x, cell)| grid.set(x, y, cell));
            grid.set_line_end(y, line_end);
        }
        Ok(grid)
    }
}
