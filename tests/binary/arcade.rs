//! tt and Letter Invaders over telnet, played from the emulated screen alone.

use std::time::Duration;

use crate::support::{Board, Caller, eventually};

/// From tt's title page, starts a game and scores with one piece.
pub fn drop_a_piece(caller: &mut Caller) {
    caller
        .expect("All-time scores")
        .send("\r")
        .expect("Get ready")
        .send("\r ");
    caller.until("a score", |screen| {
        tt::bot::figure(screen, "Score") > Some(0)
    });
}

/// Waits for a frame, and then for the rest of it if the network split it.
fn next_frame(caller: &mut Caller) {
    let mut patience = Duration::from_secs(1);
    loop {
        let before = caller.received.len();
        assert!(caller.read(patience), "the call ended:\n{}", caller.text());
        if caller.received.len() == before {
            return;
        }
        patience = Duration::ZERO;
    }
}

#[test]
fn a_program_clears_rows_in_tt_and_scores_by_the_rules() {
    let mut board = Board::new();
    board.set_env("DOORSRV_TEST_SEED", "1");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Owl")
        .send("T")
        .expect("All-time scores")
        .send("\r")
        .expect("Pieces");
    let mut bot = tt::bot::Bot::default();
    while tt::bot::figure(&caller, "Rows") < Some(3) {
        assert!(!caller.text().contains("Play again"), "{}", caller.text());
        let keys = bot.keys(&caller);
        next_frame(caller.send(keys));
    }
    caller.send("q").expect("Score saved");
    let game = &board.json(&["scores", "tt", "--board", "0"])[0];
    let rows = game["details"]["rows"].as_u64().unwrap();
    assert!(rows >= 3);
    assert_eq!(game["score"], u64::from(bot.piece_points()) + 10 * rows);
    eventually("a bulletin", || {
        board.read("bulletins/tt.txt").contains("Owl")
    });
}

#[test]
fn a_program_gets_through_a_bonus_round_in_letters_and_scores_by_the_rules_but_unranked() {
    let mut board = Board::new();
    board.set_env("DOORSRV_TEST_SEED", "1");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Owl")
        .send("L")
        .expect("All-time scores")
        .send("\r")
        .expect("Lives");
    let mut bot = letters::bot::Bot::default();
    while letters::bot::figure(&caller, "Words") < Some(60) {
        assert!(!caller.text().contains("Play again"), "{}", caller.text());
        let keys = bot.keys(&caller);
        next_frame(caller.send(keys));
    }
    assert_eq!(letters::bot::figure(&caller, "Lives"), Some(3));
    let score = letters::bot::figure(&caller, "Score");
    assert_eq!(score, Some(bot.word_points() + 30));
    caller.send("\x03y").expect("over 250 WPM is not ranked");
    assert!(board.scores("letters").is_empty());
}

#[test]
fn a_plain_terminal_is_told_what_the_game_needs_and_may_try() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = Caller::telnet(daemon.connect("Telnet"), kit::Look::PLAIN);
    caller
        .as_guest()
        .send("T")
        .expect("needs cursor addressing")
        .send("Y");
    drop_a_piece(&mut caller);
    caller
        .send("q")
        .expect("Play again")
        .send("N")
        .expect("Your choice [T]:");
}
