//! What we tell a door that we host, in the forms that old doors can take.

use chrono::{NaiveDateTime, Timelike};

use crate::fields::tidy;

/// Stands where a format wants the caller's password.
pub(crate) const NO_PASSWORD: &str = "NONE";
pub(crate) const SPEED: &str = "38400";
pub(crate) const LOCATION: &str = "Online";
pub(crate) const PHONE: &str = "000-000-0000";
pub(crate) const BIRTH_DATE: &str = "01/01/70";

/// How a hosted door reaches its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Standard input and output.
    Stdio,
    /// An inherited socket with this descriptor.
    Socket(i32),
    /// A COM port, as under a DOS emulator.
    Com(u8),
}

/// One call, as a hosted door should see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handoff {
    /// Given as both the name and the alias.
    pub name: String,
    /// The caller's node.
    pub node: u32,
    /// Many doors keep a player's record under this number, and take 1 for the sysop.
    pub user_number: u32,
    /// The security level. Many doors give sysop powers to high ones.
    pub level: u16,
    /// A field in seconds holds at most 546 of these.
    pub minutes_left: u32,
    /// Whether the door may send escape codes.
    pub ansi: bool,
    /// The height of the caller's screen.
    pub rows: u16,
    /// The width of the caller's screen.
    pub columns: u16,
    /// The board's name.
    pub bbs: String,
    /// The sysop's name.
    pub sysop: String,
    /// How the door reaches the caller.
    pub channel: Channel,
    /// The board's local time.
    pub now: NaiveDateTime,
}

impl Handoff {
    /// A copy whose texts cannot add or shift a line.
    pub(crate) fn tidied(&self) -> Self {
        let or = |text: &str, fallback: &str| tidy(text).unwrap_or_else(|| fallback.to_owned());
        Self {
            name: or(&self.name, "Guest"),
            bbs: or(&self.bbs, "BBS"),
            sysop: or(&self.sysop, "Sysop"),
            ..*self
        }
    }

    pub(crate) fn seconds_left(&self) -> u32 {
        self.minutes_left.saturating_mul(60)
    }

    /// The COM port to name. It is never 0, which sends a door to its local screen.
    pub(crate) fn port(&self) -> u8 {
        match self.channel {
            Channel::Com(port) => port.max(1),
            Channel::Stdio | Channel::Socket(_) => 1,
        }
    }

    pub(crate) fn date(&self) -> String {
        self.now.format("%m/%d/%y").to_string()
    }

    pub(crate) fn time(&self) -> String {
        self.now.format("%H:%M").to_string()
    }

    pub(crate) fn seconds_since_midnight(&self) -> u32 {
        self.now.num_seconds_from_midnight()
    }
}

/// `number`, held to what a DOS door's 16-bit integers take without overflowing.
pub(crate) fn capped(number: impl Into<u32>) -> i16 {
    i16::try_from(number.into()).unwrap_or(i16::MAX)
}

/// A DOS text file: CP437, with CR LF after every line.
pub(crate) fn dos_text(lines: &[&dyn std::fmt::Display]) -> Vec<u8> {
    let text: String = lines.iter().map(|line| format!("{line}\r\n")).collect();
    text::cp437::encode(&text)
}
