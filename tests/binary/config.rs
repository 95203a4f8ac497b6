//! Config files and content as sysops really save them.

use crate::support::{Board, PUZZLE};

#[test]
fn every_mistake_is_named_at_once_with_its_file_line_and_fix() {
    let board = Board::with_puzzle(
        "[board]\ntimezone = 'Mars'\n[limits]\nnodse = 3\n[doors.wheel]\nchances = 11\n",
    );
    board.write("config/nodes/2.toml", "\ndoor = 'chess'\nlisten = 2402");
    board.write("config/nodes/two.toml", "");
    let said = board.fails(&["serve"]);
    for expected in [
        "doorsrv.toml, line 2: board.timezone must be a time zone",
        "doorsrv.toml, line 4: limits.nodse is an unknown key; did you mean nodes?",
        "doorsrv.toml, line 6: doors.wheel.chances must be a whole number from 1 to 10",
        "2.toml, line 2: door must be one of wheel, letters, tt, fiction",
        "2.toml, line 3: listen must be an address and a port",
        "two.toml: a node's file is named by its number",
    ] {
        assert!(said.contains(expected), "{expected:?} is not in:\n{said}");
    }
    assert!(!board.path("doorsrv.db").exists());
}

#[test]
fn broken_toml_is_refused_without_showing_the_line() {
    let board = Board::with_puzzle("[rlogin]\nsecret = \"hush hush\n");
    let said = board.fails(&["serve"]);
    assert!(
        said.contains("line 2: this is not valid TOML") && !said.contains("hush"),
        "{said}"
    );
}

#[test]
fn a_config_from_notepad_or_dos_reads_like_a_clean_one() {
    let text = "[Board]\r\n\r\nNAME = \"Café\"\r\n";
    let utf16 = [0xfeff]
        .into_iter()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let dos = [text::cp437::encode(text), vec![0x1a]].concat();
    for bytes in [
        utf16,
        dos,
        format!("\u{feff}{}", text.replace("\r\n", "\r")).into_bytes(),
    ] {
        let board = Board::new();
        board.write("config/DOORSRV.TOML", bytes);
        assert!(board.start().banner.starts_with("Café is open"));
    }
}

#[test]
fn a_port_that_is_taken_or_given_twice_is_named() {
    let board = Board::new();
    let daemon = board.start();
    let taken = daemon.address("Telnet");
    assert!(
        board
            .fails(&["--listen", &taken.to_string()])
            .contains("choose another port")
    );
    board.write("config/nodes/1.toml", "listen = '0.0.0.0:2323'");
    assert!(
        board
            .fails(&["serve"])
            .contains("1.toml, line 1: listen uses port 2323 a second time")
    );
}

#[test]
fn bad_puzzles_are_reported_by_line_and_the_rest_are_played() {
    let board = Board::new();
    board.write(
        "doors/wheel/wof.dat",
        format!("NO CATEGORY\r\n\r\n{PUZZLE};Thing\r\n\x1a"),
    );
    let daemon = board.start();
    daemon.expect_log("wof.dat, line 1:");
    daemon.call().sign_up("Owl").send("W").win_round();
}

#[test]
fn the_home_flag_comes_before_the_variable() {
    let board = Board::new();
    let flagged = board.fails(&["event", "--home", "/nonexistent/flag"]);
    assert!(flagged.contains("/nonexistent/flag/doorsrv.db"));
}

#[test]
fn a_reload_can_move_a_port_to_another_address() {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'");
    let daemon = board.start();
    let port = daemon.address("RLogin").port();
    board.write(
        "config/doorsrv.toml",
        format!("[rlogin]\nlisten = '0.0.0.0:{port}'"),
    );
    daemon.signal(nix::sys::signal::Signal::SIGHUP);
    daemon.expect_log("reloaded the config");
    daemon.rlogin(["", "Owl", ""]).expect("Lobby");
}

#[test]
fn a_missing_xterm_folder_stops_only_the_daemon() {
    let board = Board::with_puzzle("");
    board.start().stop();
    board.write("config/doorsrv.toml", "[web]\nxterm_folder = 'nowhere'");
    board.write("DOOR.SYS", crate::support::door_sys("Owl", 9, "GR"));
    let door = board.command(&["door", "wheel", "--drop", "home/DOOR.SYS"]);
    crate::support::Caller::on_pipes(door, kit::Look::ANSI).win_round();
    board.ok(&["event"]);
    board.ok(&["play", "tt", "-s"]);
    let complaint = "line 2: web.xterm_folder lacks";
    assert!(board.fails(&["serve"]).contains(complaint));
    assert!(String::from_utf8_lossy(&board.run(&["check"]).stdout).contains(complaint));
}
