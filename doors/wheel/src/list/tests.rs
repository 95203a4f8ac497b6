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
    let list = parse(&both).unwrap();
    assert_eq!((list.skipped, list.repeats), (vec![], vec![]));
    assert!(list.puzzles.iter().map(Puzzle::card).eq(both.lines()));
    assert!(BUILT_IN.lines().count() >= 2469);
    assert!(PRACTICE.lines().count() >= 150);
}

#[test]
fn the_built_in_wordplay_does_what_its_category_says() {
    let list = parse(&format!("{BUILT_IN}{PRACTICE}")).unwrap();
    let sorted = |text: &str| {
        let mut letters = Vec::from_iter(text.chars().filter(char::is_ascii_alphabetic));
        letters.sort_unstable();
        letters
    };
    for puzzle in list.puzzles {
        let (phrase, letters) = (&puzzle.phrase, puzzle.identity());
        let holds = match &*puzzle.category {
            "Palindrome" => letters.chars().eq(letters.chars().rev()),
            "Anagram Pair" => (phrase.split_once('&')).is_some_and(|(a, b)| sorted(a) == sorted(b)),
            "Same Letter" => phrase.split(' ').all(|word| word[..1] == phrase[..1]),
            _ => true,
        };
        assert!(holds, "{phrase}");
    }
}

#[test]
fn a_bad_line_is_skipped_with_its_number_and_cause() {
    let cases = [
        ("NO CATEGORY", "no category"),
        ("NO CATEGORY;", "no category"),
        (";Thing", "phrase is empty"),
        ("ABCDEFGHIJKLMNOPQRSTUVWXYZABCDEFG;Thing", "3 rows of 32"),
        ("TOP;One more than the window can hold", "category has 33"),
        ("I CAME;I SAW;Quote", "more fields"),
        ("\x1b[32mTOP;Thing", "escape codes"),
        ("<b>TOP</b>;Thing", "HTML tags"),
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

#[test]
fn every_published_form_gives_the_same_puzzles() {
    for source in [
        "SLOW, SLOW\tPhrase\t3/4/2009\n\"JAWS\" ON ICE\tWhat Are You Doing?\t3/5/2009",
        "My list\n\nNo.,Category,Puzzle\n1,Phrase,\"SLOW, SLOW\"\n2,What Are You Doing?,\"\"\"JAWS\"\" ON ICE\"",
        "Season 1\nPhrase;Slow, slow\nWhat Are You Doing?;\"Jaws\" on ice",
        "7|Phrase|SLOW, SLOW\n8|What Are You Doing?|\"JAWS\" ON ICE",
        "SLOW, SLOW;Phrase;1\n\"JAWS\" ON ICE;What Are You Doing?;2",
        r#"[{"category": "Phrase", "answer": "Slow, slow", "id": 1},
            {"Puzzle": "\"Jaws\" on ice", "Category": "What Are You Doing?"}]"#,
        r#"{"Phrase": ["Slow, slow"], "What Are You Doing?": ["\"Jaws\" on ice"]}"#,
        r#"{"bank": [["Phrase", "Slow, slow"], ["What Are You Doing?", "\"Jaws\" on ice"]]}"#,
        r#"{"name": "Phrase", "puzzles": ["Slow, slow"]}
           {"category": "What Are You Doing?", "puzzles": [{"text": "\"Jaws\" on ice"}]}"#,
    ] {
        let (cards, warnings) = load(&[("Show.CSV", source.as_bytes())], 2);
        let expected = ["SLOW, SLOW;Phrase", "\"JAWS\" ON ICE;What Are You Doing?"];
        assert_eq!(cards, expected, "{source}");
        assert_eq!(warnings, [], "{source}");
    }
}

#[test]
fn the_columns_are_told_apart_or_the_sysop_is_told() {
    for (source, last, is_sure) in [
        ("Food;APPLE PIE", "APPLE PIE;Food", true),
        ("Obst;Apfel\nObst;Birne", "BIRNE;Obst", true),
        ("A;Thing\nB;Thing\nFood;APPLE PIE", "APPLE PIE;Food", true),
        ("BIG TOP;Place\nTOPIC;Phrase", "TOPIC;Phrase", true),
        ("BIRNE;Obst", "BIRNE;Obst", true),
        ("Birne;OBST", "BIRNE;OBST", false),
        ("Birne;Obst", "BIRNE;Obst", false),
    ] {
        let list = parse(source).unwrap();
        assert_eq!(list.puzzles.last().unwrap().card(), last);
        assert_eq!(list.doubt.is_none(), is_sure, "{source}");
    }
}

#[test]
fn nothing_but_the_puzzles_is_played() {
    for source in [
        "SALT &amp; PEPPER,Food &amp; Drink\nBIG TOP,Place",
        "SALT &amp; PEPPER;Food &amp; Drink\nBIG TOP;Place",
        "SALT & PEPPER; Food & Drink; 1993\nBIG TOP; Place; 1994",
        "\"SALT &\nPEPPER\",Food & Drink,\"Two\n\nlines, or three\"\nBIG TOP,Place,",
        "Season 1, 1983\nSALT & PEPPER,Food & Drink\n# Easy, these\nBIG TOP,Place",
        "Exported;2026-01-02\nPhrase;Category\nSALT & PEPPER;Food & Drink\nBIG TOP;Place",
        "```json\n// Mine\n[[\"SALT & PEPPER\", \"Food & Drink\"], [\"BIG TOP\", \"Place\"]]\n```",
        "Clue,Answer\nFood & Drink,SALT & PEPPER\nPlace,BIG TOP",
        "Nr.\tSatz\tArt\n1\tSALT & PEPPER\tFood & Drink\n2\tBIG TOP\tPlace\tnew",
        "Puzzle #,Category,Answer\n1,Food & Drink,SALT & PEPPER\n2,Place,BIG TOP",
        r#"{"by": ["The sysop"], "puzzles": [{"category": "Food & Drink", "answer": "Salt & pepper"},
            {"category": "Place", "answer": ["BIG", "TOP"], "tags": ["easy"]}]}"#,
    ] {
        let (cards, warnings) = load(&[("puzzles.txt", source.as_bytes())], 2);
        let expected = ["SALT & PEPPER;Food & Drink", "BIG TOP;Place"];
        assert_eq!(cards, expected, "{source}");
        assert_eq!(warnings, [], "{source}");
    }
}

