//! Keys that come early, from habit, or at a dead end.

use std::collections::HashSet;
use std::time::Duration;

use crate::{BANKRUPT, Bbs, CASH_700, tiles};

#[tokio::test(start_paused = true)]
async fn the_wheel_turns_until_a_key_skips_it() {
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    caller.send("s").await;
    let mut pictures = HashSet::new();
    for _ in 0..5 {
        caller.wait(Duration::from_millis(300)).await;
        pictures.insert(caller.to_ansi());
    }
    assert_eq!(pictures.len(), 5);
    assert!(!caller.text().contains("Call a consonant"));
    caller.send(" ").await;
    assert!(caller.text().contains("Call a consonant"));
}

#[tokio::test(start_paused = true)]
async fn a_whole_round_can_be_typed_ahead_with_or_without_enter() {
    for keys in ["sgbipbig gig\r", "s\rg\rb\ri\rp\rbig gig\r"] {
        let bbs = Bbs::dealing("BIG GIG");
        let mut caller = bbs.start(CASH_700).await;
        caller.send(keys).await;
        assert_eq!(bbs.points(), [3 * 700 - 250], "{keys:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_letter_meant_for_a_spin_that_goes_bad_is_not_a_command() {
    let mut caller = Bbs::dealing("BIG TOP").start(BANKRUPT).await;
    caller.send("sp").await;
    caller.expect("BANKRUPT! That costs a CHANCE").await;
    assert!(caller.text().contains("Your move"));
}

#[tokio::test(start_paused = true)]
async fn backing_out_of_a_vowel_or_an_answer_costs_nothing() {
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    caller.send("sgbt").await;
    caller.expect("T is not a vowel").await;
    for keys in ["\x1b", "pbig\x1b", "p\r\r"] {
        caller.send(keys).await;
        caller.wait(Duration::from_secs(2)).await;
        caller.expect("Your move").await;
    }
    assert!(caller.row(12).contains("CHANCES: 6") && caller.row(16).contains("$700"));
    assert_eq!(tiles(&caller), "__G ___");
}

#[tokio::test(start_paused = true)]
async fn with_only_vowels_and_no_money_solving_is_all_that_is_offered() {
    let mut caller = Bbs::dealing("AIOUE").start(CASH_700).await;
    assert_eq!(
        caller.row(23).trim(),
        "[P] Solve the puzzle  [Q] Leave  Your move:"
    );
    caller.send("s").await;
    caller.expect("Only vowels are left").await;
    caller.send("b").await;
    caller.expect("A vowel costs $250").await;
    caller.send("pa\r".repeat(6)).await;
    caller.expect("Last try!").await;
    caller.send("\r\r").await;
    caller.expect("Give up").await;
    caller.send("y").await;
    caller.expect("The answer was AIOUE").await;
}

#[tokio::test(start_paused = true)]
async fn a_stray_letter_leaves_the_news_of_a_bad_spin() {
    let mut caller = Bbs::dealing("BIG TOP").start(BANKRUPT).await;
    for keys in ["s t", "b"] {
        caller.send(keys).await;
        caller.wait(Duration::from_secs(1)).await;
        assert!(caller.text().contains("BANKRUPT! That costs a CHANCE"));
    }
}
