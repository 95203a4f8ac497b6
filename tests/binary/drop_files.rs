//! Nodes that take their callers from drop files, and `doorsrv drop`.

use std::fs::File;
use std::time::{Duration, SystemTime};

use kit::Look;
use serde_json::json;

use crate::support::{Board, Caller, Daemon, PUZZLE, door_sys, eventually};

const NODE: &str = "listen = '127.0.0.1:0'\ndrop_file = 'bbs/DOOR.SYS'\ndoor = 'wheel'\n";

fn board_with_node(more: &str) -> Board {
    let board = Board::with_puzzle("");
    board.write("config/nodes/2.toml", format!("{NODE}{more}"));
    board
}

fn call_node(daemon: &Daemon) -> Caller {
    Caller::telnet(daemon.connect("Node 2"), Look::ANSI)
}

#[test]
fn a_drop_file_gives_the_name_and_time_and_counts_once_even_across_a_restart() {
    let board = board_with_node("[doors.wheel]\nchances = 3");
    let daemon = board.start();
    board.write("bbs/door.sys", door_sys("Barn Owl", 42, "GR"));
    let mut caller = call_node(&daemon);
    caller
        .expect("42 min left")
        .expect("Top Scores")
        .send("\r")
        .expect("CHANCES: 3");
    caller.send(format!("P{PUZZLE}\r")).expect("You win $500");
    assert_eq!(board.json(&["scores", "wheel"])[0]["origin"], "bbs");
    drop(daemon);

    let daemon = board.start();
    call_node(&daemon).expect("already been used").expect_end();
    board.write("bbs/door.sys", door_sys("BARN OWL", 41, "GR"));
    call_node(&daemon).win_round();
    assert_eq!(board.scores("wheel"), [("Barn Owl".into(), 1000)]);
    assert!(!daemon.log().contains("bbs-password"));
}

#[test]
fn a_missing_stale_or_damaged_drop_file_is_refused_with_the_reason() {
    let board = board_with_node("");
    let daemon = board.start();
    call_node(&daemon)
        .expect("Node 2 cannot take this call")
        .expect("DOOR.SYS")
        .expect_end();

    let path = board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "GR"));
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(130))
        .unwrap();
    call_node(&daemon).expect("stale").expect_end();

    board.write("bbs/DOOR.SYS", door_sys("", 42, "GR"));
    call_node(&daemon).expect("line 10").expect_end();
    daemon.expect_log("bbs/DOOR.SYS");
    assert_eq!(board.json(&["players"]), json!([]));
}

#[test]
fn a_drop_file_counts_only_for_the_nodes_allowed_addresses() {
    let board = board_with_node("allow = ['192.0.2.1']");
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "GR"));
    call_node(&board.start())
        .expect("not on its allow list")
        .expect_end();
}

#[test]
fn a_drop_file_that_says_no_graphics_gets_not_one_escape_byte() {
    let board = board_with_node("");
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "NG"));
    let daemon = board.start();
    let mut caller = call_node(&daemon);
    caller.win_round().send("\rQ").expect_end();
    assert!(!caller.received.contains(&0x1b));
}

#[test]
fn the_main_port_takes_the_one_waiting_drop_file_and_never_guesses() {
    let board = Board::with_puzzle("");
    for node in [1, 2] {
        board.write(
            &format!("config/nodes/{node}.toml"),
            format!("share_main_port = true\ndrop_file = 'bbs{node}'"),
        );
    }
    let daemon = board.start();
    daemon.call().as_guest().expect("Node 3");

    board.write("bbs2/DOOR.SYS", door_sys("Barn Owl", 42, "GR"));
    daemon
        .call()
        .expect("Node 2 · Barn Owl")
        .send("Q")
        .expect_end();

    board.write("bbs1/DOOR.SYS", door_sys("Wren", 42, "GR"));
    board.write("bbs2/DOOR.SYS", door_sys("Heron", 42, "GR"));
    daemon
        .call()
        .expect("Nodes 1, 2 all have a drop file waiting")
        .expect_end();
    daemon.expect_log("a listen port of its own");

    // Half a file is someone on the way too.
    board.write("bbs1/DOOR.SYS", "COM1:\r\n38400");
    daemon.call().expect("Nodes 1, 2 all have").expect_end();
    std::fs::remove_file(board.path("bbs2/DOOR.SYS")).unwrap();
    daemon
        .call()
        .expect("Node 1 cannot take this call")
        .expect_end();
}

