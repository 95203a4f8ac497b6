//! Keys that come early, from habit, or at a dead end.

use std::collections::HashSet;
use std::time::Duration;

use kit::Look;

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
        "Your move:  P Solve the puzzle   Q Leave"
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

#[tokio::test(start_paused = true)]
async fn a_second_s_hurries_the_wheel_and_calls_no_letter() {
    for look in [Look::ANSI, Look::PLAIN] {
        let bbs = Bbs::dealing("SOS");
        bbs.host.state().seed = CASH_700;
        let mut caller = bbs.call(look).await;
        caller.send("\rsS").await;
        assert!(caller.text().contains("Call a consonant"));
        assert!(!caller.text().contains("There are"));
        caller.send("s").await;
        caller.expect("There are 2 S's").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_swipe_neither_hurries_the_wheel_nor_ends_a_page() {
    const SWIPES: &str = "\x1b[5~\x1b[6~";
    let mut caller = Bbs::dealing("BIG TOP").start(CASH_700).await;
    for (keys, page) in [
        ("s", "Round it goes"),
        ("gpbi", "BI"),
        ("top\r ", "You win"),
    ] {
        caller.send(format!("{keys}{SWIPES}")).await;
        assert!(caller.text().contains(page), "{page}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_scores_key_is_s_and_t_still_works() {
    for key in ["s", "t"] {
        let mut caller = Bbs::dealing("BIG TOP").call(Look::ANSI).await;
        caller.expect("S  Top Scores").await;
        caller.send(key).await;
        caller.expect("for the week of").await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_sends_whole_lines_can_leave_a_round_and_its_ending() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.call(kit::Look::PLAIN).await;
    for line in ["", "q", "", "p", "big top", "q"] {
        caller.send(format!("{line}\r\n")).await;
    }
    assert_eq!(bbs.points(), [500]);
    let transcript = String::from_utf8_lossy(&caller.received);
    assert_eq!(
        transcript.matches("Round 1 of 2").count(),
        2,
        "{transcript}"
    );
    assert!(!transcript.contains("Round 2 of 2"), "{transcript}");
}
