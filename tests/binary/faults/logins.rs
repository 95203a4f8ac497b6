//! Right passwords get in, and guards spare those who have done nothing.

use super::{database, guest, member};
use crate::fiction::{open_story, read_on};
use crate::guards::call_from;
use crate::support::{Board, Caller, Daemon, PASSWORD, eventually};

#[test]
fn a_full_board_logs_in_at_once() {
    let board = Board::with_puzzle("[limits]\nper_address = 250\nwrong_passwords = 250");
    let daemon = board.start();
    member(&daemon, "Owl");
    let mut callers: Vec<_> = (0..160).map(|_| daemon.call()).collect();
    for caller in &mut callers {
        caller.expect("New account").send("L").expect("Handle:");
    }
    for caller in &mut callers {
        caller.send(format!("Owl\r{PASSWORD}\r"));
    }
    for caller in &mut callers {
        caller.expect("Lobby");
    }
}

#[test]
fn a_later_ban_or_reload_spares_the_calls_at_an_address_that_guessed_wrongly() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 1");
    let daemon = board.start();
    let mut housemate = call_from(&daemon, "127.0.0.2");
    housemate.as_guest();
    let mut guesser = call_from(&daemon, "127.0.0.2");
    guesser
        .expect("New account")
        .send("LOwl\rwrong one\r")
        .expect("Too many wrong");
    board.ok(&["ban", "192.0.2.1"]);
    board.ok(&["reload"]);
    housemate.send("O").expect("On for");
    board.ok(&["ban", "127.0.0.2"]);
    housemate.expect("The sysop has ended").expect_end();
}

#[test]
fn a_ban_for_wrong_passwords_outlasts_a_reload_that_comes_before_it_is_stored() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 1");
    let daemon = board.start();
    let mut housemate = call_from(&daemon, "127.0.0.2");
    housemate.as_guest();
    let mut guesser = call_from(&daemon, "127.0.0.2");
    guesser.expect("New account");
    let lock = database(&board);
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    guesser.send("LOwl\rwrong one\r");
    daemon.expect_log("banned 127.0.0.2");
    drop(guesser);
    board.ok(&["reload"]);
    call_from(&daemon, "127.0.0.2").expect("banned");
    drop(lock);
    eventually("it is stored", || board.ok(&["bans"]).contains("127.0.0.2"));
    board.ok(&["ban", "192.0.2.1"]);
    housemate.send("O").expect("On for");
    board.ok(&["unban", "127.0.0.2"]);
    call_from(&daemon, "127.0.0.2").expect("New account");
}

#[test]
fn a_ban_for_wrong_passwords_does_not_shorten_one_that_the_sysop_makes_meanwhile() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 1");
    let daemon = board.start();
    let mut guesser = call_from(&daemon, "127.0.0.2");
    guesser.expect("New account");
    let sysop = database(&board);
    let ban = "BEGIN IMMEDIATE;
        INSERT INTO bans (network, until, reason) VALUES ('127.0.0.2/32', NULL, 'a pest')";
    sysop.execute_batch(ban).unwrap();
    guesser.send("LOwl\rwrong one\r");
    daemon.expect_log("banned 127.0.0.2/32");
    sysop.execute_batch("COMMIT").unwrap();
    guesser.expect("Too many wrong");
    let bans = board.json(&["bans"]);
    assert_eq!(bans[0]["reason"], "a pest", "{bans}");
}

#[test]
fn a_guest_who_signs_up_keeps_places_and_saves_and_is_paid_the_points() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = guest(&daemon);
    read_on(open_story(&mut caller), "Moves: 0");
    let walkthrough = include_str!("../../../doors/fiction/story/walkthrough.txt");
    for (moves, command) in (1..=12).zip(walkthrough.lines()) {
        read_on(
            caller.send(format!("{command}\r")),
            &format!("Moves: {moves}"),
        );
    }
    read_on(caller.send("save\r"), "Name to save");
    read_on(caller.send("mine\r"), "Ok.");
    caller
        .send("\x18")
        .expect("Saved games")
        .send("Q")
        .expect("Lobby");
    caller.send("N").expect("Sign up and join").sign_up("Owl");
    assert_eq!(board.json(&["saves", "list", "Owl"])[0]["slot"], "mine");
    open_story(&mut caller).expect("Moves: 12");
    assert_eq!(board.scores("fiction"), [("Owl".into(), 15)]);
}

/// From the lobby, makes one move in the story and comes back.
fn make_a_move(caller: &mut Caller, command: &str) {
    read_on(open_story(caller), "Moves: 0");
    read_on(caller.send(format!("{command}\r")), "Moves: 1");
    caller.send("\x18").expect("Saved games");
    caller.send("Q").expect("Lobby");
}

/// A guest who has a place in the story, and has just logged in to an account that has another.
fn guest_with_two_places(daemon: &Daemon) -> Caller {
    make_a_move(&mut member(daemon, "Owl"), "west");
    let mut caller = guest(daemon);
    make_a_move(&mut caller, "wait");
    caller.send("N").expect("Sign up and join");
    caller.send("L").expect("Handle:");
    caller
        .send(format!("Owl\r{PASSWORD}\r"))
        .expect("Your account's own saves");
    caller
}

#[test]
fn a_guest_who_logs_in_is_told_that_the_account_keeps_its_own_place() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = guest_with_two_places(&daemon);
    open_story(caller.send("\r").expect("Lobby")).expect("Bakery");
}

#[test]
fn a_new_password_ends_a_call_that_is_still_reading_that_message() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = guest_with_two_places(&daemon);
    board.ok(&["players", "password", "Owl"]);
    caller.expect("Your password has been changed").expect_end();
}
