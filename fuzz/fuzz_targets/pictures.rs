//! A picture file: Blorb, .mg1, .eg1 or .cg1.

#![no_main]

use zmachine::{Pictures, Size};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(pictures) = Pictures::parse(bytes) {
        for number in 0..16 {
            for side in [0, 80, u16::MAX] {
                pictures.size(
                    number,
                    Size {
                        width: side,
                        height: side,
                    },
                );
            }
        }
    }
});
