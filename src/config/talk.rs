//! `[talk]`.

use std::time::Duration;

use super::Section;

#[derive(Clone, Copy, Debug)]
pub struct TalkConfig {
    pub enabled: bool,
    /// Whether guests may write.
    pub guests: bool,
    pub lines_per_minute: u32,
    /// Never true while talk is switched off.
    pub has_room: bool,
    /// How long a page waits for the sysop. `None` if nobody may page.
    pub page_time: Option<Duration>,
}

impl TalkConfig {
    pub(super) fn read(section: &mut Section) -> Self {
        let enabled = section.flag("enabled").unwrap_or(true);
        let seconds: u32 = section.number("page_seconds", 0..=600).unwrap_or(60);
        Self {
            enabled,
            guests: section.flag("guests").unwrap_or(false),
            lines_per_minute: section.number("lines_per_minute", 1..=600).unwrap_or(20),
            has_room: section.flag("chat_room").unwrap_or(true) && enabled,
            page_time: (enabled && seconds > 0).then(|| Duration::from_secs(seconds.into())),
        }
    }
}
