//! `[limits]` and `[access]`.

use std::time::Duration;

use super::{Networks, Section};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub nodes: u16,
    /// Where no drop file gives the time.
    pub time_per_day: Duration,
    pub idle: Duration,
    pub per_address: usize,
    /// Connections that have not logged in.
    pub waiting: usize,
    pub login: Duration,
    /// Wrong passwords from one address before it is banned.
    pub wrong_passwords: usize,
    pub ban: Duration,
    /// From one address.
    pub signups_per_day: usize,
}

impl Limits {
    pub(super) fn read(section: &mut Section) -> Self {
        let minutes = |minutes: u64| Duration::from_secs(60 * minutes);
        let nodes = section.number("nodes", 1..=50_000).unwrap_or(250);
        Self {
            nodes,
            time_per_day: minutes(section.number("minutes_per_day", 1..=1440).unwrap_or(60)),
            idle: minutes(section.number("idle_minutes", 1..=1440).unwrap_or(5)),
            per_address: section.number("per_address", 1..=1_000_000).unwrap_or(8),
            waiting: section
                .number("waiting", 1..=1_000_000)
                .unwrap_or(usize::from(nodes) + 100),
            login: Duration::from_secs(section.number("login_seconds", 1..=3600).unwrap_or(120)),
            wrong_passwords: section.number("wrong_passwords", 1..=1000).unwrap_or(10),
            ban: minutes(section.number("ban_minutes", 1..=525_600).unwrap_or(15)),
            signups_per_day: section
                .number("signups_per_day", 0..=1_000_000)
                .unwrap_or(10),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Access {
    /// Empty lets everyone call.
    pub allow: Networks,
    pub deny: Networks,
    pub guests: bool,
}

impl Access {
    pub(super) fn read(section: &mut Section) -> Self {
        Self {
            allow: Networks::read(section, "allow").unwrap_or_default(),
            deny: Networks::read(section, "deny").unwrap_or_default(),
            guests: section.flag("guests").unwrap_or(true),
        }
    }
}
