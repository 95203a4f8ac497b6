//! Where the wells and the panels go on a page of any size.

use kit::{Rect, Size};

use crate::view::shaft::{Scale, Shaft};

pub const MOST_RIVALS: usize = 3;
/// The depth in squares, with the rows through which a piece enters.
const DEPTH: usize = 22;
/// A rival's well at half size, with its walls and its plate.
const SMALL: Size = Size::new(12, 11);
/// The least width of a rival's well, with its walls.
const TINY: usize = 3;
/// The width of the longest word in a side column.
const WORD: usize = 6;
/// The width of a frame round a piece, and of one round words.
const BOX: usize = 10;
const PANEL: usize = 16;
/// The keys with no frame.
const KEYS: Size = Size::new(10, 9);

/// Where a rival's well goes.
#[derive(Clone, Copy, Debug)]
pub struct RivalPlace {
    /// Between its walls.
    pub inside: Rect,
    /// `None` for a miniature, in which one spot stands for several squares.
    pub shaft: Option<Shaft>,
    pub plate: Rect,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub shaft: Shaft,
    /// The size of the pieces in `hold` and `next`.
    pub scale: Scale,
    /// Whether those two have frames, or else just headings. Their rectangles include either.
    pub framed: bool,
    pub hold: Rect,
    pub next: Rect,
    pub call_out: Rect,
    pub figures: Rect,
    pub keys: Option<Rect>,
    /// Whether the figures and the keys have frames.
    pub has_panels: bool,
    pub rivals: [Option<RivalPlace>; MOST_RIVALS],
}

/// One way of setting a well between its side columns.
#[derive(Clone, Copy)]
struct Station {
    well: Scale,
    wall: usize,
    pieces: Scale,
    /// With no left column, the right one holds everything.
    left: usize,
    right: usize,
    gap: usize,
}

/// From the roomiest to the tightest.
const STATIONS: [Station; 7] = {
    use Scale::{Full, Half};
    [
        Station::new(Full, 2, Full, [BOX, BOX], 1),
        Station::new(Full, 1, Full, [8, 8], 1),
        Station::new(Full, 1, Full, [0, 8], 1),
        Station::new(Full, 1, Half, [0, WORD], 0),
        Station::new(Half, 2, Full, [BOX, BOX], 1),
        Station::new(Half, 1, Half, [8, 8], 1),
        Station::new(Half, 1, Half, [WORD, 4], 0),
    ]
};

impl Station {
    const fn new(well: Scale, wall: usize, pieces: Scale, sides: [usize; 2], gap: usize) -> Self {
        Self {
            well,
            wall,
            pieces,
            left: sides[0],
            right: sides[1],
            gap,
        }
    }

    fn size(self) -> Size {
        let well = Shaft::size(self.well, self.wall, DEPTH);
        let gaps = self.gap * (1 + usize::from(self.left > 0));
        Size::new(self.left + well.width + self.right + gaps, well.height)
    }

    /// Lays itself out from the top left of `area`.
    fn place(self, area: Rect) -> Layout {
        let (left, rest) = area.split_left(self.left);
        let well = rest.split_left(self.gap.min(self.left)).1;
        let shaft = Shaft::new(well, self.well, self.wall, DEPTH);
        let right = area
            .split_left(self.size().width)
            .0
            .split_right(self.right)
            .1;
        // Beside whole squares, the columns start level with the top of the walls.
        let above = if self.well == Scale::Full { 2 } else { 0 };
        let [left, right] = [left, right].map(|column| {
            let rows = column.split_top(shaft.inside.height).0;
            rows.split_top(above).1
        });
        let (framed, step) = (self.left == BOX, self.pieces.rows(2) + 1);
        let rows_for = |pieces: usize| 1 + step * pieces;
        let (hold, next, call_out, figures);
        if self.left == 0 {
            let (rest, below);
            (next, rest) = right.split_top(rows_for(if step == 2 { 4 } else { 3 }));
            (hold, below) = rest.split_top(rows_for(1) - usize::from(step > 2));
            (call_out, figures) = below.split_bottom(4);
        } else {
            let rest;
            (hold, rest) = left.split_top(rows_for(1));
            next = right
                .split_top(rows_for(((right.height - 1) / step).min(5)))
                .0;
            (call_out, figures) = rest.split_bottom(if rest.height >= 14 { 8 } else { 4 });
        }
        Layout {
            shaft,
            scale: self.pieces,
            framed,
            hold,
            next,
            call_out,
            figures,
            keys: None,
            has_panels: false,
            rivals: [None; MOST_RIVALS],
        }
    }
}

