//! An RLogin handshake, and the stream after it.

#![no_main]

use doorsrv::transport::rlogin::{Handshake, Rlogin};
use futures_util::FutureExt;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rest = bytes;
    if let Some(Ok(handshake)) = Handshake::read(&mut rest).now_or_never() {
        let mut fields = handshake.door().into_iter().chain(handshake.terminal());
        assert!(!fields.any(|field| field.contains(char::is_control)));
        doorsrv_fuzz::assert_splits_do_not_matter(rest, |link| Rlogin::new(link, None));
    }
});
