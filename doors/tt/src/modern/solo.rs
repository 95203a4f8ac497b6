//! The marathon and the sprint, on a game's clock, as a live game and a replay both run them.

use std::time::Duration;

use kit::replay::{Figures, Input, Recording, Rerun, Rules};
use kit::{DoorInfo, Unreadable};
use serde::{Deserialize, Serialize};

use super::rules::{Action, Feat, Millis, Player, TOP_LEVEL, Well, duration, millis};
use super::{MARATHON, SPRINT};

pub const VERSION: u64 = 1;
const ROWS_PER_LEVEL: u32 = 10;

/// Recordings hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Marathon,
    Sprint,
}

impl Mode {
    pub fn table(self) -> &'static DoorInfo {
        match self {
            Self::Marathon => &MARATHON,
            Self::Sprint => &SPRINT,
        }
    }

    /// The rows that finish a game.
    pub fn goal(self) -> u32 {
        match self {
            Self::Marathon => ROWS_PER_LEVEL * u32::from(TOP_LEVEL),
            Self::Sprint => 40,
        }
    }

    fn after_lock(self) -> impl FnMut(&mut Well, Feat) {
        move |well, _| {
            if well.rows >= self.goal() {
                well.end();
            } else if self == Self::Marathon {
                well.level = 1 + (well.rows / ROWS_PER_LEVEL) as u8;
            }
        }
    }
}

/// The options that a recording keeps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub mode: Mode,
}

#[derive(Clone, Debug)]
pub struct Solo {
    pub mode: Mode,
    player: Player,
    /// When it last changed, and so when it ended.
    changed: Millis,
}

impl Solo {
    pub fn new(seed: u64, mode: Mode) -> Self {
        Self {
            mode,
            player: Player::new(seed, 1),
            changed: 0,
        }
    }

    pub fn rerun(recording: &Recording) -> Result<Rerun<Self>, Unreadable> {
        let Setup { mode } = recording.options(VERSION)?;
        Ok(Rerun::new(Self::new(recording.seed, mode), recording))
    }

    pub fn well(&self) -> &Well {
        &self.player.well
    }

    pub fn is_finished(&self) -> bool {
        self.well().rows >= self.mode.goal()
    }

    /// The time played in hundredths of a second, when the game's clock shows `now`.
    pub fn hundredths(&self, now: Duration) -> u32 {
        match self.well().is_over() {
            true => self.changed / 10,
            false => millis(now) / 10,
        }
    }

    pub fn figures(&self, now: Duration) -> Figures {
        let well = self.well();
        let (points, details) = match self.mode {
            Mode::Marathon => (well.score, vec![well.rows.into(), well.pieces.into()]),
            Mode::Sprint => (self.hundredths(now), vec![well.pieces.into()]),
        };
        Figures {
            points: points.into(),
            details,
        }
    }
}

impl Rules for Solo {
    /// The view needs only the state.
    type Event = ();

    fn due(&self) -> Option<Duration> {
        self.player.due().map(duration)
    }

    fn tick(&mut self, _tell: &mut impl FnMut(&Self, ())) {
        if let Some(now) = self.player.due() {
            self.player.tick(now, &mut self.mode.after_lock());
            self.changed = now;
        }
    }

    fn input(&mut self, now: Duration, input: Input, _tell: &mut impl FnMut(&Self, ())) -> bool {
        let (now, after_lock) = (millis(now), &mut self.mode.after_lock());
        let is_taken = Action::of(input).is_some_and(|it| self.player.press(it, now, after_lock));
        if is_taken {
            self.changed = now;
        }
        is_taken
    }
}
