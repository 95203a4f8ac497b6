//! The Monday event, `doorsrv scores` and the bulletins.

use std::process::Stdio;

use rusqlite::Connection;

use crate::support::{Board, PUZZLE, eventually};

const NEW_YORK: &str = "[board]\ntimezone = 'America/New_York'\n";

fn puzzles(board: &Board, week: &str) -> Vec<String> {
    let db = Connection::open(board.path("doorsrv.db")).unwrap();
    let mut cards = db.prepare("SELECT card FROM cards WHERE week = ?").unwrap();
    cards
        .query_map([week], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

/// A board on which Owl has won $500 in the week of 4 January, and whose daemon is gone.
fn played() -> Board {
    let board = Board::with_puzzle(NEW_YORK);
    board.start().call().sign_up("Owl").send("W").win_round();
    board
}

#[test]
fn event_and_scores_fail_on_a_home_with_no_database_and_make_nothing() {
    let board = Board::new();
    for command in [&["event"][..], &["scores", "wheel"], &["players"], &["who"]] {
        assert!(board.fails(command).contains("there is no database"));
        assert!(!board.path("").exists());
    }
}

#[test]
fn the_event_waits_for_the_boards_own_monday_then_crowns_once() {
    let board = played();
    board.set_time("2027-01-11T04:59:59Z");
    assert!(
        board
            .ok(&["event"])
            .contains("Nothing to roll. The next event is due on Monday, 2027-01-11 00:00")
    );

    board.set_time("2027-01-11T05:00:00Z");
    assert!(
        board
            .ok(&["event"])
            .contains("Owl wins Wheel of Fortune with $500")
    );
    assert!(
        board
            .read("bulletins/wheel.txt")
            .contains("Last week's top scorer: Owl with $500")
    );
    assert!(board.ok(&["event"]).contains("Nothing to roll"));
    assert_eq!(board.scores("wheel"), []);
    assert_eq!(
        board.json(&["scores", "wheel", "--week", "2027-01-10"])[0]["name"],
        "Owl"
    );
}

#[test]
fn the_event_catches_up_after_missed_weeks() {
    let board = played();
    board.set_time("2027-03-17T12:00:00Z");
    let said = board.ok(&["event"]);
    assert!(
        said.contains("Week of 2027-01-04: Owl wins") && said.contains("week of 2027-03-15"),
        "{said}"
    );
    assert!(
        board
            .read("bulletins/wheel.txt")
            .contains("Last week's top scorer: nobody")
    );
    board
        .start()
        .call()
        .as_guest()
        .send("H")
        .expect("Page 1 of 2")
        .send("\r")
        .expect("2027-01-04")
        .expect("Owl");
}

#[test]
fn of_many_events_at_once_exactly_one_rolls_and_the_puzzles_are_new() {
    let board = Board::new();
    drop(board.start());
    board.set_time("2027-01-13T12:00:00Z");
    let events: Vec<_> = (0..8)
        .map(|_| {
            board
                .command(&["event"])
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        })
        .collect();
    let outputs: Vec<_> = events
        .into_iter()
        .map(|event| event.wait_with_output().unwrap())
        .collect();
    assert!(outputs.iter().all(|output| output.status.success()));
    assert_eq!(
        outputs
            .iter()
            .filter(|output| output.stdout.starts_with(b"Rolled"))
            .count(),
        1
    );
    let (old, new) = (puzzles(&board, "2027-01-04"), puzzles(&board, "2027-01-11"));
    assert_eq!((old.len(), new.len()), (14, 14));
    assert!(new.iter().all(|puzzle| !old.contains(puzzle)));
}

#[test]
fn the_daemon_rolls_by_itself_and_a_round_in_play_at_midnight_corrects_the_crown() {
    let board = Board::with_puzzle(NEW_YORK);
    board.set_time("2027-01-11T04:59:59Z");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Owl")
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    board.set_time("2027-01-11T05:00:01Z");
    daemon.expect_log("opened the week of 2027-01-11");
    eventually("a new bulletin", || {
        board.read("bulletins/wheel.txt").contains("11 January")
    });

    caller.send(format!("P{PUZZLE}\r")).expect("You win $500");
    eventually("a crown", || {
        board
            .read("bulletins/wheel.txt")
            .contains("top scorer: Owl with $500")
    });
    assert_eq!(board.scores("wheel"), []);
    daemon.call().as_guest().expect("W Owl");
}

#[test]
fn a_round_survives_a_hang_up_and_a_restart() {
    let board = Board::with_puzzle("[doors.wheel]\nrounds_per_day = 1");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Owl")
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    caller.send("Pa wrong answer\r").expect("CHANCES: 5");
    drop(daemon);
    let daemon = board.start();
    let mut again = daemon.call();
    again
        .log_in("Owl", crate::support::PASSWORD)
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("CHANCES: 5");
}

#[test]
fn bulletins_go_where_the_sysop_says_or_nowhere() {
    let board = Board::with_puzzle(
        "[doors.wheel]\nbulletin_ansi = 'none'\nbulletin_text = 'bbs/news/WOF.ASC'",
    );
    drop(board.start());
    assert!(
        board
            .read("bbs/news/WOF.ASC")
            .contains("Top Scores for the week of 4 January 2027\r\n")
    );
    assert!(
        !board.path("bulletins/wheel.ans").exists() && !board.path("bulletins/wheel.txt").exists()
    );
    assert!(board.read("bulletins/tt.ans").contains("\x1b["));
}

#[test]
fn scores_refuses_what_it_cannot_mean() {
    let board = played();
    assert!(
        board
            .fails(&["scores", "chess"])
            .contains("wheel, letters, tt, fiction")
    );
    assert!(
        board
            .fails(&["scores", "wheel", "--week", "01/04/27"])
            .contains("YYYY-MM-DD")
    );
    assert!(
        board
            .fails(&["scores", "wheel", "--board", "3"])
            .contains("only one board")
    );
    assert_eq!(
        board.json(&["scores", "tt", "--board", "-6", "--top", "3"]),
        serde_json::json!([])
    );
}
