//! Taking over an old Wheel install.

use super::{CONFIG, live_lines, values};
use crate::support::Board;

const OLD: &str = "C:\\BBS\\NODE1\\DOOR.SYS\r\nThe Attic\r\nJo Sysop\r\nC:\\BBS\\GEN\\BLT5\r\n\
                   D:\\GONE\\BLT5G\r\n0\r\n4\r\n1\r\n3\r\n15\r\n\x1a";

/// A board with a DOS drive beside its config, and the old door's folder on it.
fn old_install(config: &str) -> (Board, String) {
    let board = Board::new();
    board.write("c/bbs/gen/blt5", "");
    board.write("c/bbs/Node1/keep", "");
    board.write("c/bbs/Node2/keep", "");
    board.write("c/doors/wof/wof.cfg", config);
    let folder = board.path("c/doors/wof").display().to_string();
    (board, folder)
}

#[test]
fn settings_nodes_and_puzzles_are_taken_over_and_shown() {
    let (board, folder) = old_install(OLD);
    let second = OLD.replace("NODE1", "NODE2").replace("\n4\r", "\n9\r");
    board.write("c/doors/wof/WOF2.CFG", second);
    let puzzles = "DIAL TONE;Thing\r\n12345\r\nBUSY SIGNAL;Thing\r\n";
    board.write("c/doors/wof/Wof.Dat", puzzles);

    let said = board.ok(&["setup", "--import", &folder]);
    let shown = [
        "board.name = \"The Attic\"",
        r"bulletin_ansi is not set: found no folder for D:\GONE\BLT5G",
        "line 2 skipped",
        "Puzzles understood: 2",
    ];
    for text in shown {
        assert!(said.contains(text), "{said}");
    }
    let path = |path| toml::Value::from(board.path(path).to_str().unwrap());
    let mut wheel = values(&board, CONFIG)["doors"]["wheel"].clone();
    let bulletin = wheel.as_table_mut().unwrap().remove("bulletin_text");
    assert_eq!(bulletin, Some(path("c/bbs/gen/blt5")));
    let numbers = "chances = 4\nrounds_per_day = 1\ntime_minutes = 3\ntop_scores = 15\n[three]";
    assert_eq!(wheel, toml::Value::Table(numbers.parse().unwrap()));

    let first = values(&board, "config/nodes/1.toml");
    assert_eq!(first["drop_file"], path("c/bbs/Node1/DOOR.SYS"));
    assert_eq!(
        live_lines(&board, "config/nodes/2.toml")[1..],
        ["door = \"wheel\"", "[doors.wheel]", "chances = 9"]
    );
    assert_eq!(board.read("doors/wheel/WOF.DAT"), puzzles);
}

#[test]
fn spacing_lines_are_skipped_but_a_blank_field_keeps_its_place() {
    for config in [OLD.replace("\r\n", "\n\n"), OLD.replace("Jo Sysop", "")] {
        let (board, folder) = old_install(&config);
        board.ok(&["setup", "--import", &format!("{folder}/WOF.CFG")]);
        let values = values(&board, CONFIG);
        assert_eq!(values["doors"]["wheel"]["top_scores"], 15.into());
    }
}

#[test]
fn a_value_that_cannot_be_used_names_its_line_and_nothing_is_written() {
    let cases = [
        (OLD.replace("\n4\r", "\nmany\r"), "wof.cfg, line 7"),
        (format!("Wheel settings\r\n{OLD}"), "wof.cfg, line 1"),
        (OLD.replace("Jo Sysop\r\n", ""), "ends after 9 of its 10"),
        (String::new(), "wof.cfg, line 1"),
    ];
    for (config, place) in cases {
        let (board, folder) = old_install(&config);
        assert!(board.fails(&["setup", "--import", &folder]).contains(place));
        assert!(!board.path("config").exists());
    }
}

#[test]
fn a_dry_run_shows_the_same_and_writes_nothing() {
    let (board, folder) = old_install(OLD);
    let said = board.ok(&["setup", "--import", &folder, "--dry-run"]);
    assert!(said.contains("doors.wheel.chances = 4"));
    assert!(!board.path("config").exists());
}
