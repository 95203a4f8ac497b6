//! Ranked rounds: what is stored, and when.

use std::time::Duration;

use kit::testing::{Signal, View, Watcher};
use kit::{Look, PlayerKind, Visibility};

use crate::{BANKRUPT, Bbs, CASH_700, TIME, hang_up, tiles, week_of_puzzles};

const SHARED: &[(&str, i64)] = &[("puzzles", 1)];

#[tokio::test(start_paused = true)]
async fn a_round_draws_one_card_of_the_players_own_however_often_it_is_taken_up() {
    let bbs = Bbs::new(PlayerKind::Caller, &week_of_puzzles(""), &[]);
    for _ in 0..2 {
        let mut caller = bbs.start(CASH_700).await;
        caller.expect("Category: Slot 0").await;
        hang_up(caller).await;
    }
    assert_eq!(bbs.host.state().own_cards, ["CARD 0;Slot 0"]);
}

#[tokio::test(start_paused = true)]
async fn the_reminder_counts_the_rounds_that_are_open_or_left() {
    let bbs = Bbs::dealing("BIG TOP");
    let two = "2 rounds are waiting in Wheel of Fortune.";
    assert_eq!(bbs.reminder().await.unwrap(), two);
    let mut caller = bbs.start(CASH_700).await;
    assert_eq!(bbs.reminder().await.unwrap(), two);
    caller.send("pbig top\r").await;
    caller.expect("to go on").await;
    caller.send("\r").await;
    assert!(bbs.reminder().await.unwrap().starts_with("1 round is"));
    caller.send("\rpbig top\r").await;
    assert_eq!(bbs.reminder().await, None);
    let guest = Bbs::new(PlayerKind::Guest, "BIG TOP;Place", &[]);
    assert_eq!(guest.reminder().await, None);
}

#[tokio::test(start_paused = true)]
async fn each_shared_round_of_the_day_has_its_own_slot_until_none_are_left() {
    let bbs = Bbs::new(PlayerKind::Caller, &week_of_puzzles(""), SHARED);
    let mut caller = bbs.call(Look::ANSI).await;
    for slot in [2, 9] {
        caller.send("\r").await;
        caller.expect(&format!("Category: Slot {slot}")).await;
        caller.send(format!("pcard {slot}\r")).await;
        caller.expect("You win $500.").await;
        caller.send("\r").await;
    }
    caller.send("\r").await;
    caller.expect("You have no rounds left today").await;
    assert_eq!(bbs.points(), [500, 500]);
}

#[tokio::test(start_paused = true)]
async fn hanging_up_while_the_wheel_turns_does_not_undo_the_spin() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(BANKRUPT).await;
    caller.send("s").await;
    caller.expect("Round it goes").await;
    hang_up(caller).await;

    let mut caller = bbs.start(CASH_700).await;
    caller.expect("Welcome back").await;
    caller.expect("CHANCES: 5").await;
    caller.send("s").await;
    hang_up(caller).await;

    let mut caller = bbs.start(TIME).await;
    caller.expect("The wheel stops on $700").await;
    caller.send("gpbig top\r").await;
    caller.expect("Round 1 of 2").await;
    assert_eq!(bbs.points(), [700]);
}

#[tokio::test(start_paused = true)]
async fn time_is_paid_only_with_a_solved_puzzle() {
    let bbs = Bbs::new(
        PlayerKind::Caller,
        "BIG TOP;Place",
        &[("chances", 1), ("time_minutes", 3)],
    );
    let mut caller = bbs.start(TIME).await;
    caller.send("stpno\rstill no\r").await;
    caller.expect("The answer was BIG TOP").await;
    assert_eq!((bbs.points(), bbs.host.state().minutes), (vec![], 0));
    hang_up(caller).await;

    let mut caller = bbs.start(TIME).await;
    caller.send("stpno\rbig top\r").await;
    caller.expect("You win $500 and 3 extra minutes").await;
    assert_eq!(bbs.host.state().minutes, 3);
}

#[tokio::test(start_paused = true)]
async fn a_second_node_gets_no_extra_round() {
    let bbs = Bbs::new(
        PlayerKind::Caller,
        "BIG TOP;Place",
        &[("rounds_per_day", 1)],
    );
    let mut second = bbs.call(Look::ANSI).await;
    let mut third = bbs.call(Look::ANSI).await;
    let mut first = bbs.start(CASH_700).await;
    second.send("\r").await;
    second.expect("on another node").await;
    first.send("pbig top\r").await;
    hang_up(first).await;
    third.expect("1 round left today").await;
    third.send("\r").await;
    third.expect("You have no rounds left today").await;
    assert_eq!(bbs.points(), [500]);
}

#[tokio::test(start_paused = true)]
async fn a_round_in_play_at_midnight_belongs_to_the_day_and_week_it_began_in() {
    let bbs = Bbs::dealing("BIG TOP");
    bbs.set_clock("2027-01-10T23:59:00-05:00");
    let mut caller = bbs.start(CASH_700).await;
    bbs.set_clock("2027-01-11T00:01:00-05:00");
    caller.send("sgpbig top\r").await;
    caller.expect("You win $700").await;
    caller.send("\r").await;
    caller.expect("2 rounds left today").await;
    caller.send("t").await;
    caller
        .expect("Last week's top scorer: Tester with $700")
        .await;
}

