//! One file, read as each format of drop file.

#![no_main]

use dropfile::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in Format::ALL {
        match dropfile::parse(format.to_string().as_ref(), bytes) {
            Ok(caller) => {
                let name = caller.player_name();
                assert!(!name.is_empty() && !name.contains(char::is_control));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
        }
    }
});
