//! The board's own pages in every window, and in the sysop's colours and art.
//!
//! A test build ends a call whose screen has text off its edge, so a walk also fails on that.

use std::time::Duration;

use kit::testing::WINDOWS;
use kit::{Cell, Color, Look, Size};

use crate::faults::start_tt;
use crate::support::{Board, Caller, Daemon, PASSWORD};

const NAMES: &str = "[board]
name = 'The Extraordinarily Long-Winded Midnight Bulletin Board 2000'
sysop = 'The Keeper of the Modems and of All the Spare Floppies'
";
const CHAMPION: &str = "The Midnight Wanderer 99";

/// A board on which the champion won $500 last week, and has again this week.
fn with_a_past(config: &str) -> (Board, Daemon) {
    let board = Board::with_puzzle(config);
    board.start().call().sign_up(CHAMPION).send("W").win_round();
    board.set_time("2027-01-13T12:00:00Z");
    let daemon = board.start();
    daemon
        .call()
        .log_in(CHAMPION, PASSWORD)
        .send("W")
        .win_round();
    (board, daemon)
}

fn call(daemon: &Daemon, look: Look, window: Size) -> Caller {
    let mut caller = Caller::telnet(daemon.connect("Telnet"), look);
    caller.resize(window);
    caller
}

#[test]
fn every_page_of_the_board_is_whole_in_every_window() {
    let (_board, daemon) = with_a_past(NAMES);
    let lobby = [
        "Wheel of Fortune",
        "Fiction",
        "Scores",
        "Watch a game",
        "assword",
        "News",
        "People",
        "Goodbye",
        "min",
    ];
    for (index, window) in WINDOWS.into_iter().enumerate() {
        let handle = format!("A handle of 24 letters {index}");
        let mut caller = call(&daemon, Look::ANSI, window);
        caller.expect_page(&[
            "Welcome to",
            "Sysop",
            "Play as a guest",
            "Log in",
            "Goodbye",
        ]);
        caller
            .send("L")
            .expect_page(&["Handle:", "Password:", "Good to see you", "Esc Back"]);
        caller.send("\x1b").expect("Play as a guest");
        caller.send(format!("N{handle}\r"));
        caller.expect_page(&[&handle, "Password again:", "characters", "more."]);
        caller
            .send("short\r")
            .expect_page(&[&handle, "128", "characters."]);
        caller
            .send(format!("{PASSWORD}\r{PASSWORD}\r"))
            .expect_page(&lobby);
        caller
            .send("S")
            .expect_page(&["The Midnight", "$500", "Score", "Q Done"]);
        caller.send("Q").expect_page(&lobby);
        caller
            .send("H")
            .expect_page(&["champions", "The Midnight", "$500", "Fiction"]);
        caller
            .send("\r")
            .expect_page(&["Winner", "Last week", "The Midnight", "$500"]);
        caller.send("\r").expect_page(&lobby);
        caller
            .send("O")
            .expect_page(&["Caller", "A handle of", "Lobby", "Go on"]);
        caller.send("\rP").expect_page(&[
            "Colour",
            "CP437 (BBS)",
            "Allow watchers",
            "printers.",
            "Back",
        ]);
        caller.send("QV").expect_page(&["Nobody", "now.", "Enter"]);
        caller
            .send("\rC")
            .expect_page(&["Old password:", "New password again:", "else."]);
        caller
            .send(format!("{PASSWORD}\rshort\r"))
            .expect_page(&["128", "characters."]);
        caller.send("\x1b").expect_page(&lobby);
        caller
            .send("Q")
            .expect_page(&["Thank you", "2000", "Monday.", "Goodbye!"]);
        caller.send("\r").expect_end();
    }
}

#[test]
fn the_terminal_page_and_the_list_of_games_are_whole_in_every_window() {
    let board = Board::new();
    let daemon = board.start();
    let mut player = daemon.call();
    start_tt(player.sign_up(CHAMPION));
    for window in WINDOWS {
        let mut caller = call(&daemon, Look::ANSI, window);
        caller.expect("Log in").send("T");
        caller.expect_page(&["Colour", "CP437 (BBS)", "Save", "Back"]);
        caller.send("Q").as_guest().send("V");
        caller.expect_page(&["The Midnig", "tt", "Enter Watch", "Q Back"]);
    }
}

#[test]
fn a_short_password_is_refused_however_its_field_is_left() {
    let board = Board::new();
    let daemon = board.start();
    for key in ["\r", "\t", "\x1b[B"] {
        let mut caller = daemon.call();
        caller.expect("Log in").send(format!("NOwl\rshort{key}"));
        caller.expect("128");
    }
    let mut caller = daemon.call();
    caller.expect("Log in").send("NOwl\t\t\ts").expect("Owls");
    assert!(!caller.text().contains("128"));
}

