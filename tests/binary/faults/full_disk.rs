//! A disk that fills up while callers play, and then has room again.

use std::fs;
use std::process::Command;

use nix::libc;
use nix::sys::resource::{Resource, getrlimit};

use super::{END_GAME, assert_sound, database, games_of, member, start_tt};
use crate::fiction::{open_story, read_on};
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
    assert_eq!(daemon.stop().code(), Some(1));
    daemon.expect_log("a tt score was never saved: Owl");
}

#[test]
fn points_won_on_a_full_disk_outlast_the_call_and_are_paid_once() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = member(&daemon, "Owl");
    read_on(open_story(&mut caller), "Moves: 0");
    limit_file_size(&daemon, 0);
    let walkthrough = include_str!("../../../doors/fiction/story/walkthrough.txt");
    for (moves, command) in (1..=10).zip(walkthrough.lines()) {
        read_on(
            caller.send(format!("{command}\r")),
            &format!("Moves: {moves}"),
        );
    }
    caller.send("take moon\r");
    read_on(&mut caller, "cannot be stored just now");
    drop(caller);

    // The next call finds the place that is still waiting to be stored.
    let mut caller = daemon.call();
    read_on(open_story(caller.log_in("Owl", PASSWORD)), "Score: 15");
    drop(caller);
    limit_file_size(&daemon, libc::RLIM_INFINITY);
    eventually("the points are stored", || {
        !board.scores("fiction").is_empty()
    });
    read_on(
        open_story(daemon.call().log_in("Owl", PASSWORD)),
        "Score: 15",
    );
    assert_eq!(board.scores("fiction"), [("Owl".into(), 15)]);
}

#[test]
fn points_that_two_processes_both_think_are_owed_are_paid_once() {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'");
    let daemons = [board.start(), board.start()];
    let walkthrough = include_str!("../../../doors/fiction/story/walkthrough.txt");
    for (daemon, outcome) in daemons
        .iter()
        .zip(["cannot be stored just now", "Score: 15"])
    {
        let mut caller = daemon.rlogin(["", "Owl", ""]);
        read_on(open_story(caller.expect("Lobby")), "Moves: 0");
        limit_file_size(&daemons[0], 0);
        for (moves, command) in (1..=10).zip(walkthrough.lines()) {
            read_on(
                caller.send(format!("{command}\r")),
                &format!("Moves: {moves}"),
            );
        }
        read_on(caller.send("take moon\r"), outcome);
    }
    daemons[0].expect_log("cannot put unsaved games aside either");
    let [mut first, _second] = daemons;
    limit_file_size(&first, libc::RLIM_INFINITY);
    assert!(first.stop().success());
    assert_eq!(board.json(&["scores", "fiction"])[0]["score"], 15);
}

#[test]
fn maintenance_does_not_run_while_that_cannot_be_recorded() {
    let door = "[external.log]\ncommand = 'true'\nmaintenance = ['mktemp', 'runXXX']";
    let board = Board::with_puzzle(door);
    let daemon = board.start();
    limit_file_size(&daemon, 0);
    let owe = "INSERT INTO owed_maintenance VALUES ('log')";
    database(&board).execute(owe, []).unwrap();
    daemon.expect_log("the maintenance of log failed");
    assert!(!board.path("doors/log").exists());
}

#[test]
fn sign_ups_that_fail_on_a_full_disk_use_up_none_of_the_days() {
    let board = Board::with_puzzle("[limits]\nsignups_per_day = 1");
    let daemon = board.start();
    limit_file_size(&daemon, 0);
    let form = format!("NLark\r{PASSWORD}\r{PASSWORD}\r");
    daemon
        .call()
        .expect("New account")
        .send(form)
        .expect("That did not work");
    limit_file_size(&daemon, libc::RLIM_INFINITY);
    daemon.call().sign_up("Lark");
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

#[test]
#[ignore = "needs the right to mount a tmpfs"]
fn a_score_outlasts_a_stop_on_a_disk_that_is_really_full() {
    let board = Board::new();
    let _disk = SmallDisk::mount(&board);
    let mut daemon = board.start();
    let mut caller = member(&daemon, "Owl");
    start_tt(&mut caller);
    let ballast = board.path("ballast");
    assert!(fs::write(&ballast, vec![1; 4 << 20]).is_err());
    caller.send(END_GAME).expect("not saved yet");
    assert!(daemon.stop().success());
    fs::remove_file(ballast).unwrap();
    let _daemon = board.start();
    eventually("the score is saved", || games_of(&board, "Owl") == 1);
}
