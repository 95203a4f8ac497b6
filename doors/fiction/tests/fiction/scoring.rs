//! Weekly credit: only for points above the player's best, and only in a ranked game.

use kit::{Look, Size, Week};
use zmachine::assembler::assemble;

use crate::stories::{QUEST, echoing};
use crate::support::{Board, Call, EXIT};

async fn hot_key(call: &mut Call, keys: &str) {
    call.keys("\x1b").await;
    call.keys(keys).await;
}

#[tokio::test(start_paused = true)]
async fn points_are_credited_once_however_they_are_won_again() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("save\r\rwin\rwin\rlose\rwin\rrestore\r\rwin\r")
        .await;
    hot_key(&mut call, "uwin\r").await;
    hot_key(&mut call, "nywin\rwin\r").await;
    assert_eq!(board.points(), [10, 10]);
    call.keys("win\r").await;
    assert_eq!(board.points(), [10, 10, 10]);
}

#[tokio::test(start_paused = true)]
async fn points_belong_to_the_week_in_which_they_are_won() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys("win\r").await;
    board.host.state().now += std::time::Duration::from_secs(7 * 24 * 3600);
    call.keys("win\r").await;
    let scores = board.host.state().scores.clone();
    assert_eq!(Week::at(scores[0].began).next(), Week::at(scores[1].began));
    assert_eq!(scores[1].leaderboard, "tale");
}

#[tokio::test(start_paused = true)]
async fn neither_a_new_name_nor_a_new_release_pays_again() {
    let board = Board::with_tale(3, QUEST);
    board.play().await.keys(&format!("win\r{EXIT}q")).await;
    let (same, revised) = (
        assemble(3, QUEST),
        assemble(3, &QUEST.replace("Eh?", "What?")),
    );
    for file in [("renamed.z3", &same[..]), ("tale.z3", &revised)] {
        let later = Board::new(&[file], &[]);
        later.host.state().values = board.host.state().values.clone();
        let mut call = later.play().await;
        hot_key(&mut call, "nywin\r").await;
        call.sees("Score: 10");
        assert!(later.points().is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn a_chosen_seed_unranks_the_game_until_a_new_one() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    hot_key(&mut call, "s7\r").await;
    hot_key(&mut call, "s\rwin\rwin\r").await;
    assert!(board.points().is_empty());
    hot_key(&mut call, "nywin\r").await;
    assert_eq!(board.points(), [10]);
}

#[tokio::test(start_paused = true)]
async fn a_seed_from_the_options_unranks_new_games_only() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    call.keys(&format!("{EXIT}z212\r\rwin\r")).await;
    assert_eq!(board.points(), [10]);
    hot_key(&mut call, "nyroll\rwin\rwin\r").await;
    call.sees("156");
    assert_eq!(board.points(), [10]);
}

#[tokio::test(start_paused = true)]
async fn points_that_could_not_be_stored_are_stored_later() {
    let board = Board::with_tale(3, QUEST);
    let mut call = board.play().await;
    board.host.state().failing = true;
    call.keys("win\r").await;
    call.sees("disk is full");
    assert!(board.keys("best/").is_empty());
    call.keys("\rwin\rlose\r").await;
    board.host.state().failing = false;
    call.hang_up().await.unwrap_err();
    assert_eq!(board.points(), [10, 10]);
}

#[tokio::test(start_paused = true)]
async fn points_won_with_the_storys_last_breath_count() {
    let board = Board::with_tale(
        3,
        &QUEST.replace("add points 10 -> points", "add points 10 -> points\nquit"),
    );
    board.play().await.keys("win\r").await;
    assert_eq!(board.points(), [10]);
}

#[tokio::test(start_paused = true)]
async fn a_later_story_scores_what_its_status_line_shows() {
    let status = |text| {
        echoing(&format!(
            "split_window 1\nset_window 1\nprint \"{text}\"\nset_window 0\nprint \"Score: 99^\""
        ))
    };
    for (text, points) in [
        ("Hall  Score: 25  Moves: 3", vec![25]),
        ("Hall  12/25", vec![]),
    ] {
        let board = Board::with_tale(5, &status(text));
        board.play().await;
        assert_eq!(board.points(), points);
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_name_and_a_new_release_in_turn_do_not_pay_again() {
    let (first, revised) = (
        assemble(3, QUEST),
        assemble(3, &QUEST.replace("Eh?", "What?")),
    );
    let (mut values, mut points) = (Default::default(), Vec::new());
    for file in [
        ("tale.z3", &first[..]),
        ("renamed.z3", &first),
        ("renamed.z3", &revised),
        ("again.z3", &revised),
    ] {
        let board = Board::new(&[file], &[]);
        board.host.state().values = values;
        let mut call = board.play().await;
        hot_key(&mut call, "nywin\r").await;
        call.sees("Score: 10");
        call.hang_up().await.unwrap_err();
        values = board.host.state().values.clone();
        points.extend(board.points());
    }
    assert_eq!(points, [10]);
}

#[tokio::test(start_paused = true)]
async fn two_copies_of_a_story_do_not_pay_on_two_nodes() {
    let story = assemble(3, QUEST);
    let board = Board::new(&[("copy.z3", &story), ("tale.z3", &story)], &[]);
    let mut first = board.play().await;
    let mut second = board.call(Look::ANSI, Size::STANDARD).await;
    second.keys("3").await;
    second.sees("another node");
    first.keys("win\r").await;
    assert_eq!(board.points(), [10]);
}

#[tokio::test(start_paused = true)]
async fn a_new_game_is_not_paid_for_the_status_line_of_an_unranked_one() {
    let story = echoing(&format!(
        "call_1n input\nsplit_window 1\nset_window 1\nprint \"Score: 25\"\nset_window 0\nprint \"{}\"",
        "onwards ".repeat(300)
    ));
    let board = Board::with_tale(5, &story);
    let mut call = board.call(Look::PLAIN, Size::STANDARD).await;
    call.keys("2\\S\r7\rgo\r").await;
    call.sees("***MORE***");
    call.keys("\\N\r").await;
    // The hang-up arrives with the answer, before the new game has cleared the screen.
    let answer = call.caller.send("y\r");
    tokio::time::timeout(std::time::Duration::ZERO, answer)
        .await
        .ok();
    call.hang_up().await.unwrap_err();
    assert!(board.points().is_empty());
}
