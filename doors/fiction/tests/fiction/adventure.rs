//! The built-in story is won, and its points are credited, in every frontend.

use kit::{Look, Size};

use crate::support::{Board, assert_has};

const WALKTHROUGH: &str = include_str!("../../story/walkthrough.txt");
const FULL_MARKS: i64 = 100;

#[test]
fn it_is_won_through_a_pipe() {
    let output = Board::new(&[], &[])
        .pipe("-m", WALKTHROUGH.as_bytes())
        .unwrap();
    assert_has(&output, "100 out of a possible 100");
}

/// Wins from the title page, and returns the points that were credited.
async fn win(look: Look, size: Size) -> i64 {
    let board = Board::new(&[], &[]);
    let mut call = board.call(look, size).await;
    for command in [""].into_iter().chain(WALKTHROUGH.lines()) {
        call.keys(&format!("{command}\r")).await;
        while call.caller.text().contains("[MORE]") || call.cursor_row() == "***MORE***" {
            call.keys("\r").await;
        }
    }
    assert!(
        board
            .host
            .state()
            .scores
            .iter()
            .all(|score| score.leaderboard == "Postage Due")
    );
    board.points().iter().sum()
}

#[tokio::test(start_paused = true)]
async fn it_is_won_full_screen() {
    assert_eq!(win(Look::ANSI, Size::STANDARD).await, FULL_MARKS);
}

#[tokio::test(start_paused = true)]
async fn it_is_won_on_a_plain_terminal_too_narrow_to_show_the_score() {
    assert_eq!(
        win(
            Look::PLAIN,
            Size {
                width: 40,
                height: 24
            }
        )
        .await,
        FULL_MARKS
    );
}

#[tokio::test(start_paused = true)]
async fn its_opening_fits_on_one_screen() {
    let mut call = Board::new(&[], &[]).call(Look::ANSI, Size::STANDARD).await;
    call.keys("\r").await;
    call.sees("It is your first morning");
    assert_eq!(call.cursor_row(), ">");
}

#[tokio::test(start_paused = true)]
async fn a_hang_up_after_quitting_resumes_at_an_ordinary_prompt() {
    let board = Board::new(&[], &[]);
    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.keys("\rnorth\rquit\ry\r").await;
    call.sees("Keep your place?");
    call.hang_up().await.unwrap_err();

    let mut call = board.call(Look::ANSI, Size::STANDARD).await;
    call.keys("\r").await;
    assert_eq!(call.cursor_row(), ">");
    call.keys("south\r").await;
    assert_has(&call.caller.row(0), "Market Square");
}
