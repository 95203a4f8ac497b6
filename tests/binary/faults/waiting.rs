//! A caller who has to wait is told why.

use kit::{Look, TAKING_OVER};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::database;
use super::dead_calls::{REPLACED, local_door};
use crate::fiction::{open_story, read_on};
use crate::support::{Board, Caller, PASSWORD, door_sys};

/// Freezes a local door, so that it cannot let go of anything until `meanwhile` is over.
fn while_frozen(door: &mut Caller, meanwhile: impl FnOnce()) {
    let pid = Pid::from_raw(door.child().id() as i32);
    kill(pid, Signal::SIGSTOP).unwrap();
    meanwhile();
    kill(pid, Signal::SIGCONT).unwrap();
}

#[test]
fn a_caller_whose_password_has_to_wait_is_told_so_and_gets_in() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.expect("New account").send("N").expect("Handle:");
    let other_program = database(&board);
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    caller
        .send(format!("Owl\r{PASSWORD}\r{PASSWORD}\r"))
        .expect("You are in the queue");
    drop(other_program);
    caller.expect("Lobby");
}

#[test]
fn a_player_is_told_while_an_older_call_gives_up_a_round() {
    let board = Board::with_puzzle("");
    let mut old = local_door(&board, "Owl", &["wheel"]);
    old.expect("Top Scores").send("\r").expect("Your move:");
    let mut new = local_door(&board, "Owl", &["wheel"]);
    while_frozen(&mut old, || {
        new.expect("Resume").send("\r").expect(TAKING_OVER);
    });
    new.expect("Your move:");
    old.expect(REPLACED);
}

#[test]
fn a_player_is_told_while_an_older_call_gives_up_a_story() {
    let board = Board::new();
    let mut old = local_door(&board, "Owl", &[]);
    read_on(open_story(old.expect("Lobby")), "Moves: 0");
    read_on(old.send("west\r"), "Bakery");
    let mut new = local_door(&board, "Owl", &[]);
    while_frozen(&mut old, || {
        open_story(new.expect("Lobby")).expect(TAKING_OVER);
    });
    new.expect("Bakery");
    old.expect(REPLACED);
}

#[test]
fn a_bbss_caller_is_told_while_an_older_call_gives_up_the_node() {
    let board = Board::new();
    let node = "listen = '127.0.0.1:0'\ndrop_file = 'bbs'";
    board.write("config/nodes/2.toml", node);
    let daemon = board.start();
    let mut old = local_door(&board, "Owl", &["--node", "2"]);
    old.expect("Lobby");
    let mut new = None;
    while_frozen(&mut old, || {
        board.write("bbs/DOOR.SYS", door_sys("Wren", 30, "GR"));
        new.insert(Caller::telnet(daemon.connect("Node 2"), Look::ANSI))
            .expect("getting your node ready");
    });
    new.unwrap().expect("Lobby");
    old.expect(REPLACED);
}

#[test]
fn a_hosted_door_is_not_started_for_a_caller_who_hung_up_while_it_saved() {
    let board = Board::with_puzzle(
        "[rlogin]\nlisten = '127.0.0.1:0'\n\
         [external.slow]\nchannel = 'pipes'\nmax_callers = 1\nhangup_seconds = 60\n\
         command = ['sh', '-c', 'echo >> runs; echo Ready; cat; until [ -e saved ]; do sleep 0.05; done']",
    );
    let daemon = board.start();
    let call = || daemon.rlogin(["", "Owl", "xtrn=slow"]);
    let mut old = call();
    old.expect("Ready");
    call().expect(TAKING_OVER);
    board.write("doors/slow/saved", "");
    old.expect(REPLACED);
    daemon.expect_log("hung up");
    assert_eq!(board.read("doors/slow/runs"), "\n");
}
