//! The daily challenge.

use kit::testing::{View, WINDOWS, Watcher};
use kit::{Host, Visibility};

use super::replays::{call_in, play_pieces};
use super::*;

/// A host on which somebody has set a score today, and the player has not played.
async fn host_with_a_leader() -> Arc<MemoryHost> {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let mut caller = call(&host, Look::ANSI);
    caller.send("dp\r").await;
    play_pieces(&mut caller, 30).await;
    host.state().scores[0].label = Some("Heron".into());
    host.state().values.clear();
    host
}

/// The figure on the plate over the leader's well.
fn leaders_score(caller: &TestCaller) -> i64 {
    let row = caller.row(caller.find("Heron").unwrap().1);
    row.split_whitespace().nth(1).unwrap().parse().unwrap()
}

async fn reminder(host: &MemoryHost) -> Option<String> {
    let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
    door.reminder(host).await
}

#[tokio::test(start_paused = true)]
async fn everyone_gets_the_same_pieces_whatever_their_level_and_tomorrow_others() {
    let mut games = Vec::new();
    for (seed, level, days) in [(1, 0, 0), (2, 10, 0), (1, 0, 1)] {
        let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
        let options = format!(r#"{{"level":{level}}}"#);
        host.state().values.insert("options".into(), options.into());
        host.state().seed = seed;
        host.state().now += Duration::from_secs(days * 24 * 60 * 60);
        let mut caller = call(&host, MONO);
        caller.send("dp\r").await;
        caller.expect("Game over").await;
        games.push(caller.text());
        caller.expect("You earned rank 1 today").await;
        assert_eq!(host.state().scores[0].mode.as_deref(), Some("daily"));
    }
    assert!(games[0] == games[1] && games[0] != games[2]);
}

#[tokio::test(start_paused = true)]
async fn hanging_up_spends_the_try_and_a_rematch_is_not_ranked() {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let waiting = "Today's tt (Tetris) challenge is waiting.";
    assert_eq!(reminder(&host).await.as_deref(), Some(waiting));
    call(&host, MONO).send("dp").await;
    tokio::time::sleep(ROW).await;
    assert_eq!(reminder(&host).await, None);
    let mut caller = call(&host, MONO);
    caller.send("d").await;
    caller.expect("You have had today's try").await;
    caller.send("p\r").await;
    caller.expect("Only your first try is ranked").await;
    assert!(host.state().scores.is_empty());
    host.state().now += Duration::from_secs(24 * 60 * 60);
    assert!(reminder(&host).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_second_call_gets_no_second_try_and_no_look_at_the_pieces() {
    let host = host_with_a_leader().await;
    let (mut first, mut second) = (call(&host, MONO), call(&host, MONO));
    second.send("d").await;
    first.send("dps").await;
    first.expect("Paused").await;
    second.send("p").await;
    second.expect("You have had today's try").await;
    assert!(!second.text().contains("P  Play"));
    second.send("sw1").await;
    second.expect("after your own try").await;
    let (watcher, views) = Watcher::new(Visibility::Public);
    first.signal(Signal::Watch(watcher)).await;
    assert!(matches!(*views.borrow(), View::Hidden));

    first.send("xq").await;
    second.send("\r1").await;
    second.expect("REPLAY Heron").await;
}

#[tokio::test(start_paused = true)]
async fn a_guest_cannot_rehearse_and_a_try_that_cannot_be_noted_does_not_start() {
    let host = MemoryHost::new(&DOOR, PlayerKind::Guest);
    let mut guest = call(&host, MONO);
    guest.send("dp").await;
    guest.expect("Log in or sign up").await;
    assert_eq!(reminder(&host).await, None);

    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    host.state().failing = true;
    let mut caller = call(&host, MONO);
    caller.send("dp").await;
    caller.expect("cannot start: the disk is full").await;
}

#[tokio::test(start_paused = true)]
async fn the_leader_plays_beside_you_and_never_gets_to_a_piece_first() {
    let host = host_with_a_leader().await;
    assert!(reminder(&host).await.unwrap().contains("Heron leads with"));
    let mut caller = call(&host, Look::ANSI);
    caller.send("dp\r").await;
    caller.wait(ROW * 5).await;
    let first_piece = leaders_score(&caller);
    caller.wait(ROW * 10).await;
    assert!(first_piece > 0 && leaders_score(&caller) == first_piece);
    let mut bot = Bot::default();
    while !caller.text().contains("Finished") {
        let keys = bot.keys(&caller);
        caller.send(keys).await;
        caller.wait(ROW).await;
    }
    assert_eq!(leaders_score(&caller), host.state().scores[0].points);
    caller.send("q").await;
    let replay = host.replay(1).await.unwrap().unwrap();
    assert_eq!(replay.rescore(), Ok(replay.figures));
}

#[tokio::test(start_paused = true)]
async fn the_page_and_both_wells_fit_every_window() {
    let host = host_with_a_leader().await;
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        host.state().values.clear();
        let mut caller = call_in(&host, look, window);
        caller.click("Daily").await;
        caller
            .expect_page(&["Heron", "same pieces", "one ranked try"])
            .await;
        caller.send("\r\r").await;
        caller.expect_page(&["Heron", "Score", "Pieces"]).await;
        caller.send("q").await;
        caller.expect("Play again").await;
    }
}
