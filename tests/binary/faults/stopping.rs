//! SIGTERM and SIGINT.

use nix::sys::signal::Signal;

use super::{games_of, guest, member, start_tt};
use crate::support::{Board, PASSWORD};

#[test]
fn sigterm_warns_every_caller_and_saves_every_game() {
    let board = Board::with_puzzle("");
    let mut daemon = board.start();
    let [mut stacker, mut solver, mut reader] =
        ["Owl", "Wren", "Lark"].map(|handle| member(&daemon, handle));
    start_tt(&mut stacker);
    solver
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    reader
        .send("F")
        .expect("Postage Due")
        .send("\r")
        .expect("Moves: 0")
        .send("west\r")
        .expect("Bakery");
    let mut stranger = daemon.call();
    stranger.expect("New account");
    let _silent = daemon.connect("Telnet");

    assert!(daemon.stop().success());
    for caller in [&mut stacker, &mut solver, &mut reader, &mut stranger] {
        caller.expect("The board is shutting down").expect_end();
        assert!(!caller.cursor_is_hidden());
    }
    daemon.expect_log("the server shut down");
    assert!(!daemon.log().contains("gave up"));
    assert_eq!(games_of(&board, "Owl"), 1);
    assert!(board.read("bulletins/tt.txt").contains("Owl"));
    assert_eq!(board.json(&["calls"]).as_array().unwrap().len(), 3);

    let daemon = board.start();
    daemon
        .call()
        .log_in("Wren", PASSWORD)
        .send("W")
        .expect("Resume your round");
    let mut reader = daemon.call();
    reader
        .log_in("Lark", PASSWORD)
        .send("F")
        .expect("Postage Due")
        .send("\r")
        .expect("Bakery");
}

#[test]
fn ctrl_c_stops_it_the_same_way() {
    let board = Board::new();
    let mut daemon = board.start();
    let mut caller = guest(&daemon);
    daemon.signal(Signal::SIGINT);
    caller.expect("The board is shutting down").expect_end();
    assert!(daemon.stop().success());
}
