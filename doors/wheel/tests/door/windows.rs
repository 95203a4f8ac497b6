//! Every page in every window, by keys and by taps.

use std::time::Duration;

use kit::testing::{TestCaller, WINDOWS};
use kit::{Look, PlayerKind, Size, Typing};

use crate::{Bbs, CASH_700, TIME, tiles};

/// Taps a letter of the alphabet: the last lone one down to the row of Z.
pub async fn tap_letter(caller: &mut TestCaller, letter: char) {
    let (_, last) = caller.find(" Z").unwrap();
    let found = (0..=last).rev().find_map(|y| {
        let row = caller.row(y);
        let alone = |&x: &usize| row.chars().nth(x + 1).is_none_or(|next| next == ' ');
        let places = row.chars().enumerate().filter(|&(_, ch)| ch == letter);
        places.map(|(x, _)| x).filter(alone).last().map(|x| (x, y))
    });
    let (x, y) = found.unwrap();
    caller.click_at(x, y).await;
}

#[tokio::test(start_paused = true)]
async fn every_page_is_whole_in_every_window() {
    for window in WINDOWS {
        let list = "THE QUICK BROWN FOX JUMPED OVER;Food & Drink";
        let bbs = Bbs::new(PlayerKind::Caller, list, &[("chances", 1)]);
        bbs.host.state().seed = TIME;
        let mut caller = bbs.call_in(Look::ANSI, window).await;
        let pages: [(&str, &[&str]); 13] = [
            (
                "",
                &["Play a round", "Practice", "Quit", "2 rounds left", "Sysop"],
            ),
            ("i", &["How to play", "hidden phrase", "consonant"]),
            ("qs", &["No scores yet"]),
            (
                "q\r",
                &[
                    "Round 1 of 2",
                    "Food & Drink",
                    "CHANCES: 1",
                    "Spin",
                    "Solve",
                ],
            ),
            ("s", &["Round it goes", "hurries"]),
            ("", &["TIME", "each.", "Call a consonant:", "Z", "Leave"]),
            ("t", &["There is one T", "$500", "Your move:", "Leave"]),
            ("b", &["Which vowel, for $250?", "Back"]),
            ("ep", &["Your answer:", "missing", "Enter", "Bksp", "Back"]),
            ("no\r", &["Last try!", "CHANCES: 0", "Enter", "Leave"]),
            ("no\r", &["Bad luck", "JUMPED", "pays nothing", "Enter"]),
            (
                "\r\rpthe quick brown fox jumped over\r",
                &["solved", "JUMPED", "You win $500"],
            ),
            ("\r", &["No rounds left", "$500", "(#1)"]),
        ];
        for (keys, words) in pages {
            caller.send(keys).await;
            caller.expect_page(words).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_round_is_won_by_taps_and_only_solving_asks_for_a_keyboard() {
    for window in WINDOWS {
        let bbs = Bbs::dealing("SOS QUIP");
        bbs.host.state().seed = CASH_700;
        let mut caller = bbs.call_in(Look::ANSI, window).await;
        caller.click("Play a round").await;
        tap_letter(&mut caller, 'Q').await;
        caller.expect("Choose a move first").await;
        caller.click("Spin").await;
        caller.expect("Call a consonant").await;
        assert_eq!(caller.hints().typing, Typing::Keys);
        tap_letter(&mut caller, 'S').await;
        caller.click("owel").await;
        tap_letter(&mut caller, 'O').await;
        caller.click("P Solve").await;
        assert_eq!(caller.hints().typing, Typing::Text);
        for letter in "QUIX".chars() {
            tap_letter(&mut caller, letter).await;
        }
        caller.click("Bksp").await;
        tap_letter(&mut caller, 'P').await;
        caller.click("Enter").await;
        caller.click("to go on").await;
        caller.expect("1 round left").await;
        assert_eq!(bbs.points(), [2 * 700 - 250], "{window:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_solution_begun_in_the_tiles_wins_in_a_window_that_has_lost_them() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    caller.send("sgpbito").await;
    caller.resize(Size::new(60, 9)).await;
    caller.send("p\r").await;
    assert_eq!(bbs.points(), [700]);
}

#[tokio::test(start_paused = true)]
async fn the_arrows_go_back_to_a_slip_in_a_solution() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    caller.send("sgpbatop").await;
    assert_eq!(tiles(&caller), "BAG TOP");
    caller.send("\x1b[D".repeat(4) + "\x1b[C\x08i").await;
    assert_eq!(tiles(&caller), "BIG TOP");
    caller.send("\r").await;
    assert_eq!(bbs.points(), [700]);
}

#[tokio::test(start_paused = true)]
async fn a_resize_at_any_point_changes_only_the_layout() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    caller.send("s").await;
    caller.resize(Size::SMALLEST).await;
    caller.assert_page(&["Round it goes"]);
    caller.expect("Call a consonant").await;
    caller.resize(Size::new(24, 10)).await;
    caller
        .expect_page(&["_ _ _   _ _ _", "Call a consonant"])
        .await;
    caller.resize(Size::new(40, 25)).await;
    caller.send("gpbit").await;
    caller.resize(Size::STANDARD).await;
    assert_eq!(tiles(&caller), "BIG T__");
    caller.send("op\r").await;
    caller.wait(Duration::from_secs(10)).await;
    caller.resize(Size::SMALLEST).await;
    caller.assert_page(&["BIG TOP", "You win $700", "Enter"]);
}

#[tokio::test(start_paused = true)]
async fn plain_play_wraps_between_words_at_the_terminals_width() {
    for (width, phrase, row) in [
        (
            32,
            "A STITCH IN TIME SAVES NINE",
            "    _   _ T _ T _ _   _ _\r",
        ),
        (
            40,
            "A STITCH IN TIME SAVES NINE",
            "    _ _ _ _ _   _ _ _ _\r",
        ),
        (
            32,
            "ANTIDISESTABLISHMENTARIANISM",
            "\n--T------T---------T--------\r",
        ),
    ] {
        let bbs = Bbs::dealing(phrase);
        bbs.host.state().seed = TIME;
        let mut caller = bbs.call_in(Look::PLAIN, Size::new(width, 24)).await;
        caller.send(format!("\rstp{phrase}\r")).await;
        caller.expect("extra").await;
        let transcript = String::from_utf8(caller.received.clone()).unwrap();
        for whole in [
            row,
            "TIME earned",
            "[P] Solve the puzzle",
            "[B] Buy a vowel",
        ] {
            assert!(transcript.contains(whole), "{whole:?} in {transcript}");
        }
        let round = transcript.split_once("Round 1").unwrap().1;
        assert!(round.lines().all(|line| line.len() < width), "{round}");
    }
}
