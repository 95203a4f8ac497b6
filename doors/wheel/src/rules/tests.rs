//! The rules, move by move.

use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::puzzle::Puzzle;

use super::{Money, Move, MoveResult, Penalty, Phase, Refusal, Round, WEDGES, Wedge};

fn round(phrase: &str, chances: u8) -> Round {
    Round::new(Puzzle::new(phrase, "Test").unwrap(), chances)
}

fn play(round: &mut Round, action: Move) -> Result<MoveResult, Refusal> {
    round.play(&action, &mut StdRng::seed_from_u64(1))
}

fn land(round: &mut Round, wedge: Wedge) -> MoveResult {
    round.land(WEDGES.iter().position(|&other| other == wedge).unwrap())
}

fn call(round: &mut Round, wedge: Wedge, letter: char) -> MoveResult {
    land(round, wedge);
    play(round, Move::Call(letter)).unwrap()
}

fn solve(round: &mut Round, answer: &str) -> MoveResult {
    play(round, Move::Solve(answer.into())).unwrap()
}

#[test]
fn a_consonant_pays_the_wedge_for_each_tile() {
    let mut round = round("A STITCH IN TIME", 6);
    call(&mut round, Wedge::Cash(600), 'T');
    assert_eq!((round.money, round.chances), (1800, 6));
    assert!(!round.hides('T') && round.hides('S'));
}

#[test]
fn a_vowel_costs_its_price_once_and_a_missed_one_a_chance_too() {
    let mut round = round("A STITCH IN TIME", 6);
    assert_eq!(play(&mut round, Move::Buy('I')), Err(Refusal::TooPoor));
    call(&mut round, Wedge::Cash(500), 'S');
    play(&mut round, Move::Buy('I')).unwrap();
    assert_eq!((round.money, round.chances), (250, 6));
    play(&mut round, Move::Buy('U')).unwrap();
    assert_eq!((round.money, round.chances), (0, 5));
}

#[test]
fn a_repeated_letter_or_one_of_the_wrong_kind_is_refused() {
    let mut round = round("HAPPY DAYS", 6);
    call(&mut round, Wedge::Cash(500), 'P');
    assert_eq!(
        play(&mut round, Move::Buy('Y')),
        Err(Refusal::NotAVowel('Y'))
    );
    land(&mut round, Wedge::Cash(300));
    assert_eq!(
        play(&mut round, Move::Call('P')),
        Err(Refusal::AlreadyCalled('P'))
    );
    assert_eq!(
        play(&mut round, Move::Call('A')),
        Err(Refusal::NotAConsonant('A'))
    );
    assert_eq!(play(&mut round, Move::Spin), Err(Refusal::OutOfTurn));
}

#[test]
fn bankrupt_takes_the_money_and_a_chance_but_not_time() {
    let mut round = round("A STITCH IN TIME", 6);
    call(&mut round, Wedge::Time, 'T');
    land(&mut round, Wedge::LoseATurn);
    assert_eq!((round.money, round.chances), (1500, 5));
    land(&mut round, Wedge::Bankrupt);
    assert_eq!((round.money, round.chances, round.has_time), (0, 4, true));
    assert_eq!(round.prize(), 500);
}

#[test]
fn time_and_a_free_spin_need_a_right_letter() {
    let mut round = round("A STITCH IN TIME", 6);
    call(&mut round, Wedge::Time, 'Z');
    call(&mut round, Wedge::FreeSpin, 'X');
    assert_eq!(
        (round.has_time, round.free_spins, round.chances),
        (false, 0, 4)
    );
}

#[test]
fn a_free_spin_saves_one_chance_but_no_money() {
    let mut round = round("A STITCH IN TIME", 1);
    call(&mut round, Wedge::FreeSpin, 'S');
    assert_eq!(
        land(&mut round, Wedge::Bankrupt),
        MoveResult::BadSpin(Penalty::FreeSpin)
    );
    assert_eq!((round.money, round.chances, round.free_spins), (0, 1, 0));
    assert_eq!(round.phase, Phase::Choosing);
}

#[test]
fn the_last_chance_is_followed_by_one_try_at_solving() {
    for (answer, phase) in [
        ("big top", Phase::Won),
        ("pbig top", Phase::Won),
        ("big tip", Phase::Lost),
        ("", Phase::Lost),
    ] {
        let mut round = round("BIG TOP", 1);
        assert_eq!(
            solve(&mut round, "no"),
            MoveResult::WrongAnswer(Penalty::Chance)
        );
        assert_eq!(play(&mut round, Move::Spin), Err(Refusal::OutOfTurn));
        solve(&mut round, answer);
        assert_eq!(round.phase, phase, "{answer}");
    }
}

#[test]
fn solving_ignores_case_spacing_punctuation_and_accents() {
    for (phrase, answer, right) in [
        ("DON'T STOP!", " dontstop", true),
        ("CRÈME BRÛLÉE", "creme brulee", true),
        ("CAFE", "café", true),
        ("SALT & PEPPER", "salt and pepper", true),
        ("SALT & PEPPER", "salt pepper", true),
        ("Straße", "strasse", true),
        ("ÆSOP", "aesop", true),
        ("ROUTE 66", "route66", true),
        ("ROUTE 66", "route 65", false),
        ("BIG TOP", "big", false),
    ] {
        assert_eq!(
            round(phrase, 6).puzzle.is_solved_by(answer),
            right,
            "{answer}"
        );
    }
}

#[test]
fn with_only_vowels_left_the_wheel_is_still_and_the_last_letter_wins() {
    let mut round = round("ÉTÉ 2", 6);
    call(&mut round, Wedge::Cash(800), 'T');
    assert_eq!(play(&mut round, Move::Spin), Err(Refusal::NoConsonantsLeft));
    play(&mut round, Move::Buy('E')).unwrap();
    assert_eq!((round.phase, round.prize()), (Phase::Won, 550));
}

#[test]
fn no_vowel_is_sold_when_none_is_left() {
    let mut round = round("RHYTHM", 6);
    call(&mut round, Wedge::Cash(800), 'H');
    assert_eq!(play(&mut round, Move::Buy('E')), Err(Refusal::NoVowelsLeft));
}

#[test]
fn every_wedge_is_about_as_likely_as_the_next() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut counts = [0; WEDGES.len()];
    for _ in 0..100 * WEDGES.len() {
        let mut round = round("TOP", 6);
        round.play(&Move::Spin, &mut rng).unwrap();
        counts[round.pointer] += 1;
    }
    assert!(
        counts.iter().all(|count| (60..140).contains(count)),
        "{counts:?}"
    );
}

fn any_move() -> impl Strategy<Value = Move> {
    prop_oneof![
        4 => Just(Move::Spin),
        4 => prop::char::range('A', 'Z').prop_map(Move::Call),
        4 => prop::char::range('A', 'Z').prop_map(Move::Buy),
        1 => Just(Move::Solve("?".into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_refusal_changes_nothing_and_no_round_gets_stuck(
        phrase in "[A-Z][A-Z '1]{0,30}",
        moves in prop::collection::vec(any_move(), 0..80),
        seed: u64,
    ) {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut round = round(&phrase, 10);
        for action in moves {
            let before = round.clone();
            if round.play(&action, &mut rng).is_err() {
                prop_assert_eq!(&round, &before);
            }
            prop_assert!(round.money <= 5000 * phrase.len() as Money);
            let mut ways_on = ('A'..='Z').map(Move::Call).chain([Move::Solve(phrase.clone())]);
            prop_assert!(round.is_over() || ways_on.any(|way| play(&mut round.clone(), way).is_ok()));
        }
    }
}
