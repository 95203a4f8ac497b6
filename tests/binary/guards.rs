//! Scanners, caps, deadlines, password guessing, sign-ups, access lists and proxies.
//!
//! Other callers' addresses are other loopback addresses, or stand only in a PROXY header.

use std::io::{Read, Write};
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use kit::{Charset, Display, Look};
use serde_json::json;
use socket2::{Domain, Socket, Type};

use crate::support::{Board, Caller, Daemon, PASSWORD, PATIENCE, eventually};

const BEHIND_PROXY: &str = "[telnet]\nproxy_protocol = ['127.0.0.1']\n";

/// A caller from another loopback address.
pub fn call_from(daemon: &Daemon, source: &str) -> Caller {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket
        .bind(&SocketAddr::new(source.parse().unwrap(), 0).into())
        .unwrap();
    socket.connect(&daemon.address("Telnet").into()).unwrap();
    Caller::telnet(socket.into(), Look::ANSI)
}

fn header(source: &str) -> String {
    match source.parse().unwrap() {
        IpAddr::V4(_) => format!("PROXY TCP4 {source} 127.0.0.1 4000 23\r\n"),
        IpAddr::V6(_) => format!("PROXY TCP6 {source} ::1 4000 23\r\n"),
    }
}

/// A caller whom the proxy on 127.0.0.1 says is at `source`.
fn proxied(daemon: &Daemon, source: &str) -> Caller {
    let mut caller = daemon.call();
    caller.send(header(source));
    caller
}

/// It answers no request of the server's, and says `words` at once.
fn scanner(daemon: &Daemon, words: &[u8]) -> Caller {
    let mut scanner = Caller::telnet(daemon.connect("Telnet"), Look::PLAIN);
    scanner.send(words);
    scanner
}

#[test]
fn scanners_hold_no_node_and_fill_no_log() {
    let board = Board::with_puzzle("[limits]\nnodes = 1\nper_address = 200");
    let daemon = board.start();
    (0..50).for_each(|_| drop(daemon.connect("Telnet")));
    let mut bots: Vec<_> = (0..10)
        .map(|_| scanner(&daemon, b"GET / HTTP/1.0\r\n\r\n"))
        .collect();
    for scanner in &mut bots {
        scanner.expect("New account");
    }
    let words: [&[u8]; 5] = [
        b"root\r\n",
        b"guest\r\n",
        b"GET / HTTP/1.1\r\n\r\n",
        b"SSH-2.0-Go\r\n",
        b"\x16\x03\x01\0\r",
    ];
    for (bot, words) in bots.iter_mut().zip(words) {
        bot.send(words).expect("just one key");
        eventually("the call ends", || {
            !bot.send(words).read(Duration::from_millis(100))
        });
    }
    assert_eq!(board.json(&["who"]), json!([]));

    daemon.call().as_guest().expect("Node 1");
    daemon.expect_log("Guest left");
    assert_eq!(daemon.log().matches("node=").count(), 2, "{}", daemon.log());
    assert!(!daemon.log().contains("refused"));
}

#[test]
fn one_address_has_only_so_many_connections_and_an_ipv6_network_is_one_address() {
    let board = Board::with_puzzle(&format!("{BEHIND_PROXY}[limits]\nper_address = 2"));
    let daemon = board.start();
    let mut held = ["2001:db8::1", "2001:db8::2"].map(|source| {
        let mut caller = proxied(&daemon, source);
        caller.as_guest();
        caller
    });
    proxied(&daemon, "2001:db8::3")
        .expect("Too many connections")
        .expect_end();
    proxied(&daemon, "2001:db8:0:1::1").as_guest();
    held[0].send("Q").expect_end();
    proxied(&daemon, "2001:db8::3").as_guest();
}