#[test]
fn time_won_lengthens_the_call_and_is_written_back_without_rearming_the_file() {
    let mut board = board_with_node("[doors.wheel]\ntime_minutes = 7");
    board.set_env("DOORSRV_TEST_SEED", TIME_SEED);
    let before = door_sys("Barn Owl", 42, "GR");
    board.write("bbs/DOOR.SYS", &before);
    let daemon = board.start();
    let mut caller = call_node(&daemon);
    caller
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:")
        .send("S ")
        .expect("Call a consonant:");
    caller
        .send("B")
        .expect("and TIME!")
        .expect("Your move:")
        .send(format!("P{PUZZLE}\r"))
        .expect("You win")
        .expect("49 min left");
    caller
        .send("\r")
        .expect("Top Scores")
        .send("Q")
        .expect_end();

    let mut expected: Vec<&str> = before.split("\r\n").collect();
    expected[41] = "7";
    assert_eq!(board.read("bbs/DOOR.SYS"), expected.join("\r\n"));
    call_node(&daemon).expect("already been used");
}

/// With this seed the first spin lands on TIME.
const TIME_SEED: &str = "16";

#[test]
fn a_hostile_name_stays_text_in_the_log_and_the_bulletins() {
    let board = board_with_node("");
    board.write(
        "bbs/DOOR.SYS",
        door_sys("a\x1b[2J@HANGUP@|CL';--", 42, "GR"),
    );
    let daemon = board.start();
    call_node(&daemon).win_round();
    for bulletin in ["bulletins/wheel.txt", "bulletins/wheel.ans"] {
        eventually(bulletin, || {
            board.read(bulletin).contains("a[2J_HANGUP__CL';--")
        });
    }
    assert!(!daemon.log().contains('\x1b'));
}

#[test]
fn drop_shows_what_was_read_and_makes_no_home() {
    let board = Board::new();
    let folder = tempfile::tempdir().unwrap();
    let lines = "2\n-1\n38400\nMystic\n4\nBarn Owl\nowl\n50\n44\n1\n3\n";
    std::fs::write(folder.path().join("Door32.Sys"), lines).unwrap();
    let folder = folder.path().to_str().unwrap();
    let read = board.json(&["drop", folder]);
    let facts = [
        "format",
        "name",
        "alias",
        "node",
        "minutes_left",
        "ansi",
        "player",
    ]
    .map(|key| read[key].clone());
    assert_eq!(
        json!(facts),
        json!(["DOOR32.SYS", "Barn Owl", "owl", 3, 44, true, "owl"])
    );
    assert!(board.ok(&["drop", folder]).contains("Minutes left   44"));
    assert!(
        board
            .fails(&["drop", &format!("{folder}/CHAIN.TXT")])
            .contains("CHAIN.TXT")
    );
    assert!(!board.path("").exists());
}

#[test]
fn a_local_door_uses_its_drop_file_up() {
    let board = board_with_node("");
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "NG"));
    board.ok(&["door", "--node", "2"]);
    call_node(&board.start()).expect("already been used");
}

#[test]
fn a_name_in_windows_1252_is_read_as_such_unless_a_player_has_its_other_reading() {
    let board = board_with_node("");
    let daemon = board.start();
    for (minutes, name) in [(41, "ZoΘ".as_bytes()), (42, b"Zo\xe9"), (43, b"Jos\xe9")] {
        let file = door_sys("#", minutes, "GR");
        let parts = Vec::from_iter(file.split('#').map(str::as_bytes));
        board.write("bbs/door.sys", parts.join(name));
        call_node(&daemon)
            .expect(&format!("{minutes} min left"))
            .send("Q")
            .expect_end();
    }
    let players = board.json(&["players"]);
    let mut names = Vec::from_iter(
        players
            .as_array()
            .unwrap()
            .iter()
            .map(|player| player["name"].as_str().unwrap()),
    );
    names.sort();
    assert_eq!(names, ["José", "ZoΘ"]);
    assert!(
        board
            .ok(&["drop", board.path("bbs").to_str().unwrap()])
            .contains("Bonus minutes  only on Synchronet or GAP")
    );
}
