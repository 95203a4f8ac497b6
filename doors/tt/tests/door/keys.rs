//! The countdown, and keys that are held, hurried or pasted.

use super::*;

const DOWN: &str = "\x1b[B";

/// Sends `key` now, and again after each of these gaps in milliseconds.
async fn press(caller: &mut TestCaller, key: &str, gaps: impl IntoIterator<Item = u64>) {
    caller.send(key).await;
    for gap in gaps {
        // Sending takes a millisecond too.
        caller.wait(Duration::from_millis(gap - 1)).await;
        caller.send(key).await;
    }
}

/// The gaps of a key that is held for a second beyond its first repeat.
fn held(delay: u64, repeat: u64) -> impl Iterator<Item = u64> {
    std::iter::once(delay).chain((0..1000 / repeat).map(move |_| repeat))
}

#[tokio::test(start_paused = true)]
async fn a_held_drop_key_drops_one_piece_and_works_again_once_let_go() {
    for key in [DOWN, " "] {
        for (delay, repeat) in [(30, 30), (250, 30), (500, 33), (660, 40), (375, 90)] {
            let (mut caller, _) = playing(Look::ANSI).await;
            press(&mut caller, key, held(delay, repeat)).await;
            caller.wait(ROW).await;
            assert_eq!(figure(&caller, "Pieces"), Some(1), "{delay} {repeat}");
            caller.send(key).await;
            caller.wait(ROW / 2).await;
            assert_eq!(figure(&caller, "Pieces"), Some(2), "{delay} {repeat}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn repeats_that_a_stalled_line_delivers_together_drop_nothing() {
    let (mut caller, _) = playing(Look::ANSI).await;
    press(&mut caller, DOWN, [300, 30, 30]).await;
    caller.wait(ROW * 5).await;
    caller.send(DOWN.repeat(30)).await;
    caller.wait(ROW * 3).await;
    assert_eq!(figure(&caller, "Pieces"), Some(1));
}

#[tokio::test(start_paused = true)]
async fn a_key_that_is_held_from_the_countdown_or_a_pause_drops_nothing() {
    for before in ["\r", "\r\rs"] {
        let mut caller = call(&MemoryHost::new(&DOOR, PlayerKind::Caller), Look::ANSI);
        caller.send(before).await;
        press(&mut caller, " ", held(500, 30)).await;
        caller.wait(ROW).await;
        assert!(!falling_squares(&caller).is_empty());
        assert_eq!(figure(&caller, "Pieces"), Some(0));
    }
}

#[tokio::test(start_paused = true)]
async fn quick_presses_and_a_paste_each_drop_a_piece_as_soon_as_it_is_in_the_well() {
    for (keys, gaps) in [(" ", &[120, 120, 120][..]), (" ", &[290; 3]), ("    ", &[])] {
        let (mut caller, _) = playing(Look::ANSI).await;
        let done = tokio::time::Instant::now() + ROW * 6 + ROW / 20;
        press(&mut caller, keys, gaps.iter().copied()).await;
        caller.wait(done - tokio::time::Instant::now()).await;
        assert_eq!(figure(&caller, "Pieces"), Some(4), "{gaps:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_drop_is_obeyed_at_once_after_another_key_before_one_or_after_a_rest() {
    for (wait, keys) in [(ROW * 5 / 2, ", "), (ROW * 5 / 2, " s"), (ROW * 4, " ")] {
        let (mut caller, _) = playing(Look::ANSI).await;
        caller.send(" ").await;
        caller.wait(wait).await;
        caller.send(keys).await;
        assert_eq!(figure(&caller, "Pieces"), Some(2), "{keys:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_counts_down_before_it_starts_and_a_swipe_does_not_skip_that() {
    let mut caller = call(&MemoryHost::new(&DOOR, PlayerKind::Caller), MONO);
    caller.send("\r\x1b[6~").await;
    for digit in ["@@@@@@@@", "[][][][]", "%%%%%%%%"] {
        caller.assert_page(&["Get ready", digit]);
        assert_eq!(falling_squares(&caller), []);
        caller.wait(ROW * 3).await;
    }
    assert!(!caller.text().contains("Get ready"));
    assert_eq!(falling_squares(&caller).len(), 4);
}

#[tokio::test(start_paused = true)]
async fn a_move_that_cuts_the_countdown_short_also_moves_the_piece() {
    let (unmoved, _) = playing(Look::ANSI).await;
    let (x, y) = corner(&unmoved);
    // A square is two characters wide.
    for (key, place) in [(",", (x - 2, y)), ("\x1b[C", (x + 2, y))] {
        let mut caller = call(&MemoryHost::new(&DOOR, PlayerKind::Caller), Look::ANSI);
        caller.send(format!("\r{key}")).await;
        caller.wait(ROW * 2 + ROW / 10).await;
        assert_eq!(corner(&caller), place, "{key:?}");
    }
}
