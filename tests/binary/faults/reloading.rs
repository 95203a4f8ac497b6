//! SIGHUP.

use std::net::{TcpListener, TcpStream};

use kit::Look;
use nix::sys::signal::Signal;

use super::{END_GAME, guest, start_tt};
use crate::support::{Board, Caller, Daemon, eventually};

fn reload(board: &Board, daemon: &Daemon, config: &str, outcome: &str) {
    board.write("config/doorsrv.toml", config);
    daemon.signal(Signal::SIGHUP);
    daemon.expect_log(outcome);
}

#[test]
fn new_settings_reach_the_next_screen_and_a_game_goes_on() {
    let board = Board::with_puzzle("[board]\nname = 'The Attic'");
    let daemon = board.start();
    let mut caller = daemon.call();
    start_tt(caller.sign_up("Owl"));
    reload(
        &board,
        &daemon,
        "[board]\nname = 'The Cellar'",
        "reloaded the config",
    );
    daemon.call().expect("Welcome to The Cellar");
    caller
        .send(END_GAME)
        .expect("Score saved.")
        .send("N")
        .expect("The Cellar");
}

#[test]
fn a_bad_file_is_reported_by_line_and_none_of_it_is_taken() {
    let board = Board::with_puzzle("[board]\nname = 'The Attic'");
    let daemon = board.start();
    let mut caller = guest(&daemon);
    let config = "[board]\nname = 'The Cellar'\n[limits]\nnodes = 'many'";
    reload(&board, &daemon, config, "keeping the old settings");
    daemon.expect_log("doorsrv.toml, line 4");
    daemon.call().expect("Welcome to The Attic");
    start_tt(&mut caller);
}

#[test]
fn a_port_moves_without_dropping_its_calls_and_stays_if_the_new_one_is_taken() {
    let config = |address: &str| format!("[telnet]\nlisten = '{address}'");
    // No other test listens on these addresses, so none can take the old port once it is free.
    let board = Board::with_puzzle(&config("127.0.0.61:0"));
    let daemon = Daemon::start(board.command(&["serve"]));
    let mut caller = guest(&daemon);

    let squatter = TcpListener::bind("127.0.0.62:0").unwrap();
    let taken = squatter.local_addr().unwrap().to_string();
    reload(&board, &daemon, &config(&taken), "choose another port");
    daemon.call().expect("New account");

    reload(
        &board,
        &daemon,
        &config("127.0.0.62:0"),
        "reloaded the config",
    );
    let log = daemon.log();
    let moved = log
        .lines()
        .find_map(|line| line.split_once("Telnet is listening on "));
    let stream = TcpStream::connect(moved.unwrap().1).unwrap();
    Caller::telnet(stream, Look::ANSI).expect("New account");
    eventually("the old port closes", || {
        TcpStream::connect(daemon.address("Telnet")).is_err()
    });
    start_tt(&mut caller);
}

#[test]
fn the_reload_command_says_how_it_went() {
    let board = Board::new();
    assert!(board.fails(&["reload"]).contains("no daemon is running"));
    let daemon = board.start();
    board.write(
        "config/doorsrv.toml",
        "[board]\nname = 'Fresh'\n[rlogin]\nlisten = '127.0.0.1:0'",
    );
    board.write("doors/wheel/puzzles.txt", "NO CATEGORY\n");
    let said = board.ok(&["reload"]);
    for part in ["Reloaded", "RLogin is listening on", "puzzles.txt, line 1"] {
        assert!(said.contains(part), "{said}");
    }
    let mistakes: String = (0..200)
        .map(|number| format!("key{number} = 1\n"))
        .collect();
    board.write("config/doorsrv.toml", mistakes);
    let said = board.fails(&["reload"]);
    assert!(
        said.contains("keeping the old settings") && said.contains("line 200"),
        "{said}"
    );
    daemon.call().expect("Welcome to Fresh");
}
