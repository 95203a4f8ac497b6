//! Who may enter a door, and for how long.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Section;

/// A caller's level, until the sysop or the BBS says otherwise.
pub const USUAL_LEVEL: u16 = 30;
/// The most that a drop file can carry.
pub const LEVELS: RangeInclusive<u16> = 0..=32_767;

#[derive(Clone, Copy, Debug)]
pub struct EntryRules {
    /// The least that may enter.
    pub level: u16,
    pub guests: bool,
    /// For each caller.
    pub time_per_day: Option<Duration>,
}

impl EntryRules {
    pub(super) const OPEN: Self = Self {
        level: 0,
        guests: true,
        time_per_day: None,
    };

    pub(super) fn changed_by(self, section: &mut Section) -> Self {
        let minutes: Option<u64> = section.number("minutes_per_day", 1..=1440);
        let time = minutes.map(|minutes| Duration::from_secs(60 * minutes));
        Self {
            level: section.number("level", LEVELS).unwrap_or(self.level),
            guests: section.flag("guests").unwrap_or(self.guests),
            time_per_day: time.or(self.time_per_day),
        }
    }
}
