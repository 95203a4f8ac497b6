//! A game that ends while a crowd is waiting for its results.

use std::time::Duration;

use doorsrv_tt::{BUILT_IN, DOOR};
use kit::testing::{MemoryHost, SharedTimer, TestCaller};
use kit::{Look, MemoryFolder, PlayerKind, Setup};

use crate::ROW;

#[tokio::test(start_paused = true)]
async fn the_score_is_stored_first_the_wait_is_explained_and_impatient_keys_do_no_harm() {
    let (timer, host) = (
        SharedTimer::default(),
        MemoryHost::new(&DOOR, PlayerKind::Caller),
    );
    let call = || {
        let (caller, mut term) = TestCaller::connect(Look::ANSI);
        term.share_timer(timer.clone());
        (caller, term)
    };
    let (mut caller, mut term) = call();
    let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
    let own = host.clone();
    tokio::spawn(async move { door.play(&mut term, &*own).await });
    caller.send("\r\r").await;
    caller.wait(ROW * 30).await;

    let crowd = Vec::from_iter((0..500).map(|_| call()));
    for (other, mut term) in crowd {
        tokio::spawn(async move {
            term.wait_for_turn().await;
            drop(other);
        });
    }
    caller.send("q").await;
    caller.expect("One moment").await;
    assert_eq!(host.state().scores.len(), 1);
    caller.send("q\r").await;
    caller.expect("You earned rank 1 this week").await;
    caller.wait(Duration::from_millis(100)).await;
    let page = caller.text();
    assert!(
        page.contains("Play again") && !page.contains("One moment"),
        "{page}"
    );
}
