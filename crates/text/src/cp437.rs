//! Code page 437, the character set of the IBM PC and of BBS terminals.

use oem_cp::code_table::{DECODING_TABLE_CP437, ENCODING_TABLE_CP437};

/// The character that `byte` stands for. Bytes below 128 are ASCII, controls included.
pub fn to_char(byte: u8) -> char {
    oem_cp::decode_char_complete_table(byte, &DECODING_TABLE_CP437)
}

/// The byte for `ch`, if the code page has one.
pub fn from_char(ch: char) -> Option<u8> {
    oem_cp::encode_char_checked(ch, &ENCODING_TABLE_CP437)
}

/// Reads a whole string.
pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(to_char).collect()
}

/// Writes a whole string, with the nearest ASCII for what the code page lacks.
pub fn encode(text: &str) -> Vec<u8> {
    text.chars()
        .map(|ch| from_char(ch).unwrap_or_else(|| crate::ascii(ch)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(encode(&decode(&bytes)), bytes);
    }

    #[test]
    fn a_missing_letter_loses_only_its_accent() {
        assert_eq!(encode("Łé"), b"L\x82");
    }
}
