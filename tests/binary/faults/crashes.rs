//! `kill -9` at random moments and at the worst ones, and a door that panics.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use chrono::{Days, NaiveDate};
use kit::testing::Emulator;
use nix::sys::signal::Signal;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::{
    END_GAME, START_GAME, assert_sound, database, games_of, guest, has_scored, member, start_tt,
};
use crate::support::{Board, Caller, PASSWORD, PATIENCE, PUZZLE, eventually};

const PLAYERS: [&str; 3] = ["Owl", "Wren", "Lark"];

/// Plays until the line drops, and returns how many scores were shown as saved.
fn play_until_cut_off(mut caller: Caller, all_games: &AtomicUsize) -> usize {
    let mut answered = |keys: &str, seen: fn(&Emulator) -> bool| {
        caller.send(keys);
        let deadline = Instant::now() + PATIENCE;
        while !seen(&caller) {
            assert!(Instant::now() < deadline, "{}", caller.text());
            if !caller.read(Duration::from_millis(100)) {
                return false;
            }
        }
        true
    };
    let mut shown = 0;
    while answered(END_GAME, |screen| screen.text().contains("Score saved.")) {
        shown += 1;
        all_games.fetch_add(1, Ordering::Relaxed);
        if !answered(START_GAME, has_scored)
            || !answered("s", |screen| screen.text().contains("Paused"))
        {
            break;
        }
    }
    shown
}

#[test]
fn a_kill_during_play_loses_no_score_that_was_shown_and_leaves_no_ghost() {
    let board = Board::new();
    let mut random = StdRng::seed_from_u64(1);
    let mut stored = [0; PLAYERS.len()];
    for crash in 0..4 {
        let daemon = board.start();
        let all_games = &AtomicUsize::new(0);
        let callers = PLAYERS.map(|player| {
            let mut caller = daemon.call();
            match crash {
                0 => caller.sign_up(player),
                _ => caller.log_in(player, PASSWORD),
            };
            start_tt(&mut caller);
            caller
        });
        let shown = thread::scope(|scope| {
            let playing =
                callers.map(|caller| scope.spawn(|| play_until_cut_off(caller, all_games)));
            let games = random.random_range(1..7);
            eventually("some games are played", || {
                all_games.load(Ordering::Relaxed) >= games
            });
            thread::sleep(Duration::from_micros(random.random_range(0..30_000)));
            daemon.signal(Signal::SIGKILL);
            playing.map(|player| player.join().unwrap())
        });
        drop(daemon);

        assert!(board.ok(&["who"]).contains("Nobody is on"));
        assert_sound(&board);
        for (index, player) in PLAYERS.iter().enumerate() {
            let least = stored[index] + shown[index];
            stored[index] = games_of(&board, player);
            // One more may have been stored and not yet shown.
            assert!((least..=least + 1).contains(&stored[index]), "{player}");
        }
    }
    let _daemon = board.start();
    let (leader, _) = &board.scores("tt")[0];
    assert!(board.read("bulletins/tt.txt").contains(leader));
}

#[test]
fn a_wheel_round_that_was_won_or_left_open_outlives_a_kill() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Owl").send("W").win_round();
    caller
        .send("\r")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    drop(daemon);

    let daemon = board.start();
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);
    daemon
        .call()
        .log_in("Owl", PASSWORD)
        .send("W")
        .expect("Resume your round");
}

/// How many times the week was opened, and how many puzzles it has.
fn week_in_store(board: &Board, monday: NaiveDate) -> (u32, u32) {
    let sql = "SELECT (SELECT count(*) FROM weeks WHERE week = ?1),
                      (SELECT count(*) FROM cards WHERE week = ?1)";
    database(board)
        .query_row(sql, [monday], |row| row.try_into())
        .unwrap()
}

