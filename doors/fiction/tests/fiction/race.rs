//! What counts as a move, and the weekly race for the fewest.

use std::time::Duration;

use kit::testing::WINDOWS;
use kit::{Look, Size, Week};

use crate::stories::QUEST;
use crate::support::{Board, Call, EXIT};

const WALKTHROUGH: &str = include_str!("../../story/walkthrough.txt");
const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);
/// From the title page to the race of `tale`.
const RACE_PAGE: &str = "r2";

/// The quest, with a word that restarts it and one that takes five turns and wins.
fn quest() -> Board {
    let jumps = "je word 'anew' ?anew\nje word 'trek' ?trek\nje word 'win' ?win";
    let source = QUEST
        .replace(".dictionary", ".dictionary anew trek")
        .replace("je word 'win' ?win", jumps)
        .replace(
            "\nwin:",
            "\nanew:\nrestart\ntrek:\nadd moves 4 -> moves\nwin:",
        );
    Board::with_tale(3, &source)
}

/// A caller who has set the record of 20 points, and is at the beginning of a run.
async fn racing(board: &Board) -> Call {
    let mut call = board.play().await;
    call.keys(&format!("win\rwait\rwin\rsave\r\r{EXIT}{RACE_PAGE}b"))
        .await;
    call.sees("The race is on, to 20 points.");
    call
}

async fn hot_key(call: &mut Call, keys: &str) {
    call.keys("\x1b").await;
    call.keys(keys).await;
}

/// The points and moves of each score in that mode.
fn scores(board: &Board, mode: Option<&str>) -> Vec<(i64, Option<i64>)> {
    let state = board.host.state();
    let own = state
        .scores
        .iter()
        .filter(|score| score.mode.as_deref() == mode);
    own.map(|score| (score.points, score.details.first().copied()))
        .collect()
}

fn results(board: &Board) -> Vec<(i64, Option<i64>)> {
    scores(board, Some("race"))
}

#[tokio::test(start_paused = true)]
async fn points_carry_their_moves_through_a_hang_up_a_new_game_and_a_restore() {
    let board = quest();
    let mut call = board.play().await;
    call.keys("wait\rwin\r").await;
    call.hang_up().await.unwrap_err();
    let mut call = board.play().await;
    call.keys("wait\rsave\r\r").await;
    hot_key(&mut call, "nyrestore\r\rwin\r").await;
    assert_eq!(scores(&board, None), [(10, Some(2)), (10, Some(5))]);
}

#[tokio::test(start_paused = true)]
async fn restoring_an_early_save_and_undoing_that_saves_no_moves() {
    let board = quest();
    let mut call = board.play().await;
    call.keys("save\r\rwait\rwait\rwait\rrestore\r\r").await;
    hot_key(&mut call, "uwin\r").await;
    assert!(matches!(scores(&board, None)[..], [(10, Some(6..))]));
}

#[tokio::test(start_paused = true)]
async fn a_place_or_a_save_from_before_moves_were_counted_scores_without_them() {
    let board = quest();
    board.play().await.keys(&format!("save\r\r{EXIT}q")).await;
    for (key, value) in &mut board.host.state().values {
        if key.starts_with("save/") {
            value.splice(..6, [1, 1]);
        } else if key.starts_with("place/") {
            let at = value
                .windows(7)
                .position(|key| key == b"\"moves\"")
                .unwrap();
            value[at + 1] = b'_';
        }
    }
    let mut call = board.play().await;
    call.keys("win\r").await;
    hot_key(&mut call, "nyrestore\r\rwin\rwin\r").await;
    assert_eq!(scores(&board, None), [(10, None), (10, None)]);
}

#[tokio::test(start_paused = true)]
async fn a_winner_races_again_and_again_and_keeps_their_place() {
    let board = quest();
    let mut call = racing(&board).await;
    call.keys("win\r").await;
    call.sees("Race: 10 of 20 in 1 move.");
    call.hang_up().await.unwrap_err();
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.keys(&format!("{RACE_PAGE}gwin\rlose\rwin\r")).await;
    call.sees("Race finished: 20 in 2 moves. You are at rank 1");
    call.keys(&format!("{EXIT}{RACE_PAGE}bwait\rwin\rwin\r"))
        .await;
    call.sees("Your best this week is 20 in 2 moves");
    assert_eq!(results(&board), [(20, Some(2)), (20, Some(3))]);
    assert_eq!(scores(&board, None).len(), 2);
    call.keys(&format!("{EXIT}2")).await;
    call.sees("Moves: 4");
}

#[tokio::test(start_paused = true)]
async fn undo_several_commands_on_a_line_and_hidden_turns_all_count() {
    let board = quest();
    let mut call = racing(&board).await;
    call.keys("wait\r").await;
    hot_key(&mut call, "uwin . n then e\rtrek\r").await;
    assert_eq!(results(&board), [(20, Some(1 + 3 + 5))]);
}

