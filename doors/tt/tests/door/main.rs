//! The door as a caller meets it.

mod battle;
mod crowd;
mod daily;
mod keys;
mod modern;
mod replays;
mod windows;

use std::sync::Arc;
use std::time::Duration;

use doorsrv_tt::bot::{Bot, falling_squares, figure};
use doorsrv_tt::{BUILT_IN, DOOR};
use kit::MemoryFolder;
use kit::testing::Signal;
use kit::testing::{MemoryHost, TestCaller, enter};
use kit::{Charset, Display, Ended, Look, PlayerKind, Setup};

const ROW: Duration = Duration::from_millis(200);
const MONO: Look = Look::new(Display::Mono, Charset::Ascii);

fn call(host: &Arc<MemoryHost>, look: Look) -> TestCaller {
    let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
    enter(door, host.clone(), look).0
}

/// A caller whose first piece has just come inside the well.
async fn playing(look: Look) -> (TestCaller, Arc<MemoryHost>) {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let mut caller = call(&host, look);
    caller.send("\r\r").await;
    caller.wait(ROW * 2 + ROW / 10).await;
    (caller, host)
}

fn corner(caller: &TestCaller) -> (usize, usize) {
    falling_squares(caller)[0]
}

#[tokio::test(start_paused = true)]
async fn a_player_clears_rows_in_every_look_and_scores_by_the_rules() {
    let colors = [Charset::Utf8, Charset::Ascii].map(|charset| Look::new(Display::Color, charset));
    for look in [Look::ANSI, MONO, colors[0], colors[1]] {
        let (mut caller, host) = playing(look).await;
        let mut bot = Bot::default();
        while figure(&caller, "Rows") < Some(4) {
            assert!(host.state().scores.is_empty(), "{}", caller.text());
            let keys = bot.keys(&caller);
            caller.send(keys).await;
            caller.wait(ROW).await;
        }
        caller.send("q").await;
        caller.expect("You earned rank 1 this week").await;
        let score = host.state().scores[0].clone();
        let expected = i64::from(bot.piece_points()) + 10 * score.details[1];
        assert_eq!((score.points, &*score.leaderboard), (expected, "0"));
    }
}

#[tokio::test(start_paused = true)]
async fn the_original_keys_and_the_arrows_both_move() {
    let (mut caller, _) = playing(Look::ANSI).await;
    let (x, y) = corner(&caller);
    for (key, column) in [(",", x - 2), ("\x1b[D", x - 4), ("/", x - 2), ("\x1b[C", x)] {
        caller.send(key).await;
        assert_eq!(corner(&caller), (column, y));
    }
}

#[tokio::test(start_paused = true)]
async fn a_sideways_move_costs_a_median_of_at_most_40_bytes() {
    let (mut caller, _) = playing(Look::ANSI).await;
    let (mut bot, mut costs) = (Bot::default(), Vec::new());
    for _ in 0..40 {
        // Half way through a row, so that no fall is counted.
        let row = corner(&caller).1;
        while corner(&caller).1 == row {
            caller.wait(ROW / 4).await;
        }
        for key in [",", "/"] {
            let (before, from) = (caller.received.len(), corner(&caller));
            caller.send(key).await;
            assert_ne!(corner(&caller), from);
            costs.push(caller.received.len() - before);
        }
        let (pieces, keys) = (figure(&caller, "Pieces"), bot.keys(&caller));
        caller.send(keys).await;
        while figure(&caller, "Pieces") == pieces {
            caller.wait(ROW).await;
        }
        caller.wait(ROW * 2).await;
    }
    costs.sort_unstable();
    let median = costs[costs.len() / 2];
    println!("median bytes for a sideways move: {median}");
    assert!(median <= 40, "{costs:?}");
}

