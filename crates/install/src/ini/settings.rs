//! Synchronet's words for drop files and for a program's settings. Each may also be a number.

use dropfile::Format;

/// The settings that mean something here, with their bits.
const MULTIUSER: (&str, u32) = ("XTRN_MULTIUSER", 1);
const STARTUPDIR: (&str, u32) = ("XTRN_STARTUPDIR", 1 << 6);
const NATIVE: (&str, u32) = ("XTRN_NATIVE", 1 << 14);
const PAUSE: (&str, u32) = ("XTRN_PAUSE", 1 << 19);
/// The settings that ask for what every DOS door gets anyway.
const GIVEN: [(&str, u32); 8] = [
    ("XTRN_ANSI", 1 << 1),
    ("XTRN_SWAP", 1 << 8),
    ("XTRN_LWRCASE", 1 << 17),
    ("XTRN_SH", 1 << 18),
    ("XTRN_TEMP_DIR", 1 << 24),
    ("XTRN_UART", 1 << 25),
    ("XTRN_FOSSIL", 1 << 26),
    ("XTRN_NODISPLAY", 1 << 27),
];

pub(super) struct Settings {
    bits: u32,
    /// The words that have no effect here.
    pub unused: Vec<String>,
}

impl Settings {
    pub(super) fn parse(text: &str) -> Self {
        let known = [&[MULTIUSER, STARTUPDIR, NATIVE, PAUSE][..], &GIVEN].concat();
        let known_bits = known.iter().fold(0, |all, (_, bit)| all | bit);
        let (mut bits, mut unused) = (0, Vec::new());
        let words = text.split(['|', '+', ',', ' ', '(', ')']);
        for word in words.filter(|word| !word.is_empty()) {
            let named = known.iter().find(|it| it.0.eq_ignore_ascii_case(word));
            let value = named.map(|(_, bit)| *bit).or_else(|| number(word));
            bits |= value.unwrap_or(0);
            if value.is_none_or(|value| value & !known_bits != 0) {
                unused.push(word.to_owned());
            }
        }
        Self { bits, unused }
    }

    pub(super) fn is_multiuser(&self) -> bool {
        self.bits & MULTIUSER.1 != 0
    }

    pub(super) fn wants_drop_file_in_own_folder(&self) -> bool {
        self.bits & STARTUPDIR.1 != 0
    }

    pub(super) fn is_native(&self) -> bool {
        self.bits & NATIVE.1 != 0
    }

    pub(super) fn pauses(&self) -> bool {
        self.bits & PAUSE.1 != 0
    }
}

pub(super) fn number(word: &str) -> Option<u32> {
    match word.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DropFile {
    NotNeeded,
    Written(Format),
    /// DOORFILE.SR, which such doors can make for themselves from DOOR.SYS.
    SolarRealms,
    Unknown,
}

impl DropFile {
    pub(super) fn parse(word: &str) -> Self {
        Self::Written(match &*word.to_ascii_uppercase() {
            "XTRN_NONE" | "0" => return Self::NotNeeded,
            "XTRN_WWIV" | "2" => Format::Chain,
            "XTRN_GAP" | "3" => Format::DoorSys,
            "XTRN_RBBS" | "4" | "XTRN_RBBS1" | "10" => Format::DorInfo,
            "XTRN_WILDCAT" | "5" => Format::CallInfo,
            "XTRN_PCBOARD" | "6" => Format::PcBoard,
            "XTRN_SR" | "9" => return Self::SolarRealms,
            "XTRN_DOOR32" | "12" => Format::Door32,
            _ => return Self::Unknown,
        })
    }

    /// The file to write. In place of one that we cannot, it is the one that most doors take.
    pub(super) fn format(self) -> Option<Format> {
        match self {
            Self::NotNeeded => None,
            Self::Written(format) => Some(format),
            Self::SolarRealms | Self::Unknown => Some(Format::DoorSys),
        }
    }
}