#[tokio::test(start_paused = true)]
async fn a_race_has_no_saves_and_a_chosen_seed_has_no_result() {
    let board = quest();
    let mut call = racing(&board).await;
    for command in ["restore\r", "save\r"] {
        call.keys(command).await;
        call.sees("A race has no saves");
        call.keys("\r").await;
    }
    call.sees("Score: 0");
    hot_key(&mut call, "s7\rwin\rwin\r").await;
    call.sees("Score: 20");
    assert_eq!(results(&board), []);
}

#[tokio::test(start_paused = true)]
async fn a_restart_begins_a_new_run_and_cannot_be_undone() {
    let board = quest();
    let mut call = racing(&board).await;
    call.keys("wait\rwin\ranew\r").await;
    hot_key(&mut call, "u").await;
    call.sees("nothing to undo");
    call.keys("\rwin\rwin\r").await;
    assert_eq!(results(&board), [(20, Some(2))]);
}

#[tokio::test(start_paused = true)]
async fn a_run_belongs_to_its_week_and_cannot_be_taken_up_in_the_next() {
    let board = quest();
    let mut call = racing(&board).await;
    let began = Week::at(board.host.state().now);
    call.keys("win\r").await;
    board.host.state().now += WEEK;
    call.keys(&format!("win\r{EXIT}{RACE_PAGE}")).await;
    assert_eq!(Week::at(board.host.state().scores[2].began), began);
    call.sees("Nobody has done it this week");
    call.lacks("Go on");
}

#[tokio::test(start_paused = true)]
async fn the_goal_is_the_boards_record_and_a_run_that_passes_it_leads() {
    let board = quest();
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.keys(RACE_PAGE).await;
    call.sees("no race until somebody scores");
    drop(call);
    let mut call = racing(&board).await;
    call.keys(&format!("win\rwin\rwin\r{EXIT}{RACE_PAGE}"))
        .await;
    call.sees("Reach 30 points");
    call.sees("Tester leads with 30 in 3 moves");
}

#[tokio::test(start_paused = true)]
async fn a_result_that_cannot_be_stored_is_stored_later() {
    let board = quest();
    let mut call = racing(&board).await;
    board.host.state().failing = true;
    call.keys("win\rwin\r").await;
    call.sees("not stored yet");
    board.host.state().failing = false;
    call.hang_up().await.unwrap_err();
    assert_eq!(results(&board), [(20, Some(2))]);
}

async fn read_on(call: &mut Call) {
    while call.caller.text().contains("[MORE]") || call.cursor_row() == "***MORE***" {
        call.keys("\r").await;
    }
}

async fn play_postage_due(call: &mut Call, lines: &[String]) {
    for line in lines {
        read_on(call).await;
        call.keys(&format!("{line}\r")).await;
    }
    read_on(call).await;
}

#[tokio::test(start_paused = true)]
async fn the_built_in_story_takes_the_same_moves_on_any_terminal_however_they_are_typed() {
    let single = Vec::from_iter(WALKTHROUGH.lines().map(str::to_owned));
    let joined = Vec::from_iter(single.chunks(3).map(|commands| commands.join(". ")));
    let (board, moves) = (Board::new(&[], &[]), Some(single.len() as i64));
    assert_eq!(board.door.reminder(&*board.host).await, None);
    for (look, width, lines) in [(Look::ANSI, 80, &single), (Look::PLAIN, 40, &joined)] {
        let mut call = board.call(look, Size::new(width, 24)).await;
        call.keys("rb").await;
        play_postage_due(&mut call, lines).await;
        call.caller.expect_page(&["finished:", "You", "rank"]).await;
        call.hang_up().await.unwrap_err();
    }
    assert_eq!(results(&board), [(100, moves), (100, moves)]);
    assert_eq!(board.door.reminder(&*board.host).await, None);
    board.host.state().now += WEEK;
    assert!(board.door.reminder(&*board.host).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_hang_up_at_more_in_the_winning_turn_costs_no_move() {
    let (board, lines) = (
        Board::new(&[], &[]),
        Vec::from_iter(WALKTHROUGH.lines().map(str::to_owned)),
    );
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.keys("rb").await;
    let (last, earlier) = lines.split_last().unwrap();
    play_postage_due(&mut call, earlier).await;
    call.keys(&format!("{last}\r")).await;
    call.sees("[MORE]");
    call.hang_up().await.unwrap_err();
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.keys("rg").await;
    read_on(&mut call).await;
    assert_eq!(results(&board), [(100, Some(lines.len() as i64))]);
}

#[tokio::test(start_paused = true)]
async fn its_pages_fit_every_window() {
    let board = quest();
    let mut call = racing(&board).await;
    call.keys("win\rwin\r").await;
    call.hang_up().await.unwrap_err();
    for window in WINDOWS {
        let mut call = board.call(Look::ANSI, window).await;
        for (keys, words) in [
            ("r", ["Postage Due", "tale", "Back"]),
            ("2", ["Reach 20", "Go on", "Begin a run"]),
            ("s", ["Tester", "20", "Moves"]),
        ] {
            call.keys(keys).await;
            call.caller.expect_page(&words).await;
        }
    }
}
