//! A well with its piece, its ghost and its garbage meter, at any size down to a miniature.

use kit::matches::Contestant;
use kit::{Color, Line, Rect, Screen, Style};

use super::layout::RivalPlace;
use crate::modern::rules::{Cleared, Piece, Pile, Square, Well};
use crate::rules::{DEPTH, ROWS, WIDTH};
use crate::view::shaft::{Scale, Shaft, Squares};
use crate::view::tile::{self, Tile};

/// Words across a well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Banner {
    Ready,
    Paused,
    /// It also says that the sprint is no longer ranked.
    PausedSprint,
    Over,
    Finished,
    KnockedOut,
    Winner,
    /// Its caller has lost the line.
    Away,
}

impl Banner {
    /// Its words, from the longest to the shortest, and their colour.
    fn wording(self) -> (&'static [&'static str], Color) {
        match self {
            Self::Ready => (&[" Get ready "], Color::Blue),
            Self::Paused | Self::PausedSprint => (&["Paused"], Color::Blue),
            Self::Over => (&["G A M E  O V E R", "GAME OVER"], Color::Red),
            Self::Finished => (&["F I N I S H E D", "FINISHED"], Color::Green),
            Self::KnockedOut => (&["KNOCKED OUT", "K.O.", "X"], Color::Red),
            Self::Winner => (&["W I N N E R", "WINNER", "WIN", "*"], Color::Green),
            Self::Away => (&["LINE LOST", "AWAY", "?"], Color::Magenta),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct WellPicture {
    pub squares: Squares,
    pub banner: Option<Banner>,
    /// The rows of garbage that are ready to rise, and all that are coming.
    pub incoming: (u8, u8),
    /// Its place in a battle's lineup.
    pub seat: Option<usize>,
    /// Whether the player's next garbage goes here.
    pub is_target: bool,
}

/// The squares of a pile.
pub fn pile(pile: &Pile) -> Squares {
    clearing(pile, Cleared::default())
}

/// The pile as it was just before the `cleared` rows vanished, with them lit.
fn clearing(pile: &Pile, cleared: Cleared) -> Squares {
    let (mut squares, mut from) = (Squares::EMPTY, DEPTH);
    for y in ROWS.rev() {
        if cleared.contains(y) {
            (0..WIDTH).for_each(|x| squares.set((x, y), Tile::Flash));
            continue;
        }
        from -= 1;
        if pile.row(from) == 0 {
            continue;
        }
        for x in 0..WIDTH {
            let tile = match pile.get(x, from) {
                None => continue,
                Some(Square::Piece(kind)) => Tile::Settled(kind),
                Some(Square::Garbage) => Tile::Garbage,
                Some(Square::Stone) => Tile::Stone,
            };
            squares.set((x, y), tile);
        }
    }
    squares
}

impl WellPicture {
    pub fn new(well: &Well, with_ghost: bool) -> Self {
        let mut squares = clearing(&well.pile, well.flash.unwrap_or_default().0);
        let mut paint = |piece: Piece, tile| {
            let shown = piece
                .squares()
                .into_iter()
                .filter(|at| ROWS.contains(&at.1));
            shown.for_each(|at| squares.set(at, tile));
        };
        if let Some(piece) = well.piece() {
            if with_ghost && well.flash.is_none() {
                paint(well.pile.landing(piece), Tile::Shadow(piece.kind));
            }
            paint(piece, Tile::Falling(piece.kind));
        }
        Self {
            squares,
            banner: None,
            incoming: (0, 0),
            seat: None,
            is_target: false,
        }
    }

    /// Whether drawing this over `other` leaves nothing of it behind.
    pub fn has_same_frame(&self, other: &Self) -> bool {
        (self.banner, self.seat, self.is_target) == (other.banner, other.seat, other.is_target)
    }

    /// Draws it in a shaft that is blank, or that has the `shown` picture.
    pub fn draw_own(&self, screen: &mut Screen, shaft: &Shaft, shown: Option<&Self>) {
        if shown.is_none_or(|shown| shown.incoming != self.incoming) {
            shaft.draw_pillars(screen);
            self.draw_meter(screen, shaft.inside, shaft.scale.rows(DEPTH as usize));
        }
        let before = shown.map_or(&Squares::EMPTY, |shown| &shown.squares);
        shaft.draw_changes(screen, &self.squares, before);
        self.draw_banner(screen, shaft.inside);
    }

    /// Draws the floor of the player's own well, which in a battle bears the name.
    pub fn draw_floor(&self, screen: &mut Screen, shaft: &Shaft, lineup: &[Contestant]) {
        shaft.draw_floor(screen);
        match shaft.floor() {
            _ if self.banner == Some(Banner::Ready) => shaft.say(screen, "Get ready"),
            Some(floor) => self.draw_plate(screen, floor, lineup),
            None => {}
        }
    }

    pub fn draw_rival(&self, screen: &mut Screen, place: &RivalPlace, shown: Option<&Self>) {
        let inside = place.inside;
        let rows = match place.shaft {
            Some(shaft) => shaft.scale.rows(DEPTH as usize).min(inside.height),
            None => inside.height,
        };
        if shown.is_none_or(|shown| shown.incoming != self.incoming) {
            match place.shaft {
                Some(shaft) if shaft.scale == Scale::Full => shaft.draw_pillars(screen),
                // Thin walls keep small wells apart.
                _ => {
                    for x in [inside.x - 1, inside.right()] {
                        let wall = Rect::new(x, inside.bottom() - rows, 1, rows);
                        screen.fill(wall, '│', screen.theme().highlight());
                    }
                }
            }
            self.draw_meter(screen, inside, rows);
        }
        let before = shown.map_or(&Squares::EMPTY, |shown| &shown.squares);
        match place.shaft {
            Some(shaft) => shaft.draw_changes(screen, &self.squares, before),
            None => self.draw_miniature(screen, inside),
        }
        self.draw_banner(screen, inside);
    }

    /// Each half of a cell shows one of the settled squares that it stands for, if there is any.
    fn draw_miniature(&self, screen: &mut Screen, area: Rect) {
        let span = |index: usize, count: usize, all: i8| {
            let edge = |index| (index * all as usize / count) as i8;
            edge(index)..edge(index + 1)
        };
        for (column, x) in (area.x..area.right()).enumerate() {
            let spot = |half: usize| {
                let places = span(half, 2 * area.height, DEPTH)
                    .flat_map(|y| span(column, area.width, WIDTH).map(move |x| (x, y)));
                let mut tiles = places.map(|(x, y)| self.squares.get(x, y));
                let is_settled = |tile: &Tile| tile.is_solid() && !matches!(tile, Tile::Falling(_));
                tiles.find(is_settled).unwrap_or(Tile::Empty)
            };
            for row in 0..area.height {
                let cell = tile::stacked(screen.look(), spot(2 * row), spot(2 * row + 1));
                screen.set(x, area.y + row, cell);
            }
        }
    }

    /// The garbage that is coming climbs the left wall, of which so many `rows` are the well's depth.
    fn draw_meter(&self, screen: &mut Screen, inside: Rect, rows: usize) {
        let height = |count: u8| {
            (usize::from(count) * rows)
                .div_ceil(DEPTH as usize)
                .min(rows)
        };
        let (ready, all) = (height(self.incoming.0), height(self.incoming.1));
        for step in 0..all {
            let (ch, color) = match (step < ready, screen.look().has_color_blocks()) {
                (true, true) => ('█', Color::LightRed),
                (false, true) => ('█', Color::Yellow),
                (true, false) => ('!', Color::White),
                (false, false) => ('^', Color::Yellow),
            };
            screen.put(inside.x - 1, inside.bottom() - 1 - step, ch, color.ink());
        }
    }

    fn draw_banner(&self, screen: &mut Screen, inside: Rect) {
        let Some(banner) = self.banner.filter(|&banner| banner != Banner::Ready) else {
            return;
        };
        let ((wordings, color), theme) = (banner.wording(), screen.theme());
        let (row, style) = (inside.middle(inside.width, 1), Color::White.on(color));
        screen.fill(row, ' ', style);
        if let Some(words) = wordings.iter().find(|words| words.len() <= row.width) {
            screen.text(row.center(words.len()), row.y, words, style);
        }
        if let Banner::Paused | Banner::PausedSprint = banner {
            let below = inside.split_top(row.bottom() + 1 - inside.y).1;
            let mut lines = vec![Line::marked("{Enter} resumes", theme.text, theme.key)];
            if banner == Banner::PausedSprint {
                lines.push(Line::new(theme.key, "Sprint not ranked"));
            }
            screen.paragraphs(below, &lines);
        }
    }

    /// The name of whoever plays this well, if it is in a battle.
    pub fn draw_plate(&self, screen: &mut Screen, plate: Rect, lineup: &[Contestant]) {
        let Some(contestant) = self.seat.and_then(|seat| lineup.get(seat)) else {
            return;
        };
        let (style, mark): (Style, _) = match self.is_target {
            true => (Color::Yellow.on(Color::Red), ">"),
            false => (screen.theme().bar, ""),
        };
        screen.fill(plate, ' ', style);
        // The last cell of a screen is never shown.
        let is_in_corner =
            (plate.right(), plate.bottom()) == (screen.size().width, screen.size().height);
        let row = plate.split_right(usize::from(is_in_corner)).0;
        let name = contestant.who(row.width.saturating_sub(mark.len()));
        let words = format!("{mark}{name}");
        let words = text::fit(&words, row.width);
        screen.text(row.center(words.chars().count()), row.y, words, style);
    }
}
