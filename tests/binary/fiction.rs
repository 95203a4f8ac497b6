//! The fiction door on the real host: pipes, the database and `doorsrv saves`.

use std::fs::File;

use crate::support::{Board, Caller, PASSWORD, eventually};

const STORY: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/doors/fiction/story/adventure.z5"
);
const WALKTHROUGH: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/doors/fiction/story/walkthrough.txt"
);

pub fn open_story(caller: &mut Caller) -> &mut Caller {
    caller.send("F").expect("Postage Due").send("\r")
}

/// Answers MORE prompts until `text` shows.
pub fn read_on(caller: &mut Caller, text: &str) {
    loop {
        caller.until(text, |screen| {
            screen.text().contains(text) || screen.text().contains("MORE")
        });
        if caller.text().contains(text) {
            return;
        }
        let before = caller.text();
        caller
            .send(" ")
            .until("the next page", |screen| screen.text() != before);
    }
}

#[test]
fn a_piped_walkthrough_wins_with_no_escape_code_and_makes_no_home() {
    let board = Board::new();
    let mut play = board.command(&["play", "fiction", "-m", STORY]);
    let output = play
        .stdin(File::open(WALKTHROUGH).unwrap())
        .output()
        .unwrap();
    let words = String::from_utf8(output.stdout)
        .unwrap()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    assert!(
        output.status.success() && words.contains("scored 100 out of a possible 100"),
        "{words}"
    );
    assert!(!words.contains('\x1b') && !board.path("").exists());
}

#[test]
fn points_are_credited_and_a_shutdown_keeps_the_place() {
    let board = Board::new();
    let mut daemon = board.start();
    let mut caller = daemon.call();
    read_on(open_story(caller.sign_up("Owl")), "Moves: 0");
    let walkthrough = std::fs::read_to_string(WALKTHROUGH).unwrap();
    for (moves, command) in (1..=12).zip(walkthrough.lines()) {
        read_on(
            caller.send(format!("{command}\r")),
            &format!("Moves: {moves}"),
        );
    }
    eventually("a score", || !board.scores("fiction").is_empty());
    assert!(daemon.stop().success());
    caller.expect("shutting down");
    assert_eq!(
        board.json(&["scores", "fiction", "--board", "postage due"])[0]["board"],
        "Postage Due"
    );

    let daemon = board.start();
    open_story(daemon.call().log_in("Owl", PASSWORD)).expect("Moves: 12");
}

#[test]
fn a_story_that_is_dropped_in_shows_with_no_restart() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.as_guest();
    board.write(
        "doors/fiction/Second_Post.Z5",
        std::fs::read(STORY).unwrap(),
    );
    caller.send("F").expect("Second Post");
}

#[test]
fn the_sysop_imports_lists_and_exports_a_save() {
    let board = Board::new();
    board.start().call().sign_up("Owl");
    let (file, copy) = (board.path("game.qzl"), board.path("copy.qzl"));
    let (file, copy) = (file.to_str().unwrap(), copy.to_str().unwrap());
    let commands = board.write("commands", format!("save\n{file}\n"));
    let mut play = board.command(&["play", "fiction", "-m", STORY]);
    assert!(
        play.stdin(File::open(&commands).unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );

    board.fails(&[
        "saves",
        "import",
        "Owl",
        "Postage Due",
        "start",
        commands.to_str().unwrap(),
    ]);
    board.ok(&["saves", "import", "Owl", "Postage Due", "start", file]);
    assert_eq!(board.json(&["saves", "list", "owl"])[0]["slot"], "start");
    board.ok(&["saves", "export", "Owl", "Postage Due", "start", copy]);
    assert_eq!(std::fs::read(copy).unwrap(), std::fs::read(file).unwrap());
}

/// Plays the walkthrough as a race, after `slips` commands that achieve nothing.
fn race(caller: &mut Caller, slips: usize) {
    caller.send("F").expect("Weekly race").send("R");
    read_on(caller.expect("Begin a run").send("B"), "Race: 0 moves");
    let walkthrough = std::fs::read_to_string(WALKTHROUGH).unwrap();
    let commands = std::iter::repeat_n("hm", slips).chain(walkthrough.lines());
    for (moves, command) in (1..).zip(commands) {
        read_on(
            caller.send(format!("{command}\r")),
            &format!("Race: {moves} move"),
        );
    }
    read_on(caller, "Race finished");
    caller
        .send("\x18")
        .expect("Saved games")
        .send("Q")
        .expect("Hall of fame");
}

#[test]
fn a_race_has_its_own_table_bulletin_and_crown_and_fewer_moves_break_a_tie() {
    let board = Board::with_puzzle(
        "[web]\nlisten = '127.0.0.1:0'\n[doors.fiction.race]\nbulletin_ansi = 'out/RACE.ANS'",
    );
    board.write("out/RACE.ANS", "");
    let mut daemon = board.start();
    race(daemon.call().sign_up("Owl"), 2);
    let mut caller = daemon.call();
    race(caller.sign_up("Heron"), 0);
    for mode in [&[][..], &["--mode", "Race"]] {
        let table = board.json(&[&["scores", "fiction"], mode].concat());
        for (line, name, moves) in [(&table[0], "Heron", 66), (&table[1], "Owl", 68)] {
            assert_eq!((&line["name"], &line["score"]), (&name.into(), &100.into()));
            assert_eq!(line["details"]["moves"], moves);
        }
    }
    let games = board.json(&["games", "--door", "fiction", "--mode", "race"]);
    assert_eq!(games.as_array().unwrap().len(), 2);
    assert_eq!(
        (&games[0]["door"], &games[0]["mode"]),
        (&"fiction".into(), &"race".into())
    );
    let refusal = board.run(&["scores", "fiction", "--mode", "daily"]);
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("it has race"));
    eventually("the bulletins", || {
        let ansi = std::fs::read(board.path("out/RACE.ANS")).unwrap();
        String::from_utf8_lossy(&ansi).contains("Heron")
            && board.read("bulletins/fiction.race.txt").contains("Heron")
    });
    assert!(crate::web::get(&daemon, "/scores").contains("100 in 66 moves"));
    assert!(daemon.stop().success());

    board.ok(&["games", "remove", &games[0]["id"].to_string()]);
    board.set_time("2027-01-11T00:00:01Z");
    let said = board.ok(&["event"]);
    assert!(
        said.contains("Owl wins Fiction Race with 100 in 68 moves"),
        "{said}"
    );
}
