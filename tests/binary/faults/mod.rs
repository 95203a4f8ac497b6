//! What goes wrong on a board that nobody is looking after, and how it recovers.

mod clocks;
mod crashes;
mod dead_calls;
#[cfg(target_os = "linux")]
mod full_disk;
mod logins;
mod reloading;
mod stopping;
mod storage;
mod unruly;
mod waiting;

use kit::testing::Emulator;
use rusqlite::Connection;

use crate::support::{Board, Caller, Daemon};

/// On the screen throughout a game of tt, and on no other of its pages.
pub const IN_TT: &str = "Tally";
/// Starts a game of tt, skips its countdown and drops a piece.
const START_GAME: &str = "\r\r ";
/// Takes up a paused game of tt, and quits it.
pub const END_GAME: &str = "sq";

/// A guest in the lobby.
#[track_caller]
pub fn guest(daemon: &Daemon) -> Caller {
    let mut caller = daemon.call();
    caller.as_guest();
    caller
}

/// A new account in the lobby.
#[track_caller]
pub fn member(daemon: &Daemon, handle: &str) -> Caller {
    let mut caller = daemon.call();
    caller.sign_up(handle);
    caller
}

/// Whether the game of tt on the screen has points.
fn has_scored(screen: &Emulator) -> bool {
    let text = screen.text();
    let mut words = text.split_whitespace().skip_while(|&word| word != "Score");
    let score = words.nth(1).and_then(|score| score.parse::<u32>().ok());
    text.contains(IN_TT) && score > Some(0)
}

/// From the lobby into a game of tt that has points, and is paused so that it cannot end.
#[track_caller]
pub fn start_tt(caller: &mut Caller) -> &mut Caller {
    next_game(caller.send("T").expect("All-time"))
}

/// The same from tt's title or result.
#[track_caller]
pub fn next_game(caller: &mut Caller) -> &mut Caller {
    caller
        .send(START_GAME)
        .until("a score", has_scored)
        .send("s")
        .expect("Paused")
}

fn database(board: &Board) -> Connection {
    Connection::open(board.path("doorsrv.db")).unwrap()
}

/// How many games of this player are stored.
#[track_caller]
pub fn games_of(board: &Board, player: &str) -> usize {
    let games = board.json(&["games", "--last", "100000", "--player", player]);
    games.as_array().unwrap().len()
}

#[track_caller]
fn assert_sound(board: &Board) {
    let db = database(board);
    let verdict = db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
    assert_eq!(verdict.unwrap(), "ok");
    let mut orphans = db.prepare("PRAGMA foreign_key_check").unwrap();
    assert!(!orphans.exists([]).unwrap());
}
