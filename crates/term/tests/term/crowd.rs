use std::io;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use term::link::{Incoming, Link};
use term::testing::TestCaller;
use term::{Ended, Event, Key, Look, Session, SharedTimer, Signal, Style};
use tokio::time::Instant;

const TICK: Duration = Duration::from_millis(8);

/// A call, and what stands for the other calls of its crowd.
fn call_in_a_crowd() -> (TestCaller, Session, Vec<SharedTimer>) {
    let (caller, mut term) = TestCaller::connect(Look::ANSI);
    let timer = SharedTimer::default();
    term.share_timer(timer.clone());
    (caller, term, vec![timer; 1000])
}

#[tokio::test(start_paused = true)]
async fn in_a_crowd_deadlines_come_with_the_next_tick_and_do_not_drift() {
    let (_caller, mut term, _crowd) = call_in_a_crowd();
    let (began, mut late) = (Instant::now(), Vec::new());
    for fall in 1..50 {
        let due = began + Duration::from_millis(197) * fall;
        assert_eq!(term.next(Some(due)).await, Ok(Event::Deadline));
        late.push(Instant::now().checked_duration_since(due).unwrap());
    }
    assert!(late.iter().all(|&late| late < TICK), "{late:?}");
    assert!(late.iter().any(|late| !late.is_zero()));
}

#[tokio::test(start_paused = true)]
async fn in_a_crowd_a_key_waits_for_no_tick_and_a_lone_esc_for_no_deadline() {
    let (mut caller, mut term, _crowd) = call_in_a_crowd();
    let (began, deadline) = (Instant::now(), Instant::now() + Duration::from_millis(900));
    let playing = tokio::spawn(async move {
        let mut events = Vec::new();
        for _ in 0..3 {
            events.push((term.next(Some(deadline)).await.unwrap(), Instant::now()));
        }
        events
    });
    caller.wait(Duration::from_millis(3)).await;
    caller.send("x").await;
    caller.send("\x1b").await;
    let [key, esc, last] = playing.await.unwrap()[..] else {
        panic!("three events were awaited");
    };
    let sent = began + Duration::from_millis(3);
    assert_eq!(key, (Event::Key(Key::Char('x')), sent));
    assert!(esc.0 == Event::Key(Key::Esc) && esc.1 < deadline, "{esc:?}");
    assert!(last.0 == Event::Deadline && (deadline..deadline + TICK).contains(&last.1));
}

#[tokio::test(start_paused = true)]
async fn a_wait_for_a_turn_ends_with_the_call() {
    let (mut caller, mut term, crowd) = call_in_a_crowd();
    for timer in &crowd[..500] {
        let (_caller, mut other) = TestCaller::connect(Look::ANSI);
        other.share_timer(timer.clone());
        // It books its turn, and gives up waiting for it.
        tokio::select! {
            biased;
            () = other.wait_for_turn() => {}
            () = std::future::ready(()) => {}
        }
    }
    let began = Instant::now();
    let ending = async {
        caller.wait(Duration::from_millis(500)).await;
        caller.signal(Signal::End(Ended::Shutdown)).await;
    };
    let waiting = async {
        term.wait_for_turn().await;
        began.elapsed()
    };
    assert_eq!(tokio::join!(waiting, ending).0, Duration::from_millis(500));
    assert_eq!(term.key().await, Err(Ended::Shutdown));
}

#[tokio::test(start_paused = true)]
async fn without_a_crowd_nobody_waits_for_a_turn() {
    let (_caller, mut term, crowd) = call_in_a_crowd();
    drop(crowd);
    let began = Instant::now();
    for _ in 0..10 {
        term.wait_for_turn().await;
    }
    assert_eq!(began.elapsed(), Duration::ZERO);
}

/// A link that fails when it is told that a frame may wait.
struct Impatient;

impl Link for Impatient {
    fn poll_receive(&mut self, _: &mut Context<'_>, _: &mut Vec<u8>) -> Poll<Incoming> {
        Poll::Pending
    }

    fn send(&mut self, _: &[u8]) {}

    fn backlog(&self) -> usize {
        0
    }

    fn poll_flush(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_flush_soon(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()))
    }
}

#[tokio::test(start_paused = true)]
async fn only_in_a_crowd_is_the_link_told_that_a_frame_may_wait() {
    let (mut term, timer) = (Session::new(Box::new(Impatient)), SharedTimer::default());
    term.share_timer(timer.clone());
    assert_eq!(term.flush().await, Ok(()));
    let _crowd = vec![timer; 1000];
    assert_eq!(term.flush().await, Err(Ended::HungUp));
}

/// A link that a test can clog without the call being told, as happens when a batch is written later.
#[derive(Clone, Default)]
struct Clogging(Arc<Mutex<Pipe>>);

#[derive(Default)]
struct Pipe {
    is_clogged: bool,
    given: Vec<u8>,
}

impl Link for Clogging {
    fn poll_receive(&mut self, _: &mut Context<'_>, _: &mut Vec<u8>) -> Poll<Incoming> {
        Poll::Pending
    }

    fn send(&mut self, bytes: &[u8]) {
        self.0.lock().unwrap().given.extend(bytes);
    }

    fn backlog(&self) -> usize {
        0
    }

    fn poll_flush(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        match self.0.lock().unwrap().is_clogged {
            true => Poll::Pending,
            false => Poll::Ready(Ok(())),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_link_that_falls_behind_unnoticed_gets_one_more_frame_and_later_the_newest() {
    let link = Clogging::default();
    let mut term = Session::new(Box::new(link.clone()));
    term.set_look(Look::ANSI);
    for mark in "!#$%&".chars() {
        link.0.lock().unwrap().is_clogged = mark != '!';
        term.screen().put(0, 0, mark, Style::NORMAL);
        term.pause(TICK).await.unwrap();
    }
    link.0.lock().unwrap().is_clogged = false;
    term.pause(TICK).await.unwrap();
    let given = link.0.lock().unwrap().given.clone();
    let marks = given.into_iter().filter(|byte| b"!#$%&".contains(byte));
    assert_eq!(Vec::from_iter(marks), b"!#&");
}
