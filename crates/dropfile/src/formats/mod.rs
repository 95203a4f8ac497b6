//! One module for each format, and the choice among them.

mod callinfo;
mod chain;
pub(crate) mod door32;
pub(crate) mod door_sys;
mod dorinfo;
pub(crate) mod pcboard;

use std::path::Path;

use crate::error::Problem;
use crate::fields::Lines;
use crate::{Caller, Error, Format, Handoff};

/// Reads the caller from a drop file's bytes. The name in `path` gives the format, and
/// for DORINFOx.DEF the node; the disk is not touched.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Caller, Error> {
    let caller = match Format::of(path) {
        Some(Format::DoorSys) => door_sys::parse(&Lines::new(bytes)),
        Some(Format::PcBoard) => pcboard::parse(bytes),
        Some(Format::DorInfo) => dorinfo::parse(path, &Lines::new(bytes)),
        Some(Format::CallInfo) => callinfo::parse(&Lines::new(bytes)),
        Some(Format::Door32) => door32::parse(&Lines::new(bytes)),
        Some(Format::Chain) => chain::parse(&Lines::new(bytes)),
        None => Err(Problem::UnknownName),
    };
    caller.map_err(|problem| problem.at(path))
}

/// Makes a drop file for a hosted door: its usual file name, and its bytes.
///
/// Each node needs a folder of its own, because the name is the same for all of them.
pub fn write(format: Format, handoff: &Handoff) -> (String, Vec<u8>) {
    let call = &handoff.tidied();
    let (name, bytes) = match format {
        Format::DoorSys => ("DOOR.SYS", door_sys::write(call)),
        Format::PcBoard => ("PCBOARD.SYS", pcboard::write(call)),
        // Doors disagree on the name for a higher node, but all of them look for this one.
        Format::DorInfo => ("DORINFO1.DEF", dorinfo::write(call)),
        Format::CallInfo => ("CALLINFO.BBS", callinfo::write(call)),
        // Its specification asks for lower case on Unix.
        Format::Door32 => ("door32.sys", door32::write(call)),
        Format::Chain => ("CHAIN.TXT", chain::write(call)),
    };
    (name.to_owned(), bytes)
}
