use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use term::testing::TestCaller;
use term::{Ended, Key, Look, RunsApart, Signal, Style, Terminal};

/// Shows what is typed until Enter, and panics at an exclamation mark.
#[derive(Default)]
struct Typist(String);

impl RunsApart for Typist {
    async fn run(&mut self, term: &mut Terminal) -> Result<(), Ended> {
        while let Key::Char(ch) = term.key().await? {
            assert_ne!(ch, '!');
            self.0.push(ch);
            term.screen().text(0, 1, &self.0, Style::NORMAL);
        }
        Ok(())
    }
}

#[tokio::test(start_paused = true)]
async fn the_screen_and_the_keys_go_on_across_a_game() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    term.screen().text(0, 0, "before", Style::NORMAL);
    caller.send("abc\rz").await;
    let (game, outcome) = term.run_apart(Typist::default()).await;
    assert_eq!((&*game.0, outcome), ("abc", Ok(())));
    assert_eq!(term.key().await, Ok(Key::Char('z')));
    term.shown().await.unwrap();
    caller.expect("abc").await;
    assert_eq!(caller.row(0), "before");
}

#[tokio::test(start_paused = true)]
async fn the_end_of_the_call_reaches_a_game_and_the_game_comes_back() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    let signals = term.signals();
    let kicking = async {
        caller.send("ab").await;
        caller.expect("ab").await;
        signals.send(Signal::End(Ended::Kicked));
    };
    let ((game, outcome), ()) = tokio::join!(term.run_apart(Typist::default()), kicking);
    assert_eq!((&*game.0, outcome), ("ab", Err(Ended::Kicked)));
    assert_eq!(term.key().await, Err(Ended::Kicked));
}

#[tokio::test(start_paused = true)]
async fn a_game_that_panics_leaves_the_call_its_terminal() {
    let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
    caller.send("!z").await;
    let playing = AssertUnwindSafe(term.run_apart(Typist::default()));
    assert!(playing.catch_unwind().await.is_err());
    assert_eq!(term.key().await, Ok(Key::Char('z')));
}

#[tokio::test(start_paused = true)]
async fn a_game_that_nobody_waits_for_ends_and_hangs_up() {
    let (_caller, mut term) = TestCaller::connect(Look::ANSI);
    let (signals, moment) = (term.signals(), Duration::from_secs(1));
    let playing = tokio::time::timeout(moment, term.run_apart(Typist::default()));
    assert!(playing.await.is_err());
    assert_eq!(term.key().await, Err(Ended::HungUp));
    tokio::time::sleep(moment).await;
    assert!(!signals.send(Signal::Notice("Anyone there?".into())));
}