#[tokio::test(start_paused = true)]
async fn a_round_left_open_overnight_is_forfeited() {
    let bbs = Bbs::new(PlayerKind::Caller, &week_of_puzzles(""), SHARED);
    hang_up(bbs.start(CASH_700).await).await;
    bbs.set_clock("2027-01-07T00:00:00+00:00");
    let mut caller = bbs.call(Look::ANSI).await;
    caller.expect("forfeited.").await;
    caller.expect("2 rounds left today").await;
    caller.send("\r").await;
    caller.expect("Category: Slot 3").await;
}

#[tokio::test(start_paused = true)]
async fn a_clock_set_back_over_midnight_gives_no_second_go() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    bbs.set_clock("2027-01-05T23:30:00+00:00");
    caller.send("pbig top\r").await;
    hang_up(caller).await;
    bbs.start(CASH_700)
        .await
        .expect("You have no rounds left")
        .await;
}

#[tokio::test(start_paused = true)]
async fn no_day_pays_twice_and_none_is_lost_however_the_clock_is_moved() {
    let bbs = Bbs::new(
        PlayerKind::Caller,
        "BIG TOP;Saying",
        &[("rounds_per_day", 1)],
    );
    let days = [
        (6, true),
        (4, false),
        (6, false),
        (13, true),
        (6, false),
        (7, true),
        (13, false),
    ];
    for (day, pays) in days {
        bbs.set_clock(&format!("2027-01-{day:02}T12:00:00+00:00"));
        let before = bbs.points().len();
        let mut caller = bbs.start(CASH_700).await;
        assert_eq!(
            !caller.text().contains("You have no rounds left"),
            pays,
            "{day}"
        );
        if pays {
            caller.send("pbig top\r").await;
        }
        hang_up(caller).await;
        assert_eq!(bbs.points().len() - before, usize::from(pays), "{day}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_round_that_cannot_be_stored_shows_no_puzzle() {
    let bbs = Bbs::dealing("BIG TOP");
    bbs.host.state().failing = true;
    let mut caller = bbs.start(CASH_700).await;
    caller
        .expect("could not be started: the disk is full")
        .await;
    assert!(!String::from_utf8_lossy(&caller.received).contains("Saying"));
}

#[tokio::test(start_paused = true)]
async fn a_move_that_cannot_be_stored_gives_nothing_away() {
    let mut screens = Vec::new();
    for (seed, keys) in [
        (BANKRUPT, "s"),
        (TIME, "s"),
        (TIME, "pbig top\r"),
        (TIME, "pbig tip\r"),
    ] {
        let bbs = Bbs::dealing("BIG TOP");
        let mut caller = bbs.start(seed).await;
        bbs.host.state().failing = true;
        caller.send(keys).await;
        caller.expect("could not be saved (the disk is full)").await;
        screens.push((0..22).map(|y| caller.row(y)).collect::<Vec<_>>());
        bbs.host.state().failing = false;
        caller.send("\r\r").await;
        caller.expect("CHANCES: 6").await;
        assert_eq!((tiles(&caller).as_str(), bbs.points()), ("___ ___", vec![]));
    }
    assert!(screens.iter().all(|screen| *screen == screens[0]));
}

#[tokio::test(start_paused = true)]
async fn a_round_stored_in_the_first_format_is_resumed() {
    let stored = r#"{"version":1,"day":"2027-01-06","begun":2,"open":{
        "began":"2027-01-06T09:00:00Z","round":{
        "puzzle":{"phrase":"OLD HAT","category":"Phrase"},"phase":"calling","called":"HZ",
        "money":900,"chances":5,"starting_chances":6,"free_spins":1,"has_time":true,"pointer":0}}}"#;
    let bbs = Bbs::dealing("BIG TOP");
    bbs.host
        .state()
        .values
        .insert("rounds".into(), stored.into());
    let mut caller = bbs.start(CASH_700).await;
    assert_eq!(tiles(&caller), "___ H__");
    caller.send("tpold hat\r").await;
    caller.expect("You win $5,900 and 2 extra minutes").await;
}

#[tokio::test(start_paused = true)]
async fn an_unreadable_record_from_today_gives_no_fresh_rounds() {
    let bbs = Bbs::dealing("BIG TOP");
    bbs.host.state().values.insert("rounds".into(), b"{".into());
    bbs.start(CASH_700)
        .await
        .expect("You have no rounds left")
        .await;
}

#[tokio::test(start_paused = true)]
async fn not_even_the_sysop_can_watch_a_ranked_round_or_its_answer() {
    let bbs = Bbs::dealing("BIG TOP");
    let mut caller = bbs.start(CASH_700).await;
    let (watcher, views) = Watcher::new(Visibility::Sysop);
    caller.signal(Signal::Watch(watcher)).await;
    assert!(matches!(*views.borrow(), View::Hidden));
    caller.send("pbig top\r").await;
    caller.wait(Duration::from_secs(10)).await;
    assert!(matches!(*views.borrow(), View::Hidden));
    caller.send("\r").await;
    assert!(matches!(*views.borrow(), View::Screen(_)));
}
