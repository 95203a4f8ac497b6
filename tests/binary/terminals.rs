//! Detecting terminals, the three displays, and Debian's own telnet.

use std::io::Write;

use kit::{Charset, Display, Look};

use crate::support::{Board, Caller, PUZZLE, door_sys};

/// What the probe leaves at the end of its one write.
const PROBE_END: &[u8] = b"\x1b[2J\x1b[H";

fn after<'a>(bytes: &'a [u8], mark: &[u8]) -> &'a [u8] {
    let at = bytes
        .windows(mark.len())
        .position(|window| window == mark)
        .unwrap();
    &bytes[at + mark.len()..]
}

#[test]
fn boxes_are_drawn_in_the_character_set_that_the_terminal_shows() {
    let board = Board::new();
    let daemon = board.start();
    for charset in [Charset::Cp437, Charset::Utf8] {
        let mut caller =
            Caller::telnet(daemon.connect("Telnet"), Look::new(Display::Color, charset));
        caller.as_guest().expect("┌─ This week ─").expect("└──");
    }
}

#[test]
fn a_silent_terminal_plays_a_whole_round_in_plain_ascii() {
    let board = Board::with_puzzle("");
    let daemon = board.start();
    let mut caller = Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
    caller.sign_up("Owl").send("W").win_round();
    let text = after(&caller.received, PROBE_END);
    assert!(text.is_ascii() && !text.contains(&0x1b));
    assert!(
        text.windows(2)
            .all(|pair| pair[1] != b'\n' || pair[0] == b'\r')
    );
}

#[test]
fn a_silent_terminal_is_believed_by_its_name() {
    let board = Board::new();
    let daemon = board.start();
    let mut line = daemon.connect("Telnet");
    line.write_all(b"\xff\xfb\x18\xff\xfa\x18\x00ANSI-BBS\xff\xf0")
        .unwrap();
    let mut caller = Caller::telnet(line, Look::new(Display::Plain, Charset::Cp437));
    caller.as_guest().expect("┌─ This week ─");
}

#[test]
fn the_callers_own_choice_of_terminal_holds_and_is_remembered() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send("T")
        .expect("Characters")
        .send("122\r");
    caller
        .sign_up("Owl")
        .expect("+- This week -")
        .send("Q")
        .expect_end();

    let mut again = daemon.call();
    again
        .log_in("Owl", crate::support::PASSWORD)
        .expect("+- This week -")
        .expect("arrows");
    let before = again.received.len();
    again.send("S").expect("Top Scores");
    let mono = String::from_utf8(again.received[before..].to_vec()).unwrap();
    for code in mono.split("\x1b[").skip(1) {
        let (numbers, rest) = code.split_at(code.find(char::is_alphabetic).unwrap_or(0));
        assert!(
            !rest.starts_with('m') || ["0", "0;1", "0;7"].contains(&numbers),
            "{code:?}"
        );
    }
}

#[test]
fn each_form_of_enter_counts_once_when_sent_a_byte_at_a_time() {
    let board = Board::new();
    let daemon = board.start();
    for (handle, enter) in [("Ann", "\r"), ("Bob", "\r\n"), ("Cy", "\r\0"), ("Di", "\n")] {
        let mut caller = daemon.call();
        caller.expect("New account");
        for byte in format!("N{handle}x\x7fy\x08{enter}secret{enter}secret{enter}").bytes() {
            caller.send([byte]);
        }
        caller
            .expect(&format!("· {handle} "))
            .send("O")
            .expect("On for");
    }
}

#[test]
#[ignore = "needs telnet"]
fn debians_telnet_plays_a_round_through_a_sign_up_and_through_a_drop_file() {
    let board = Board::with_puzzle("");
    board.write(
        "config/nodes/2.toml",
        "listen = '127.0.0.1:0'\ndrop_file = 'bbs'\ndoor = 'wheel'",
    );
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 30, "GR"));
    let daemon = board.start();
    let telnet = |service| {
        let mut telnet = board.program("telnet");
        telnet.args(["127.0.0.1", &daemon.address(service).port().to_string()]);
        Caller::on_pty(telnet)
    };
    let mut direct = telnet("Telnet");
    direct
        .sign_up("Wren")
        .send("\x1b[B\x1b[A\r")
        .expect("Top Scores")
        .send("\r")
        .expect("Your move:");
    direct
        .send(format!("P{}\r", PUZZLE.to_lowercase()))
        .expect("You win $500");
    telnet("Node 2")
        .win_round()
        .send("\r")
        .expect("Top Scores")
        .send("Q")
        .expect("Connection closed");
    assert_eq!(
        board.scores("wheel"),
        [("Wren".into(), 500), ("Barn Owl".into(), 500)]
    );
}

#[test]
fn escape_never_hangs_up() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .expect("New account")
        .send("\x1bG")
        .expect("Lobby")
        .send("\x1bS")
        .expect("Top Scores");
}

#[test]
fn a_character_set_that_is_not_confirmed_is_not_kept() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .as_guest()
        .send("P")
        .expect("Characters")
        .send("2\r")
        .expect("shaded blocks?");
    caller.send("\r").expect("┌─ This week ─");
}
