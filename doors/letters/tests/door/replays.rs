//! Recorded games: that they give their scores again, watching them, and playing against one.

use kit::replay::Recording;
use kit::testing::{WINDOWS, enter_with_window};
use kit::{Dice, Host, Size};

use super::*;

fn call_in(host: &Arc<MemoryHost>, look: Look, window: Size) -> TestCaller {
    enter_with_window(door(&[]), host.clone(), look, window, DOOR.theme).0
}

/// Types so many words, with slips, pauses and a jump, and then lets the rest land.
async fn play_words(caller: &mut TestCaller, count: u64, seed: u64) -> Vec<String> {
    let (mut dice, mut typed) = (Dice::new(seed), Vec::new());
    caller.send("\x1a\x06\r").await;
    while figure(caller, "Words").is_some_and(|words| words < count) {
        let word = words(caller).pop().unwrap_or_default();
        let slip = dice.pick(&["", "", "", " ", "é", "e\x08"]).unwrap();
        for key in slip.chars().chain(word.chars()) {
            caller.send(key.to_string()).await;
            let wait = Duration::from_millis(40 + dice.below(100) as u64);
            caller.wait(wait).await;
        }
        caller.wait(MOMENT / 4).await;
        typed.push(word);
    }
    caller.expect("Play again").await;
    typed
}

/// Never record these again: a stored game has to give its score in every later release.
#[test]
fn games_recorded_by_the_first_rules_still_give_their_scores() {
    for (bytes, points, details) in [
        (
            &include_bytes!("recorded/bonus-won.replay")[..],
            2136,
            [7, 130, 85],
        ),
        (
            include_bytes!("recorded/bonus-lost.replay"),
            503,
            [4, 50, 66],
        ),
    ] {
        let recording = Recording::from_bytes(bytes).unwrap();
        let mut playback = DOOR.replays.unwrap()(&recording).unwrap();
        playback.advance(recording.length());
        let figures = playback.figures();
        assert_eq!((figures.points, figures.details), (points, details.into()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_verifies_with_no_word_list_and_takes_under_forty_bytes_a_word() {
    for (count, files) in [
        (130, &[][..]),
        (50, &[("words.txt", &b"sysop modem at baudrate"[..])]),
    ] {
        let (mut caller, host) = call(door(files), MONO, "\r").await;
        play_words(&mut caller, count, count).await;
        let replay = host.replay(0).await.unwrap().unwrap();
        assert_eq!(replay.figures.details[1], count as i64);
        println!("bytes for {count} words: {}", replay.recording.len());
        assert!(replay.recording.len() < 40 * count as usize);
        assert_eq!(replay.rescore(), Ok(replay.figures));
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_is_watched_in_every_window_with_the_words_that_it_had() {
    let (mut caller, host) = call(door(&[("words.txt", b"zzyzx")]), MONO, "\r").await;
    play_words(&mut caller, 5, 1).await;
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        let mut caller = call_in(&host, look, window);
        caller.send("sw1").await;
        caller.expect_page(&["zzyzx", "Lives 2", "Stop"]).await;
        caller.send("+++").await;
        caller.expect_page(&["scored 45", "Lives 0"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn the_daily_challenge_sets_options_aside_and_shows_the_leader_without_the_words() {
    let (mut caller, host) = call(door(&[]), MONO, "dp").await;
    let typed = play_words(&mut caller, 8, 1).await;
    assert!(caller.text().contains("rank 1 today"));
    host.state().scores[0].label = Some("Heron".into());
    let points = host.state().scores[0].points;
    for (window, look) in WINDOWS
        .into_iter()
        .flat_map(|it| [(it, Look::ANSI), (it, MONO)])
    {
        let options = br#"{"level":9,"handicap":5,"drill":"asdf"}"#.to_vec();
        host.state().values = [("options".into(), options)].into();
        let mut caller = call_in(&host, look, window);
        caller.send("d").await;
        caller.expect_page(&["Heron", "same words"]).await;
        caller.send("p").await;
        caller.expect_page(&["Heron", &typed[0], "Level 1"]).await;
        while !caller.text().contains(&format!("-{points}")) {
            assert!(!caller.text().contains(&typed[7]) && figure(&caller, "Score") == Some(0));
            caller.wait(MOMENT / 2).await;
        }
    }
}
