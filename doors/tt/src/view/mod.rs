//! The game's screen. During play only what moved is drawn, and nothing is allocated.

mod layout;
pub mod outcome;
mod panels;
mod rival;
pub mod shaft;
#[cfg(test)]
mod tests;
pub mod tile;
pub mod title;

use kit::widgets::arcade::Leader;
use kit::{Key, Line, Screen, widgets};

use crate::options::Options;
use crate::rules::{Action, Cleared, Piece, Step, Tetris, WIDTH};
use crate::{DAILY, DOOR};
pub use layout::Layout;
pub use outcome::Outcome;
use panels::{Figures, Keypad};
use rival::RivalWell;
use shaft::Squares;
#[cfg(feature = "bot")]
pub use shaft::places;
use tile::Tile;

/// The figures of the countdown, from 1, each in the squares of one kind.
const DIGITS: [&str; 3] = [
    ".SS\nSSS\n.SS\n.SS\n.SS\n.SS\nSSSS",
    "OOOO\n..OO\n..OO\nOOOO\nOO\nOO\nOOOO",
    "ZZZZ\n..ZZ\n..ZZ\n.ZZZ\n..ZZ\n..ZZ\nZZZZ",
];
/// The square of the well at which a digit begins.
const DIGIT_CORNER: (i8, i8) = (3, 6);
/// Where the countdown starts.
pub const COUNTDOWN: usize = DIGITS.len();

/// Builds a figure of the countdown in a well.
pub fn set_digit(squares: &mut Squares, count: usize) {
    for (x, y, tile) in tile::squares_of(DIGITS[count - 1]) {
        squares.set((DIGIT_CORNER.0 + x as i8, DIGIT_CORNER.1 + y as i8), tile);
    }
}

/// How far a game has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// From [`COUNTDOWN`] to 1.
    Counting(usize),
    /// The level's pieces are dropping.
    Dealing,
    /// For a key, after the level's pieces.
    Waiting,
    Playing,
    Paused,
    Over,
}

/// All that the game's screen shows, and no more, so that it can be drawn again at any size and
/// handed to watchers. Each change is also drawn on the screen that is given with it.
#[derive(Clone)]
pub struct View {
    options: Options,
    stage: Stage,
    squares: Squares,
    figures: Figures,
    /// Where these were drawn, so that only their squares are erased.
    piece: Option<Piece>,
    ghost: Option<Piece>,
    /// Cleared rows stay lit until the next fall, so the flash takes no game time.
    flashing: bool,
    keypad: Keypad,
    is_daily: bool,
    rival: Option<Box<RivalWell>>,
}

impl View {
    pub fn new(game: &Tetris, options: Options) -> Self {
        Self {
            options,
            stage: Stage::Dealing,
            squares: Squares::EMPTY,
            figures: Figures::of(game),
            piece: None,
            ghost: None,
            flashing: false,
            keypad: Keypad::Playing,
            is_daily: false,
            rival: None,
        }
    }

    /// Makes it the daily challenge, with room for the leader's well.
    pub fn set_daily(&mut self, leader: Option<&Leader>) {
        self.is_daily = true;
        self.rival = leader.map(|leader| Box::new(RivalWell::new(leader)));
    }

    /// A moment of a recorded game, whose last step `cleared` rows and obeyed a `pressed` key.
    pub fn recorded(
        game: &Tetris,
        options: Options,
        cleared: Cleared,
        pressed: Option<Action>,
    ) -> Self {
        let mut view = Self::new(game, options);
        view.keypad = Keypad::Recorded(pressed);
        view.squares = Squares::clearing(&game.well, cleared);
        if game.is_over() {
            view.stage = Stage::Over;
        } else if cleared.count() == 0 {
            let ghost = options.ghost.then(|| game.well.landing(game.piece));
            for at in ghost.into_iter().flat_map(Piece::squares) {
                view.squares.set(at, Tile::Ghost);
            }
            for at in game.piece.squares() {
                view.squares.set(at, Tile::Falling(game.piece.kind));
            }
        }
        view
    }

    /// Shows how the leader's game stands.
    pub fn rival(&mut self, screen: &mut Screen, game: &Tetris, with_piece: bool, is_over: bool) {
        if let Some((shaft, rival)) = self.layout(screen).rival.zip(self.rival.as_mut()) {
            rival.follow(game, with_piece, is_over);
            rival.draw(screen, &shaft);
        }
    }

    fn layout(&self, screen: &Screen) -> Layout {
        match self.rival {
            Some(_) => Layout::with_rival(screen.size(), self.options.preview),
            None => Layout::new(screen.size(), self.options.preview),
        }
    }

