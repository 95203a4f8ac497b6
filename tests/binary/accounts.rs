//! Signing up, logging in, guests, nodes and the day's time.

use crate::support::{Board, PASSWORD, eventually};

#[test]
fn a_new_account_plays_a_round_that_shows_in_scores_and_both_bulletins() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Night Owl").send("W").win_round();

    let scores = board.json(&["scores", "wheel"]);
    let expected = serde_json::json!([{
        "rank": 1, "name": "Night Owl", "player": "Night Owl", "origin": "account",
        "score": 500, "board": null, "week": "2027-01-04", "details": {},
    }]);
    assert_eq!(scores, expected);
    for bulletin in ["bulletins/wheel.txt", "bulletins/wheel.ans"] {
        eventually(bulletin, || board.read(bulletin).contains("Night Owl"));
        assert!(board.read(bulletin).contains("$500"));
    }
    assert!(!board.read("bulletins/wheel.txt").contains('\x1b'));
    daemon.expect_log("node=1");
    assert!(!daemon.log().contains(PASSWORD));
}

#[test]
fn a_player_logs_in_whatever_the_case_and_can_change_the_password() {
    let board = Board::new();
    let daemon = board.start();
    daemon
        .call()
        .sign_up("Owl")
        .send("Q")
        .expect("Thank you for calling")
        .expect_end();

    let mut caller = daemon.call();
    caller
        .log_in("OWL", PASSWORD)
        .send("C")
        .expect("Old password");
    caller
        .send(format!("{PASSWORD}\rnew secret\rnew secret\r"))
        .expect("is changed");

    let mut again = daemon.call();
    again
        .expect("New account")
        .send(format!("LOwl\r{PASSWORD}\r"))
        .expect("Wrong handle or password");
    again.send("Owl\rnew secret\r").expect("Lobby");
    assert!(board.read("doorsrv.db-wal").contains("$argon2id$"));
    assert!(!board.read("doorsrv.db-wal").contains("new secret"));
}

#[test]
fn sign_up_says_what_is_wrong_and_lets_the_caller_try_again() {
    let board = Board::new();
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send("Nowl\r")
        .expect("is taken");
    caller.send("[X]\r").expect("A handle has 2 to 24");
    caller
        .send("Wren\rsecret one\rsecret two\r")
        .expect("passwords differ");
    caller.send("abc\rabc\r").expect("A password has 6 to 128");
    caller
        .send("secret one\rsecret one\r")
        .expect("Lobby")
        .expect("Wren");
}

#[test]
fn enter_alone_leads_a_guest_into_an_unranked_game() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send("\r")
        .expect("Lobby")
        .send("\r")
        .expect("Top Scores");
    caller.send("\r").expect("Your move:").expect("Category:");
    assert_eq!(board.json(&["players"]), serde_json::json!([]));
}

#[test]
fn a_full_board_says_so_and_a_hang_up_frees_the_node() {
    let board = Board::with_puzzle("[limits]\nnodes = 1");
    let daemon = board.start();
    let mut first = daemon.call();
    first.as_guest();
    daemon.call().expect("All nodes are busy").expect_end();
    drop(first);
    eventually("the node is free", || board.ok(&["who"]).contains("Nobody"));
    daemon.call().as_guest().expect("Node 1");
}

#[test]
fn time_used_counts_for_the_day_and_the_next_day_starts_afresh() {
    let board = Board::with_puzzle("[board]\ntimezone = 'UTC'\n[limits]\nminutes_per_day = 30");
    let daemon = board.start();
    daemon
        .call()
        .sign_up("Owl")
        .expect("30 min left")
        .send("Q")
        .expect_end();
    let db = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
    db.execute("REPLACE INTO time_used VALUES (1, '2027-01-06', 1797)", [])
        .unwrap();

    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send(format!("LOwl\r{PASSWORD}\r"));
    caller
        .expect("only 1 minute left")
        .expect("Your time is up")
        .expect_end();
    daemon
        .call()
        .expect("New account")
        .send(format!("LOwl\r{PASSWORD}\r"))
        .expect("no time left today");
    board.set_time("2027-01-07T00:00:00Z");
    daemon.call().log_in("Owl", PASSWORD).expect("30 min left");
}

#[test]
fn one_player_on_two_nodes_gets_no_extra_round() {
    let board = Board::with_puzzle("[doors.wheel]\nrounds_per_day = 1");
    let daemon = board.start();
    let (mut first, mut second) = (daemon.call(), daemon.call());
    first
        .sign_up("Owl")
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    second
        .log_in("Owl", PASSWORD)
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    first
        .expect("A newer call has taken the place")
        .expect_end();
    second
        .send(format!("P{}\r", crate::support::PUZZLE))
        .expect("You win")
        .send("\r")
        .expect("Top Scores");
    second.send("\r").expect("no rounds left today");
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);
}

#[test]
fn after_a_merge_either_old_password_can_set_the_new_one() {
    let board = Board::new();
    let daemon = board.start();
    for handle in ["Owl", "Wren"] {
        daemon.call().sign_up(handle).send("Q").expect_end();
    }
    let reset = board.ok(&["players", "password", "Wren"]);
    let wrens = reset.split_whitespace().last().unwrap();
    board.ok(&["players", "merge", "Wren", "Owl"]);
    let mut caller = daemon.call();
    caller
        .log_in("Wren", wrens)
        .send("C")
        .expect("Old password");
    caller
        .send(format!("{wrens}\rnew secret\rnew secret\r"))
        .expect("is changed");
}
