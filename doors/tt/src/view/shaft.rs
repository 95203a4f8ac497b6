//! The well as it stands on a screen: its walls, its floor and the squares between them.

use kit::{Color, Line, Rect, Screen, Size, Style};

use super::tile::{self, Tile};
use crate::rules::{Cleared, DEPTH, ROWS, WIDTH, Well};

/// The colour of the walls and the floor, which no piece has.
const STONE: Style = Color::DarkGray.ink();

/// How large a square is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Two columns by one row.
    Full,
    /// One column by half a row.
    Half,
}

impl Scale {
    /// The columns that so many squares take.
    pub const fn columns(self, squares: usize) -> usize {
        match self {
            Self::Full => 2 * squares,
            Self::Half => squares,
        }
    }

    /// The rows that so many squares take.
    pub const fn rows(self, squares: usize) -> usize {
        match self {
            Self::Full => squares,
            Self::Half => squares.div_ceil(2),
        }
    }

    /// Draws the square in `row` of a stack of squares, at a column and row of the screen.
    /// `stack` gives the square in any row, since two may share the cell.
    pub fn draw(
        self,
        screen: &mut Screen,
        at: (usize, usize),
        row: i8,
        stack: impl Fn(i8) -> Tile,
    ) {
        match self {
            Self::Full => stack(row).draw(screen, at.0, at.1),
            Self::Half => {
                let cell = tile::stacked(screen.look(), stack(row & !1), stack(row | 1));
                screen.set(at.0, at.1, cell);
            }
        }
    }
}

/// What every square of the well shows.
#[derive(Clone, PartialEq, Eq)]
pub struct Squares([[Tile; WIDTH as usize]; (ROWS.end - ROWS.start) as usize]);

impl Squares {
    pub const EMPTY: Self = Self([[Tile::Empty; _]; _]);

    pub fn of(well: &Well) -> Self {
        let mut squares = Self::EMPTY;
        for (x, y) in places() {
            squares.set((x, y), well.get(x, y).map_or(Tile::Empty, Tile::Settled));
        }
        squares
    }

    /// The well as it was just before the `cleared` rows vanished, with them lit.
    pub fn clearing(well: &Well, cleared: Cleared) -> Self {
        let mut squares = Self::of(well);
        let full = Vec::from_iter(cleared.rows().map(|y| (y - ROWS.start) as usize));
        for &row in full.iter().rev() {
            squares.0.copy_within(1..=row, 0);
            squares.0[row] = [Tile::Flash; _];
        }
        squares
    }

    pub fn get(&self, x: i8, y: i8) -> Tile {
        self.0[(y - ROWS.start) as usize][x as usize]
    }

    pub fn set(&mut self, (x, y): (i8, i8), tile: Tile) {
        self.0[(y - ROWS.start) as usize][x as usize] = tile;
    }
}

/// The column and row of every square, in reading order.
pub fn places() -> impl Iterator<Item = (i8, i8)> {
    ROWS.flat_map(|y| (0..WIDTH).map(move |x| (x, y)))
}

#[derive(Clone, Copy, Debug)]
pub struct Shaft {
    pub scale: Scale,
    /// Between the walls, with as many of the rows above the well as there is room for.
    pub inside: Rect,
    /// How thick each wall is.
    wall: usize,
    has_floor: bool,
}

impl Shaft {
    /// What a shaft takes that is so many squares deep, with its floor.
    pub const fn size(scale: Scale, wall: usize, depth: usize) -> Size {
        let width = scale.columns(WIDTH as usize) + 2 * wall;
        Size::new(width, scale.rows(depth) + 1)
    }

    /// A shaft from the top left of `area`. If that is too low the floor goes first, and then
    /// the top.
    pub fn new(area: Rect, scale: Scale, wall: usize, depth: usize) -> Self {
        let (width, rows) = (scale.columns(WIDTH as usize), scale.rows(depth));
        Self {
            scale,
            inside: Rect::new(area.x + wall, area.y, width, rows.min(area.height)),
            wall,
            has_floor: rows < area.height,
        }
    }

    /// The column and row on the screen of a square, if it shows.
    pub fn place(&self, x: i8, y: i8) -> Option<(usize, usize)> {
        let from_floor = self.scale.rows((DEPTH - y) as usize);
        let row = self.inside.height.checked_sub(from_floor)?;
        let column = self.scale.columns(x as usize);
        Some((self.inside.x + column, self.inside.y + row))
    }

