//! The bonus round: who gets it, its letters and its clock.

use std::time::Duration;

use kit::testing::{Signal, TestCaller, View, WINDOWS, Watcher};
use kit::{Look, PlayerKind, Size, Visibility};

use crate::windows::tap_letter;
use crate::{Bbs, CASH_700, hang_up, tiles, week_of_puzzles};

const SECOND: Duration = Duration::from_secs(1);

/// One round a day, of BIG TOP, and then the bonus round.
fn board() -> Bbs {
    let list = "BIG TOP;Place\nMODEM HANDSHAKE;BBS Lore";
    let settings = [("rounds_per_day", 1), ("bonus_round", 1)];
    Bbs::new(PlayerKind::Caller, list, &settings)
}

async fn earn(bbs: &Bbs, look: Look, window: Size) -> TestCaller {
    let mut caller = bbs.call_in(look, window).await;
    caller.send("\rpbig top\r").await;
    caller.expect("You win $500").await;
    caller.send("\r").await;
    caller.expect("Pick 3 consonants").await;
    caller
}

/// A colour caller whose clock has just started.
async fn on_the_clock(bbs: &Bbs) -> TestCaller {
    let mut caller = earn(bbs, Look::ANSI, Size::STANDARD).await;
    caller.send("mdco\r").await;
    caller.expect("Your answer").await;
    caller
}

fn assert_paid(bbs: &Bbs) {
    let points = bbs.points();
    assert!(matches!(points[..], [500, 2500..=10_000]), "{points:?}");
}

#[tokio::test(start_paused = true)]
async fn six_letters_are_given_four_are_picked_and_the_envelope_is_paid_once() {
    let bbs = board();
    let mut caller = earn(&bbs, Look::ANSI, Size::STANDARD).await;
    for (keys, news) in [
        ("r", "You have R already"),
        ("oa", "You have your vowel"),
        ("mm", "You have M already"),
        ("dzk", "You have your three consonants"),
        ("\x7f\r", "Pick 1 consonant:"),
        ("c", "You get 30 seconds"),
    ] {
        caller.send(keys).await;
        caller.expect(news).await;
        assert_eq!(tiles(&caller), "___E_ __N_S___E");
    }
    caller.send("\r").await;
    caller.expect("Your answer").await;
    assert_eq!(tiles(&caller), "MODEM __NDS___E");
    caller.send("hahak\r").await;
    caller.expect("You win the envelope").await;
    caller.send("\r\r").await;
    caller.expect("You have no rounds left").await;
    assert_paid(&bbs);
}