    /// Goes on to `stage`, on a screen that has had [`View::draw_scenery`].
    pub fn begin(&mut self, screen: &mut Screen, game: &Tetris, stage: Stage) {
        self.stage = stage;
        self.reset(game);
        match stage {
            Stage::Paused => {
                self.squares = Squares::EMPTY;
                self.rival.iter_mut().for_each(|rival| rival.hide());
            }
            Stage::Counting(count) => set_digit(&mut self.squares, count),
            _ => {}
        }
        self.draw_stage(screen);
        if stage == Stage::Playing {
            self.step(screen, game, Step::Moved);
        }
    }

    fn reset(&mut self, game: &Tetris) {
        (self.squares, self.figures) = (Squares::of(&game.well), Figures::of(game));
        (self.piece, self.ghost, self.flashing) = (None, None, false);
    }

    /// Draws everything on a blank screen.
    pub fn draw(&self, screen: &mut Screen) {
        self.draw_scenery(screen);
        self.draw_stage(screen);
    }

    /// Draws what stays the same throughout a game, on a blank screen.
    pub fn draw_scenery(&self, screen: &mut Screen) {
        let layout = self.layout(screen);
        let table = if self.is_daily { &DAILY } else { &DOOR };
        widgets::title_bar(screen, &table.title);
        layout.shaft.draw_pillars(screen);
        panels::frames(screen, &layout, &self.options, self.keypad);

        // A tap on the well moves the piece towards that side, or in the middle turns it.
        let [left, right, rotate, ..] = self.options.controls.keys.0.map(Key::Char);
        let side = layout.shaft.scale.columns(3);
        let (left_side, rest) = layout.shaft.inside.split_left(side);
        let (middle, right_side) = rest.split_right(side);
        for (area, key) in [(left_side, left), (middle, rotate), (right_side, right)] {
            screen.button(area, key);
        }
    }

    /// Draws the rest, over whatever another stage has left.
    fn draw_stage(&self, screen: &mut Screen) {
        let layout = self.layout(screen);
        layout.shaft.draw_floor(screen);
        if let Some((shaft, rival)) = layout.rival.zip(self.rival.as_ref()) {
            shaft.draw_walls(screen);
            rival.draw(screen, &shaft);
        }
        self.draw_changing(screen, &layout);
    }

    fn draw_changing(&self, screen: &mut Screen, layout: &Layout) {
        let (shaft, theme) = (&layout.shaft, screen.theme());
        shaft.draw_squares(screen, &self.squares);
        self.figures.draw(screen, layout);
        match self.stage {
            Stage::Counting(_) => shaft.say(screen, "Get ready"),
            Stage::Waiting => shaft.say(screen, "Press a key to start"),
            Stage::Over => shaft.say(screen, "Game over"),
            Stage::Paused => {
                let lines = [
                    Line::new(theme.key, "Paused"),
                    Line::default(),
                    Line::new(theme.text, "Any key resumes"),
                ];
                screen.paragraphs(shaft.inside.middle(shaft.inside.width, 4), &lines);
            }
            Stage::Dealing | Stage::Playing => {}
        }
    }

    /// Shows the pile and the figures, with no falling piece.
    pub fn pile(&mut self, screen: &mut Screen, game: &Tetris) {
        self.reset(game);
        self.draw_changing(screen, &self.layout(screen));
    }

    /// Shows a piece that has no room to enter.
    pub fn falling(&mut self, screen: &mut Screen, piece: Piece) {
        for at in piece.squares() {
            self.squares.set(at, Tile::Falling(piece.kind));
        }
        self.draw_changing(screen, &self.layout(screen));
    }

    /// Shows what `step` changed.
    pub fn step(&mut self, screen: &mut Screen, game: &Tetris, step: Step) {
        if step == Step::Blocked {
            return;
        }
        if self.flashing {
            self.pile(screen, game);
        }
        let layout = self.layout(screen);
        let shaft = &layout.shaft;
        for old in [self.piece.take(), self.ghost.take()].into_iter().flatten() {
            shaft.paint(screen, &mut self.squares, old.squares(), Tile::Empty);
        }
        if let Step::Locked(piece, cleared) = step {
            shaft.paint(
                screen,
                &mut self.squares,
                piece.squares(),
                Tile::Settled(piece.kind),
            );
            for y in cleared.rows() {
                shaft.paint(
                    screen,
                    &mut self.squares,
                    (0..WIDTH).map(|x| (x, y)),
                    Tile::Flash,
                );
                self.flashing = true;
            }
            self.figures = Figures::of(game);
            self.figures.draw(screen, &layout);
        }
        if self.flashing || game.is_over() {
            return;
        }
        let piece = game.piece;
        if self.options.ghost {
            let ghost = game.well.landing(piece);
            shaft.paint(screen, &mut self.squares, ghost.squares(), Tile::Ghost);
            self.ghost = Some(ghost);
        }
        shaft.paint(
            screen,
            &mut self.squares,
            piece.squares(),
            Tile::Falling(piece.kind),
        );
        self.piece = Some(piece);
    }
}
