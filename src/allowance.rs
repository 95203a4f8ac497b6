//! The time that a caller has, and the minutes that doors add to it.

use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use term::TimeLimit;

/// Won minutes come here and nowhere else. The terminal counts down `limit`, and the end of the
/// call reads [`Allowance::minutes_won`] to settle with the BBS and the player's daily time.
#[derive(Debug)]
pub struct Allowance {
    pub limit: TimeLimit,
    won: AtomicU16,
}

impl Allowance {
    pub fn new(time: Duration) -> Self {
        Self {
            limit: TimeLimit::after(time),
            won: AtomicU16::new(0),
        }
    }

    pub fn win(&self, minutes: u16) {
        self.won.store(
            self.minutes_won().saturating_add(minutes),
            Ordering::Relaxed,
        );
        self.limit.extend(Duration::from_mins(minutes.into()));
    }

    pub fn minutes_won(&self) -> u16 {
        self.won.load(Ordering::Relaxed)
    }
}
