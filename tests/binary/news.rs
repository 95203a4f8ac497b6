//! The sysop's news, and the doors' own files.

use kit::{Color, Look, Size};

use crate::support::{Board, Caller, Daemon, PASSWORD};

fn log_in(daemon: &Daemon) -> Caller {
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send(format!("LOwl\r{PASSWORD}\r"));
    caller
}

#[test]
fn a_player_sees_each_item_once_and_can_read_it_again() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    board.ok(&["news", "post", "The", "{castle} opens."]);
    board.set_time("2027-01-07T12:00:00Z");
    let art = board.write("party.ans", b"\x1b[1;35m\xdb\xdb Party at eight");
    board.ok(&["news", "post", "--file", art.to_str().unwrap()]);

    let mut caller = log_in(&daemon);
    caller
        .expect_page(&["News · 6 January 2027", "The {castle} opens."])
        .send("\r")
        .expect("██ Party");
    let (x, y) = caller.find("Party").unwrap();
    assert_eq!(caller.cell(x, y).style().foreground(), Color::LightMagenta);
    caller
        .send("\r")
        .past_greeting("Lobby")
        .send("Q")
        .expect_end();

    let mut caller = log_in(&daemon);
    caller
        .expect("Lobby")
        .send("!")
        .expect_page(&["7 Jan: Party at eight", "6 Jan: The"]);
    caller
        .send("2")
        .expect("News · 6 January")
        .send("\r")
        .expect("Back")
        .send("Q")
        .expect("Lobby");
    daemon
        .call()
        .expect("New account")
        .send("G")
        .expect("Party at eight")
        .send("\r")
        .expect("Lobby");

    board.write("news/2027-01-06-001.txt", "The castle has burnt down.");
    log_in(&daemon)
        .expect("burnt down")
        .send("\r")
        .expect("Lobby");
    board.ok(&["news", "remove", "2027-01-06-001.txt"]);
    assert_eq!(board.json(&["news"]).as_array().unwrap().len(), 1);
}

#[test]
fn a_caller_who_comes_straight_to_a_door_sees_a_file_that_the_sysop_saved() {
    let board = Board::with_puzzle("[rlogin]\nlisten = '127.0.0.1:0'");
    board.write("news/MOTD.TXT", b"Caf\x82 night\r\n\x1a");
    board.write("news/MOTD.TXT~", "An editor's backup");
    let daemon = board.start();
    let mut caller = daemon.rlogin(["", "Owl", "xtrn=wheel"]);
    caller.expect("Café night").send("\r").expect("Top Scores");
}

#[test]
fn news_that_shows_nothing_is_refused_or_reported() {
    let board = Board::new();
    assert!(
        board
            .fails(&["news", "post", " "])
            .contains("nothing to post")
    );
    assert!(
        board
            .fails(&["news", "remove", "../doorsrv.db"])
            .contains("no news called")
    );
    board.write("news/empty.txt", "");
    let report = String::from_utf8(board.run(&["check"]).stdout).unwrap();
    assert!(report.contains("empty.txt: is not shown"), "{report}");
}

#[test]
fn callers_read_a_doors_own_files_in_any_window() {
    let files = r"files = { Rankings = 'DATA\SCORES.ANS', Log = 'log.txt' }";
    let board = Board::with_puzzle(&format!(
        "[external.cave]\ntitle = 'The Cave'\ncommand = 'true'\n{files}"
    ));
    board.write(
        "doors/cave/data/scores.ans",
        b"\x1b[1;33m\xba Owl\x1b[68C9,000 \xba",
    );
    let daemon = board.start();
    let narrow = Size {
        width: 40,
        height: 25,
    };
    for (look, window, line) in [
        (Look::ANSI, Size::STANDARD, "9,000 ║"),
        (Look::ANSI, narrow, "Owl 9,000"),
        (Look::PLAIN, narrow, "Owl 9,000"),
    ] {
        let mut caller = Caller::telnet(daemon.connect("Telnet"), look);
        caller
            .resize(window)
            .as_guest()
            .send("!")
            .expect("The Cave: Rankings");
        caller
            .send("2")
            .expect("written nothing")
            .send("\r1")
            .expect(line);
    }
}

#[test]
fn a_confined_door_cannot_have_the_lobby_read_for_it() {
    let door = "[external.cave]\ncommand = 'true'\nconfine = true\nfiles = { A = 'a.txt', B = 'up/secret.txt' }";
    let board = Board::with_puzzle(door);
    let secret = board.write("config/secret.txt", "The word is plugh");
    board.write("doors/cave/keep", "");
    std::os::unix::fs::symlink(secret, board.path("doors/cave/a.txt")).unwrap();
    std::os::unix::fs::symlink(board.path("config"), board.path("doors/cave/up")).unwrap();
    let daemon = board.start();
    for key in ["1", "2"] {
        daemon
            .call()
            .as_guest()
            .send("!")
            .expect("cave: A")
            .send(key)
            .expect("cannot be read");
    }
    daemon.expect_log("reached by a link");
}
