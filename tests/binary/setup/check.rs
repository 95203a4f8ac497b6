//! `doorsrv check`.

use std::fs;
use std::net::TcpListener;

use serde_json::Value;

use super::CONFIG;
use crate::support::Board;

const ANY_PORT: &str = "[telnet]\nlisten = '127.0.0.1:0'\n";

/// Each problem's file under the home, and its line.
fn places(board: &Board) -> Vec<String> {
    let output = board.run(&["check", "--json"]);
    let problems: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.success(), problems.is_empty());
    let home = board.path("").display().to_string();
    let place = |problem: &Value| {
        let file = problem["file"].as_str().unwrap().replace(&home, "");
        format!("{file}:{}", problem["line"])
    };
    problems.iter().map(place).collect()
}

#[test]
fn a_home_that_does_not_exist_is_fine_and_is_not_made() {
    let mut board = Board::new();
    board.set_env("DOORSRV_LISTEN", "127.0.0.1:0");
    assert!(board.ok(&["check"]).starts_with("No problems"));
    assert!(!board.path("").exists());
}

#[test]
fn every_problem_is_reported_at_once_with_its_file_and_line() {
    let board = Board::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let config = format!(
        "[telnet]\nlisten = '{}'\n[doors.wheel]\nchances = 99\nbulletin_text = 'doorsrv.db/a'\n",
        taken.local_addr().unwrap()
    );
    board.write(CONFIG, config);
    board.write(
        "config/nodes/1.toml",
        "\ndrop_file = 'no/such/bbs/DOOR.SYS'",
    );
    board.write("config/nodes/2.toml", "drop_file = 'node2'");
    board.write("node2/DOOR.SYS", "COM1:\n");
    board.write("config/nodes/3.toml", "drop_file = 'config/DOOR.SYS'");
    board.write("config/nodes/4.toml", "drop_file = 'not/yet/DOOR.SYS'");
    board.write("doors/wheel/puzzles.txt", "DIAL TONE;Thing\n12345\n");
    board.write("doors/letters/words.txt", "");
    board.write("doors/fiction/torn.z5", "no story");
    board.write("art/welcome.ans", "");
    board.write("doorsrv.db", "no database at all");
    let expected = [
        "art/welcome.ans:null",
        "config/doorsrv.toml:2",
        "config/doorsrv.toml:4",
        "config/doorsrv.toml:5",
        "config/nodes/1.toml:2",
        "config/nodes/2.toml:1",
        "doors/fiction/torn.z5:null",
        "doors/letters/words.txt:null",
        "doors/wheel/puzzles.txt:null",
        "doors/wheel/puzzles.txt:2",
        "doorsrv.db:null",
    ];
    assert_eq!(places(&board), expected);
    assert!(board.fails(&["check"]).contains("found 11 problems"));
}

#[test]
fn the_running_daemons_port_is_fine_and_another_programs_is_not() {
    let board = Board::new();
    let daemon = board.start();
    let own = format!("telnet.listen = '{}'\n", daemon.address("Telnet"));
    board.write(CONFIG, &own);
    assert!(places(&board).is_empty());

    if cfg!(target_os = "linux") {
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = taken.local_addr().unwrap();
        board.write(CONFIG, format!("{own}rlogin.listen = '{address}'"));
        assert_eq!(places(&board), ["config/doorsrv.toml:2"]);
    }
}

#[test]
fn reading_the_database_leaves_no_file_behind() {
    let board = Board::new();
    board.write(CONFIG, ANY_PORT);
    board.start().stop();
    let db = rusqlite::Connection::open(board.path("doorsrv.db")).unwrap();
    db.execute_batch("VACUUM").unwrap();
    db.close().unwrap();
    let files = || fs::read_dir(board.path("")).unwrap().count();
    let before = files();
    assert!(places(&board).is_empty());
    assert_eq!(files(), before);
}

#[test]
fn two_nodes_or_two_bulletins_may_not_share_a_file() {
    let board = Board::new();
    let bulletins = "[doors.tt]\nbulletin_text = 'bulletins/wheel.txt'\n";
    board.write(CONFIG, format!("{ANY_PORT}{bulletins}"));
    for node in ["config/nodes/1.toml", "config/nodes/2.toml"] {
        board.write(node, "drop_file = 'DOOR.SYS'\nshare_main_port = true");
    }
    let expected = ["config/doorsrv.toml:4", "config/nodes/2.toml:1"];
    assert_eq!(places(&board), expected);
}
