//! A PROXY header. What follows it must make no difference.

#![no_main]

use doorsrv::transport::proxy::read_header;
use futures_util::FutureExt;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rest = bytes;
    if let Some(Ok(source)) = read_header(&mut rest).now_or_never() {
        let mut header = &bytes[..bytes.len() - rest.len()];
        let alone = read_header(&mut header).now_or_never().and_then(Result::ok);
        assert_eq!(alone, Some(source));
    }
});
