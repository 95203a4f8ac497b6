//! How what a player types goes into the hidden tiles.
//!
//! A letter that shows is never hidden elsewhere. So a typed letter that matches a tile being
//! passed over cannot be meant for the next blank, and the player may type it or leave it out.

use crate::puzzle::{letter_of, spelled_out};
use crate::rules::{Phase, Round};

/// How `&` may be typed. Until the space comes, these could be letters for the blanks.
const AND: &str = "AND ";

/// The letters that `typed` puts in the blanks, in order. They depend only on what shows.
pub fn letters(round: &Round, typed: &str) -> Vec<char> {
    fill(round, typed, true).letters
}

/// Whether `typed` goes on past the last tile, however it is read.
pub fn is_too_long(round: &Round, typed: &str) -> bool {
    [true, false]
        .iter()
        .all(|&and| fill(round, typed, and).spills)
}

/// The answer to give for `typed`: a reading of it that is right, if there is one.
pub fn answer(round: &Round, typed: &str) -> String {
    // The last try opens unasked, so a P may have been pressed from habit.
    let after_key = typed.strip_prefix('P');
    let after_key = after_key.filter(|_| round.phase == Phase::LastTry);
    let texts = [Some(typed), after_key].into_iter().flatten();
    let mut readings = texts.flat_map(|text| [true, false].map(|and| fill(round, text, and)));
    let hidden = Vec::from_iter(round.hidden());
    if readings.any(|reading| reading.letters == hidden && !reading.spills) {
        round.puzzle.phrase.clone()
    } else {
        typed.to_owned()
    }
}

struct Reading {
    /// What goes in the blanks.
    letters: Vec<char>,
    /// Whether a letter was typed after the last blank that no later tile shows.
    spills: bool,
}

fn fill(round: &Round, typed: &str, spells_and: bool) -> Reading {
    let tiles = Vec::from_iter(round.puzzle.phrase.chars());
    let (mut ahead, mut rest, mut letters) = (&tiles[..], typed, Vec::new());
    while let Some(key) = rest.chars().next()
        && let Some(blank) = ahead.iter().position(|&tile| round.hides(tile))
    {
        let passed = &ahead[..blank];
        if let Some(sign) = passed.iter().position(|&tile| tile == '&')
            && let Some(after) = rest.strip_prefix(AND).filter(|_| spells_and)
        {
            (ahead, rest) = (&ahead[sign + 1..], after);
            continue;
        }
        rest = &rest[key.len_utf8()..];
        let Some(letter) = letter_of(key) else {
            continue;
        };
        let known = passed.iter().position(|&ch| letter_of(ch) == Some(letter));
        if known.is_none() {
            letters.push(letter);
        }
        ahead = &ahead[known.unwrap_or(blank) + 1..];
    }
    let shown = spelled_out(&String::from_iter(ahead));
    let mut shown = shown.chars();
    let mut more = rest.chars().filter_map(letter_of);
    let spills = !more.all(|letter| shown.any(|tile| tile == letter));
    Reading { letters, spills }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::puzzle::Puzzle;

    fn round(phrase: &str, called: &str) -> Round {
        let puzzle = Puzzle::from_card(&format!("{phrase};Thing")).unwrap();
        Round {
            called: called.into(),
            ..Round::new(puzzle, 6)
        }
    }

    fn wins(round: &Round, typed: &str) -> bool {
        round.puzzle.is_solved_by(&answer(round, typed))
    }

    #[test]
    fn a_sign_may_be_typed_spelled_out_or_left_out() {
        let round = round("SEA & SAND DUNE", "S");
        for typed in ["SEA & SAND DUNE", "SEA AND SAND DUNE", "EAANDDUNE"] {
            assert_eq!(String::from_iter(letters(&round, typed)), "EAANDDUNE");
        }
        for typed in ["EA AND DUNE", "EA AND AND DUNE", "SEAANDSANDDUNE"] {
            assert!(wins(&round, typed), "{typed}");
        }
    }

    #[test]
    fn a_wrong_or_missing_letter_loses() {
        let round = round("BIG TOP", "GZ");
        for typed in ["", "BITO", "BIG TIP", "BIZG TOP", "BGITOP", "PBITOP"] {
            assert!(!wins(&round, typed), "{typed}");
        }
    }

    #[test]
    fn after_the_last_blank_only_what_shows_may_be_typed() {
        for (phrase, called, right, wrong) in [
            ("BIG TOP", "G", "BIG TOP!", "BIG TOPS"),
            ("BIG TOP", "G", "BITOP", "BITOPP"),
            ("BIG TOP", "GTOP", "BIG TOP", "BIG TAP"),
            ("BIG TOP", "GTOP", "BI TOP", "BIG POT"),
            ("SALT & PEPPER", "PER", "SALT AND", "SALT OR PEPPER"),
        ] {
            let round = round(phrase, called);
            assert!(
                wins(&round, right) && !is_too_long(&round, right),
                "{right}"
            );
            assert!(
                !wins(&round, wrong) && is_too_long(&round, wrong),
                "{wrong}"
            );
        }
    }

    #[test]
    fn a_p_before_the_last_try_is_forgiven() {
        let mut round = round("BIG TOP", "G");
        round.phase = Phase::LastTry;
        assert!(wins(&round, "PBITOP"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            cases: 2000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_right_answer_wins_whichever_known_tiles_are_typed(
            phrase in "[ANDÉE&'1 ]{1,31}",
            called in "[ANDEZ]{0,3}",
            also_typed in prop::collection::vec(any::<bool>(), 31),
        ) {
            let round = round(&phrase, &called);
            let keys = phrase.chars().zip(also_typed);
            let typed = keys.filter(|&(ch, also)| also || round.hides(ch));
            prop_assert!(wins(&round, &String::from_iter(typed.map(|(ch, _)| ch))));
        }
    }
}