    pub fn draw_square(&self, screen: &mut Screen, squares: &Squares, (x, y): (i8, i8)) {
        if let Some(at) = self.place(x, y) {
            self.scale.draw(screen, at, y, |y| squares.get(x, y));
        }
    }

    /// The same for squares that are all `tile`, whose cells at full scale are worked out only once.
    fn draw_alike(
        &self,
        screen: &mut Screen,
        squares: &Squares,
        places: impl IntoIterator<Item = (i8, i8)>,
        tile: Tile,
    ) {
        let places = places.into_iter();
        if self.scale == Scale::Half {
            return places.for_each(|at| self.draw_square(screen, squares, at));
        }
        let cells = tile.cells(screen.look());
        for (column, row) in places.filter_map(|(x, y)| self.place(x, y)) {
            screen.set_all(column, row, cells);
        }
    }

    /// Makes some squares into `tile`, and draws them.
    pub fn paint(
        &self,
        screen: &mut Screen,
        squares: &mut Squares,
        places: impl IntoIterator<Item = (i8, i8)> + Clone,
        tile: Tile,
    ) {
        (places.clone().into_iter()).for_each(|at| squares.set(at, tile));
        self.draw_alike(screen, squares, places, tile);
    }

    pub fn draw_squares(&self, screen: &mut Screen, squares: &Squares) {
        for (y, row) in ROWS.zip(&squares.0) {
            let mut x = 0;
            for alike in row.chunk_by(Tile::eq) {
                let columns = x..x + alike.len() as i8;
                x = columns.end;
                self.draw_alike(screen, squares, columns.map(|x| (x, y)), alike[0]);
            }
        }
    }

    /// Draws only the squares that differ from those that are `shown`.
    pub fn draw_changes(&self, screen: &mut Screen, squares: &Squares, shown: &Squares) {
        for (y, (row, old)) in ROWS.zip(squares.0.iter().zip(&shown.0)) {
            for (x, (tile, old)) in (0..).zip(row.iter().zip(old)) {
                if tile != old {
                    self.draw_square(screen, squares, (x, y));
                }
            }
        }
    }

    pub fn draw_walls(&self, screen: &mut Screen) {
        self.draw_pillars(screen);
        self.draw_floor(screen);
    }

    /// Two pillars that grow solid towards the floor, with a warning light on top.
    pub fn draw_pillars(&self, screen: &mut Screen) {
        let (rich, inside) = (screen.look().has_color_blocks(), self.inside);
        let line = screen.theme().text;
        let top = self.place(0, 0).map_or(inside.y, |(_, row)| row);
        for y in top..inside.bottom() {
            let (inner_first, style) = match 3 * (y - top) / (inside.bottom() - top) {
                _ if !rich => ("|", line),
                _ if y == top => ("▀", Color::Yellow.on(Color::Red)),
                0 => ("▒░", STONE),
                1 => ("▓▒", STONE),
                _ => ("▓▓", STONE),
            };
            for (out, ch) in inner_first.chars().take(self.wall).enumerate() {
                screen.put(inside.x - 1 - out, y, ch, style);
                screen.put(inside.right() + out, y, ch, style);
            }
        }
    }

    pub fn draw_floor(&self, screen: &mut Screen) {
        let (rich, line) = (screen.look().has_color_blocks(), screen.theme().text);
        match self.floor() {
            Some(floor) if rich => screen.fill(floor, '▓', STONE),
            Some(floor) => {
                screen.fill(floor.inset(self.wall - 1, 0), '+', line);
                screen.fill(floor.inset(self.wall, 0), '=', line);
            }
            None => {}
        }
    }

    pub fn floor(&self) -> Option<Rect> {
        let (x, width) = (self.inside.x - self.wall, self.inside.width + 2 * self.wall);
        self.has_floor
            .then_some(Rect::new(x, self.inside.bottom(), width, 1))
    }

    /// Writes on the floor, or at the top of the well if it does not fit there.
    pub fn say(&self, screen: &mut Screen, message: &str) {
        let (theme, width) = (screen.theme(), message.len() + 2);
        match self.floor().filter(|floor| width <= floor.width) {
            Some(floor) => {
                let message = format!(" {message} ");
                screen.text(floor.center(width), floor.y, &message, theme.bar)
            }
            None => screen.paragraphs(self.inside, &[Line::new(theme.strong, message)]),
        };
    }
}
