//! Which games may be ranked.

use super::*;

/// Quits, and says whether the game was ranked. Otherwise the screen must give `why`.
async fn is_ranked(caller: &mut TestCaller, host: &MemoryHost, why: &str) -> bool {
    caller.send("\x03y").await;
    caller.expect("Play again").await;
    let is_ranked = !host.state().scores.is_empty();
    assert!(
        is_ranked || caller.text().contains(why),
        "{}",
        caller.text()
    );
    is_ranked
}

#[tokio::test(start_paused = true)]
async fn no_word_can_be_read_under_the_pause_or_the_question() {
    for key in ["\x1a", "\x03"] {
        let (mut caller, _) = call(door(&[("words.txt", b"rocket")]), MONO, "\r").await;
        caller.send(key).await;
        assert!(!caller.text().contains("rocket"));
        caller.send("\r").await;
        assert!(caller.text().contains("rocket"));
    }
}

#[tokio::test(start_paused = true)]
async fn pasting_is_not_ranked_even_after_a_slow_start() {
    let (mut caller, host) = call(door(&[]), MONO, "\r").await;
    for wait in [[2000; 10], [80; 10], [80; 10]].concat() {
        type_a_word(&mut caller).await;
        caller.wait(Duration::from_millis(wait)).await;
    }
    assert!(!is_ranked(&mut caller, &host, "over 250 WPM").await);
}

#[tokio::test(start_paused = true)]
async fn the_sixth_pause_costs_the_rank_and_the_player_is_warned() {
    for pauses in [5, 6] {
        let (mut caller, host) = call(door(&[]), MONO, "\r").await;
        for count in 1..=pauses {
            caller.wait(MOMENT * 2).await;
            let word = words(&caller).pop().unwrap();
            caller.send("\x1a").await;
            assert_eq!(caller.text().contains("the last pause"), count == 5);
            assert_eq!(caller.text().contains("not ranked"), count == 6);
            caller.send(format!("\r{word}")).await;
        }
        assert_eq!(
            is_ranked(&mut caller, &host, "five pauses").await,
            pauses == 5
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_jump_past_the_highest_starting_level_is_not_ranked() {
    for (jumps, ranked) in [(21, true), (22, false), (98, false)] {
        let (mut caller, host) = call(door(&[]), MONO, "\r").await;
        let word = words(&caller).pop().unwrap();
        caller.send("\x0e".repeat(jumps) + &word).await;
        assert_eq!(is_ranked(&mut caller, &host, "past level 22").await, ranked);
    }
}

#[tokio::test(start_paused = true)]
async fn a_typist_of_220_wpm_is_ranked_though_the_keys_arrive_in_bursts() {
    const LETTER: Duration = Duration::from_millis(54);
    let (mut caller, host) = call(door(&[]), MONO, "\r").await;
    let mut dice = kit::Dice::new(3);
    while figure(&caller, "Words") < Some(100) {
        // The line holds back a whole screenful of typing, and sometimes stalls as well.
        let typed = words(&caller).concat();
        let stall = Duration::from_secs(2) * u32::from(dice.below(6) == 0);
        caller
            .wait(LETTER * typed.len().max(1) as u32 + stall)
            .await;
        caller.send(typed).await;
    }
    assert!(is_ranked(&mut caller, &host, "").await);
}
