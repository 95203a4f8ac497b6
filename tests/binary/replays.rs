//! Stored games and the daily challenge: from the command line, the lobby and the web.

use kit::Look;
use rusqlite::Connection;

use crate::arcade::drop_a_piece;
use crate::support::{Board, Caller, Daemon, PASSWORD, eventually};
use crate::web::{PAGE, WEB, call, get};

/// Owl plays game 1, and leaves.
fn play_tt(daemon: &Daemon) {
    let mut caller = daemon.call();
    drop_a_piece(caller.sign_up("Owl").send("T"));
    caller.send("q").expect("Score saved");
}

fn start_daily(caller: &mut Caller) -> &mut Caller {
    caller.send("T").expect("Daily challenge").send("D");
    caller.expect("one ranked try").send("P");
    caller.expect("Get ready").send("\r ");
    caller.until("a score", |screen| {
        tt::bot::figure(screen, "Score") > Some(0)
    })
}

#[test]
fn verify_passes_a_true_game_even_from_a_backup_and_fails_any_other() {
    let board = Board::new();
    play_tt(&board.start());
    board.ok(&["backup", "copy.db"]);
    let db = Connection::open(board.path("doorsrv.db")).unwrap();
    for (change, complaint) in [
        ("UPDATE scores SET points = 999", "stored as 999"),
        ("UPDATE replays SET recording = x'0101'", "it is damaged"),
        ("UPDATE replays SET recording = x'09'", "newer version"),
        ("DELETE FROM replays", "has no replay"),
        ("DELETE FROM scores", "there is no game 1"),
    ] {
        db.execute_batch(change).unwrap();
        let said = board.fails(&["games", "verify", "1"]);
        assert!(said.contains(complaint), "{said}");
    }
    drop(db);
    board.ok(&["restore", "copy.db"]);
    assert!(board.ok(&["games", "verify", "1"]).contains("is verified"));
    assert_eq!(board.json(&["games"])[0]["replay"], true);
}

#[test]
fn a_game_is_shown_in_a_terminal_and_told_in_a_pipe_and_on_a_plain_line() {
    let board = Board::new();
    let daemon = board.start();
    play_tt(&daemon);
    let told = board.ok(&["games", "replay", "1"]);
    assert!(told.contains("played by Owl") && told.contains("Pieces"));
    let mut sysop = Caller::on_pty(board.command(&["games", "replay", "1"]));
    sysop.expect("REPLAY Owl").expect("Again").send("\r");
    assert!(sysop.expect_exit().success());

    let mut plain = Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
    plain.as_guest().send("S").expect("W for a replay");
    plain.send("W").expect("Watch a replay").send("1");
    plain.expect("played by Owl");
}

#[test]
fn a_winner_is_watched_from_the_hall_of_fame_and_by_a_link_with_no_login() {
    let board = Board::with_puzzle(WEB);
    let daemon = board.start();
    play_tt(&daemon);
    board.set_time("2027-01-11T12:00:00Z");
    let mut caller = daemon.call();
    caller.as_guest().send("H").expect("W Watch").send("W");
    caller.expect("2027-01-04").send("1").expect("REPLAY Owl");

    assert!(get(&daemon, "/scores").contains("./?door=tt&amp;replay=1\""));
    assert!(get(&daemon, "/scores.json").contains("\"replay\":1"));
    let follow = |link: &str| call(&daemon, &format!("/call?{link}"), &[PAGE]).unwrap();
    let mut visitor = follow("door=tt&replay=1");
    visitor.expect("REPLAY Owl").send("q").expect_end();
    for link in ["door=letters&replay=1", "door=tt&replay=x"] {
        follow(link).expect("There is no replay");
    }
}

#[test]
fn a_board_without_guests_asks_who_follows_a_link() {
    let board = Board::with_puzzle(&format!("{WEB}[access]\nguests = false\n"));
    let daemon = board.start();
    play_tt(&daemon);
    let mut visitor = call(&daemon, "/call?door=tt&replay=1", &[PAGE]).unwrap();
    visitor.expect("New account").send("L").expect("Handle:");
    visitor.send(format!("Owl\r{PASSWORD}\r")).expect("REPLAY");
}

#[test]
fn a_letters_game_verifies_after_the_word_list_has_changed() {
    let board = Board::new();
    board.write("doors/letters/words.txt", "modem\nsysop\nbaud");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Owl").send("L").expect("All-time");
    caller.send("\r").expect("Lives");
    let word = letters::bot::words(&caller).pop().unwrap();
    caller.send(word).expect("Words 1");
    // Hanging up records the game so far.
    drop(caller);
    eventually("a score", || !board.scores("letters").is_empty());
    board.write("doors/letters/words.txt", "transmogrifier");
    board.ok(&["games", "verify", "1"]);
}

#[test]
fn the_daily_challenge_has_its_own_table_and_is_kept_from_the_web_until_tomorrow() {
    let board = Board::with_puzzle(WEB);
    let mut daemon = board.start();
    let mut owl = daemon.call();
    start_daily(owl.sign_up("Owl")).send("q").expect("1 today");
    // The seed and the try both outlast the daemon.
    daemon.stop();
    let daemon = board.start();
    let mut heron = daemon.call();
    start_daily(heron.sign_up("Heron")).expect("Owl");
    heron.send("q").expect("2 today");
    let mut owl = daemon.call();
    owl.log_in("Owl", PASSWORD).send("T").expect("Daily");
    owl.send("D").expect("You have had today's try");

    let table = board.json(&["scores", "tt", "--mode", "daily"]);
    assert_eq!(table[0]["score"], table[1]["score"]);
    assert!(board.scores("tt").is_empty());
    board.ok(&["games", "verify", "2"]);
    assert!(!get(&daemon, "/scores").contains("replay="));
    let follow = || call(&daemon, "/call?door=tt&replay=1", &[PAGE]).unwrap();
    follow().expect("after your own try");
    board.set_time("2027-01-07T12:00:00Z");
    follow().expect("REPLAY Owl");
    let mut heron = daemon.call();
    heron.expect("New account").send("L").expect("Handle:");
    heron.send(format!("Heron\r{PASSWORD}\r"));
    heron.expect("challenge is waiting");
}
