//! Who is on, messages, kicks and bans, and the socket that carries them.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;

use serde_json::json;

use super::column;
use crate::faults::{games_of, guest, start_tt};
use crate::guards::call_from;
use crate::support::{Board, eventually};

#[test]
fn who_and_calls_say_who_came_from_where_and_what_became_of_them() {
    let board = Board::with_puzzle("[board]\ntimezone = 'UTC'");
    let daemon = board.start();
    let mut owl = call_from(&daemon, "127.0.0.2");
    start_tt(owl.sign_up("Owl"));
    let expected = json!([{
        "node": 1, "name": "Owl", "origin": "account", "door": "tt", "via": "telnet",
        "address": "127.0.0.2", "since": "2027-01-06T12:00:00Z",
    }]);
    assert_eq!(board.json(&["who"]), expected);
    assert!(board.ok(&["who"]).contains("127.0.0.2"));

    daemon.call().as_guest().send("Q").expect_end();
    drop(owl);
    let calls = |field| column(&board, &["calls"], field);
    eventually("both calls are logged", || {
        calls("name") == json!(["Owl", "Guest"])
    });
    assert_eq!(calls("ending"), json!(["hung up", "said goodbye"]));
    assert_eq!(calls("address"), json!(["127.0.0.2", "127.0.0.1"]));
    assert_eq!(
        column(&board, &["calls", "--last", "1"], "node"),
        json!([1])
    );
}

#[test]
fn a_message_reaches_one_node_or_all_as_plain_text() {
    let board = Board::new();
    let daemon = board.start();
    let mut first = daemon.call();
    start_tt(first.as_guest());
    let mut second = guest(&daemon);
    board.ok(&["message", "--node", "2", "psst", "\x1b[2Jyou"]);
    second
        .expect("From the sysop: psst")
        .expect("you")
        .expect("Hall of fame");
    assert!(board.ok(&["message", "Back in five"]).contains('2'));
    first.expect("From the sysop: Back in five");
    assert!(!String::from_utf8_lossy(&first.received).contains("psst"));

    assert!(
        board
            .fails(&["message", "--node", "3", "hello"])
            .contains("nobody is on node 3")
    );
    assert!(
        board
            .fails(&["message", &"x".repeat(201)])
            .contains("1 to 200")
    );
}

#[test]
fn the_longest_message_is_shown_whole() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = guest(&daemon);
    board.ok(&["message", &format!("{}Ending", "a word ".repeat(27))]);
    caller.expect("From the sysop: a word").expect("Ending");
}

#[test]
fn a_kick_ends_the_call_and_keeps_the_score() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = daemon.call();
    start_tt(caller.sign_up("Owl"));
    board.ok(&["kick", "1"]);
    caller.expect("The sysop has ended this call").expect_end();
    assert_eq!(games_of(&board, "Owl"), 1);
    assert!(board.fails(&["kick", "1"]).contains("nobody is on node 1"));
}

#[test]
fn a_ban_ends_the_calls_that_it_covers_and_holds_until_it_is_lifted() {
    let board = Board::new();
    let daemon = board.start();
    let mut bystander = guest(&daemon);
    let mut pest = call_from(&daemon, "127.0.1.2");
    pest.as_guest();
    board.ok(&["ban", "127.0.1.9/24", "--reason", "pests"]);
    pest.expect("The sysop has ended this call").expect_end();
    start_tt(&mut bystander);
    call_from(&daemon, "127.0.1.3")
        .expect("Your address is banned")
        .expect_end();
    let expected = json!([{"network": "127.0.1.0/24", "until": null, "reason": "pests"}]);
    assert_eq!(board.json(&["bans"]), expected);

    assert!(
        board
            .fails(&["unban", "127.0.1.3"])
            .contains("doorsrv unban 127.0.1.0/24")
    );
    board.ok(&["unban", "127.0.1.0/24"]);
    call_from(&daemon, "127.0.1.3").as_guest();
    assert!(
        board
            .fails(&["unban", "127.0.1.0/24"])
            .contains("is not banned")
    );
    assert!(
        board
            .fails(&["ban", "pests"])
            .contains("an address or a network")
    );
}

#[test]
fn a_ban_needs_no_daemon_and_can_run_out() {
    let board = Board::new();
    board.start().stop();
    assert!(board.fails(&["kick", "1"]).contains("no daemon is running"));
    board.ok(&["ban", "127.0.0.2", "--minutes", "5"]);
    let daemon = board.start();
    call_from(&daemon, "127.0.0.2").expect("Your address is banned");
    board.set_time("2027-01-06T12:05:00Z");
    call_from(&daemon, "127.0.0.2").as_guest();
    assert_eq!(board.json(&["bans"]), json!([]));
}

#[test]
fn the_socket_is_the_sysops_alone_even_after_a_crash_and_nonsense_does_it_no_harm() {
    let board = Board::new();
    drop(board.start());
    let (folder, socket) = (board.path("run/console"), board.path("run/console/socket"));
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    let _daemon = board.start();
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&folder), mode(&socket)), (0o700, 0o600));

    let _idle = UnixStream::connect(&socket).unwrap();
    let mut stream = UnixStream::connect(&socket).unwrap();
    stream.write_all(b"{\"Explode\": 1}\n").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.contains("did not understand"));
    board.ok(&["message", "hello"]);
}

#[test]
fn a_second_daemon_leaves_the_first_its_console() {
    let board = Board::new();
    let first = board.start();
    let mut caller = first.call();
    caller.as_guest();
    board.start().expect_log("console is not available");
    board.ok(&["message", "hello"]);
    caller.expect("From the sysop: hello");
}

#[test]
#[cfg(target_os = "linux")]
fn the_console_works_in_a_home_whose_path_is_too_long_for_a_socket() {
    let mut board = Board::new();
    let home = board.path(&["a long name".repeat(10), "and more".repeat(20)].join("/"));
    board.set_env("DOORSRV_HOME", home.to_str().unwrap());
    assert!(board.fails(&["kick", "1"]).contains("no daemon is running"));
    let daemon = board.start();
    let mut caller = guest(&daemon);
    board.ok(&["kick", "1"]);
    caller.expect("The sysop has ended this call");
}
