//! `doorsrv setup`, `check` and `generate`, and the sample config.

mod check;
mod generate;
mod import;
mod samples;

use std::fs::File;
use std::os::unix::fs::PermissionsExt;
use std::process::Output;

use crate::support::Board;

const CONFIG: &str = "config/doorsrv.toml";

fn answer(board: &Board, args: &[&str], answers: &str) -> Output {
    let input = File::open(board.write("../answers", answers)).unwrap();
    board.command(args).stdin(input).output().unwrap()
}

/// The lines of a file that are neither blank nor comments.
fn live_lines(board: &Board, path: &str) -> Vec<String> {
    let text = board.read(path);
    let lines = text.lines().map(str::to_owned);
    lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect()
}

fn values(board: &Board, path: &str) -> toml::Table {
    board.read(path).parse().unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn enter_at_every_question_writes_the_commented_sample() {
    let board = Board::new();
    assert!(
        answer(&board, &["setup"], &"\n".repeat(11))
            .status
            .success()
    );
    assert_eq!(
        board.read(CONFIG),
        include_str!("../../config/doorsrv.toml")
    );
}

#[test]
fn answers_open_the_board_and_a_bad_one_is_asked_for_again() {
    let board = Board::new();
    let answers = "The \"Attic\"\nJo\nMars\nAsia/Tokyo\ny\n23\nyes\n23\n\ny\n80\n11\n4\n\n\n9\n";
    let output = answer(&board, &["setup"], answers);
    let said = String::from_utf8(output.stdout).unwrap();
    for complaint in ["must be a time zone", "a second time", "from 1 to 10"] {
        assert!(said.contains(complaint), "{said}");
    }
    let values = values(&board, CONFIG);
    let expected = toml::toml! {
        board = { name = "The \"Attic\"", sysop = "Jo", timezone = "Asia/Tokyo" }
        telnet = { listen = "0.0.0.0:23" }
        ssh = { listen = "0.0.0.0:2222" }
        web = { listen = "0.0.0.0:80" }
    };
    for (section, keys) in expected {
        assert_eq!(values[&section], keys);
    }
    let wheel = toml::toml! { chances = 4
    top_scores = 9
    three = {} };
    assert_eq!(values["doors"]["wheel"], wheel.into());

    let first = board.read(CONFIG);
    assert!(
        answer(&board, &["setup"], &"\n".repeat(13))
            .status
            .success()
    );
    assert_eq!(board.read(CONFIG), first);
}

#[test]
fn wheels_bonus_round_is_offered_last_and_has_a_flag() {
    let board = Board::new();
    let output = answer(&board, &["setup"], &("\n".repeat(11) + "yes\n"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("A bonus round for"));
    let wheel = || values(&board, CONFIG)["doors"]["wheel"].clone();
    let expected = toml::toml! { bonus_round = true
    three = {} };
    assert_eq!(wheel(), expected.into());
    board.ok(&words("setup --bonus-round no --puzzles shared"));
    assert_eq!(wheel()["bonus_round"], false.into());
    assert_eq!(wheel()["puzzles"], "shared".into());
    assert!(
        board
            .fails(&words("setup --puzzles mine"))
            .contains("shared")
    );
}

#[test]
fn input_that_ends_early_or_never_makes_sense_writes_nothing() {
    for answers in ["", "The Attic\nJo\n", &"x\n".repeat(99), &"x".repeat(9999)] {
        let board = Board::new();
        board.write("keep", "");
        let output = answer(&board, &["setup"], answers);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("Nothing was changed"));
        assert!(!board.path("config").exists());
    }
}

#[test]
fn a_board_set_up_by_flags_greets_callers_by_its_name() {
    let board = Board::new();
    board.ok(&["setup", "--name", "Night Shift", "--sysop", "Jo"]);
    board.start().call().expect("Night Shift");
}

#[test]
fn a_sysops_own_file_keeps_its_comments_spelling_and_line_ends_in_any_encoding() {
    let text = "# Café\r\n[BOARD]\r\nName = 'Old'  # since 1991\r\n#sysop = 'Al'\r\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes);
    let saved: [Vec<u8>; 3] = [
        format!("\u{feff}{text}\x1a").into_bytes(),
        [0xff, 0xfe].into_iter().chain(utf16).collect(),
        text::cp437::encode(text),
    ];
    for bytes in saved {
        let board = Board::new();
        board.write("config/DOORSRV.TOML", bytes);
        board.ok(&words("setup --name New"));
        let expected = text.replace("'Old'", "\"New\"");
        assert_eq!(board.read("config/DOORSRV.TOML"), expected);
    }
}

#[test]
fn a_bad_flag_or_a_broken_file_changes_nothing() {
    let cases = [
        ("", "--chances 11", "from 1 to 10"),
        ("doors.wheel.chances = 12", "--chances 11", "from 1 to 10"),
        ("", "--ssh 127.0.0.1:2323", "a second time"),
        ("", "--listen 23", "an address and a port"),
        ("\n[board\n", "--chances 3", "line 2"),
    ];
    for (config, flags, complaint) in cases {
        let board = Board::new();
        board.write(CONFIG, config);
        let said = board.fails(&words(&format!("setup --name New {flags}")));
        assert!(said.contains(complaint), "{said}");
        assert_eq!(board.read(CONFIG), config);
    }
}

#[test]
fn an_older_mistake_is_pointed_out_and_does_not_stop_other_changes() {
    let board = Board::new();
    board.write(CONFIG, "[limits]\nnodez = 4\n");
    let output = board.run(&words("setup --name New"));
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(warning.contains("home/config/doorsrv.toml, line 2: limits.nodez"));
    assert_eq!(values(&board, CONFIG)["board"]["name"], "New".into());
}

#[test]
fn a_service_that_is_switched_off_keeps_its_settings_as_comments() {
    let board = Board::new();
    board.write(CONFIG, "[ssh]\nlisten = '0.0.0.0:22'\n");
    board.ok(&words("setup --ssh none"));
    assert_eq!(board.read(CONFIG), "#[ssh]\n#listen = '0.0.0.0:22'\n");
}

#[test]
fn a_node_is_set_up_by_questions_and_changed_by_flags() {
    let (board, file) = (Board::new(), "config/nodes/2.toml");
    let answers = "node2/DOOR.SYS\n2323\n2402\nchess\nwheel\n";
    answer(&board, &words("setup --node 2"), answers);
    let expected = [
        r#"drop_file = "node2/DOOR.SYS""#,
        r#"door = "wheel""#,
        r#"listen = "127.0.0.1:2402""#,
    ];
    assert_eq!(live_lines(&board, file), expected);
    let again = answer(&board, &words("setup --node 2"), "\n\n\n").stdout;
    assert!(String::from_utf8_lossy(&again).contains("[node2/DOOR.SYS]"));

    let said = board.ok(&words(
        "setup --node 2 --door lobby --listen none --chances 3",
    ));
    assert!(said.contains("doorsrv door --node 2"));
    let expected = [expected[0], "[doors.wheel]", "chances = 3"];
    assert_eq!(live_lines(&board, file), expected);
    assert!(!board.path(CONFIG).exists());
}

#[test]
fn built_in_content_is_written_out_but_never_over_or_in_front_of_the_sysops() {
    let board = Board::new();
    board.ok(&words("setup --content --listen 127.0.0.1:0"));
    assert!(board.read("doors/wheel/puzzles.txt").lines().count() > 100);
    assert!(board.read("doors/letters/words.txt").lines().count() > 100);
    board.ok(&["check"]);

    let board = Board::new();
    board.write("doors/wheel/wof.dat", "MINE;Thing\n");
    board.write("doors/letters/words.txt", "mine\n");
    board.ok(&words("setup --content"));
    assert!(!board.path("doors/wheel/puzzles.txt").exists());
    assert_eq!(board.read("doors/letters/words.txt"), "mine\n");
}

#[test]
fn flags_are_judged_together() {
    let board = Board::new();
    board.write(CONFIG, "[ssh]\nlisten = '0.0.0.0:2222'\n");
    board.ok(&words("setup --listen 0.0.0.0:2222 --ssh none"));
    assert_eq!(
        live_lines(&board, CONFIG),
        ["[telnet]", r#"listen = "0.0.0.0:2222""#]
    );
}

#[test]
fn naming_a_telnet_address_switches_telnet_on() {
    let board = Board::new();
    board.write(CONFIG, "[telnet]\nenabled = false\n");
    board.ok(&words("setup --listen 127.0.0.1:0"));
    crate::support::Daemon::start(board.command(&["serve"]))
        .call()
        .expect("New account");
}

#[test]
fn a_new_config_is_closed_to_other_users_and_an_old_one_keeps_its_mode() {
    let board = Board::new();
    let mode = |path| board.path(path).metadata().unwrap().permissions().mode() & 0o777;
    board.ok(&words("setup --defaults"));
    board.ok(&words("setup --node 2 --door tt"));
    assert_eq!([mode(CONFIG), mode("config/nodes/2.toml")], [0o660; 2]);
    std::fs::set_permissions(board.path(CONFIG), PermissionsExt::from_mode(0o600)).unwrap();
    board.ok(&words("setup --name New"));
    assert_eq!(mode(CONFIG), 0o600);
}

#[test]
fn mistakes_in_other_files_do_not_stop_a_change_and_are_still_named() {
    let board = Board::new();
    board.write(CONFIG, "[web]\nxterm_folder = 'nowhere'\n");
    board.write("config/nodes/5.toml/not-a-file", "");
    board.write("config/nodes/2.toml", "");
    board.write("config/nodes/02.toml", "");
    board.ok(&words("setup --node 2 --door tt"));
    let output = board.run(&words("setup --name New"));
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    for fault in ["5.toml", "two files", "xterm_folder"] {
        assert!(warnings.contains(fault), "{warnings}");
    }
    assert!(
        board
            .fails(&words("setup --node 5 --door tt"))
            .contains("cannot be read")
    );
}
