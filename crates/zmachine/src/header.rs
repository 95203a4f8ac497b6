//! Where things are in the first 64 bytes of a story.

pub const SIZE: usize = 64;

pub const VERSION: usize = 0x00;
pub const FLAGS_1: usize = 0x01;
pub const RELEASE: usize = 0x02;
pub const START: usize = 0x06;
pub const DICTIONARY: usize = 0x08;
pub const OBJECTS: usize = 0x0a;
pub const GLOBALS: usize = 0x0c;
pub const STATIC_BASE: usize = 0x0e;
pub const FLAGS_2: usize = 0x10;
pub const SERIAL: usize = 0x12;
pub const ABBREVIATIONS: usize = 0x18;
pub const LENGTH: usize = 0x1a;
pub const CHECKSUM: usize = 0x1c;
pub const INTERPRETER: usize = 0x1e;
pub const ROWS: usize = 0x20;
pub const WIDTH: usize = 0x22;
pub const HEIGHT: usize = 0x24;
pub const FONT_SIZE: usize = 0x26;
pub const ROUTINE_OFFSET: usize = 0x28;
pub const STRING_OFFSET: usize = 0x2a;
pub const COLOURS: usize = 0x2c;
pub const TERMINATORS: usize = 0x2e;
pub const PRINTED_WIDTH: usize = 0x30;
pub const STANDARD: usize = 0x32;
pub const ALPHABET: usize = 0x34;
pub const EXTENSION: usize = 0x36;

/// The unit in which the header gives the file's length.
pub fn length_unit(version: u8) -> usize {
    match version {
        1..=3 => 2,
        4 | 5 => 4,
        _ => 8,
    }
}

/// The length in bytes that a story's header claims, or 0 in an early story that gives none.
pub fn length(story: &[u8]) -> usize {
    usize::from(word(story, LENGTH)) * length_unit(story[VERSION])
}

/// The unit of a packed address.
pub fn packing(version: u8) -> usize {
    match version {
        1..=3 => 2,
        4..=7 => 4,
        _ => 8,
    }
}

/// The big-endian word at `at`, or 0 beyond the end.
pub fn word(bytes: &[u8], at: usize) -> u16 {
    match bytes.get(at..at + 2) {
        Some(&[high, low]) => u16::from_be_bytes([high, low]),
        _ => 0,
    }
}

/// The sum that the header's checksum should equal.
pub fn checksum(story: &[u8]) -> u16 {
    let body = story.iter().skip(SIZE);
    body.fold(0, |sum, &byte| sum.wrapping_add(byte.into()))
}