impl Layout {
    /// A page that is smaller than the smallest shows a corner of that.
    pub fn new(page: Size, rivals: usize) -> Self {
        let least = Size::SMALLEST;
        let (width, height) = (page.width.max(least.width), page.height.max(least.height));
        let body = Rect::new(0, 1, width, height - 1);
        let rivals = rivals.min(MOST_RIVALS);
        // Rivals get room for half size if they can, and otherwise one column for all of them.
        let columns = rivals.div_ceil(body.height / SMALL.height);
        let fits = |station: &&Station, columns: usize| {
            // A well can do without its floor.
            let size = station.size();
            size.width + columns * SMALL.width <= width && size.height - 1 <= body.height
        };
        let whole_squares = |columns| STATIONS[..4].iter().find(|it| fits(it, columns));
        let station = (whole_squares(columns).or_else(|| whole_squares(columns.min(1))))
            .or_else(|| STATIONS.iter().find(|it| fits(it, columns)))
            .map_or(STATIONS[STATIONS.len() - 1], |station| *station);
        let band = body.middle(width, station.size().height);
        match rivals {
            0 => Self::alone(station, band),
            _ => Self::in_battle(station, band, rivals),
        }
    }

    /// The well is in the middle. Spare room goes to the keys, and then to a panel of figures.
    fn alone(station: Station, band: Rect) -> Self {
        let width = station.size().width;
        let spare = band.width - width;
        if station.left < BOX || spare < 2 * (PANEL + 1) {
            let keys = if spare > KEYS.width {
                KEYS.width + 1
            } else {
                0
            };
            let (own, keys) = band.middle(width + keys, band.height).split_left(width);
            let mut layout = station.place(own);
            layout.keys = (keys.width > 0).then(|| layout.bare_keys(keys.x + 1));
            return layout;
        }
        let mut layout = station.place(band.middle(width, band.height));
        let (hold, next) = (layout.hold, layout.next);
        let rows = layout.figures.bottom() - hold.y;
        let left = Rect::new(hold.x - PANEL - 1, hold.y, PANEL + 1 + BOX, rows);
        let (upper, lower) = left.split_top(if rows >= 16 { 9 } else { 6 });
        layout.figures = upper.split_left(PANEL).0;
        layout.call_out = lower;
        layout.keys = Some(Rect::new(next.right() + 1, next.y, PANEL, KEYS.height + 2));
        layout.has_panels = true;
        layout
    }

    /// The player is on the left and the rivals on the right, and the keys get what is left.
    fn in_battle(station: Station, band: Rect, rivals: usize) -> Self {
        let width = station.size().width;
        let room = Size::new(band.width - width, band.height);
        let large = Shaft::size(Scale::Full, 1, DEPTH).width;
        let is_large = station.well == Scale::Full && rivals * (large + 1) <= room.width;
        let (columns, cell) = match is_large {
            true => (rivals, Size::new(large, room.height)),
            false => grid(room, rivals),
        };
        let gap = (room.width / columns - cell.width).min(1);
        let taken = columns * (cell.width + gap);
        let keys = match room.width - taken > KEYS.width {
            true => KEYS.width + 1,
            false => 0,
        };
        let whole = band.middle(keys + width + taken, band.height);
        let (own, others) = whole.split_left(keys).1.split_left(width);
        let mut layout = station.place(own);
        layout.keys = (keys > 0).then(|| layout.bare_keys(whole.x));
        let rows = rivals.div_ceil(columns);
        let top = others.bottom() - rows * cell.height;
        let slot = |index: usize| {
            let x = others.x + index % columns * (cell.width + gap) + gap;
            Rect::new(
                x,
                top + index / columns * cell.height,
                cell.width,
                cell.height,
            )
        };
        for index in 0..rivals {
            layout.rivals[index] = Some(RivalPlace::new(slot(index), is_large));
        }
        if layout.keys.is_none() && rivals < rows * columns && cell.holds(KEYS) {
            layout.keys = Some(slot(rivals).middle(KEYS.width, KEYS.height));
        }
        layout
    }

    fn bare_keys(&self, x: usize) -> Rect {
        Rect::new(x, self.next.y + 1, KEYS.width, KEYS.height)
    }
}

/// The columns and the size of the cells with which `count` small wells show the most.
fn grid(room: Size, count: usize) -> (usize, Size) {
    let ways = (1..=count).map(|columns| {
        let cell = Size::new(room.width / columns, room.height / count.div_ceil(columns));
        (columns, cell.within(SMALL))
    });
    let ways = ways.filter(|(_, cell)| cell.width >= TINY).rev();
    // The wells are compared by their coarser direction first.
    let best = ways.max_by_key(|(_, cell)| {
        let (across, down) = (cell.width - 2, cell.height - 1);
        (across.min(down), across * down)
    });
    best.unwrap_or((1, room))
}

impl RivalPlace {
    fn new(cell: Rect, is_large: bool) -> Self {
        let (well, plate) = cell.split_bottom(1);
        let shaft = match is_large {
            true => Some(Shaft::new(well, Scale::Full, 1, DEPTH)),
            false => (cell.size() == SMALL).then(|| Shaft::new(well, Scale::Half, 1, DEPTH)),
        };
        Self {
            inside: well.inset(1, 0),
            shaft,
            plate,
        }
    }
}
