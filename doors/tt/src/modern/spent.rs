//! Drops the repeats of a key that began, paused or resumed a game.
//!
//! Enter and P choose Play, Enter resumes and holds a piece, and P pauses and resumes. So one
//! repeat of such a key would do something that the player did not ask for.

use std::time::Duration;

use kit::Key;
use tokio::time::Instant;

use super::options::Command;
use super::rules::Action;
use crate::held::FIRST_REPEAT;

/// A key that has not repeated for this long has been let go, even on an uneven link.
const RELEASE: Duration = Duration::from_millis(300);

pub struct SpentKey {
    /// `None` for the key that began the game, since another page read that.
    key: Option<Key>,
    until: Instant,
}

impl SpentKey {
    pub fn new(key: Option<Key>) -> Self {
        let until = Instant::now() + FIRST_REPEAT;
        Self { key, until }
    }

    /// Notes a key, and says whether it is a repeat. Any other key ends the repeats.
    pub fn repeats(&mut self, key: Key, command: Option<Command>) -> bool {
        let now = Instant::now();
        let is_same = match self.key {
            Some(spent) => spent == key,
            None => matches!(command, Some(Command::Pause | Command::Act(Action::Hold))),
        };
        let is_repeat = is_same && now < self.until;
        self.until = match is_repeat {
            true => self.until.max(now + RELEASE),
            false => now,
        };
        is_repeat
    }

    pub fn may_be_down(&self) -> bool {
        Instant::now() < self.until
    }

    /// Waits afresh for a repeat, after a time in which no keys were read.
    pub fn renew(&mut self) {
        *self = Self::new(self.key);
    }
}
