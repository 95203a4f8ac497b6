use std::time::Duration;

use term::link::READ_SIZE;
use term::testing::TestCaller;
use term::{Event, Key, Look, Style};
use tokio::time::{Instant, sleep, timeout};

/// The first key that is left after a wait in which the terminal is not awaited.
async fn key_after_page_wait(millis: u64, typed_ahead: &str, meanwhile: &str) -> Option<Key> {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send(typed_ahead).await;
    term.pause(Duration::from_millis(1)).await.unwrap();
    let wait = term.begin_page_wait();
    caller.send(meanwhile).await;
    sleep(Duration::from_millis(millis)).await;
    term.end_page_wait(wait).await;
    term.key_within(Duration::from_secs(1)).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn keys_are_forgotten_only_after_a_wait_that_a_person_would_notice() {
    assert_eq!(
        key_after_page_wait(240, "", "q").await,
        Some(Key::Char('q'))
    );
    for keys in ["q", "\x1b", &"q".repeat(3 * READ_SIZE)] {
        assert_eq!(key_after_page_wait(260, "", keys).await, None);
    }
}

#[tokio::test(start_paused = true)]
async fn a_caller_who_types_ahead_loses_no_key_to_a_slow_page() {
    for (ahead, meanwhile, first) in [("n", "q", Key::Char('n')), ("\x1b", "", Key::Esc)] {
        assert_eq!(
            key_after_page_wait(900, ahead, meanwhile).await,
            Some(first)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_that_begins_afresh_takes_nothing_for_type_ahead() {
    for millis in [0, 300] {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        caller.send("n\x1b").await;
        term.pause(Duration::from_millis(1)).await.unwrap();
        let wait = term.begin_page_wait_afresh();
        sleep(Duration::from_millis(millis)).await;
        term.end_page_wait(wait).await;
        assert_eq!(term.key_within(Duration::from_secs(1)).await, Ok(None));
    }
}

#[tokio::test(start_paused = true)]
async fn the_rest_of_a_forgotten_key_or_of_a_split_report_gives_no_keys() {
    for sequence in ["\x1b[24;80R", "\x1b[A", "\x1bOP", "\x1b[15~", "é"] {
        for split in 1..sequence.len() {
            let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
            let (head, tail) = sequence.as_bytes().split_at(split);
            caller.send(head).await;
            term.pause(Duration::from_millis(1)).await.unwrap();
            term.begin_page_wait_afresh();
            caller.send([tail, b"x"].concat()).await;
            assert_eq!(term.key().await, Ok(Key::Char('x')), "{head:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_key_that_follows_a_forgotten_esc_is_kept() {
    for (bytes, key) in [
        ("q", Key::Char('q')),
        ("\x1b", Key::Esc),
        ("\x1b[A", Key::Up),
    ] {
        let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
        caller.send("\x1b").await;
        term.pause(Duration::from_millis(1)).await.unwrap();
        term.discard_keys();
        caller.send(bytes).await;
        assert_eq!(term.key().await, Ok(key));
        assert_eq!(term.key_within(Duration::from_secs(1)).await, Ok(None));
    }
}

#[tokio::test(start_paused = true)]
async fn a_report_that_is_split_after_its_semicolon_is_not_type_ahead() {
    assert_eq!(key_after_page_wait(260, "\x1b[24;", "80Rq").await, None);
}

#[tokio::test(start_paused = true)]
async fn a_forgotten_esc_is_not_type_ahead() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("\x1b").await;
    term.pause(Duration::from_millis(1)).await.unwrap();
    term.discard_keys();
    let wait = term.begin_page_wait();
    caller.send("q").await;
    sleep(Duration::from_millis(260)).await;
    term.end_page_wait(wait).await;
    assert_eq!(term.key_within(Duration::from_secs(1)).await, Ok(None));
}

#[tokio::test(start_paused = true)]
async fn a_pause_that_is_woken_late_has_read_what_came_in_time() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let mut pause = Box::pin(term.pause(Duration::from_millis(10)));
    assert!(timeout(Duration::from_millis(1), &mut pause).await.is_err());
    caller.send("x").await;
    sleep(Duration::from_millis(50)).await;
    pause.await.unwrap();
    assert!(term.skip_to_key(|key| key == Key::Char('x')));
}

#[tokio::test(start_paused = true)]
async fn a_game_that_is_always_behind_its_deadlines_is_still_shown_and_heard() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("x").await;
    term.new_screen().text(0, 0, "Late", Style::NORMAL);
    assert_eq!(term.next(Some(Instant::now())).await, Ok(Event::Deadline));
    assert!(term.skip_to_key(|key| key == Key::Char('x')));
    caller.expect("Late").await;
}

#[tokio::test(start_paused = true)]
async fn the_notice_of_a_wait_goes_when_the_wait_is_over() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    tokio::spawn(async move {
        term.new_screen();
        (term.wait_for("Saving...", sleep(Duration::from_millis(1500)))).await;
        term.key().await
    });
    caller.expect("Saving...").await;
    caller.wait(Duration::from_millis(510)).await;
    assert!(!caller.text().contains("Saving"), "{}", caller.text());
}

#[tokio::test(start_paused = true)]
async fn skipping_to_a_key_takes_it_and_those_before_and_keeps_those_after() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("axb").await;
    term.pause(Duration::from_millis(10)).await.unwrap();
    let found = ['x', 'a', 'x', 'b'].map(|ch| term.skip_to_key(|key| key == Key::Char(ch)));
    assert_eq!(found, [true, false, false, true]);
}
