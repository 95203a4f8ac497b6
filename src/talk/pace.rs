//! Rate limits that hold across calls and processes.
//!
//! Each speaker has a few numbers in `run/talk`: for each kind of act, the time until which their
//! past acts are being paid off. So hanging up, or calling twice, gains nothing.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::net::IpAddr;
use std::os::unix::fs::FileExt;
use std::sync::{Mutex, PoisonError};

use crate::ids::PlayerId;

const MINUTE: i64 = 60_000;
/// Guests, and players, whose numbers differ by a multiple of this share their limits.
const SLOTS: u64 = 1 << 16;
const KINDS: u64 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Act {
    /// With the number that is allowed in a minute.
    Line(u32),
    Page,
    EnterRoom,
    /// Changing whom one ignores, of which every process is told.
    Ignore,
}

impl Act {
    /// Its place among a speaker's numbers, the milliseconds that one costs, and how many may
    /// come at once.
    fn terms(self) -> (u64, i64, i64) {
        match self {
            Self::Line(count) => (
                0,
                MINUTE / i64::from(count.max(1)),
                count.div_ceil(2).into(),
            ),
            Self::Page => (1, 5 * MINUTE, 2),
            Self::EnterRoom => (2, MINUTE / 4, 8),
            Self::Ignore => (3, MINUTE / 20, 20),
        }
    }
}

/// Whose limits an act counts against.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot(u64);

impl Slot {
    pub fn of_player(id: PlayerId) -> Self {
        Self(id.0.unsigned_abs() % SLOTS * 2)
    }

    /// Guests from one address are one speaker, and so are those from one IPv6 network.
    pub fn of_guest(address: Option<IpAddr>) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        match address.map(|address| address.to_canonical()) {
            Some(IpAddr::V4(address)) => address.octets().hash(&mut hasher),
            Some(IpAddr::V6(address)) => address.octets()[..8].hash(&mut hasher),
            None => {}
        }
        Self(hasher.finish() % SLOTS * 2 + 1)
    }
}

pub(super) struct Pace(Mutex<File>);

impl Pace {
    pub fn new(file: File) -> Self {
        Self(Mutex::new(file))
    }

    /// Counts the act, or else says in how many seconds it will be allowed. `now` is in Unix
    /// milliseconds. Two processes that ask at the same instant may be charged for one act.
    pub fn take(&self, slot: Slot, act: Act, now: i64) -> Result<(), u64> {
        let (kind, cost, burst) = act.terms();
        let (offset, mut bytes) = ((slot.0 * KINDS + kind) * 8, [0; 8]);
        let file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.read_at(&mut bytes, offset).ok();
        // A clock that is set back must not silence anyone for longer than a burst would.
        let limit = now + cost * burst;
        let owed = i64::from_le_bytes(bytes).clamp(now, limit);
        let wait = owed + cost - limit;
        let owed = if wait > 0 { owed } else { owed + cost };
        file.write_all_at(&owed.to_le_bytes(), offset).ok();
        match wait {
            ..=0 => Ok(()),
            _ => Err(wait.unsigned_abs().div_ceil(1000)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOON: i64 = 1_800_000_000_000;

    fn allowed(pace: &Pace, slot: Slot, now: i64) -> usize {
        (0..100)
            .filter(|_| pace.take(slot, Act::Line(20), now).is_ok())
            .count()
    }

    #[test]
    fn half_a_minutes_lines_may_come_at_once_and_the_rest_in_time() {
        let (pace, owl) = (
            Pace::new(tempfile::tempfile().unwrap()),
            Slot::of_player(PlayerId(1)),
        );
        assert_eq!(allowed(&pace, owl, NOON), 10);
        assert_eq!(pace.take(owl, Act::Line(20), NOON), Err(3));
        assert_eq!(pace.take(owl, Act::Page, NOON), Ok(()));
        assert_eq!(allowed(&pace, Slot::of_player(PlayerId(2)), NOON), 10);
        assert_eq!(allowed(&pace, owl, NOON + 6000), 2);
        assert_eq!(allowed(&pace, owl, NOON + 60 * MINUTE), 10);
    }

    #[test]
    fn a_clock_that_is_set_back_silences_nobody_for_long() {
        let (pace, owl) = (
            Pace::new(tempfile::tempfile().unwrap()),
            Slot::of_player(PlayerId(1)),
        );
        allowed(&pace, owl, NOON);
        assert_eq!(allowed(&pace, owl, NOON - 60 * MINUTE), 0);
        assert_eq!(allowed(&pace, owl, NOON - 59 * MINUTE), 10);
    }

    #[test]
    fn guests_of_one_network_share_a_limit() {
        let pace = Pace::new(tempfile::tempfile().unwrap());
        let counts = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1"]
            .map(|address| allowed(&pace, Slot::of_guest(address.parse().ok()), NOON));
        assert_eq!(counts, [10, 0, 10]);
    }
}
