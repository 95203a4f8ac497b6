//! A database that is locked, newer or damaged, and bulletins that cannot be written.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use nix::sys::signal::Signal;

use super::{END_GAME, assert_sound, database, games_of, start_tt};
use crate::support::{Board, Daemon, PASSWORD, eventually};

#[test]
fn a_locked_database_delays_a_score_and_keeps_nobody_out() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    start_tt(caller.sign_up("Owl"));
    let other_program = database(&board);
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();

    caller.send(END_GAME).expect("Saving your score");
    daemon.call().log_in("Owl", PASSWORD);
    caller
        .expect("not saved yet")
        .expect("another program is holding the database");
    daemon.expect_log("another program is holding the database");
    assert_eq!(games_of(&board, "Owl"), 0);

    drop(other_program);
    eventually("the score is saved", || games_of(&board, "Owl") > 0);
    daemon.expect_log("the database can be written again");
    assert_eq!(games_of(&board, "Owl"), 1);
}

#[test]
fn a_score_that_meets_a_locked_database_outlasts_a_stop_or_a_kill_and_counts_once() {
    for signal in [Signal::SIGTERM, Signal::SIGKILL] {
        let board = Board::new();
        let mut daemon = board.start();
        let mut caller = daemon.call();
        start_tt(caller.sign_up("Owl"));
        let other_program = database(&board);
        other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
        caller.send(END_GAME);
        if signal == Signal::SIGKILL {
            daemon.expect_log("is put aside");
        }
        daemon.signal(signal);
        assert_eq!(daemon.wait().success(), signal == Signal::SIGTERM);
        drop(other_program);
        assert_eq!(games_of(&board, "Owl"), 0);

        // Cron takes it in first. The daemon's round is as if a crash had come between storing
        // and clearing away.
        let unsaved = || fs::read_dir(board.path("unsaved")).unwrap();
        let file = fs::read(unsaved().next().unwrap().unwrap().path()).unwrap();
        board.ok(&["players", "rename", "Owl", "Tawny"]);
        let backup = board.run(&["backup", "copy.db"]);
        assert!(
            String::from_utf8(backup.stderr)
                .unwrap()
                .contains("unsaved/")
        );
        for by_daemon in [false, true] {
            let _daemon = by_daemon.then(|| board.start());
            if !by_daemon {
                board.ok(&["event"]);
            }
            eventually("the file is cleared away", || unsaved().count() == 0);
            assert_eq!(games_of(&board, "Tawny"), 1);
            board.ok(&["games", "verify", "1"]);
            board.write("unsaved/again.json", &file);
        }
    }
}

#[test]
fn a_file_of_unsaved_games_in_the_first_format_is_taken_in_and_a_damaged_one_is_kept() {
    let board = Board::new();
    board.start().call().sign_up("Owl");
    let first_format = r#"[{"token":7,"player":{"id":1,"name":"Owl","origin":"account"},"door":"tt",
        "made":1799236800,"values":[["options",[1,123,125]]],"score":{"leaderboard":"0",
        "began":"2027-01-06T12:00:00Z","points":42,"details":[3,1],"label":null}}]"#;
    board.write("unsaved/a.json", &first_format[..50]);
    board.write("unsaved/b.json", first_format);
    let daemon = board.start();
    eventually("the score is saved", || {
        board.scores("tt") == [("Owl".into(), 42)]
    });
    daemon.expect_log("cannot take in");
    assert_eq!(board.read("unsaved/a.damaged"), first_format[..50]);
}

#[test]
fn a_hash_that_cannot_be_checked_is_no_wrong_password_and_costs_no_try() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 1");
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    let spoil = "UPDATE logins SET password = replace(password, ?, ?)";
    database(&board)
        .execute(spoil, ["argon2id", "unknown"])
        .unwrap();
    let mut caller = daemon.call();
    caller.expect("New account").send("L").expect("Handle:");
    for tries in 1..=6 {
        caller.send(format!("Owl\r{PASSWORD}\r"));
        eventually("it is logged", || {
            daemon.log().matches("cannot hash").count() == tries
        });
    }
    caller.expect("could not check the password");
    database(&board)
        .execute(spoil, ["unknown", "argon2id"])
        .unwrap();
    caller.send(format!("Owl\r{PASSWORD}\r")).expect("Lobby");
    assert!(board.ok(&["bans"]).contains("Nobody is banned"));
}

