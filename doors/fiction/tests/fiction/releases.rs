//! A place and a save from the first release of the built-in story still play on.
//!
//! Both are values that a board with that release stored, for a player who followed the
//! walkthrough: a save after 11 commands, with 15 points, and a hang-up after 14, with 25.

use doorsrv_fiction::saves::{self, Quota};
use kit::{Look, Size};

use crate::support::{Board, Call, EXIT, assert_has};

const WALKTHROUGH: &str = include_str!("../../story/walkthrough.txt");
const SAVE: &[u8] = include_bytes!("../release-1/save");
const PLACE_KEY: &str = "place/1.261225.feff";
const STORED: [(&str, &[u8]); 4] = [
    (PLACE_KEY, include_bytes!("../release-1/place")),
    ("save/1.261225.feff/moon", SAVE),
    ("best/1.261225.feff", b"25"),
    ("best/board/postage due", b"25"),
];

fn upgraded_board() -> Board {
    let board = Board::new(&[], &[]);
    board.set_options(r#"{"story": "1.261225.feff"}"#);
    let values = STORED.map(|(key, value)| (key.to_owned(), value.to_vec()));
    board.host.state().values.extend(values);
    board
}

/// A caller at the title page, whose window is too tall for MORE.
async fn call(board: &Board) -> Call {
    board.call(Look::ANSI, Size::new(80, 60)).await
}

async fn follow(call: &mut Call, commands: impl Iterator<Item = &str>) {
    for command in commands {
        call.keys(&format!("{command}\r")).await;
    }
}

/// Wins from this step of the walkthrough. Only the 75 points that are new may be paid.
async fn win_from(step: usize, board: &Board, call: &mut Call) {
    follow(call, WALKTHROUGH.lines().skip(step)).await;
    call.sees("100 out of a possible 100");
    assert_eq!(board.points().iter().sum::<i64>(), 75);
    let scores = board.host.state().scores.clone();
    assert!(
        scores
            .iter()
            .all(|score| score.leaderboard == "Postage Due")
    );
    assert_eq!(board.keys("place/"), [PLACE_KEY]);
}

#[tokio::test(start_paused = true)]
async fn the_place_resumes_and_is_kept_again() {
    let board = upgraded_board();
    let mut call = call(&board).await;
    call.sees("resume");
    call.keys("\r").await;
    call.sees("you have a lantern");
    call.keys(&format!("{EXIT}\rversion\r")).await;
    call.sees("Release 1");
    win_from(14, &board, &mut call).await;
}

#[tokio::test(start_paused = true)]
async fn the_save_plays_from_the_saved_games_page() {
    let board = upgraded_board();
    let mut call = call(&board).await;
    call.keys("g").await;
    call.lacks("removed");
    call.keys("2py").await;
    win_from(11, &board, &mut call).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_game_is_of_the_new_release_and_pays_only_for_new_points() {
    let board = upgraded_board();
    let mut call = call(&board).await;
    call.keys("\r\x1b").await;
    call.keys("ny").await;
    call.sees("Release 2");
    win_from(0, &board, &mut call).await;
}

#[tokio::test(start_paused = true)]
async fn either_release_restores_the_saves_of_the_other() {
    let board = upgraded_board();
    board.host.state().values.remove(PLACE_KEY);
    let mut call = call(&board).await;
    call.keys("\rgo to beach\rsave\rbeach\rrestore\rmoon\rlook\r")
        .await;
    assert_has(&call.caller.row(0), "The Green");
    call.keys("restore\rbeach\rgo back\r").await;
    assert_has(&call.caller.row(0), "Quay");
    call.keys("\x1b").await;
    call.keys("lmoon\r").await;
    win_from(11, &board, &mut call).await;
}

#[tokio::test(start_paused = true)]
async fn the_save_is_listed_exported_and_imported() {
    let board = upgraded_board();
    let (host, folder) = (&*board.host, || board.folder.clone());
    let listed = saves::list(host, folder()).await.unwrap();
    assert_eq!(listed[0].story, "Postage Due");
    let file = saves::export(host, folder(), "postage due", "moon")
        .await
        .unwrap();
    let quota = Quota {
        slots: 9,
        bytes: 99_999,
    };
    let imported = saves::import(host, folder(), quota, "postage due", "copy", file);
    assert_eq!(imported.await, Ok(()));
}

#[test]
fn play_restores_a_file_of_the_first_release() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // A stored save has its format and its rank in front.
    std::fs::write(&file, &SAVE[2..]).unwrap();
    let words = format!("-m -L {}", file.path().display());
    let output = Board::new(&[], &[]).pipe(&words, b"score\n").unwrap();
    assert_has(&output, "15 out of a possible 100");
}
