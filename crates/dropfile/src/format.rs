//! The six formats and the names that they go by.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// The choices, for error messages.
pub(crate) const CHOICES: &str =
    "DOOR.SYS, PCBOARD.SYS, DORINFO1.DEF, CALLINFO.BBS, DOOR32.SYS or CHAIN.TXT";

/// A drop file format.
///
/// When a BBS writes several files, the first in this order is read, because it says most about
/// the caller. Changing the order would change the names under which callers have their scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    /// Mystic's DOOR32.SYS.
    Door32,
    /// GAP's DOOR.SYS, and DoorWay's short file of the same name.
    DoorSys,
    /// WWIV's CHAIN.TXT.
    Chain,
    /// PCBoard's binary PCBOARD.SYS.
    PcBoard,
    /// DORINFOx.DEF, from RBBS and RemoteAccess.
    DorInfo,
    /// Wildcat! 2's CALLINFO.BBS.
    CallInfo,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [
        Self::DoorSys,
        Self::PcBoard,
        Self::DorInfo,
        Self::CallInfo,
        Self::Door32,
        Self::Chain,
    ];

    /// The format that a file of this name has, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        if dorinfo_node_mark(name).is_some() {
            return Some(Self::DorInfo);
        }
        let has_name = |format: &Self| format.name().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(has_name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::DoorSys => "DOOR.SYS",
            Self::PcBoard => "PCBOARD.SYS",
            Self::DorInfo => "DORINFO.DEF",
            Self::CallInfo => "CALLINFO.BBS",
            Self::Door32 => "DOOR32.SYS",
            Self::Chain => "CHAIN.TXT",
        }
    }
}

/// The `x` of `DORINFOx.DEF`, which may be empty or several characters long.
pub(crate) fn dorinfo_node_mark(file_name: &str) -> Option<&str> {
    let (stem, extension) = file_name.split_once('.')?;
    let (prefix, mark) = stem.split_at_checked("DORINFO".len())?;
    let fits = prefix.eq_ignore_ascii_case("DORINFO")
        && extension.eq_ignore_ascii_case("DEF")
        && mark.len() <= 5
        && (mark.chars().all(|ch| ch.is_ascii_hexdigit())
            || matches!(mark.as_bytes(), [letter] if letter.is_ascii_alphabetic()));
    fits.then_some(mark)
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A word that names no format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a drop file format; use {CHOICES}")]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    /// Takes a file name in any case, with or without its dot and extension.
    fn from_str(word: &str) -> Result<Self, UnknownFormat> {
        let name = word.trim().replace('#', "x");
        let is_dorinfo = |name: &str| dorinfo_node_mark(name).is_some();
        if is_dorinfo(&name) || is_dorinfo(&format!("{name}.DEF")) {
            return Ok(Self::DorInfo);
        }
        let goes_by_name = |format: &Self| {
            let full = format.name();
            let stem = full.split('.').next().unwrap_or(full);
            [full, stem, &full.replace('.', "")]
                .iter()
                .any(|spelling| spelling.eq_ignore_ascii_case(&name))
        };
        let format = Self::ALL.into_iter().find(goes_by_name);
        format.ok_or_else(|| UnknownFormat(word.to_owned()))
    }
}
