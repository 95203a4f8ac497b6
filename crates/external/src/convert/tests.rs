//! What each kind of caller gets from each kind of door.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use term::Charset::{Ascii, Cp437, Utf8};
use term::Display;
use term::testing::Emulator;

use super::*;

const XTERM: Look = Look::new(Display::Color, Utf8);

fn shown(door: Charset, caller: Look, bytes: &[u8]) -> Vec<u8> {
    ToCaller::new(door, caller).convert(bytes)
}

#[test]
fn line_drawing_reaches_every_character_set() {
    assert_eq!(shown(Cp437, XTERM, b"\xc9\xcd\x82"), "╔═é".as_bytes());
    assert_eq!(shown(Utf8, Look::ANSI, "╔═é".as_bytes()), b"\xc9\xcd\x82");
    assert_eq!(shown(Cp437, Look::PLAIN, b"\xc9\xcd\x82"), b"+=e");
}

#[test]
fn a_bbs_terminal_gets_every_byte_but_telnets_own() {
    let bytes: Vec<u8> = (0..=254).collect();
    assert_eq!(shown(Cp437, Look::ANSI, &bytes), bytes);
    assert_eq!(shown(Cp437, Look::ANSI, b"\xff"), b" ");
}

#[test]
fn other_terminals_get_the_pcs_pictures_and_its_clear_screen() {
    assert_eq!(LOW_GLYPHS.chars().count(), 32);
    assert_eq!(
        shown(Cp437, XTERM, b"\x03\x10\x1f\x07\r\n"),
        "♥►▼\x07\r\n".as_bytes()
    );
    assert_eq!(
        shown(Cp437, XTERM, b"\x1b[2Ja\x0c"),
        b"\x1b[2J\x1b[Ha\x1b[2J\x1b[H"
    );
    assert_eq!(shown(Utf8, XTERM, b"\x1b[2J\x0f"), b"\x1b[2J\x0f");
}

#[test]
fn a_plain_terminal_gets_the_words_kept_apart() {
    let output = b"\x1b[2J\x1b]0;title\x07\x1b[1;33mGold\x1b[3C12\x1b[5;1H\x1b(BGems\x1b[0m\r\n";
    assert_eq!(shown(Cp437, Look::PLAIN, output), b"Gold   12\r\nGems\r\n");
}

#[test]
fn a_sequence_without_an_end_does_not_swallow_the_door() {
    let output = [b"\x1b]", &[b'x'; 600][..], b"end"].concat();
    assert!(shown(Cp437, Look::PLAIN, &output).ends_with(b"end"));
}

#[test]
fn typing_arrives_in_the_doors_character_set_with_its_erase_key() {
    assert_eq!(
        ToDoor::new(Utf8, Cp437).convert("é\x7f\r".as_bytes()),
        b"\x82\x08\r"
    );
    assert_eq!(
        ToDoor::new(Cp437, Utf8).convert(b"\x82\x08\x7f"),
        "é\x08\x7f".as_bytes()
    );
    assert_eq!(ToDoor::new(Ascii, Utf8).convert(b"\x08"), b"\x7f");
}

#[test]
fn utf_8_that_a_bbs_passes_on_unconverted_is_understood() {
    let typed = |bytes: &[u8]| ToDoor::new(Cp437, Cp437).convert(bytes);
    assert_eq!(typed("café\r".as_bytes()), b"caf\x82\r");
    for untouched in [&b"caf\x82"[..], b"\xe1", b"\x18B\xc3\xa9\x00"] {
        assert_eq!(typed(untouched), untouched);
    }
}

#[test]
fn a_pcs_screen_looks_the_same_on_an_xterm_of_any_width() {
    let full = "=".repeat(80);
    let door =
        format!("\x1b[2J{full}\r\n{full}\x1b[1mA\x1b[s\x1b[200CB\x03\x1b[u\x1b[76Cxyz\x1b[9;99H!?");
    let rows = |charset, width, bytes: &[u8]| {
        let mut terminal = Emulator::new(charset, Size::new(width, 24));
        terminal.feed(bytes);
        terminal.text()
    };
    let on_a_pc = rows(Cp437, 80, door.replace('\x03', "#").as_bytes()).replace('#', "♥");
    assert_eq!(on_a_pc.lines().nth(1), Some(""));
    for width in [80, 132] {
        assert_eq!(
            rows(Utf8, width, &shown(Cp437, XTERM, door.as_bytes())),
            on_a_pc
        );
    }
}

#[test]
fn music_is_left_out_where_it_cannot_be_played_but_a_line_is_still_deleted() {
    let door = b"a\x1b[MFT120O3L8 C#D.E-\x0eb\x1b[NMBcde\x0ec\x1b[|G\x0ed";
    assert_eq!(shown(Cp437, XTERM, door), b"abcd");
    assert_eq!(shown(Cp437, Look::PLAIN, door), b"abcd");
    assert_eq!(shown(Cp437, Look::ANSI, door), door);
    let deleting = b"\x1b[MFace it!\x1b[M\x1b[2M\x1b[1m";
    assert_eq!(shown(Cp437, XTERM, deleting), deleting);
}

fn output() -> impl Strategy<Value = Vec<u8>> {
    let samples = [
        "\x1b[2J", "\x1b[4C", "\x1b]", "\x1b", "\x1b[M", "\x1b[78C", "\x0e", "é", "═", "🎲",
    ];
    let piece = prop_oneof![
        any::<u8>().prop_map(|byte| vec![byte]),
        prop::sample::select(samples.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
    ];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn where_a_read_ends_makes_no_difference(bytes in output(), size in 1..5usize) {
        for door in [Cp437, Utf8] {
            for caller in [XTERM, Look::ANSI, Look::PLAIN] {
                let mut converter = ToCaller::new(door, caller);
                let pieces: Vec<u8> = bytes.chunks(size).flat_map(|piece| converter.convert(piece)).collect();
                prop_assert_eq!(pieces, shown(door, caller, &bytes));
            }
        }
    }

    #[test]
    fn output_is_always_valid_for_the_terminal(bytes in output()) {
        for door in [Cp437, Utf8] {
            prop_assert!(str::from_utf8(&shown(door, XTERM, &bytes)).is_ok());
            let plain = shown(door, Look::PLAIN, &bytes);
            prop_assert!(plain.is_ascii() && !plain.contains(&0x1b));
        }
    }
}
