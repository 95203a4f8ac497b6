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
