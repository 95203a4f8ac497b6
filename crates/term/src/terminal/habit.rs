//! The Enter that follows a menu key on a plain terminal.
//!
//! Some clients send only whole lines, and some people press Enter by habit. That Enter belongs to
//! the key. A caller who has shown no such habit means each Enter for the next prompt.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use crate::Key;

/// Longer than a habit takes, and shorter than reading the next page.
const SOON: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Habit {
    /// The caller presses Enter after a menu key, or has not yet shown otherwise.
    #[default]
    Possible,
    /// A menu key has been pressed, and an Enter before this moment belongs to it.
    Awaited(Instant),
    Absent,
}

impl Habit {
    /// Notes a menu key, and takes its Enter from the keys typed `ahead` if that has come.
    pub(super) fn answered(&mut self, ahead: &mut VecDeque<Key>, now: Instant) {
        *self = match (*self, ahead.front()) {
            (_, Some(Key::Enter)) => {
                ahead.pop_front();
                Self::Possible
            }
            (Self::Absent, _) | (_, Some(_)) => Self::Absent,
            (_, None) => Self::Awaited(now + SOON),
        };
    }

    /// Whether a key that has just come belongs to the one before.
    pub(super) fn takes(&mut self, key: Key, now: Instant) -> bool {
        let Self::Awaited(until) = *self else {
            return false;
        };
        let belongs = key == Key::Enter && now < until;
        *self = if belongs {
            Self::Possible
        } else {
            Self::Absent
        };
        belongs
    }
}