#[test]
fn an_event_that_is_killed_has_rolled_all_of_the_week_or_none_and_the_next_one_finishes() {
    let board = Board::new();
    let daemon = board.start();
    start_tt(daemon.call().sign_up("Owl"))
        .send(END_GAME)
        .expect("Score saved.");
    drop(daemon);
    let first_week = ["scores", "tt", "--week", "2027-01-04"];
    let scores = board.json(&first_week);

    let mut random = StdRng::seed_from_u64(2);
    let mut monday: NaiveDate = "2027-01-04".parse().unwrap();
    let whole = week_in_store(&board, monday);
    let mut whole_run = Duration::ZERO;
    for _ in 0..16 {
        monday = monday + Days::new(7);
        board.set_time(&format!("{monday}T18:00:00Z"));
        let mut event = board
            .command(&["event"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // The first part of a run only loads the doors.
        thread::sleep(whole_run.mul_f64(random.random_range(0.5..1.2)));
        event.kill().unwrap();
        event.wait().unwrap();

        assert_sound(&board);
        assert!([(0, 0), whole].contains(&week_in_store(&board, monday)));
        assert!(board.read("bulletins/tt.txt").ends_with('\n'));
        let began = Instant::now();
        board.ok(&["event"]);
        whole_run = began.elapsed();
        assert_eq!(week_in_store(&board, monday), whole);
    }
    assert_eq!(board.json(&first_week), scores);
}

const KILLED: Option<i32> = Some(Signal::SIGKILL as i32);

fn log_length(board: &Board) -> u64 {
    fs::metadata(board.path("doorsrv.db-wal")).map_or(0, |log| log.len())
}

#[test]
fn a_kill_inside_the_transaction_of_a_win_leaves_the_round_open_and_unpaid() {
    let board = Board::with_puzzle("");
    let mut daemon = board.start();
    let mut caller = member(&daemon, "Owl");
    caller
        .send("W")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    let committed = log_length(&board);
    board.crash_at("in a transaction");
    caller.send(format!("P{PUZZLE}\r")).expect_end();
    assert_eq!(daemon.wait().signal(), KILLED);
    assert!(log_length(&board) > committed, "nothing was half written");
    assert!(!caller.text().contains("You win"));

    board.crash_at("");
    assert_sound(&board);
    assert_eq!(games_of(&board, "Owl"), 0);
    let daemon = board.start();
    daemon
        .call()
        .log_in("Owl", PASSWORD)
        .send("W")
        .expect("Resume your round")
        .win_round();
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);
}

#[test]
fn a_kill_inside_the_transaction_of_the_event_rolls_nothing() {
    let board = Board::new();
    board.start().stop();
    assert_sound(&board);
    let (monday, committed) = ("2027-01-11".parse().unwrap(), log_length(&board));
    board.set_time("2027-01-11T18:00:00Z");
    board.crash_at("in a transaction");
    assert_eq!(board.run(&["event"]).status.signal(), KILLED);
    assert!(log_length(&board) > committed, "nothing was half written");
    assert_eq!(week_in_store(&board, monday), (0, 0));
    board.crash_at("");
    assert!(board.ok(&["event"]).contains("Rolled"));
    assert_eq!(week_in_store(&board, monday), (1, 14));
}

/// The names in a folder of the home that hold `part`.
fn names(board: &Board, folder: &str, part: &str) -> Vec<String> {
    let entries = fs::read_dir(board.path(folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.contains(part)).collect()
}

#[test]
fn a_restore_that_is_killed_at_any_step_is_finished_and_the_old_database_stays_whole() {
    for step in [
        "doorsrv.db",
        "doorsrv.db-wal",
        "doorsrv.db-shm",
        "the restored copy",
    ] {
        let board = Board::new();
        let daemon = board.start();
        member(&daemon, "Owl");
        board.ok(&["backup", "copy.db"]);
        // The kill leaves this account only in the log beside the database.
        member(&daemon, "Wren");
        drop(daemon);
        board.crash_at(&format!("before moving {step}"));
        assert_eq!(board.run(&["restore", "copy.db"]).status.signal(), KILLED);
        board.crash_at("");
        let is_reported = || {
            let report = String::from_utf8(board.run(&["check"]).stdout).unwrap();
            report.contains("a restore was interrupted")
        };
        assert!(is_reported(), "{step}");

        board.start().call().log_in("Owl", PASSWORD);
        assert!(!is_reported(), "{step}");
        assert!(names(&board, "", "partial").is_empty(), "{step}");
        assert!(!board.ok(&["players"]).contains("Wren"));
        let old = names(&board, "", ".before-").into_iter().min().unwrap();
        let old = rusqlite::Connection::open(board.path(&old)).unwrap();
        let players = old.query_row("SELECT count(*) FROM players", [], |row| row.get(0));
        assert_eq!(players, Ok(2), "{step}");
    }
}

#[test]
fn a_killed_backup_or_bulletin_leaves_nothing_once_the_next_is_written() {
    let board = Board::new();
    board.start().stop();
    board.set_time("2027-01-11T18:00:00Z");
    // A backup's lock is a file of its own.
    for (folder, command, left) in [
        ("..", &["backup", "copy.db"][..], 2),
        ("bulletins", &["event"], 1),
    ] {
        board.crash_at("before renaming");
        assert_eq!(board.run(command).status.signal(), KILLED);
        assert_eq!(names(&board, folder, "partial").len(), left);
        board.crash_at("");
        board.ok(command);
        assert!(names(&board, folder, "partial").is_empty());
    }
}

#[test]
fn a_door_that_panics_costs_one_caller_one_visit() {
    let mut board = Board::new();
    board.set_env("DOORSRV_TEST_SEED", "panic");
    let daemon = board.start();
    let (mut bystander, mut player) = (guest(&daemon), member(&daemon, "Owl"));
    for _ in 0..3 {
        player.send("T").expect("All-time").send("\r");
        player.expect("has crashed").send("\r").expect("Lobby");
    }
    daemon.expect_log("a test asked for this");
    daemon.expect_log("the tt door crashed");
    bystander.send("O").expect("Owl");
    assert_eq!(board.json(&["who"])[1]["door"], serde_json::Value::Null);
}