#[test]
fn a_form_keeps_what_was_typed_through_a_resize() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.expect("Log in").send("LNight Ow").expect("Night Ow");
    caller.resize(Size::SMALLEST).send("l");
    caller.expect_page(&["Night Owl", "Password:", "Esc Back"]);
    caller.resize(Size::new(132, 50));
    caller.until("the page in the middle", |screen| {
        screen.row(13).contains("Log in")
    });
    assert_eq!(caller.row(0), "");
}

#[test]
fn no_page_minds_a_window_that_shrinks_to_nothing_and_comes_back() {
    let (_board, daemon) = with_a_past("");
    let mut caller = daemon.call();
    caller.sign_up("Owl");
    for (keys, words) in [
        ("S", "Q Done"),
        ("QH", "champions"),
        ("\r", "Winner"),
        ("QP", "Display"),
        ("QV", "Nobody"),
        ("\rC", "Old password"),
    ] {
        caller.send(keys).expect(words);
        for (width, height) in [(1, 1), (2, 40), (100, 2), (9, 5), (31, 11), (80, 24)] {
            caller
                .send([255, 250, 31, 0, width, 0, height, 255, 240])
                .read(Duration::from_millis(20));
        }
        caller.expect(words);
    }
    caller.send("\x1b").expect("Lobby");
    assert!(!daemon.log().contains("panic"), "{}", daemon.log());
}

#[test]
fn plain_pages_wrap_at_the_terminals_width() {
    let (_board, daemon) = with_a_past(NAMES);
    let mut caller = call(&daemon, Look::PLAIN, Size::new(32, 60));
    caller.expect("Your choice").send("L").expect("Handle:");
    caller
        .send(format!("Owl\r{PASSWORD}\r"))
        .expect("Handle: Owl");
    caller.expect("Wrong handle").send("\rG").expect("Lobby");
    for (key, words) in [
        ("S", "$500"),
        ("H", "Last week"),
        ("O", "Caller"),
        ("P", "Display"),
    ] {
        caller.send(key).expect(words).send("Q");
    }
    caller.send("Q").expect_end();
    let received = String::from_utf8_lossy(&caller.received);
    let pages = &received[received.find("Welcome").unwrap()..];
    let too_long = Vec::from_iter(pages.lines().filter(|line| line.trim_end().len() > 32));
    assert_eq!(too_long, [""; 0]);
}

#[test]
fn the_sysops_colours_and_art_dress_the_lobby_the_forms_and_the_scores() {
    let board = Board::new();
    let theme =
        "[board]\r\nbar = 'Black on Cyan'\r\n[doors.tt]\r\nbase = 'green'\r\nkey = 'puce'\r\n";
    board.write("art/THEME.TOML", format!("\u{feff}{theme}"));
    for name in ["lobby", "forms", "scores"] {
        board.write(
            &format!("art/{name}.ans"),
            format!("\x1b[1;35mArt for {name}"),
        );
    }
    let check = board.run(&["check"]);
    let said = String::from_utf8_lossy(&check.stdout) + String::from_utf8_lossy(&check.stderr);
    assert!(
        said.contains("line 5: doors.tt.key must be a colour"),
        "{said}"
    );

    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .expect("Log in")
        .send("L")
        .expect_page(&["Art for forms", "Handle:"]);
    caller.send("\x1b").as_guest().expect("Art for lobby");
    assert_eq!(
        caller.cell(4, 0),
        Cell::new('L', Color::Black.on(Color::Cyan))
    );
    assert_eq!(caller.cell(0, 1), Cell::new('A', Color::LightMagenta.ink()));
    caller
        .send("S")
        .expect("Art for scores")
        .send("QT")
        .expect("All-time");
    assert_eq!(caller.cell(4, 0).style(), Color::White.on(Color::Green));
    caller
        .send("S")
        .expect("Art for scores")
        .send("QQ")
        .expect("Art for lobby");
    assert_eq!(caller.cell(4, 0).style(), Color::Black.on(Color::Cyan));

    let mut narrow = call(&daemon, Look::ANSI, Size::new(40, 25));
    assert!(!narrow.as_guest().text().contains("Art for"));
}

#[test]
fn a_bbs_caller_sees_the_welcome_art_only_if_the_sysop_asks() {
    let boards =
        "[rlogin]\nlisten = '127.0.0.1:0'\n[[rlogin.board]]\ntag = 'MOON'\nsecret = 'moon-secret'";
    for asked in [false, true] {
        let board =
            Board::with_puzzle(&format!("[board]\nwelcome_bbs_callers = {asked}\n{boards}"));
        board.write("art/welcome.ans", "Come on in");
        let daemon = board.start();
        let mut caller = daemon.rlogin(["moon-secret", "[MOON]Owl", "ansi"]);
        if asked {
            caller.expect_page(&["Come on in", "Go on"]).send("\r");
        }
        let received = String::from_utf8_lossy(&caller.expect("Lobby").received).into_owned();
        assert_eq!(received.contains("Come on in"), asked);
    }
}
