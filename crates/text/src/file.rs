//! The one place where the bytes of a text file become text.

use crate::{cp437, windows1252};

/// Reads a file as an editor saved it: UTF-8 or UTF-16 with or without a byte-order mark, or
/// else CP437 or Windows-1252, whichever makes more sense. The text stops at a Ctrl-Z and every
/// line ends in `\n`. Blank lines are kept, so line numbers stay true.
pub fn decode(bytes: &[u8]) -> String {
    with_plain_line_ends(&decode_raw(bytes, windows1252::or_cp437))
}

/// The same for a file that DOS reads, which is never Windows-1252.
pub fn decode_dos(bytes: &[u8]) -> String {
    with_plain_line_ends(&decode_raw(bytes, cp437::decode))
}

/// The same with its line ends as they are, and read by `code_page` if it is not Unicode.
pub fn decode_raw(bytes: &[u8], code_page: fn(&[u8]) -> String) -> String {
    let single_bytes = |bytes: &[u8]| {
        // Whatever follows a Ctrl-Z is padding, and must not decide the encoding.
        let body = bytes.split(|&byte| byte == 0x1a).next().unwrap_or_default();
        str::from_utf8(body).map_or_else(|_| code_page(body), str::to_owned)
    };
    let mut text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [a, 0, b, 0, ..] if *a != 0 && *b != 0 => utf16(bytes, u16::from_le_bytes),
        [0, a, 0, b, ..] if *a != 0 && *b != 0 => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => single_bytes(rest),
        _ => single_bytes(bytes),
    };
    if let Some(end) = text.find('\x1a') {
        text.truncate(end);
    }
    text.trim_end_matches('\0').replace('\u{feff}', "")
}

fn with_plain_line_ends(text: &str) -> String {
    // CR CR LF is what a DOS file becomes when a second program converts it again.
    text.replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, _) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let clean = "Café\n\nbar\n";
        let le: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let be: Vec<u8> = clean.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let saved: [&[u8]; 10] = [
            b"Caf\xe9\r\n\r\nbar\r\n",
            b"\xef\xbb\xbfCaf\xc3\xa9\r\n\r\nbar\r\n",
            b"Caf\x82\r\n\r\nbar\r\n\x1a\x1a",
            b"Caf\xc3\xa9\r\rbar\r\x1a\xff",
            b"Caf\xc3\xa9\r\r\n\r\r\nbar\r\r\n",
            b"Caf\xc3\xa9\n\nbar\n\0\0",
            &[b"\xff\xfe", &le[..]].concat(),
            &[b"\xfe\xff", &be[..]].concat(),
            &le,
            &be,
        ];
        for bytes in saved {
            assert_eq!(decode(bytes), clean, "{bytes:x?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_bytes_give_text_with_plain_line_ends(bytes: Vec<u8>) {
            prop_assert!(!decode(&bytes).contains(['\r', '\x1a']));
        }
    }
}
