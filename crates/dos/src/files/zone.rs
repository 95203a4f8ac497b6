//! The time zone in which DOS sees the times of files.

use std::time::SystemTime;

use chrono::{DateTime, Local, NaiveDateTime, TimeDelta};

/// How far the machine's clock is ahead of UTC.
#[derive(Clone, Copy, Debug)]
pub struct Zone(pub TimeDelta);

impl Default for Zone {
    /// The host's own.
    fn default() -> Self {
        Self(TimeDelta::seconds(
            Local::now().offset().local_minus_utc().into(),
        ))
    }
}

impl Zone {
    /// A host timestamp, as the machine's clock would have shown it.
    pub fn local_time(self, seconds: impl Into<i64>) -> NaiveDateTime {
        // DOS has no date outside these bounds, and chrono has none for the most distant.
        let time = DateTime::from_timestamp(seconds.into().clamp(0, 1 << 33), 0);
        let local = time.and_then(|time| time.naive_utc().checked_add_signed(self.0));
        local.unwrap_or_default()
    }

    pub fn host_time(self, local: NaiveDateTime) -> Option<SystemTime> {
        Some(local.checked_sub_signed(self.0)?.and_utc().into())
    }
}
