//! What a drop file says about the caller, whatever its format.

use serde::Serialize;

use crate::Format;

/// One caller. Every text is a single printable line of at most 64 characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Caller {
    /// The format that this was read from.
    pub format: Format,
    /// The caller's name; never empty.
    pub name: String,
    /// The caller's handle, where the format has one.
    pub alias: Option<String>,
    /// The BBS's own number for the node.
    pub node: Option<u32>,
    /// Never negative. `None` means that there is no limit.
    pub minutes_left: Option<i64>,
    /// The security level, where the format has one.
    pub level: Option<u16>,
    /// Whether the caller may be sent escape codes.
    pub ansi: bool,
    /// Whether the caller can take only 7-bit characters.
    pub seven_bit: bool,
    /// The height of the caller's screen.
    pub rows: Option<u16>,
    /// Bits a second: the port's speed where the file has it, else the connection's.
    pub speed: Option<u32>,
    /// The COM port, from 1.
    pub port: Option<u8>,
    /// The descriptor that the file claims. Several BBSes claim one that is not there.
    pub socket: Option<i32>,
    /// The board's name; in DOOR32.SYS usually its software.
    pub bbs: Option<String>,
    /// The sysop's name.
    pub sysop: Option<String>,
}

impl Caller {
    /// A caller of whom only the name is known, for a format to fill in.
    pub(crate) fn named(format: Format, name: String) -> Self {
        Self {
            format,
            name,
            alias: None,
            node: None,
            minutes_left: None,
            level: None,
            ansi: false,
            seven_bit: false,
            rows: None,
            speed: None,
            port: None,
            socket: None,
            bbs: None,
            sysop: None,
        }
    }

    /// The name to keep scores under: the alias in DOOR32.SYS and CHAIN.TXT, otherwise
    /// the name. BBSes do not agree on what the alias line of DOOR.SYS holds.
    pub fn player_name(&self) -> &str {
        match (self.format, &self.alias) {
            (Format::Door32 | Format::Chain, Some(alias)) => alias,
            _ => &self.name,
        }
    }
}