#[test]
fn the_caps_spare_the_address_of_a_bbs() {
    let config = "[limits]\nper_address = 1\nwaiting = 1\n[rlogin]\nlisten = '127.0.0.1:0'";
    let board = Board::with_puzzle(config);
    let daemon = board.start();
    let _callers = ["Owl", "Wren", "Lark"].map(|name| {
        let mut caller = daemon.rlogin(["", name, "ansi"]);
        caller.expect("Lobby");
        caller
    });
    let mut stranger = call_from(&daemon, "127.0.0.2");
    stranger.as_guest();
    call_from(&daemon, "127.0.0.2").expect("Too many connections");
}

#[test]
fn a_whole_network_that_may_call_by_rlogin_is_spared_on_no_other_port() {
    let rlogin = "[rlogin]\nlisten = '127.0.0.1:0'\nallow = ['127.0.0.0/8']";
    let board = Board::with_puzzle(&format!("[limits]\nper_address = 1\n{rlogin}"));
    let daemon = board.start();
    let mut first = daemon.rlogin(["", "Owl", "ansi"]);
    first.expect("Lobby");
    daemon.rlogin(["", "Wren", "ansi"]).expect("Lobby");
    daemon.call().expect("Too many connections");
}

#[test]
fn only_so_many_may_wait_to_log_in_and_those_who_have_do_not_count() {
    let board = Board::with_puzzle("[limits]\nwaiting = 1");
    let daemon = board.start();
    let mut first = call_from(&daemon, "127.0.0.2");
    first.expect("New account");
    call_from(&daemon, "127.0.0.3")
        .expect("All lines are busy")
        .expect_end();
    first.as_guest();
    call_from(&daemon, "127.0.0.3").as_guest();
}

#[test]
fn the_deadline_for_logging_in_is_not_put_off_for_ever_by_typing_and_frees_the_node() {
    let board = Board::with_puzzle("[limits]\nlogin_seconds = 1");
    let daemon = board.start();
    let mut caller = daemon.call();
    eventually("the call ends", || !caller.send("z").read(Duration::ZERO));
    assert!(
        caller.text().contains("took too long to log in"),
        "{}",
        caller.text()
    );
    assert_eq!(board.json(&["who"]), json!([]));
}

#[test]
fn guessing_is_slowed_and_then_banned_across_calls_and_restarts_until_the_ban_runs_out() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 3\nban_minutes = 10");
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    let guess = |keys: &str, answer: &str| {
        let mut caller = call_from(&daemon, "127.0.0.2");
        caller.expect("New account");
        let began = Instant::now();
        caller.send(keys).expect(answer);
        began.elapsed()
    };
    assert!(guess("LOwl\rguess one\r", "Wrong handle or password") >= Duration::from_millis(500));
    // Knowing one password buys no more guesses at others.
    guess(&format!("LOwl\r{PASSWORD}\r"), "Lobby");
    assert!(guess("LNobody\rguess two\r", "Wrong handle or password") >= Duration::from_secs(1));
    guess("LOwl\rguess three\r", "Too many wrong passwords");

    call_from(&daemon, "127.0.0.2")
        .expect("Your address is banned")
        .expect_end();
    call_from(&daemon, "127.0.0.3").log_in("Owl", PASSWORD);
    daemon.expect_log("banned 127.0.0.2/32 for 10 minutes");
    assert!(!daemon.log().contains("guess") && !daemon.log().contains("Nobody"));
    drop(daemon);

    let daemon = board.start();
    call_from(&daemon, "127.0.0.2").expect("Your address is banned");
    board.set_time("2027-01-06T12:10:00Z");
    call_from(&daemon, "127.0.0.2").log_in("Owl", PASSWORD);
}

/// Has this many callers send the same keys at the same moment.
fn all_at_once(daemon: &Daemon, count: usize, keys: &str) -> Vec<Caller> {
    let arrive = |_| {
        let mut caller = daemon.call();
        caller.expect("New account");
        caller
    };
    let mut callers: Vec<_> = (0..count).map(arrive).collect();
    for caller in &mut callers {
        caller.send(keys);
    }
    callers
}

