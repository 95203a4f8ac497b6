//! A terminal's keys and reports. None may put a control character into a caller's text.

#![no_main]

use term::{Charset, Key, KeyDecoder, Token};

/// Stands for a pause that is long enough to end a sequence.
const PAUSE: u8 = 0x1c;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for charset in [Charset::Cp437, Charset::Utf8, Charset::Ascii] {
        let mut decoder = KeyDecoder::default();
        let mut tokens = Vec::new();
        let mut emit = |token| tokens.push(token);
        for &byte in bytes {
            match byte {
                PAUSE => decoder.expire(&mut emit),
                _ => decoder.push(byte, charset, &mut emit),
            }
        }
        decoder.expire(&mut emit);
        assert_eq!(decoder.patience(), None);
        assert!(tokens.len() <= bytes.len());
        let is_control = |token| matches!(token, Token::Key(Key::Char(ch)) if ch.is_control());
        assert!(!tokens.into_iter().any(is_control));
    }
});