#[tokio::test(start_paused = true)]
async fn only_a_clean_sweep_on_a_board_that_offers_it_earns_the_bonus() {
    for (offered, first, earned) in [
        (1, "pbig top\r", true),
        (1, "pno\rno\r", false),
        (0, "pbig top\r", false),
    ] {
        let settings = [("bonus_round", offered), ("chances", 1)];
        let bbs = Bbs::new(PlayerKind::Caller, "BIG TOP;Place", &settings);
        let mut caller = bbs.start(CASH_700).await;
        caller.send(first).await;
        caller.expect("to go on").await;
        caller.send("\r").await;
        caller.expect("1 round left").await;
        caller.send("\rpbig top\r").await;
        caller.expect("to go on").await;
        caller.send("\r").await;
        let next = if earned {
            "Bonus round"
        } else {
            "No rounds left"
        };
        caller.expect(next).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_clock_allows_for_an_answer_on_its_way_and_no_more() {
    for (seconds, wins) in [(31, true), (33, false)] {
        let bbs = board();
        let mut caller = on_the_clock(&bbs).await;
        caller.wait(seconds * SECOND).await;
        caller.send("hahak\r").await;
        let ending = ["The envelope held", "You win the envelope"][usize::from(wins)];
        caller.expect(ending).await;
        assert_eq!(bbs.points().len(), 1 + usize::from(wins));
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_lacks_only_its_enter_counts() {
    let bbs = board();
    let mut caller = on_the_clock(&bbs).await;
    caller.send("hahak").await;
    caller.wait(35 * SECOND).await;
    assert_paid(&bbs);
}

#[tokio::test(start_paused = true)]
async fn a_slow_link_gets_the_whole_time_from_when_it_shows_the_letters() {
    let bbs = board();
    let mut caller = earn(&bbs, Look::ANSI, Size::STANDARD).await;
    caller.send("mdco\r").await;
    for _ in 0..120 {
        if !tiles(&caller).starts_with("MODEM") {
            caller.wait_slowly(SECOND / 4, 240).await;
        }
    }
    assert!(tiles(&caller).starts_with("MODEM"));
    caller.wait_slowly(30 * SECOND, 240).await;
    caller.send("hahak\r").await;
    assert_paid(&bbs);
}

#[tokio::test(start_paused = true)]
async fn hanging_up_neither_stops_the_clock_nor_gives_back_a_try() {
    let bbs = board();
    let mut caller = on_the_clock(&bbs).await;
    caller.send("no\r").await;
    hang_up(caller).await;
    bbs.set_clock("2027-01-06T12:00:21Z");
    let mut caller = bbs.start(CASH_700).await;
    caller.expect("CLOCK: 9").await;
    caller.expect("TRIES: 4").await;
    hang_up(caller).await;

    bbs.set_clock("2027-01-06T12:00:30Z");
    assert_eq!(bbs.reminder().await, None);
    let mut caller = bbs.call(Look::ANSI).await;
    caller.expect("See the answer").await;
    caller.send("\rhahak").await;
    caller.expect("The answer was MODEM HANDSHAKE").await;
    assert_eq!(bbs.points(), [500]);
}

#[tokio::test(start_paused = true)]
async fn five_wrong_answers_end_it() {
    let bbs = board();
    let mut caller = on_the_clock(&bbs).await;
    caller.send("no\r".repeat(5) + "hahak").await;
    caller.expect("The envelope held").await;
    assert_eq!(bbs.points(), [500]);
}

#[tokio::test(start_paused = true)]
async fn it_waits_with_the_same_puzzle_until_its_clock_starts_or_midnight() {
    let bbs = board();
    hang_up(earn(&bbs, Look::ANSI, Size::STANDARD).await).await;
    bbs.set_clock("2027-01-06T23:00:00Z");
    assert!(bbs.reminder().await.unwrap().contains("bonus round"));
    let mut caller = bbs.start(CASH_700).await;
    caller.expect("CLOCK: 30").await;
    assert_eq!(tiles(&caller), "___E_ __N_S___E");
    hang_up(caller).await;
    bbs.set_clock("2027-01-07T00:00:00Z");
    bbs.call(Look::ANSI).await.expect("forfeited").await;
}

#[tokio::test(start_paused = true)]
async fn a_sweep_that_ends_after_sundays_midnight_gets_its_bonus_in_that_week() {
    let bbs = board();
    bbs.set_clock("2027-01-10T23:59:00Z");
    let mut caller = bbs.start(CASH_700).await;
    bbs.set_clock("2027-01-11T00:01:00Z");
    caller.send("pbig top\r").await;
    caller.expect("to go on").await;
    caller.send("\rmdco\rhahak\r").await;
    caller.expect("You win the envelope").await;
    caller.send("\r").await;
    caller.expect("1 round left today").await;
    let scores = bbs.host.state().scores.clone();
    assert_eq!(scores[1].began, scores[0].began);
}

#[tokio::test(start_paused = true)]
async fn picks_that_cannot_be_stored_are_not_turned_and_nobody_can_watch() {
    let bbs = board();
    let mut caller = earn(&bbs, Look::ANSI, Size::STANDARD).await;
    let (watcher, views) = Watcher::new(Visibility::Sysop);
    caller.signal(Signal::Watch(watcher)).await;
    assert!(matches!(*views.borrow(), View::Hidden));
    bbs.host.state().failing = true;
    caller.send("mdco\r").await;
    caller.expect("could not be saved").await;
    assert!(tiles(&caller).starts_with("___E_ __N_S___E"));
}

#[tokio::test(start_paused = true)]
async fn with_shared_puzzles_it_has_a_slot_of_its_own() {
    let settings = [("rounds_per_day", 1), ("bonus_round", 1), ("puzzles", 1)];
    let bbs = Bbs::new(PlayerKind::Caller, &week_of_puzzles(""), &settings);
    let mut caller = bbs.start(CASH_700).await;
    caller.send("pcard 2\r").await;
    caller.expect("to go on").await;
    caller.send("\r").await;
    caller.expect("Category: Slot 9").await;
    assert_eq!(bbs.door.deck().unwrap().per_week, 14);
}

#[tokio::test(start_paused = true)]
async fn it_is_won_by_taps_in_every_window() {
    for window in WINDOWS {
        let bbs = board();
        let mut caller = earn(&bbs, Look::ANSI, window).await;
        caller.assert_page(&["Bonus round", "BBS Lore", "free."]);
        for letter in "MDCO".chars() {
            tap_letter(&mut caller, letter).await;
        }
        caller.expect_page(&["30 seconds", "Enter"]).await;
        caller.click("Enter").await;
        caller.expect_page(&["Your answer", "CLOCK", "TRIES"]).await;
        for letter in "HAHAK".chars() {
            tap_letter(&mut caller, letter).await;
        }
        caller.click("Enter").await;
        assert_paid(&bbs);
    }
}

#[tokio::test(start_paused = true)]
async fn a_plain_terminal_is_warned_of_the_time_and_keeps_what_it_typed() {
    let bbs = board();
    let mut caller = earn(&bbs, Look::PLAIN, Size::new(32, 24)).await;
    caller.send("mdco\r").await;
    caller.wait(5 * SECOND).await;
    assert!(!caller.text().contains("Your answer"));
    caller.send("\r").await;
    caller.expect("[30 s] Your answer:").await;
    caller.expect("M O D E M").await;
    caller.send("modem hand").await;
    caller.wait(21 * SECOND).await;
    caller.expect("10 seconds left!").await;
    caller.send("shake\r").await;
    caller.expect("You win the envelope").await;
    assert_paid(&bbs);
}
