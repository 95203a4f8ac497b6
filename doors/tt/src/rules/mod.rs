//! The rules of tt. There is no clock here: the owner calls [`Tetris::fall`] once every
//! [`Tetris::interval`], and no key changes that.

mod piece;
#[cfg(test)]
mod tests;
mod timed;
mod well;

use std::ops::RangeInclusive;
use std::time::Duration;

use arrayvec::ArrayVec;
use kit::Dice;

pub use piece::{Kind, Piece, Spin};
pub use timed::{Event, Game, Setup, VERSION};
pub use well::{Cleared, DEPTH, ROWS, WIDTH, Well};

pub const LEVELS: RangeInclusive<i64> = -10..=20;
const ROW_POINTS: u32 = 10;
const FIRST_INTERVAL: Duration = Duration::from_millis(200);
const SPEED_UP: Duration = Duration::from_micros(100);
const ACTIONS_PER_ROW: u8 = 4;
const MAX_WAITING: usize = 32;
/// Enough to reach a wall from the entry. More are a held key, which must not pile up.
const MAX_REPEATS: usize = 5;
/// A higher pile can stop the first piece before the player may steer it.
const MAX_OPENING_HEIGHT: i8 = DEPTH - 4;
const OPENING_TRIES: usize = 10_000;

/// What a player can do to the falling piece. Recordings hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Left = 0,
    Right = 1,
    Rotate = 2,
    Drop = 3,
}

impl Action {
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Rotate, Self::Drop];
}

/// What came of a fall or an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Moved,
    Blocked,
    /// The piece came to rest here, and the next has entered.
    Locked(Piece, Cleared),
}

#[derive(Clone, Debug)]
pub struct Tetris {
    pub well: Well,
    pub piece: Piece,
    pub next: Piece,
    pub score: u32,
    pub rows: u32,
    /// How many of each kind have come to rest.
    pub counts: [u32; Kind::ALL.len()],
    spin: Spin,
    waiting: ArrayVec<Action, MAX_WAITING>,
    actions_left: u8,
    over: bool,
    dice: Dice,
}

impl Tetris {
    pub fn new(seed: u64, spin: Spin) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            well: Well::default(),
            piece: Piece::random(&mut dice),
            next: Piece::random(&mut dice),
            score: 0,
            rows: 0,
            counts: Default::default(),
            spin,
            waiting: ArrayVec::new(),
            actions_left: 0,
            over: false,
            dice,
        }
    }

    /// The pieces that a level drops before play, each where it lands. Give them to
    /// [`Tetris::place`] in order. A tower that leaves no room to play is dealt again.
    pub fn opening(&mut self, level: i64) -> Vec<Piece> {
        let mut deals = (0..OPENING_TRIES).map(|_| deal(level, &mut self.dice));
        deals.find_map(|pieces| pieces).unwrap_or_default()
    }

    /// Adds a piece to the pile, and scores it.
    pub fn place(&mut self, piece: Piece) -> Cleared {
        let cleared = self.well.settle(piece);
        self.counts[piece.kind as usize] += 1;
        self.rows += cleared.count();
        self.score += piece.kind.points() + ROW_POINTS * cleared.count();
        cleared
    }

    pub fn pieces(&self) -> u32 {
        self.counts.iter().sum()
    }

    /// The time that a piece spends on each row.
    pub fn interval(&self) -> Duration {
        FIRST_INTERVAL.saturating_sub(SPEED_UP * self.pieces())
    }

    pub fn is_over(&self) -> bool {
        self.over
    }

    /// Moves the piece down a row, or locks it if it cannot go.
    pub fn fall(&mut self) -> Step {
        if self.shift(self.piece.moved(0, 1)) == Step::Blocked {
            // Whatever still waits was meant for this piece.
            self.waiting.clear();
            return self.lock();
        }
        if self.piece.y >= 0 {
            self.actions_left = ACTIONS_PER_ROW;
        }
        Step::Moved
    }

    /// Queues an action for [`Tetris::act`], and says whether there was room for it.
    pub fn press(&mut self, action: Action) -> bool {
        let repeats = self.waiting.iter().rev().take_while(|&&a| a == action);
        repeats.count() < MAX_REPEATS && self.waiting.try_push(action).is_ok()
    }

    /// Does the oldest waiting action, if the piece is in the well and this row allows one more.
    pub fn act(&mut self) -> Option<Step> {
        let left = self.actions_left.checked_sub(1)?;
        let action = self.waiting.pop_at(0)?;
        self.actions_left = left;
        Some(match action {
            Action::Left => self.shift(self.piece.moved(-1, 0)),
            Action::Right => self.shift(self.piece.moved(1, 0)),
            Action::Rotate => self.shift(self.piece.turned(self.spin)),
            Action::Drop => self.lock(),
        })
    }

    fn shift(&mut self, to: Piece) -> Step {
        if !self.well.fits(to) {
            return Step::Blocked;
        }
        self.piece = to;
        Step::Moved
    }

    fn lock(&mut self) -> Step {
        let landed = self.well.landing(self.piece);
        let cleared = self.place(landed);
        self.piece = std::mem::replace(&mut self.next, Piece::random(&mut self.dice));
        self.actions_left = 0;
        self.over = self.well.height() >= DEPTH || !self.well.fits(self.piece);
        Step::Locked(landed, cleared)
    }
}

/// One try at a level's pieces; `None` if they pile up too high.
fn deal(level: i64, dice: &mut Dice) -> Option<Vec<Piece>> {
    let mut well = Well::default();
    let drop_one = |_| {
        let mut piece = Piece::random(dice);
        if level > 0 {
            let columns = (0..WIDTH).map(|x| piece.moved(x - piece.x, 0));
            let fitting: Vec<Piece> = columns.filter(|&piece| well.fits(piece)).collect();
            piece = *dice.pick(&fitting)?;
        }
        let landed = well.landing(piece);
        well.settle(landed);
        (well.height() <= MAX_OPENING_HEIGHT).then_some(landed)
    };
    (0..level.abs()).map(drop_one).collect()
}
