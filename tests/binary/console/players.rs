//! Renaming, merging and removing players and scores, and resetting a password.

use std::fs::File;

use serde_json::json;

use super::column;
use crate::support::{Board, Daemon, PASSWORD, eventually};

/// A board on which Owl and then Wren have each won $500, and left.
fn two_winners() -> (Board, Daemon) {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'");
    let daemon = board.start();
    for handle in ["Owl", "Wren"] {
        daemon.call().sign_up(handle).send("W").win_round();
    }
    eventually("both have left", || board.json(&["who"]) == json!([]));
    (board, daemon)
}

fn bulletin_has(board: &Board, text: &str) -> bool {
    board.read("bulletins/wheel.txt").contains(text)
}

#[test]
fn a_rename_changes_the_login_the_scores_and_the_bulletins() {
    let (board, daemon) = two_winners();
    assert!(
        board
            .fails(&["players", "rename", "Owl", "WREN"])
            .contains("another player")
    );
    assert!(
        board
            .fails(&["players", "rename", "Owl", "[X]"])
            .contains("A handle has")
    );
    assert!(
        board
            .fails(&["players", "rename", "Emu", "Rhea"])
            .contains("no player")
    );
    board.ok(&["players", "rename", "owl", "Heron"]);
    assert_eq!(
        column(&board, &["players"], "name"),
        json!(["Heron", "Wren"])
    );
    assert_eq!(board.scores("wheel")[0], ("Heron".into(), 500));
    assert!(bulletin_has(&board, "Heron") && !bulletin_has(&board, "Owl"));
    daemon.call().log_in("heron", PASSWORD);
    daemon.call().sign_up("Owl");
}

#[test]
fn a_merge_adds_the_scores_and_both_ways_in_lead_to_one_player() {
    let (board, daemon) = two_winners();
    assert!(
        board
            .fails(&["players", "merge", "Owl", "id:1"])
            .contains("same player")
    );
    board.ok(&["players", "merge", "Owl", "Wren"]);
    assert_eq!(board.scores("wheel"), [("Wren".into(), 1000)]);
    assert_eq!(column(&board, &["players"], "games"), json!([2]));
    assert!(bulletin_has(&board, "$1,000"));
    daemon
        .call()
        .log_in("Owl", PASSWORD)
        .expect("Node 1 · Wren");
}

#[test]
fn players_of_one_name_are_told_apart_by_id_and_only_accounts_have_passwords() {
    let (board, daemon) = two_winners();
    daemon.rlogin(["", "Owl", "ansi"]).expect("Lobby");
    let complaint = board.fails(&["players", "password", "Owl"]);
    assert!(
        complaint.contains("id:1 (account), id:3 (rlogin:BBS)"),
        "{complaint}"
    );
    assert!(
        board
            .fails(&["players", "password", "id:3"])
            .contains("has no password here")
    );
}

#[test]
fn a_password_is_reset_to_a_new_one_or_to_one_from_standard_input() {
    let (board, daemon) = two_winners();
    let said = board.ok(&["players", "password", "Owl"]);
    daemon
        .call()
        .log_in("Owl", said.split_whitespace().last().unwrap());
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send(format!("LOwl\r{PASSWORD}\r"))
        .expect("Wrong handle");

    let reset = |typed: &str| {
        let mut command = board.command(&["players", "password", "Owl", "--stdin"]);
        command.stdin(File::open(board.write("typed", typed)).unwrap());
        command.output().unwrap().status.success()
    };
    assert!(reset("two words\r\n") && !reset("short\n"));
    caller.send("Owl\rtwo words\r").expect("Lobby");
    assert!(reset("\u{feff}from Notepad\r\n"));
    daemon.call().log_in("Owl", "from Notepad");
}

#[test]
fn a_player_is_removed_with_all_scores_but_not_while_on() {
    let (board, daemon) = two_winners();
    let mut caller = daemon.call();
    caller.log_in("Owl", PASSWORD);
    assert!(
        board
            .fails(&["players", "remove", "Owl"])
            .contains("doorsrv kick 1")
    );
    assert!(
        board
            .fails(&["players", "merge", "Owl", "Wren"])
            .contains("is on node 1")
    );
    caller.send("Q").expect_end();
    board.ok(&["players", "remove", "Owl"]);
    assert_eq!(board.scores("wheel"), [("Wren".into(), 500)]);
    assert_eq!(column(&board, &["calls"], "name"), json!(["Wren"]));
    assert!(!bulletin_has(&board, "Owl"));
}

#[test]
fn removing_one_score_passes_on_last_weeks_crown() {
    let (board, _daemon) = two_winners();
    board.set_time("2027-01-12T12:00:00Z");
    board.ok(&["event"]);
    assert!(bulletin_has(&board, "Owl") && !bulletin_has(&board, "Wren"));
    assert_eq!(column(&board, &["games"], "name"), json!(["Wren", "Owl"]));
    assert_eq!(board.json(&["games", "--door", "tt"]), json!([]));

    let id = board.json(&["games", "--player", "Owl"])[0]["id"].to_string();
    board.ok(&["games", "remove", &id]);
    assert!(bulletin_has(&board, "Wren") && !bulletin_has(&board, "Owl"));
    assert_eq!(
        column(&board, &["scores", "wheel", "--all-time"], "name"),
        json!(["Wren"])
    );
    assert!(
        board
            .fails(&["games", "remove", &id])
            .contains("there is no game")
    );
}
