//! The sysop's own welcome and goodbye screens.

use kit::{Cell, Charset, Color, Display, Look};
use nix::sys::signal::Signal;

use crate::support::{Board, Caller};

/// CP437 art as an editor saves it, with a SAUCE record.
fn art(words: &str, width: u8) -> Vec<u8> {
    let mut sauce = format!("{:128}", "SAUCE00Hidden title").into_bytes();
    (sauce[94], sauce[96], sauce[97], sauce[104]) = (1, width, 0, 0);
    [
        b"\r\n\x1b[1;33;44m\xb1\xb1\x1b[0m ",
        words.as_bytes(),
        b"\r\n\x1a",
        &sauce,
    ]
    .concat()
}

#[test]
fn the_art_replaces_both_screens_in_each_callers_character_set() {
    let board = Board::new();
    board.write("art/WELCOME.ANS", art("Come in", 80));
    board.write("art/goodbye.ans", art("So long", 80));
    let daemon = board.start();
    let shade = Cell::new('▒', Color::Yellow.on(Color::Blue));
    for charset in [Charset::Cp437, Charset::Utf8] {
        let mut caller =
            Caller::telnet(daemon.connect("Telnet"), Look::new(Display::Color, charset));
        caller.expect("▒▒ Come in").expect("New account");
        assert_eq!(caller.cell(0, 1), shade);
        assert!(!caller.text().contains("Hidden"));
        caller.as_guest().send("Q").expect_end();
        assert!(caller.text().contains("▒▒ So long"), "{}", caller.text());
    }
    let mut plain = Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
    plain.expect("Welcome to doorsrv");
}

#[test]
fn tall_art_scrolls_to_its_end() {
    let board = Board::new();
    let rows: String = (1..=40).map(|row| format!("row {row}\r\n")).collect();
    board.write("art/welcome.ans", rows);
    board.start().call().expect("row 40").as_guest();
}

#[test]
fn art_that_cannot_be_shown_is_reported_and_a_reload_takes_the_mended_file() {
    let board = Board::new();
    board.write("art/welcome.ans", art("Come in", 160));
    let daemon = board.start();
    daemon.expect_log("160 columns wide");
    daemon.call().expect("Welcome to doorsrv");
    board.write("art/welcome.ans", art("Come in", 80));
    daemon.signal(Signal::SIGHUP);
    daemon.expect_log("reloaded the config");
    daemon.call().expect("Come in");
}