#[test]
fn bulletins_that_cannot_be_written_cost_no_score_and_catch_up() {
    let board = Board::with_puzzle("");
    // A file in the folder's place stops root too, which permissions would not.
    let obstacle = board.write("bulletins", "");
    let daemon = board.start();
    daemon.call().sign_up("Owl").send("W").win_round();
    daemon.expect_log("cannot write the bulletin");
    assert!(
        board
            .fails(&["event"])
            .contains("cannot write the bulletin")
    );
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);

    fs::remove_file(obstacle).unwrap();
    daemon.expect_log("the bulletins can be written again");
    assert!(board.read("bulletins/wheel.ans").contains("Owl"));
    assert_eq!(daemon.log().matches("still trying").count(), 1);
}

/// Every command that opens the database fails with `why`, and leaves the file as it was.
#[track_caller]
fn assert_refused_untouched(board: &Board, why: &str) {
    let bytes = || fs::read(board.path("doorsrv.db")).unwrap();
    let before = bytes();
    let commands: [&[&str]; 7] = [
        &["serve", "--listen", "127.0.0.1:0"],
        &["event"],
        &["scores", "tt"],
        &["players"],
        &["calls"],
        &["ban", "192.0.2.1"],
        &["backup", "copy.db"],
    ];
    for command in commands {
        let complaint = board.fails(command);
        assert!(
            complaint.contains(why) && complaint.contains("doorsrv.db"),
            "{complaint}"
        );
        assert!(bytes() == before, "{command:?} changed it");
    }
}

#[test]
fn a_database_from_a_newer_version_is_refused_untouched() {
    let board = Board::new();
    board.start().stop();
    database(&board)
        .pragma_update(None, "user_version", 9999)
        .unwrap();
    assert_refused_untouched(&board, "newer doorsrv");
}

#[test]
fn a_file_that_is_not_our_database_is_refused_untouched() {
    let board = Board::new();
    let path = board.write(
        "doorsrv.db",
        "not a database, though long enough to be".repeat(99),
    );
    assert_refused_untouched(&board, "not a database");
    fs::remove_file(path).unwrap();
    database(&board)
        .execute_batch("CREATE TABLE recipes (name)")
        .unwrap();
    assert_refused_untouched(&board, "not a doorsrv database");
}

#[test]
#[ignore = "needs root, and setpriv"]
fn the_files_beside_the_database_are_open_to_its_group_whoever_makes_them() {
    const GROUP: u32 = 4242;
    let board = Board::new();
    board.start().stop();
    let (home, program) = (board.path(""), board.path("doorsrv"));
    fs::copy(env!("CARGO_BIN_EXE_doorsrv"), &program).unwrap();
    // Closing the only connection removes the side files.
    assert_sound(&board);
    fs::remove_dir_all(board.path("run")).unwrap();
    for (path, mode) in [
        (board.path(".."), 0o755),
        (home, 0o775),
        (board.path("doorsrv.db"), 0o660),
    ] {
        chown(&path, None, Some(GROUP)).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }
    let mut other_user = board.program("setpriv");
    other_user.args(["--reuid=4243", "--regid=4243", &format!("--groups={GROUP}")]);
    other_user
        .arg(program)
        .args(["serve", "--listen", "127.0.0.1:0"]);
    let _daemon = Daemon::start(other_user);
    for name in ["doorsrv.db-wal", "doorsrv.db-shm"] {
        let file = fs::metadata(board.path(name)).unwrap();
        assert_eq!((file.uid(), file.gid()), (4243, GROUP), "{name}");
    }
}
