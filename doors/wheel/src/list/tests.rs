//! Reading lists, as they are shipped and as sysops save them.

use kit::MemoryFolder;
use kit::Warning;
use proptest::prelude::*;

use super::*;

fn load(files: &[(&str, &[u8])], per_week: usize) -> (Vec<String>, Vec<Warning>) {
    let mut setup = Setup::new(MemoryFolder::with(files));
    let puzzles = from_folder(&mut setup, per_week);
    (puzzles.iter().map(Puzzle::card).collect(), setup.warnings)
}

#[test]
fn the_built_in_lists_are_clean_and_share_no_puzzle() {
    let both = format!("{BUILT_IN}{PRACTICE}");
    let list = parse(&both);
    assert_eq!(list.skipped, []);
    assert!(list.puzzles.iter().map(Puzzle::card).eq(both.lines()));
    assert!(BUILT_IN.lines().count() >= 750);
    assert!(PRACTICE.lines().count() >= 50);
}

#[test]
fn a_bad_line_is_skipped_with_its_number_and_cause() {
    let cases = [
        ("NO CATEGORY", "no category"),
        ("NO CATEGORY;", "no category"),
        (";Thing", "phrase is empty"),
        ("ABCDEFGHIJKLMNOPQRSTUVWXYZABCDEF;Thing", "32 characters"),
        ("TOP;Thirteen long", "category has 13"),
        ("TOP;Thing;Easy", "more than two fields"),
        ("\x1b[32mTOP;Thing", "escape codes"),
        ("1984;Title", "no letter"),
        ("漢字;Thing", "wider"),
        ("big-top!;Again", "already on line 1"),
    ];
    for (line, cause) in cases {
        let source = format!("BIG TOP;Place\n\n{line}\n");
        let (cards, warnings) = load(&[("puzzles.txt", source.as_bytes())], 1);
        assert_eq!(cards, ["BIG TOP;Place"]);
        assert_eq!((warnings.len(), warnings[0].line), (1, Some(3)), "{line}");
        assert!(warnings[0].message.contains(cause), "{warnings:?}");
    }
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let utf16 = "\u{feff}CAFÉ;Place\r\nI CAME; I SAW;Quote".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    let saved: [(&str, &[u8]); 4] = [
        ("WOF.DAT", b"CAF\x90;Place\r\nI CAME; I SAW;Quote\r\n\x1a"),
        (
            "wof.dat",
            " café ;\tPlace \r\ri  came; i saw; Quote".as_bytes(),
        ),
        ("Puzzles.TXT", &utf16),
        (
            "puzzles.txt",
            "Phrase;Category;\n\"CAFÉ\";\"Place\";\n;;\n\"I CAME; I SAW\";Quote;\n".as_bytes(),
        ),
    ];
    for file in saved {
        let (cards, warnings) = load(&[file], 2);
        assert_eq!(cards, ["CAFÉ;Place", "I CAME; I SAW;Quote"]);
        assert_eq!(warnings, []);
    }
}

#[test]
fn a_list_too_short_for_the_week_is_used_with_a_warning() {
    let (cards, warnings) = load(&[("WOF.DAT", b"BIG TOP;Place")], 14);
    assert_eq!(cards.len(), 1);
    assert!(
        warnings[0]
            .message
            .contains("needs 14 puzzles and this list has 1")
    );
}

#[test]
fn an_unusable_file_is_set_aside_with_a_bounded_number_of_warnings() {
    let huge = vec![b'A'; MAX_FILE_BYTES as usize + 1];
    for bytes in [b"", "junk\n".repeat(500).as_bytes(), &huge] {
        let (cards, warnings) = load(&[("puzzles.txt", bytes)], 14);
        assert!(cards.is_empty() && warnings.len() <= MAX_LINE_WARNINGS + 2);
        assert!(
            warnings
                .last()
                .unwrap()
                .message
                .ends_with("using the built-in puzzles")
        );
    }
}

#[test]
fn of_two_lists_the_one_that_is_passed_over_is_named() {
    let (cards, warnings) = load(&[("WOF.DAT", b"OLD;A"), ("puzzles.txt", b"NEW;A")], 1);
    assert_eq!(cards, ["NEW;A"]);
    assert_eq!(warnings[0].file, "WOF.DAT");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_accepted_can_be_shown_solved_and_dealt_as_a_card(
        source in r#"([a-cßéÆ1&;" \x1b]{0,8};[a;" ]{0,4}\n|\PC{0,8};\PC{0,3}\n){0,3}"#,
    ) {
        for puzzle in parse(&source).puzzles {
            prop_assert!(puzzle.card().chars().all(text::is_narrow));
            prop_assert!(puzzle.is_solved_by(&puzzle.phrase) && !puzzle.is_solved_by(""));
            prop_assert_eq!(Puzzle::from_card(&puzzle.card()), Some(puzzle));
        }
    }
}
