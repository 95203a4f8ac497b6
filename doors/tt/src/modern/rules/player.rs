//! A well that is played from a terminal, where keys repeat, arrive late and are never let go.
//!
//! A terminal repeats a held key after 220 to 660 ms, and from then on every 30 to 90 ms. The first
//! repeat of a hard drop looks just like a second press, so it waits to see whether another
//! follows. This is part of the rules because only they know, without delay, that a piece locked.
//!
//! The classic's `held.rs` does the like outside its rules, on the wall clock, and may be tuned.
//! This copy is frozen, because replays hold every key and run it again.

use serde::{Deserialize, Serialize};

use super::{Action, Feat, Millis, Step, Well};

/// Longer than a keyboard takes between repeats, and shorter than a finger between presses.
const REPEAT: Millis = 100;
/// Longer than a keyboard waits before its first repeat.
const FIRST_REPEAT: Millis = 750;
/// A key that comes this soon after a piece locked by itself was pressed before the player knew.
const UNAWARE: Millis = 350;
/// A soft drop that has not repeated for this long has been let go, even on an uneven link.
const RELEASE: Millis = 200;

/// What became of the last hard drop, and when it came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Fate {
    Obeyed(Millis),
    Doubted(Millis),
    Repeat(Millis),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub well: Well,
    /// The key that may still be down.
    last: Action,
    /// Only while that is the hard drop.
    fate: Option<Fate>,
    /// Until when that key counts as held over from a piece that locked by itself.
    stale_until: Millis,
    /// Until when a hard drop counts as meant for that piece.
    late_until: Millis,
    /// When the last soft drop came, and by when it repeats if it is held.
    soft_at: Millis,
    soft_until: Millis,
}

/// What the owner of a well does between the lock of one piece and the entry of the next.
pub trait OnLock: FnMut(&mut Well, Feat) {}
impl<F: FnMut(&mut Well, Feat)> OnLock for F {}

impl Player {
    /// A hard drop may be down already, from before the game.
    pub fn new(seed: u64, level: u8) -> Self {
        Self {
            well: Well::new(seed, level),
            last: Action::HardDrop,
            fate: Some(Fate::Repeat(0)),
            stale_until: 0,
            late_until: 0,
            soft_at: 0,
            soft_until: 0,
        }
    }

    /// When to call [`Player::tick`]; `None` once the game is over.
    pub fn due(&self) -> Option<Millis> {
        let due = self.well.due()?;
        Some(self.drop_due().map_or(due, |drop| drop.min(due)))
    }

    fn drop_due(&self) -> Option<Millis> {
        match self.fate {
            Some(Fate::Doubted(at)) => Some(at + REPEAT),
            _ => None,
        }
    }

    pub fn tick(&mut self, now: Millis, on_lock: &mut impl OnLock) {
        if self.drop_due().is_some_and(|due| due <= now) {
            self.settle(now, on_lock);
        } else if let Step::Locked(feat) = self.well.tick(now) {
            (self.stale_until, self.late_until) = (now + UNAWARE, now + UNAWARE);
            if matches!(self.last, Action::SoftDrop | Action::Sink) {
                self.stale_until = self.stale_until.max(self.soft_until);
            }
            // A drop that still waits was meant for this piece.
            self.fate = self.fate.map(|_| Fate::Repeat(now));
            on_lock(&mut self.well, feat);
            self.well.enter_next(now);
        }
    }

    /// Takes a key, and says whether that changed anything.
    pub fn press(&mut self, action: Action, now: Millis, on_lock: &mut impl OnLock) -> bool {
        let is_new = std::mem::replace(&mut self.last, action) != action;
        if is_new {
            // Another key ends the repeats, so a drop that was in doubt was a real one.
            self.settle(now, on_lock);
            (self.fate, self.stale_until) = (None, 0);
        }
        match action {
            Action::HardDrop => {
                self.fate = Some(self.judge_drop(now));
                if let Some(Fate::Obeyed(_)) = self.fate {
                    self.act(action, now, on_lock);
                }
                true
            }
            Action::SoftDrop | Action::Sink => {
                let is_repeat = !is_new && now < self.soft_at + REPEAT;
                let wait = if is_repeat { RELEASE } else { FIRST_REPEAT };
                (self.soft_at, self.soft_until) = (now, now + wait);
                if now < self.stale_until {
                    self.stale_until = self.late_until.max(now + RELEASE);
                } else {
                    self.act(action, now, on_lock);
                }
                true
            }
            Action::Left | Action::Right if now < self.stale_until => false,
            _ => self.act(action, now, on_lock) || is_new,
        }
    }

    /// Does an action at once, for a program, which holds no keys down.
    pub fn act(&mut self, action: Action, now: Millis, on_lock: &mut impl OnLock) -> bool {
        let step = self.well.act(action, now);
        if let Step::Locked(feat) = step {
            on_lock(&mut self.well, feat);
            self.well.enter_next(now);
        }
        step != Step::Blocked
    }

    fn judge_drop(&self, now: Millis) -> Fate {
        match self.fate {
            _ if now < self.late_until => Fate::Repeat(now),
            None => Fate::Obeyed(now),
            Some(Fate::Obeyed(at)) if now >= at + FIRST_REPEAT => Fate::Obeyed(now),
            Some(Fate::Doubted(_)) => Fate::Repeat(now),
            Some(Fate::Repeat(at)) if now < at + REPEAT => Fate::Repeat(now),
            // A gap in the repeats may be the line's, however long it is.
            Some(_) => Fate::Doubted(now),
        }
    }

    /// Obeys a drop that is in doubt.
    fn settle(&mut self, now: Millis, on_lock: &mut impl OnLock) {
        if let Some(Fate::Doubted(at)) = self.fate {
            self.fate = Some(Fate::Obeyed(at));
            self.act(Action::HardDrop, now, on_lock);
        }
    }
}