#[test]
fn right_passwords_at_once_all_get_in_and_wrong_ones_at_once_gain_no_tries() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 2\nper_address = 20");
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    for mut caller in all_at_once(&daemon, 5, &format!("LOwl\r{PASSWORD}\r")) {
        caller.expect("Lobby");
    }
    for mut caller in all_at_once(&daemon, 5, "LOwl\rnot this\r") {
        caller.until("a refusal", |screen| {
            ["Wrong handle", "Too many wrong", "is banned"]
                .iter()
                .any(|words| screen.text().contains(words))
        });
    }
    daemon.expect_log("banned 127.0.0.1");
    assert_eq!(daemon.log().matches("wrong handle or password").count(), 2);
}

#[test]
fn a_handle_cannot_pass_for_another_with_letters_of_another_alphabet() {
    let board = Board::new();
    let daemon = board.start();
    let mut caller = Caller::telnet(
        daemon.connect("Telnet"),
        Look::new(Display::Color, Charset::Utf8),
    );
    caller
        .expect("New account")
        .send("NSys\u{43e}p\r")
        .expect("A handle has");
    caller
        .send(format!("Zoë\r{PASSWORD}\r{PASSWORD}\r"))
        .expect("Lobby");
}

#[test]
fn lifting_a_ban_forgives_the_guesses_of_the_whole_ipv6_network() {
    let board = Board::with_puzzle(&format!("{BEHIND_PROXY}[limits]\nwrong_passwords = 1"));
    let daemon = board.start();
    proxied(&daemon, "192.0.2.1").sign_up("Owl");
    let mut caller = proxied(&daemon, "2001:db8::1");
    caller
        .expect("New account")
        .send("LOwl\rnot this\r")
        .expect("Too many wrong passwords");
    proxied(&daemon, "2001:db8::2").expect("Your address is banned");
    assert!(
        board
            .ok(&["unban", "2001:db8::1"])
            .contains("2001:db8::/64")
    );
    proxied(&daemon, "2001:db8::2").log_in("Owl", PASSWORD);
}

#[test]
fn a_line_that_was_open_before_a_ban_can_neither_log_in_nor_shorten_the_ban() {
    let board = Board::with_puzzle("[limits]\nwrong_passwords = 1");
    let daemon = board.start();
    daemon.call().sign_up("Owl");
    let attempts = [
        ("L", "Owl\rnot this\r".to_owned()),
        ("L", format!("Owl\r{PASSWORD}\r")),
        ("N", format!("Wren\r{PASSWORD}\r{PASSWORD}\r")),
    ];
    let mut lines = [(); 4].map(|()| scanner(&daemon, b""));
    for line in &mut lines {
        line.expect("New account");
    }
    board.ok(&["ban", "127.0.0.1"]);
    for (line, (choice, form)) in lines.iter_mut().zip(attempts) {
        line.send(choice).expect("Handle:");
        line.send(form).expect("Your address is banned");
    }
    lines[3].send("G").expect("The sysop has ended this call");
    assert_eq!(board.json(&["bans"])[0]["until"], json!(null));
}

#[test]
fn an_address_can_make_only_so_many_accounts_and_never_the_sysops() {
    let config = format!("{BEHIND_PROXY}[board]\nsysop = 'Heron'\n[limits]\nsignups_per_day = 1");
    let board = Board::with_puzzle(&config);
    let daemon = board.start();
    let mut caller = proxied(&daemon, "192.0.2.1");
    caller
        .expect("New account")
        .send("NHERON\r")
        .expect("is taken");
    caller
        .send(format!("Owl\r{PASSWORD}\r{PASSWORD}\r"))
        .expect("Lobby");
    let mut again = proxied(&daemon, "192.0.2.1");
    again
        .expect("New account")
        .send(format!("NWren\r{PASSWORD}\r{PASSWORD}\r"));
    again.expect("No more accounts");
    proxied(&daemon, "192.0.2.2").sign_up("Wren");
    proxied(&daemon, "127.0.0.1").sign_up("Heron");
}

