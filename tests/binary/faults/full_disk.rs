//! A disk that fills up while callers play, and then has room again.

use std::fs;
use std::process::Command;

use nix::libc;
use nix::sys::resource::{Resource, getrlimit};

use super::{END_GAME, assert_sound, games_of, member, start_tt};
use crate::support::{Board, Daemon, PASSWORD, PUZZLE, eventually};

/// No write beyond `bytes` into any file succeeds from now on.
#[allow(unsafe_code)]
fn limit_file_size(daemon: &Daemon, bytes: libc::rlim_t) {
    let (_, hard) = getrlimit(Resource::RLIMIT_FSIZE).unwrap();
    let limit = libc::rlimit {
        rlim_cur: bytes.min(hard),
        rlim_max: hard,
    };
    let (pid, old) = (daemon.pid().as_raw(), std::ptr::null_mut());
    // SAFETY: `limit` outlives the call, and a null pointer asks for no old value.
    let status = unsafe { libc::prlimit(pid, libc::RLIMIT_FSIZE, &limit, old) };
    assert_eq!(status, 0);
}

/// Has the disk fill up in the middle of two games and a sign-up.
fn play_through(board: &Board, daemon: &Daemon, fill: impl Fn(), make_room: impl Fn()) {
    let (mut stacker, mut solver) = (member(daemon, "Owl"), member(daemon, "Wren"));
    start_tt(&mut stacker);
    solver
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");

    fill();
    stacker.send(END_GAME).expect("Your score is not saved yet");
    solver
        .send(format!("P{PUZZLE}\r"))
        .expect("could not be saved");
    assert!(!stacker.text().contains("Score saved") && !solver.text().contains("You win"));
    let mut newcomer = daemon.call();
    let form = format!("Lark\r{PASSWORD}\r{PASSWORD}\r");
    newcomer
        .expect("New account")
        .send(format!("N{form}"))
        .expect("That did not work");
    daemon.call().log_in("Owl", PASSWORD);
    daemon.expect_log("cannot write the database");

    make_room();
    eventually("the score is saved", || games_of(board, "Owl") > 0);
    eventually("it is in the bulletin", || {
        board.read("bulletins/tt.txt").contains("Owl")
    });
    daemon.expect_log("the database can be written again");
    solver.send("\r").expect("Resume your round").win_round();
    newcomer.send(form).expect("Lobby");
    assert_eq!(games_of(board, "Owl"), 1);
    assert_eq!(board.scores("wheel"), [("Wren".into(), 500)]);
    assert_eq!(daemon.log().matches("cannot write the database").count(), 1);
    assert_sound(board);
}

#[test]
fn while_writes_fail_nobody_is_told_that_they_worked_and_service_returns_by_itself() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let limit = |bytes| limit_file_size(&daemon, bytes);
    play_through(&board, &daemon, || limit(0), || limit(libc::RLIM_INFINITY));
}

#[test]
fn a_score_that_can_never_be_saved_is_left_in_the_log() {
    let board = Board::new();
    let mut daemon = board.start();
    let mut caller = daemon.call();
    start_tt(caller.sign_up("Owl"));
    limit_file_size(&daemon, 0);
    caller.send(END_GAME).expect("not saved yet");
    assert!(daemon.stop().success());
    daemon.expect_log("a tt score was never saved: Owl");
}

/// A small file system over a board's home, until it is dropped.
struct SmallDisk<'a>(&'a Board);

impl<'a> SmallDisk<'a> {
    fn mount(board: &'a Board) -> Self {
        fs::create_dir(board.path("")).unwrap();
        let mut mount = Command::new("mount");
        mount
            .args(["-t", "tmpfs", "-o", "size=4m", "tmpfs"])
            .arg(board.path(""));
        assert!(mount.status().unwrap().success());
        Self(board)
    }
}

impl Drop for SmallDisk<'_> {
    fn drop(&mut self) {
        Command::new("umount")
            .arg("--lazy")
            .arg(self.0.path(""))
            .status()
            .ok();
    }
}

#[test]
#[ignore = "needs the right to mount a tmpfs"]
fn a_disk_that_is_really_full_is_named_as_the_cause() {
    let board = Board::new();
    let _disk = SmallDisk::mount(&board);
    board.write("doors/wheel/puzzles.txt", format!("{PUZZLE};Thing\n"));
    let daemon = board.start();
    let ballast = board.path("ballast");
    let fill = || assert!(fs::write(&ballast, vec![1; 4 << 20]).is_err());
    play_through(&board, &daemon, fill, || fs::remove_file(&ballast).unwrap());
    daemon.expect_log("the disk is full");
}
