//! Whether a game was played by hand, and so may be ranked.

use std::time::Duration;

use super::{LEVELS, Word};

/// A letter at 250 words a minute.
pub const QUICKEST_LETTER: Duration = Duration::from_millis(48);
/// How far a player may get ahead of that.
pub const GRACE: Duration = Duration::from_secs(1);
/// Each pause is time to prepare the words that were showing.
const MOST_PAUSES: u32 = 5;

#[derive(Clone, Debug, Default)]
pub struct Referee {
    /// When the quickest typist would have finished the same words, starting each the moment that
    /// it appeared. A slow line only makes keys later, so keys that arrive in bursts never beat this.
    quickest: Duration,
    pauses: u32,
    /// Why the game is not ranked.
    pub foul: Option<&'static str>,
}

impl Referee {
    pub fn finished(&mut self, word: &Word, now: Duration) {
        let typing = QUICKEST_LETTER * word.text.len() as u32;
        self.quickest = self.quickest.max(word.appeared) + typing;
        if self.quickest > now + GRACE {
            self.call("Typing at over 250 WPM is not ranked.");
        }
    }

    pub fn skipped_to(&mut self, level: u64) {
        if level > *LEVELS.end() as u64 {
            self.call("A jump past level 22 is not ranked.");
        }
    }

    pub fn paused(&mut self) {
        if self.pauses_left() == 0 {
            self.call("Over five pauses are not ranked.");
        }
        self.pauses = self.pauses.saturating_add(1);
    }

    pub fn pauses_left(&self) -> u32 {
        MOST_PAUSES.saturating_sub(self.pauses)
    }

    fn call(&mut self, foul: &'static str) {
        self.foul.get_or_insert(foul);
    }
}
