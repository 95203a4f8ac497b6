//! The SAUCE record that art editors add to the end of a file.

use super::WIDTH;

pub(super) const RECORD_SIZE: usize = 128;
pub(super) const COMMENT_SIZE: usize = 64;
const DATA_TYPE: usize = 94;
const COLUMNS: usize = 96;
const COMMENT_LINES: usize = 104;
const FLAGS: usize = 105;
const FONT: usize = 106;

/// What the record says about showing the art.
pub(super) struct Sauce {
    pub width: usize,
    /// Whether blinking means a bright background.
    pub ice: bool,
    /// Whether it was drawn in an Amiga's font, which is Latin-1.
    pub amiga: bool,
}

/// The art without its record and comments, and what the record says.
pub(super) fn split(file: &[u8]) -> (&[u8], Sauce) {
    let split = file.split_last_chunk::<RECORD_SIZE>();
    let Some((body, record)) = split.filter(|(_, record)| record.starts_with(b"SAUCE")) else {
        let (width, ice, amiga) = (WIDTH, false, false);
        return (file, Sauce { width, ice, amiga });
    };
    let comments_size = 5 + COMMENT_SIZE * usize::from(record[COMMENT_LINES]);
    let (art, comments) = body.split_at(body.len().saturating_sub(comments_size));
    let columns = u16::from_le_bytes([record[COLUMNS], record[COLUMNS + 1]]);
    let sauce = Sauce {
        width: match (record[DATA_TYPE], columns) {
            (1, 1..) => columns.into(),
            _ => WIDTH,
        },
        ice: record[FLAGS] & 1 == 1,
        amiga: record[FONT..].to_ascii_lowercase().starts_with(b"amiga"),
    };
    (
        if comments.starts_with(b"COMNT") {
            art
        } else {
            body
        },
        sauce,
    )
}
