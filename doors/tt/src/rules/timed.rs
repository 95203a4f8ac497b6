//! The rules on a game's clock, as a live game and a replay both run them.
//!
//! Stored games depend on all of `rules`. `tests/door/recorded` holds some, which must always pass.

use std::ops::Deref;
use std::time::Duration;

use kit::Unreadable;
use kit::replay::{Figures, Input, Recording, Rerun, Rules};
use serde::{Deserialize, Serialize};

use super::{Action, LEVELS, Spin, Step, Tetris};

pub const VERSION: u64 = 1;

/// The options that a recording keeps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub level: i64,
    pub clockwise: bool,
    pub preview: bool,
    pub ghost: bool,
}

impl Setup {
    /// The game before the level's pieces have dropped.
    pub fn empty_well(self, seed: u64) -> Tetris {
        let spin = match self.clockwise {
            true => Spin::Clockwise,
            false => Spin::Anticlockwise,
        };
        Tetris::new(seed, spin)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Fell(Step),
    Acted(Action, Step),
}

#[derive(Clone, Debug)]
pub struct Game {
    tetris: Tetris,
    fall_due: Duration,
}

impl Game {
    pub fn new(seed: u64, setup: Setup) -> Self {
        let mut tetris = setup.empty_well(seed);
        for piece in tetris.opening(setup.level) {
            tetris.place(piece);
        }
        let fall_due = tetris.interval();
        Self { tetris, fall_due }
    }

    pub fn rerun(recording: &Recording) -> Result<(Rerun<Self>, Setup), Unreadable> {
        let setup: Setup = recording.options(VERSION)?;
        if !LEVELS.contains(&setup.level) {
            return Err(Unreadable::Damaged);
        }
        let game = Self::new(recording.seed, setup);
        Ok((Rerun::new(game, recording), setup))
    }

    pub fn figures(&self) -> Figures {
        Figures {
            points: self.score.into(),
            details: vec![self.pieces().into(), self.rows.into()],
        }
    }

    /// Does the actions that are allowed now. A new piece starts the clock afresh.
    fn act(&mut self, now: Duration, tell: &mut impl FnMut(&Self, Event)) {
        while !self.is_over()
            && let Some(&action) = self.tetris.waiting.first()
            && let Some(step) = self.tetris.act()
        {
            if matches!(step, Step::Locked(..)) {
                self.fall_due = now + self.interval();
            }
            tell(self, Event::Acted(action, step));
        }
    }
}

impl Rules for Game {
    type Event = Event;

    fn due(&self) -> Option<Duration> {
        (!self.is_over()).then_some(self.fall_due)
    }

    fn tick(&mut self, tell: &mut impl FnMut(&Self, Event)) {
        let (now, step) = (self.fall_due, self.tetris.fall());
        self.fall_due = now + self.interval();
        tell(self, Event::Fell(step));
        self.act(now, tell);
    }

    fn input(&mut self, now: Duration, input: Input, tell: &mut impl FnMut(&Self, Event)) -> bool {
        let action = Action::ALL.into_iter().find(|&it| it as Input == input);
        let is_taken = action.is_some_and(|action| self.tetris.press(action));
        self.act(now, tell);
        is_taken
    }
}

impl Deref for Game {
    type Target = Tetris;

    fn deref(&self) -> &Tetris {
        &self.tetris
    }
}
