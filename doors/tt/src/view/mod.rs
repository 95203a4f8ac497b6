//! The game's screen. During play only what moved is drawn, and nothing is allocated.

mod panels;
pub mod tile;
pub mod title;

use kit::{Color, Line, Rect, Screen, Style, art, thousands, widgets};

use crate::options::Options;
use crate::rules::{Cleared, DEPTH, Piece, ROWS, Step, Tetris, WIDTH};
use crate::{DOOR, THEME};
use tile::Tile;

/// The inside of the well.
const WELL: Rect = Rect::new(30, 3, 2 * WIDTH as usize, DEPTH as usize);

/// The column and row on the screen of a square in the well.
pub fn place(x: i8, y: i8) -> (usize, usize) {
    let row = WELL.y.saturating_add_signed(y.into());
    (WELL.x + 2 * x as usize, row)
}

fn square(screen: &mut Screen, (x, y): (i8, i8), tile: Tile) {
    let (x, y) = place(x, y);
    tile.draw(screen, x, y);
}

fn paint(screen: &mut Screen, piece: Piece, tile: Tile) {
    for at in piece.squares() {
        square(screen, at, tile);
    }
}

/// Draws a piece that has not come to rest.
pub fn falling(screen: &mut Screen, piece: Piece) {
    paint(screen, piece, Tile::Falling(piece.kind));
}

/// The game's screen. It remembers where it drew the piece, so that it erases only those cells.
pub struct View {
    options: Options,
    piece: Option<Piece>,
    ghost: Option<Piece>,
    /// Cleared rows stay lit until the next fall, so the flash takes no game time.
    flashing: bool,
}

impl View {
    /// Draws all but the pieces.
    pub fn new(screen: &mut Screen, game: &Tetris, options: Options) -> Self {
        screen.clear();
        widgets::title_bar(screen, &DOOR.title);
        walls(screen);
        floor(screen, "");
        panels::frames(screen, &options);
        panels::figures(screen, game, &options);
        Self {
            options,
            piece: None,
            ghost: None,
            flashing: false,
        }
    }

    /// Draws the pile and the figures, with no falling piece.
    pub fn pile(&mut self, screen: &mut Screen, game: &Tetris) {
        for y in ROWS {
            for x in 0..WIDTH {
                let tile = game.well.get(x, y).map_or(Tile::Empty, Tile::Settled);
                square(screen, (x, y), tile);
            }
        }
        panels::figures(screen, game, &self.options);
        (self.piece, self.ghost, self.flashing) = (None, None, false);
    }

    /// Shows what `step` changed.
    pub fn step(&mut self, screen: &mut Screen, game: &Tetris, step: Step) {
        if step == Step::Blocked {
            return;
        }
        if self.flashing {
            self.pile(screen, game);
        }
        for old in [self.piece.take(), self.ghost.take()].into_iter().flatten() {
            paint(screen, old, Tile::Empty);
        }
        if let Step::Locked(piece, cleared) = step {
            paint(screen, piece, Tile::Settled(piece.kind));
            self.flash(screen, cleared);
            panels::figures(screen, game, &self.options);
        }
        if self.flashing || game.is_over() {
            return;
        }
        if self.options.ghost {
            let ghost = game.well.landing(game.piece);
            paint(screen, ghost, Tile::Ghost);
            self.ghost = Some(ghost);
        }
        falling(screen, game.piece);
        self.piece = Some(game.piece);
    }

    fn flash(&mut self, screen: &mut Screen, cleared: Cleared) {
        for y in cleared.rows() {
            (0..WIDTH).for_each(|x| square(screen, (x, y), Tile::Flash));
            self.flashing = true;
        }
    }
}

/// Two pillars that grow solid towards the floor, with a warning light on top.
fn walls(screen: &mut Screen) {
    let rich = screen.look().has_color_blocks();
    for depth in 0..WELL.height {
        let (left, right, style) = match depth {
            _ if !rich => (" |", "| ", THEME.heading),
            0 => ("▄█", "█▄", Color::LightRed.ink()),
            1..=5 => ("░▒", "▒░", THEME.border),
            6..=12 => ("▒▓", "▓▒", THEME.border),
            _ => ("▓█", "█▓", THEME.border),
        };
        screen.text(WELL.x - 2, WELL.y + depth, left, style);
        screen.text(WELL.x + WELL.width, WELL.y + depth, right, style);
    }
}

/// Draws the floor, with a message on it unless that is empty.
pub fn floor(screen: &mut Screen, message: &str) {
    let y = WELL.y + WELL.height;
    if screen.look().has_color_blocks() {
        let area = Rect::new(WELL.x - 2, y, WELL.width + 4, 1);
        screen.fill(area, '█', THEME.border);
    } else {
        screen.text(WELL.x - 1, y, "+====================+", THEME.heading);
    }
    if !message.is_empty() {
        screen.centered(y, &format!(" {message} "), THEME.bar);
    }
}

/// Blanks the well.
pub fn paused(screen: &mut Screen) {
    let (x, y) = place(0, ROWS.start);
    screen.fill(Rect::new(x, y, WELL.width, ROWS.len()), ' ', Style::NORMAL);
    screen.centered(WELL.y + 8, "Paused", Color::Yellow.ink());
    floor(screen, "Any key resumes");
}

/// The page after a game.
pub fn result(screen: &mut Screen, game: &Tetris, level: i64, verdict: &[Line]) {
    let x = screen.area().center(art::logo_width("GAME OVER"));
    art::logo(screen, x, 2, "GAME OVER", Color::Cyan, Color::Blue);
    title::pile(screen);
    let area = Rect::new(8, 8, 64, 9);
    art::panel(screen, area, "Your game");
    art::rule(screen, area.x + 4, area.y + 3, area.width - 8, THEME.base);
    let [score, pieces, rows] = [game.score, game.pieces(), game.rows].map(|n| thousands(n.into()));
    let figures =
        format!("Score {{{score}}}    Level {{{level}}}    Pieces {{{pieces}}}    Rows {{{rows}}}");
    let figures = Line::marked(&figures, Style::NORMAL, Color::Yellow.ink());
    screen.centered_line(area.y + 2, &figures);
    for (y, line) in (area.y + 4..).zip(verdict) {
        screen.centered_line(y, line);
    }
}
