//! A sysop's .ANS file. No control character may reach a caller from it.

#![no_main]

use doorsrv::ansi_art::Art;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(Art(rows)) = Art::parse(bytes) {
        assert!((1..=500).contains(&rows.len()));
        assert!(!rows.iter().flatten().any(|cell| cell.ch().is_control()));
    }
});
