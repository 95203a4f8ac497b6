//! Backing up during play, and restoring.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread;

use crate::faults::{END_GAME, games_of, next_game, start_tt};
use crate::support::{Board, PASSWORD};

#[test]
fn a_backup_taken_during_play_restores_on_another_machine() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    start_tt(caller.sign_up("Owl"))
        .send(END_GAME)
        .expect("Score saved.");
    let file = board.write("backups/monday.db", "an older backup");
    let name = file.to_str().unwrap();
    let mut played = 1;
    thread::scope(|scope| {
        let backups = scope.spawn(|| (0..5).for_each(|_| drop(board.ok(&["backup", name]))));
        while !backups.is_finished() {
            next_game(&mut caller).send(END_GAME).expect("Score saved.");
            played += 1;
        }
    });
    assert_eq!(games_of(&board, "Owl"), played);
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o007, 0);

    let elsewhere = Board::new();
    elsewhere.ok(&["restore", name]);
    assert_eq!(fs::read_dir(board.path("backups")).unwrap().count(), 1);
    assert!((1..=played).contains(&games_of(&elsewhere, "Owl")));
    elsewhere.start().call().log_in("Owl", PASSWORD);
}

#[test]
fn a_restore_waits_for_the_daemon_and_keeps_all_that_it_replaces() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    daemon.call().sign_up("Owl").send("W").win_round();
    board.ok(&["backup", "copy.db"]);
    daemon.call().sign_up("Wren").send("W").win_round();
    assert!(
        board
            .fails(&["restore", "copy.db"])
            .contains("stop the daemon")
    );
    // After a crash the newest scores are only in the write-ahead log.
    drop(daemon);

    let said = board.ok(&["restore", "copy.db"]);
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);
    let (_, replaced) = said
        .trim_end()
        .trim_end_matches('.')
        .split_once("is now ")
        .unwrap();
    board.set_time("2027-01-06T12:01:00Z");
    board.ok(&["restore", replaced]);
    assert_eq!(board.scores("wheel").len(), 2);
}

#[test]
fn a_bad_backup_is_refused_and_a_good_one_replaces_a_ruined_database() {
    let board = Board::with_puzzle("");
    let mut daemon = board.start();
    daemon.call().sign_up("Owl").send("W").win_round();
    let good = board.path("good.db");
    board.ok(&["backup", good.to_str().unwrap()]);
    daemon.stop();
    let bytes = fs::read(&good).unwrap();
    let mut newer = bytes.clone();
    newer[63] = 99;
    for bad in [&bytes[..bytes.len() / 2], b"", b"some notes", &newer] {
        let file = board.write("bad.db", bad);
        assert!(
            board
                .fails(&["restore", file.to_str().unwrap()])
                .contains("cannot restore")
        );
    }
    assert!(
        board
            .fails(&["restore", "missing.db"])
            .contains("no such file")
    );
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);

    board.write("doorsrv.db", "ruined");
    board.ok(&["restore", good.to_str().unwrap()]);
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);
}

#[test]
fn a_backup_never_overwrites_the_database_and_says_what_is_wrong_with_its_place() {
    let board = Board::new();
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    for name in [
        "home/doorsrv.db",
        "home/run/../doorsrv.db-wal",
        "home/doorsrv.db-shm",
    ] {
        assert!(
            board
                .fails(&["backup", name])
                .contains("the database itself")
        );
    }
    assert!(board.fails(&["backup", "home"]).contains("is a folder"));
    assert!(
        board
            .fails(&["backup", "nowhere/copy.db"])
            .contains("there is no folder")
    );
}