#[tokio::test(start_paused = true)]
async fn a_held_key_never_stops_the_fall() {
    for key in [",", "x"] {
        let (mut caller, _) = playing(Look::ANSI).await;
        let (_, row) = corner(&caller);
        for _ in 0..50 {
            caller.send(key).await;
            caller.wait(Duration::from_millis(19)).await;
        }
        assert_eq!(corner(&caller).1, row + 5);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pause_hides_the_well_stops_the_clock_and_sends_nothing() {
    for key in ["s", "\x1a"] {
        let (mut caller, _) = playing(MONO).await;
        let before = caller.text();
        caller.send(key).await;
        assert!(!caller.row(4)[30..50].contains(|ch| ch != ' '));
        let sent = caller.received.len();
        caller.wait(Duration::from_secs(30)).await;
        assert_eq!(caller.received.len(), sent);
        caller.send("x").await;
        assert_eq!(caller.text(), before);
    }
}

#[tokio::test(start_paused = true)]
async fn a_full_well_ends_the_game_and_a_key_starts_another() {
    let (mut caller, host) = playing(Look::ANSI).await;
    caller.expect("Play again").await;
    assert_eq!(host.state().scores.len(), 1);
    // A key that was meant for the game leaves the result alone.
    caller.send(" ").await;
    assert!(caller.text().contains("Play again"));
    caller.wait(Duration::from_secs(1)).await;
    caller.send("x").await;
    assert_eq!(figure(&caller, "Score"), Some(0));
}

#[tokio::test(start_paused = true)]
async fn n_or_escape_leaves_after_a_game() {
    for key in ["n", "\x1b"] {
        let door = (BUILT_IN.load)(&mut Setup::new(MemoryFolder::with(&[])));
        let (mut caller, visit) =
            enter(door, MemoryHost::new(&DOOR, PlayerKind::Caller), Look::ANSI);
        caller.send(format!("\rq{key}")).await;
        assert_eq!(visit.await.unwrap(), Ok(()));
    }
}

#[tokio::test(start_paused = true)]
async fn the_end_of_the_call_records_the_score_so_far() {
    for ended in [None, Some(Ended::TimeUp)] {
        let (mut caller, host) = playing(Look::ANSI).await;
        caller.send(" ").await;
        let shown = figure(&caller, "Score").unwrap();
        match ended {
            Some(why) => caller.signal(Signal::End(why)).await,
            None => drop(caller),
        }
        tokio::time::sleep(ROW).await;
        assert_eq!(host.state().scores[0].points, i64::from(shown));
    }
}

#[tokio::test(start_paused = true)]
async fn a_score_that_could_not_be_saved_is_not_called_saved() {
    let (mut caller, host) = playing(Look::ANSI).await;
    host.state().failing = true;
    caller.send(" q").await;
    caller.expect("the disk is full").await;
    assert!(!caller.text().contains("Score saved"));
}

#[tokio::test(start_paused = true)]
async fn options_are_remembered_for_the_next_call() {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    call(&host, MONO).send("o110\r345adw px\r\r").await;
    let mut caller = call(&host, MONO);
    caller.send("\r").await;
    caller.expect("Press a key to start").await;
    assert_eq!(figure(&caller, "Pieces"), Some(10));
    caller.send("\r").await;
    for shown in ["Next", "::", "Rotate w"] {
        assert!(caller.text().contains(shown), "{}", caller.text());
    }
    caller.send("x").await;
    caller.expect("Play again").await;
}

#[tokio::test(start_paused = true)]
async fn a_stored_level_out_of_range_is_brought_into_it() {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let stored = br#"{"level":9000}"#.to_vec();
    host.state().values.insert("options".into(), stored);
    let mut caller = call(&host, MONO);
    caller.send("\r").await;
    caller.expect("Press a key to start").await;
    assert_eq!(figure(&caller, "Level"), Some(20));
}

#[tokio::test(start_paused = true)]
async fn the_figures_count_up_while_a_level_is_dealt() {
    let host = MemoryHost::new(&DOOR, PlayerKind::Caller);
    let stored = br#"{"level":12}"#.to_vec();
    host.state().values.insert("options".into(), stored);
    let mut caller = call(&host, MONO);
    caller.send("\r").await;
    let mut counts = Vec::new();
    for _ in 0..100 {
        counts.extend(figure(&caller, "Pieces"));
        caller.wait(Duration::from_millis(20)).await;
    }
    counts.dedup();
    assert_eq!(counts, Vec::from_iter(1..=12));
}

#[tokio::test(start_paused = true)]
async fn a_plain_terminal_is_warned_and_may_try_anyway() {
    let mut caller = call(&MemoryHost::new(&DOOR, PlayerKind::Guest), Look::PLAIN);
    caller.expect("needs cursor addressing").await;
    assert!(!caller.received.contains(&0x1b));
    caller.send("ypq").await;
    caller.expect("Guests are not ranked").await;
}

#[tokio::test(start_paused = true)]
async fn a_falling_piece_fits_a_2400_bps_line() {
    let (mut caller, _) = playing(Look::ANSI).await;
    let before = caller.received.len();
    caller.wait(Duration::from_secs(10)).await;
    let per_second = (caller.received.len() - before) / 10;
    println!("bytes a second while pieces fall: {per_second}");
    assert!((1..240).contains(&per_second));
}

#[tokio::test(start_paused = true)]
async fn a_full_row_lights_up_before_it_vanishes() {
    let (mut caller, _) = playing(MONO).await;
    let mut bot = Bot::default();
    while figure(&caller, "Rows") == Some(0) {
        let keys = bot.keys(&caller);
        caller.send(keys).await;
        caller.wait(ROW / 2).await;
    }
    let lit = format!("|{}|", "==".repeat(10));
    assert!(caller.text().contains(&lit));
    caller.wait(ROW).await;
    assert!(!caller.text().contains(&lit));
}
