//! Recorded games: that they give their scores again, and watching them.

use kit::replay::Recording;
use kit::testing::{WINDOWS, enter_with_window};
use kit::{Dice, Host, Size};

use super::*;

pub fn call_in(host: &Arc<MemoryHost>, look: Look, window: Size) -> TestCaller {
    let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
    enter_with_window(door, host.clone(), look, window, DOOR.theme).0
}

/// Plays well until so many pieces are down, and quits.
pub async fn play_pieces(caller: &mut TestCaller, pieces: u32) {
    let mut bot = Bot::default();
    while figure(caller, "Pieces") < Some(pieces) {
        let keys = bot.keys(caller);
        caller.send(keys).await;
        caller.wait(ROW).await;
    }
    caller.send("q").await;
    caller.expect("Play again").await;
}

async fn host_with_a_game() -> Arc<MemoryHost> {
    let (mut caller, host) = playing(Look::ANSI).await;
    play_pieces(&mut caller, 60).await;
    host
}

pub async fn assert_verifies(host: &MemoryHost) {
    let replay = host.replay(0).await.unwrap().unwrap();
    assert_eq!(replay.rescore(), Ok(replay.figures));
}

/// Never record these again: a stored game has to give its score in every later release.
#[test]
fn games_recorded_by_the_first_rules_still_give_their_scores() {
    for (bytes, points, details) in [
        (
            &include_bytes!("recorded/steady.replay")[..],
            1048,
            [150, 56],
        ),
        (include_bytes!("recorded/wild-level-10.replay"), 62, [19, 0]),
        (
            include_bytes!("recorded/wild-level-minus-6.replay"),
            36,
            [11, 0],
        ),
    ] {
        let recording = Recording::from_bytes(bytes).unwrap();
        let mut playback = DOOR.replays.unwrap()(&recording).unwrap();
        playback.advance(recording.length());
        let figures = playback.figures();
        assert_eq!((figures.points, figures.details), (points, details.into()));
    }
}

/// Never record these again either.
#[test]
fn modern_games_recorded_by_the_first_rules_still_give_their_scores() {
    for (mode, bytes, points, details) in [
        (
            "marathon",
            &include_bytes!("recorded/marathon.replay")[..],
            276_484,
            &[200, 503][..],
        ),
        (
            "marathon",
            include_bytes!("recorded/marathon-wild.replay"),
            324,
            &[0, 16],
        ),
        (
            "sprint",
            include_bytes!("recorded/sprint.replay"),
            4443,
            &[102],
        ),
        (
            "battle",
            include_bytes!("recorded/battle-of-four.replay"),
            3,
            &[1, 120, 53, 3, 309],
        ),
        (
            "battle",
            include_bytes!("recorded/battle-with-a-recording.replay"),
            1,
            &[1, 73, 27, 1, 182],
        ),
    ] {
        let recording = Recording::from_bytes(bytes).unwrap();
        let mut playback = DOOR.opener(Some(mode)).unwrap()(&recording).unwrap();
        playback.advance(recording.length());
        let figures = playback.figures();
        assert_eq!((figures.points, figures.details), (points, details.into()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_game_verifies_and_takes_under_ten_bytes_a_piece() {
    let (mut caller, host) = playing(Look::ANSI).await;
    play_pieces(&mut caller, 150).await;
    assert_verifies(&host).await;
    let bytes = host.state().recordings[&0].len();
    println!("bytes for 150 pieces: {bytes}");
    assert!(bytes < 1500);
}

#[tokio::test(start_paused = true)]
async fn any_keys_at_any_times_and_any_ending_verify() {
    for seed in 0..24 {
        let (host, mut dice) = (MemoryHost::new(&DOOR, PlayerKind::Caller), Dice::new(seed));
        let level = [10, -6, 3][seed as usize % 3];
        let options = format!(r#"{{"level":{level},"clockwise":{}}}"#, seed % 2 == 0);
        host.state().values.insert("options".into(), options.into());
        host.state().seed = seed;
        let mut caller = call(&host, MONO);
        caller.send("\r").await;
        for _ in 0..400 / (1 + seed * seed) {
            if host.state().scores.is_empty() {
                let keys = [",", ",,,", "/", "//", ".", "..", ",.", "/.", " ", "sx"];
                caller.send(dice.pick(&keys).unwrap()).await;
                let wait = Duration::from_millis(dice.below(150) as u64);
                caller.wait(wait).await;
            }
        }
        drop(caller);
        tokio::time::sleep(ROW).await;
        assert_verifies(&host).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_is_watched_from_its_table_in_every_window() {
    let host = host_with_a_game().await;
    let ending = format!("scored {}", host.state().scores[0].points);
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        let mut caller = call_in(&host, look, window);
        caller.send("a").await;
        caller.click("Watch").await;
        caller.expect_page(&["Watch a replay", "Tester"]).await;
        caller.send("\r").await;
        caller
            .expect_page(&["0:00", "1x", "Stop", "Pieces", "Rotate"])
            .await;
        caller.send("+++").await;
        caller.expect_page(&[&ending, "Again"]).await;
        caller.click("Done").await;
        caller.expect("Watch a replay").await;
        caller.send("q").await;
        caller.expect("Go on").await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_viewer_changes_speed_holds_and_skips_both_ways() {
    let mut caller = call(&host_with_a_game().await, MONO);
    caller.send("sw1").await;
    for (keys, seconds, shown) in [
        ("", 2, "0:02/"),
        ("++", 2, "0:10/"),
        ("---", 2, "0:11/"),
        (" ", 9, "0:11/"),
        (">", 0, "0:21/"),
    ] {
        caller.send(keys).await;
        caller.wait(Duration::from_secs(seconds) + ROW / 4).await;
        assert!(caller.row(23).contains(shown), "{}", caller.text());
    }
    let before = caller.text();
    caller.send("<").await;
    assert_ne!(caller.text(), before);
    caller.send(">").await;
    assert_eq!(caller.text(), before);
}

#[tokio::test(start_paused = true)]
async fn a_jump_of_over_a_minute_shows_the_same_as_short_skips() {
    let (mut player, host) = playing(Look::ANSI).await;
    play_pieces(&mut player, 200).await;
    let mut caller = call(&host, MONO);
    caller.send("sw1").await;
    caller.send(" r").await;
    caller.send(">".repeat(8)).await;
    let by_skips = caller.text();
    assert!(caller.row(23).contains("1:20/"), "{by_skips}");
    // Going back plays the game again from its start.
    caller.send("><").await;
    caller.wait(ROW).await;
    assert_eq!(caller.text(), by_skips);
}

#[tokio::test(start_paused = true)]
async fn a_damaged_replay_is_refused_in_words() {
    let host = host_with_a_game().await;
    host.state().recordings.get_mut(&0).unwrap().truncate(9);
    let mut caller = call(&host, MONO);
    caller.send("sw1").await;
    caller.expect("it is damaged").await;
}
