use std::time::Duration;

use kit::testing::TestCaller;
use kit::testing::link::StreamLink;
use kit::{Charset, Display, Ended, Event, Key, Look, Style, Visibility, widgets};
use term::{Limits, Probe, Session, Signal, TimeLimit, View, Watcher};
use tokio::io::AsyncWriteExt;
use tokio::task::JoinHandle;
use tokio::time::Instant;

const MINUTE: Duration = Duration::from_secs(60);

/// Shows a page and reads keys until the call ends.
fn sit(mut term: Session) -> JoinHandle<Ended> {
    tokio::spawn(async move {
        widgets::chrome(term.screen(), "Title", "");
        loop {
            if let Err(ended) = term.key().await {
                return ended;
            }
        }
    })
}

#[tokio::test(start_paused = true)]
async fn one_round_trip_finds_the_character_set() {
    for charset in [Charset::Cp437, Charset::Utf8] {
        let look = Look::new(Display::Color, charset);
        let (mut caller, mut term) = TestCaller::connect(look);
        let (probe, ()) = tokio::join!(term.probe(), caller.wait(Duration::from_millis(1)));
        assert_eq!(probe, Ok(Probe::Answered(look)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_silent_terminal_keeps_its_keys_and_a_late_answer_is_none() {
    let (mut line, far_end) = tokio::io::duplex(1024);
    let mut term = Session::new(Box::new(StreamLink::new(far_end)));
    line.write_all(b"a").await.unwrap();
    assert_eq!(term.probe().await, Ok(Probe::Silent));
    line.write_all(b"\x1b[24;80Rb").await.unwrap();
    assert_eq!(term.key().await, Ok(Key::Char('a')));
    assert_eq!(term.key().await, Ok(Key::Char('b')));
}

#[tokio::test(start_paused = true)]
async fn a_deadline_that_has_passed_comes_before_waiting_keys() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("ab").await;
    assert_eq!(term.next(None).await, Ok(Event::Key(Key::Char('a'))));
    assert_eq!(term.next(Some(Instant::now())).await, Ok(Event::Deadline));
}

#[tokio::test(start_paused = true)]
async fn time_left_shows_warns_can_grow_and_ends_the_call() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let time = TimeLimit::after(4 * MINUTE);
    term.set_limits(Limits {
        time: Some(time.clone()),
        idle: None,
    });
    let (began, call) = (Instant::now(), sit(term));
    caller.expect("4 min left").await;
    caller.expect("3 min left").await;
    caller.expect("only 2 minutes left").await;
    caller.expect("2 min left").await;
    time.extend(MINUTE);
    // Minutes are won between two waits, so the terminal looks at the limit as it next wakes.
    caller.send(" ").await;
    caller.expect("3 min left").await;
    assert_eq!(call.await.unwrap(), Ended::TimeUp);
    assert_eq!(began.elapsed().as_secs(), 300);
}

#[tokio::test(start_paused = true)]
async fn idleness_is_warned_of_and_a_key_puts_it_off() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    term.set_limits(Limits {
        time: None,
        idle: Some(2 * MINUTE),
    });
    let (began, call) = (Instant::now(), sit(term));
    caller.expect("Are you still there?").await;
    caller.send(" ").await;
    assert_eq!(call.await.unwrap(), Ended::Idle);
    assert_eq!(began.elapsed().as_secs(), 180);
}

#[tokio::test(start_paused = true)]
async fn a_caller_who_waits_for_the_host_is_told_why_and_is_not_idle() {
    for look in [Look::ANSI, Look::PLAIN] {
        let (mut caller, mut term) = TestCaller::connect(look);
        let idle = Some(MINUTE);
        term.set_limits(Limits { time: None, idle });
        let waiting = term.wait_for("Saving", tokio::time::sleep(2 * MINUTE));
        tokio::join!(waiting, caller.expect("Saving"));
        assert_eq!(term.pause(MINUTE / 4).await, Ok(()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_flood_ends_the_call() {
    let (mut line, far_end) = tokio::io::duplex(1 << 20);
    line.write_all(&vec![b'x'; 1 << 19]).await.unwrap();
    let call = sit(Session::new(Box::new(StreamLink::new(far_end))));
    assert_eq!(call.await.unwrap(), Ended::Flooding);
}

#[tokio::test(start_paused = true)]
async fn a_plain_terminal_gets_no_escape_byte_whatever_is_printed() {
    let (mut caller, mut term) = TestCaller::connect(Look::PLAIN);
    term.screen().text(0, 0, "unseen", Style::BOLD);
    term.print_line(&kit::Line::new(Style::ERROR, "é\x1b[2J"));
    term.print("> ");
    term.notice("Hello");
    term.close().await;
    caller.wait(MINUTE).await;
    assert_eq!(caller.received, b"e?[2J\r\n> \x07\r\n*** Hello\r\n> ");
}

#[tokio::test(start_paused = true)]
async fn watchers_see_a_public_screen_until_the_player_refuses() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    term.set_visibility(Visibility::Public);
    sit(term);
    let (watcher, views) = Watcher::new(Visibility::Public);
    caller.signal(Signal::Watch(watcher)).await;
    caller.expect("1 watching").await;
    assert!(
        matches!(&*views.borrow(), View::Screen(screen) if screen.row_text(0).contains("Title"))
    );
    caller.send("\x17").await;
    assert!(matches!(*views.borrow(), View::Refused));
    assert!(!caller.text().contains("watching"));
}

#[tokio::test(start_paused = true)]
async fn not_even_the_sysop_sees_a_private_screen() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    term.set_visibility(Visibility::Private);
    sit(term);
    let (watcher, views) = Watcher::new(Visibility::Sysop);
    caller.signal(Signal::Watch(watcher)).await;
    caller.expect("Title").await;
    assert!(matches!(*views.borrow(), View::Hidden));
}

#[tokio::test(start_paused = true)]
async fn a_watcher_who_leaves_is_no_longer_counted() {
    let (mut caller, term) = TestCaller::connect(Look::ANSI);
    sit(term);
    let (watcher, views) = Watcher::new(Visibility::Sysop);
    caller.signal(Signal::Watch(watcher)).await;
    caller.expect("Sysop watching").await;
    drop(views);
    caller.wait(Duration::from_secs(2)).await;
    assert!(!caller.text().contains("watching"));
}

#[tokio::test(start_paused = true)]
async fn no_number_of_notices_crowds_out_the_end_of_a_call() {
    let (_caller, mut term) = TestCaller::connect(Look::ANSI);
    let signals = term.signals();
    while signals.send(Signal::Notice("Hello".into())) {}
    assert!(signals.send(Signal::End(Ended::Kicked)));
    assert_eq!(term.key().await, Err(Ended::Kicked));
}
