//! Telnet against what real clients send.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use term::testing::{Script, drain};

use super::*;

const ASK_NAME: &[u8] = b"\xff\xfa\x18\x01\xff\xf0";

/// The data, the news and our replies after the opening.
fn hear(packets: &[&[u8]]) -> (Vec<u8>, Vec<Incoming>, Vec<u8>) {
    let mut telnet = Telnet::new(Script::new(packets));
    telnet.inner.sent.clear();
    let (data, news) = drain(&mut telnet);
    (data, news, telnet.inner.sent)
}

#[test]
fn each_timing_mark_is_answered() {
    let asked = b"\xff\xfd\x06".repeat(100);
    assert_eq!(hear(&[&asked]).2, b"\xff\xfb\x06".repeat(100));
}

fn resize(width: usize, height: usize) -> Incoming {
    Incoming::Resize(Size { width, height })
}

#[test]
fn the_opening_asks_for_character_mode_binary_name_and_size() {
    let opening =
        b"\xff\xfb\x01\xff\xfb\x03\xff\xfb\x00\xff\xfd\x03\xff\xfd\x00\xff\xfd\x18\xff\xfd\x1f";
    assert_eq!(Telnet::new(Script::new(&[])).inner.sent, opening);
}

#[test]
fn requests_that_cross_ours_count_as_answers() {
    let syncterm =
        b"\xff\xfb\x03\xff\xfd\x03\xff\xfb\x00\xff\xfd\x00\xff\xfd\x01\xff\xfb\x18\xff\xfb\x1f\
                     \xff\xfa\x1f\x00\x50\x00\x18\xff\xf0\xff\xfa\x18\x00syncterm\xff\xf0";
    let news = vec![resize(80, 24), Incoming::TerminalName("syncterm".into())];
    assert_eq!(hear(&[syncterm]), (vec![], news, ASK_NAME.to_vec()));
}

#[test]
fn busybox_saying_dont_for_wont_stays_in_character_mode() {
    assert_eq!(
        hear(&[b"\xff\xfd\x01\xff\xfd\x03\xff\xfe\x03\xff\xfe\x00\xff\xfc\x00"]).2,
        b""
    );
}

#[test]
fn an_unwanted_option_is_refused_once() {
    assert_eq!(
        hear(&[b"\xff\xfb\x27\xff\xfb\x27\xff\xfc\x27\xff\xfd\xc8"]).2,
        b"\xff\xfe\x27\xff\xfc\xc8"
    );
}

#[test]
fn a_client_that_argues_for_ever_is_not_answered_for_ever() {
    assert!(hear(&[&b"\xff\xfb\x00\xff\xfc\x00".repeat(1000)]).2.len() <= 3 * 64);
}

#[test]
fn a_size_of_255_is_read_doubled_or_not() {
    for size in [&b"\x00\xff\xff\x00\x18"[..], b"\x00\xff\x00\x18"] {
        let (data, news, _) = hear(&[b"\xff\xfa\x1f", size, b"\xff\xf0a"]);
        assert_eq!((data, news), (b"a".to_vec(), vec![resize(255, 24)]));
    }
    for size in [&b"\x00\x50\x00\xff\xff"[..], b"\x00\x50\x00\xff"] {
        let (data, news, _) = hear(&[b"\xff\xfa\x1f", size, b"\xff\xf0a"]);
        assert_eq!(
            (data, news),
            (b"a".to_vec(), vec![resize(80, Size::MAX.height)])
        );
    }
}

#[test]
fn damaged_and_unknown_commands_neither_stall_nor_become_keys() {
    let commands: [&[u8]; 6] = [
        b"\xff\xfa\x22\x01\xff\xf0",
        b"\xff\xfa\x1f\x00\x50\xff\xf0",
        b"\xff\xfa\x1f\x00\x00\x00\x00\xff\xf0",
        b"\xff\xfa\x27\x00\xff\xf0",
        b"\xff\xfa\xff\xf0",
        b"\xff\xf6\xff\xf1",
    ];
    for command in commands {
        assert_eq!(
            hear(&[command, b"a\n"]),
            (b"a\n".to_vec(), vec![], vec![]),
            "{command:x?}"
        );
    }
}

#[test]
fn a_subnegotiation_with_no_end_is_given_up() {
    assert!(
        hear(&[b"\xff\xfa\x18", &[b'x'; 5000], b"a"])
            .0
            .ends_with(b"a")
    );
}

#[test]
fn byte_255_is_doubled_on_the_wire() {
    assert_eq!(hear(&[b"a\xff\xffb"]).0, b"a\xffb");
    let mut telnet = Telnet::new(Script::new(&[]));
    telnet.send(b"a\xff\xffb");
    assert!(telnet.inner.sent.ends_with(b"a\xff\xff\xff\xffb"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_stream_means_the_same_however_it_is_split(
        stream in prop::collection::vec(
            prop_oneof![any::<u8>(), 240..=255u8, prop::sample::select(vec![0, 24, 31, 250, 255])],
            0..300,
        ),
        packet in 1..8usize,
    ) {
        prop_assert_eq!(hear(&stream.chunks(packet).collect::<Vec<_>>()), hear(&[&stream]));
    }
}

#[test]
fn the_link_below_is_told_that_a_frame_may_wait() {
    let mut link = Telnet::new(Script::new(&[]));
    let flushed = link.poll_flush_soon(&mut Context::from_waker(std::task::Waker::noop()));
    assert!(flushed.is_ready() && link.inner.may_wait);
}
