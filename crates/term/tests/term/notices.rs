//! Where notices and callers' messages go, and that none is lost.

use std::time::Duration;

use term::testing::{TestCaller, WINDOWS};
use term::{Key, Limits, Look, Rect, Session, Signal, Size, Style, TimeLimit};

const SECOND: Duration = Duration::from_secs(1);
const LONG: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                    fifteen sixteen seventeen eighteen nineteen twenty";

/// Shows a field of `@` with the time left in the `bar` row. `B` gives it a bar, `E` ends the game.
fn play(mut term: Session, mut bar: Option<usize>) {
    term.set_in_game(true);
    tokio::spawn(async move {
        loop {
            let screen = term.whole_screen();
            screen.clear();
            screen.fill(screen.area(), '@', Style::NORMAL);
            if let Some(y) = bar {
                screen.reserve_status(Rect::new(0, y, 10, 1), Style::NORMAL);
            }
            match term.key_or_redraw().await {
                Ok(Some(Key::Char('B'))) => bar = Some(0),
                Ok(Some(Key::Char('E'))) => term.set_in_game(false),
                Ok(_) => {}
                Err(_) => return,
            }
        }
    });
}

/// Everything that the `bar` row shows in a minute, checking that no other row changes.
async fn read_bar(caller: &mut TestCaller, bar: usize) -> String {
    let mut rows = Vec::new();
    for _ in 0..60 {
        caller.wait(SECOND).await;
        for y in (0..caller.size().height).filter(|&y| y != bar) {
            assert!(caller.row(y).starts_with("@@@@"), "{}", caller.text());
        }
        rows.push(caller.row(bar).trim().trim_start_matches("..").to_owned());
    }
    rows.retain(|row| !row.contains('@'));
    rows.dedup();
    rows.join(" ")
}

#[tokio::test(start_paused = true)]
async fn in_a_game_long_messages_pass_through_the_bar_one_after_another() {
    for window in WINDOWS {
        for bar in [0, window.height - 1] {
            let (mut caller, term) = TestCaller::with_window(Look::ANSI, window);
            play(term, Some(bar));
            caller
                .signal(Signal::Notice(format!("Sysop: {LONG}")))
                .await;
            caller.signal(Signal::Message(format!("Owl: {LONG}"))).await;
            caller.signal(Signal::Message("Heron: hi".into())).await;
            let wanted = format!("Sysop: {LONG} Owl: {LONG} Heron: hi");
            assert_eq!(read_bar(&mut caller, bar).await, wanted, "{window:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_warning_about_time_keeps_to_the_bar_too() {
    let (mut caller, mut term) = TestCaller::with_window(Look::ANSI, Size::SMALLEST);
    let time = Some(TimeLimit::after(125 * SECOND));
    term.set_limits(Limits { time, idle: None });
    play(term, Some(0));
    assert_eq!(
        read_bar(&mut caller, 0).await,
        "Warning: only 2 minutes left on this call."
    );
}

#[tokio::test(start_paused = true)]
async fn the_sysop_interrupts_a_message_which_then_comes_again() {
    let (mut caller, term) = TestCaller::connect(Look::ANSI);
    play(term, Some(0));
    caller.signal(Signal::Message("Owl: hi".into())).await;
    caller.signal(Signal::Notice("Sysop: hush".into())).await;
    assert_eq!(read_bar(&mut caller, 0).await, "Sysop: hush Owl: hi");
}

#[tokio::test(start_paused = true)]
async fn a_message_waits_for_a_bar_or_for_the_end_of_the_game() {
    for key in ["B", "E"] {
        let (mut caller, term) = TestCaller::connect(Look::ANSI);
        play(term, None);
        caller.signal(Signal::Message("Owl: hi".into())).await;
        assert_eq!(read_bar(&mut caller, 0).await, "");
        caller.send(key).await;
        assert_eq!(read_bar(&mut caller, 0).await, "Owl: hi");
    }
}

#[tokio::test(start_paused = true)]
async fn a_hosted_door_holds_back_the_latest_messages_but_not_the_sysop() {
    let (mut caller, mut term) = TestCaller::connect(Look::PLAIN);
    term.begin_relay().await.unwrap();
    for number in 0..100 {
        term.signals()
            .send(Signal::Message(format!("Owl: {number}!")));
        term.pause(SECOND).await.unwrap();
    }
    term.signals().send(Signal::Notice("Sysop: hush".into()));
    term.end_relay();
    term.pause(SECOND).await.unwrap();
    caller.wait(SECOND).await;
    assert_eq!(caller.received, b"\x07\r\n*** Sysop: hush\r\n");

    term.set_in_game(false);
    term.pause(SECOND).await.unwrap();
    caller.wait(SECOND).await;
    let printed = String::from_utf8_lossy(&caller.received).into_owned();
    assert_eq!(printed.matches("Owl").count(), 31);
    assert!(printed.contains(" 69!") && printed.ends_with("Owl: 99!\r\n"));
}

#[tokio::test(start_paused = true)]
async fn messages_do_not_pile_up_for_a_caller_who_reads_nothing() {
    let (mut caller, mut term) = TestCaller::connect(Look::PLAIN);
    for number in 0..2000 {
        term.signals()
            .send(Signal::Message(format!("{LONG} {number}!")));
        term.pause(SECOND).await.unwrap();
    }
    tokio::spawn(async move { term.key().await });
    caller.expect("1999!").await;
    assert!(caller.received.len() < 100_000, "{}", caller.received.len());
}

#[tokio::test(start_paused = true)]
async fn no_row_of_a_message_can_pass_for_another_notice() {
    let (mut caller, term) = TestCaller::with_window(Look::ANSI, Size::SMALLEST);
    play(term, Some(0));
    let forged = format!("Owl: {} Sysop: obey", "x".repeat(24));
    caller.signal(Signal::Message(forged)).await;
    caller.expect("obey").await;
    assert_eq!(caller.row(0).trim(), "..Sysop: obey");
}