#[test]
fn deny_wins_over_allow_in_both_families() {
    let access = "[access]\nallow = ['192.0.2.0/24', '2001:db8::/32']\ndeny = ['192.0.2.7', '2001:db8:bad::/48']";
    let board = Board::with_puzzle(&format!("{BEHIND_PROXY}{access}"));
    let daemon = board.start();
    for source in ["192.0.2.8", "::ffff:192.0.2.8", "2001:db8:1::1"] {
        proxied(&daemon, source).expect("New account");
    }
    for source in [
        "192.0.2.7",
        "::ffff:192.0.2.7",
        "198.51.100.1",
        "2001:db8:bad::1",
        "3fff::1",
    ] {
        proxied(&daemon, source)
            .expect("are not accepted")
            .expect_end();
    }
}

#[test]
fn a_proxy_header_counts_only_from_a_named_proxy() {
    let board = Board::with_puzzle(BEHIND_PROXY);
    let daemon = board.start();
    let mut impostor = call_from(&daemon, "127.0.0.2");
    assert!(
        impostor
            .send(header("192.0.2.1"))
            .expect_end()
            .received
            .is_empty()
    );
    daemon.expect_log("refused 127.0.0.2");
    assert!(daemon.call().send("G\r\n").expect_end().received.is_empty());
    daemon.expect_log("no valid PROXY header");

    let mut caller = daemon.call();
    caller.send(
        b"\r\n\r\n\0\r\nQUIT\n\x21\x11\x00\x0c\xc0\x00\x02\x07\x7f\x00\x00\x01\x00\x01\x00\x17",
    );
    caller.as_guest();
    assert_eq!(board.json(&["who"])[0]["address"], "192.0.2.7");
}

#[test]
fn with_no_proxy_named_a_header_is_only_keys() {
    let board = Board::new();
    let daemon = board.start();
    // Its T opens the page for the terminal, its digits change that, and its Enter accepts.
    let mut caller = proxied(&daemon, "192.0.2.1");
    caller.expect("shaded blocks?");
    assert_eq!(board.json(&["who"])[0]["address"], "127.0.0.1");
}

#[test]
fn refusals_take_only_a_few_lines_of_the_log() {
    let board = Board::with_puzzle(BEHIND_PROXY);
    let daemon = board.start();
    for _ in 0..100 {
        let mut stream = daemon.connect("Telnet");
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(b"?").unwrap();
        assert_eq!(stream.read(&mut [0]).unwrap(), 0);
    }
    proxied(&daemon, "192.0.2.1").as_guest();
    daemon.expect_log("Guest is on");
    daemon.expect_log("more refusals follow");
    // Ten a minute, and a slow machine may take two.
    assert!(daemon.log().matches("refused 127").count() <= 20);
}

#[test]
fn a_proxy_that_names_no_caller_is_answered_but_never_taken_for_the_bbs() {
    const LOCAL: &[u8] = b"\r\n\r\n\0\r\nQUIT\n\x20\0\0\0";
    let board = Board::with_puzzle(BEHIND_PROXY);
    board.write(
        "config/nodes/1.toml",
        "share_main_port = true\ndrop_file = 'one'",
    );
    let own_port = "listen = '127.0.0.1:0'\nproxy_protocol = '127.0.0.1'\ndrop_file = 'two'";
    board.write("config/nodes/2.toml", own_port);
    let daemon = board.start();
    for folder in ["one", "two"] {
        board.write(
            &format!("{folder}/DOOR.SYS"),
            crate::support::door_sys("Owl", 9, "GR"),
        );
    }
    daemon.call().send(LOCAL).expect("New account");
    daemon
        .call()
        .send("PROXY UNKNOWN\r\n")
        .expect("New account");
    let node = || Caller::telnet(daemon.connect("Node 2"), Look::ANSI);
    node().send(LOCAL).expect("named no caller").expect_end();
    node().send(header("127.0.0.1")).expect("Node 2 · Owl");
}
