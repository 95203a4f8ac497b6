//! `doorsrv play`, in the user's own terminal.

use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

use crate::arcade::drop_a_piece;
use crate::support::{Board, Caller};

fn is_restored(caller: &Caller) -> bool {
    let flags = tcgetattr(caller.line()).unwrap().local_flags;
    flags.contains(LocalFlags::ECHO | LocalFlags::ICANON) && !caller.cursor_is_hidden()
}

#[test]
fn tt_takes_its_own_flags_and_shows_ttname_as_a_label() {
    let mut board = Board::new();
    board.set_env("TTNAME", "Speedy");
    let mut caller = Caller::on_pty(board.command(&["play", "tt", "-l-6", "-b"]));
    caller.expect("All-time scores").send("\r");
    caller.until("six pieces", |screen| {
        tt::bot::figure(screen, "Pieces") == Some(6)
    });
    assert!(
        caller
            .send("q")
            .expect("Score saved")
            .send("n")
            .expect_exit()
            .success()
    );
    assert!(is_restored(&caller));
    let game = &board.json(&["scores", "tt"])[0];
    assert_eq!(
        [&game["name"], &game["origin"], &game["board"]],
        ["Speedy", "play", "-6"]
    );
    assert!(
        board
            .ok(&["play", "tt", "-s20"])
            .contains("Speedy [console]")
    );
}

#[test]
fn a_signal_records_the_score_and_restores_the_terminal() {
    let board = Board::new();
    let mut caller = Caller::on_pty(board.command(&["play", "tt"]));
    drop_a_piece(&mut caller);
    kill(Pid::from_raw(caller.child().id() as i32), Signal::SIGTERM).unwrap();
    caller.expect_exit();
    assert!(is_restored(&caller));
    assert_eq!(board.scores("tt").len(), 1);
}

#[test]
fn a_crash_restores_the_terminal() {
    let mut board = Board::new();
    board.set_env("DOORSRV_TEST_SEED", "panic");
    let mut caller = Caller::on_pty(board.command(&["play", "tt"]));
    caller
        .expect("All-time scores")
        .send("\r")
        .expect("the game crashed");
    assert!(!caller.expect_exit().success() && is_restored(&caller));
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_back_until_fg() {
    let board = Board::new();
    let mut shell = board.program("sh");
    let script = r#"set -m; "$0" play tt; echo the shell is back; read line; fg"#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_doorsrv")]);
    let mut caller = Caller::on_pty(shell);
    drop_a_piece(&mut caller);
    caller.send("\x1a").expect("the shell is back");
    assert!(is_restored(&caller));
    caller
        .send("\r")
        .until("the game", |screen| screen.cursor_is_hidden());
    caller
        .send(" q")
        .expect("Score saved")
        .send("n")
        .expect_exit();
}

#[test]
fn wheel_is_practice() {
    let board = Board::new();
    let mut caller = Caller::on_pty(board.command(&["play", "wheel"]));
    caller
        .expect("Top Scores")
        .send("\r")
        .expect("Practice")
        .expect("Category:");
}

#[test]
fn flags_are_the_doors_own_and_a_bad_one_gets_its_range() {
    let board = Board::new();
    assert!(
        board
            .ok(&["play", "letters", "-h"])
            .contains("\n      No scores yet. Be the first!\n")
    );
    assert!(board.ok(&["play", "letters", "--help"]).contains("-H"));
    assert!(board.fails(&["play", "tt", "-l21"]).contains("-10 to 20"));
    assert!(board.fails(&["play", "chess"]).contains("wheel, letters"));
    assert!(
        board
            .ok(&["play", "tt", "-s", "--home", "/nonexistent"])
            .contains("No scores yet")
    );
    assert!(!board.path("").exists());
}