#[test]
fn a_first_puzzle_with_an_odd_category_is_no_title() {
    for first in ["PAC-MAN;1980", "SERENDIPITY;Word"] {
        let list = parse(&format!("{first}\nBIG TOP;Place\nMARS;Place")).unwrap();
        assert_eq!(list.puzzles[0].card(), first);
    }
}

#[test]
fn json_may_have_phrases_or_categories_for_keys() {
    let cards = |source: &str| load(&[("a.json", source.as_bytes())], 1).0;
    assert_eq!(
        cards(r#"{"A": "Thing", "B": "Place", "C": "Thing"}"#),
        ["A;Thing", "B;Place", "C;Thing"]
    );
    assert_eq!(
        cards(r#"{"phrases": ["A"], "things": ["B"]}"#),
        ["A;phrases", "B;things"]
    );
}

#[test]
fn half_a_puzzle_is_never_played_or_lost_in_silence() {
    for (source, cause) in [
        ("SLOW\nBIG TOP;Place", "no category"),
        ("Place,BIG TOP\nPhrase,SLOW, SLOW", "more fields"),
        ("BIG TOP,Place\nSLOW, SLOW,Phrase", "more fields"),
        ("Puzzle,Category\nSLOW\nBIG TOP,Place", "no category"),
        ("BIG TOP,Place\n\"SLOW,Phrase", "no category"),
        (
            r#"[{"phrase": "SLOW"}, {"phrase": "BIG TOP", "category": "Place"}]"#,
            "in entry 1, there is no category",
        ),
        (
            r#"[{"phrase": "BIG TOP", "category": "Place"}, {"phrase": null, "category": "A"}]"#,
            "in entry 2, the phrase is empty",
        ),
    ] {
        let (cards, warnings) = load(&[("puzzles.txt", source.as_bytes())], 1);
        assert_eq!(cards, ["BIG TOP;Place"], "{source}");
        assert!(warnings[0].message.contains(cause), "{warnings:?}");
    }
    let bare = "BIG TOP\n".repeat(20) + "SLOW, SLOW";
    for source in [&bare, r#"["BIG TOP", "SLOW", "APPLE PIE"]"#] {
        assert_eq!(parse(source).unwrap().puzzles, [], "{source}");
    }
}

#[test]
fn repeats_are_counted_and_hide_no_fault() {
    let source = "BIG TOP;Place\n".repeat(500) + "1984;Title";
    let (_, warnings) = load(&[("puzzles.txt", source.as_bytes())], 1);
    assert_eq!((warnings.len(), warnings[0].line), (7, Some(501)));
    assert!(warnings[6].message.starts_with("494 more lines repeat"));
}

#[test]
fn broken_json_is_named_as_such() {
    let (cards, warnings) = load(
        &[("a.json", br#"[{"phrase": "A; B", "category": "C"},]"#)],
        1,
    );
    assert!(cards.is_empty() && warnings[0].message.contains("not valid JSON"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 2000,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_accepted_can_be_shown_solved_and_dealt_as_a_card(
        source in r#"([a-cßéÆ1&;" \x1b]{0,8};[a;" ]{0,4}\n|\PC{0,8};\PC{0,3}\n|[aB",\t|;\n]{0,12}){0,3}"#,
    ) {
        for puzzle in parse(&source).unwrap_or_default().puzzles {
            prop_assert!(puzzle.card().chars().all(text::is_narrow));
            prop_assert!(puzzle.is_solved_by(&puzzle.phrase) && !puzzle.is_solved_by(""));
            prop_assert_eq!(Puzzle::from_card(&puzzle.card()), Some(puzzle));
        }
    }
}
