//! Telling what kind of machine a program is for.

/// What the DOS part of a program says when its job is to start a DOS extender.
const EXTENDERS: [&str; 6] = ["DPMI", "RTM.EXE", "DOS/4G", "DOS4GW", "PMODE", "CAUSEWAY"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    RealMode,
    ProtectedMode,
    /// For Windows or OS/2.
    Foreign,
}

pub(crate) fn kind(bytes: &[u8]) -> Kind {
    if !bytes.starts_with(b"MZ") {
        return Kind::RealMode;
    }
    if mentions(bytes.get(..2048).unwrap_or(bytes), "GO32STUB") {
        return Kind::ProtectedMode;
    }
    // A newer format has a DOS program in front, whose header points to the real one.
    let pointer = bytes.get(0x3c..).and_then(<[u8]>::first_chunk);
    let start = pointer.map_or(0, |pointer| u32::from_le_bytes(*pointer) as usize);
    match bytes.split_at_checked(start) {
        Some((stub, [b'P' | b'N' | b'L', b'E', ..] | [b'L', b'X', ..])) if start >= 0x40 => {
            if EXTENDERS.iter().any(|name| mentions(stub, name)) {
                Kind::ProtectedMode
            } else {
                Kind::Foreign
            }
        }
        _ => Kind::RealMode,
    }
}

/// Whether a file has a word in it, in any letter case.
pub(crate) fn mentions(bytes: &[u8], word: &str) -> bool {
    let mut parts = bytes.windows(word.len().max(1));
    parts.any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}
