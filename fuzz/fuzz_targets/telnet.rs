//! A telnet client's bytes.

#![no_main]

use doorsrv::transport::telnet::Telnet;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    doorsrv_fuzz::assert_splits_do_not_matter(bytes, Telnet::new);
});
