//! Lines that die without closing. Here the old caller simply goes quiet.

use std::net::Shutdown;

use kit::Look;

use super::{database, games_of, guest, member, start_tt};
use crate::fiction::{open_story, read_on};
use crate::support::{Board, Caller, PASSWORD, PUZZLE, door_sys, eventually};

pub const REPLACED: &str = "A newer call has taken the place of this one";

pub fn local_door(board: &Board, name: &str, args: &[&str]) -> Caller {
    board.write("bbs/DOOR.SYS", door_sys(name, 30, "GR"));
    let command = board.command(&[&["door", "--drop", "home/bbs"], args].concat());
    Caller::on_pipes(command, Look::ANSI)
}

#[test]
fn a_story_goes_on_where_the_dead_call_left_it_and_other_calls_stay() {
    let board = Board::new();
    let daemon = board.start();
    let (mut dead, mut in_lobby, mut back) = (member(&daemon, "Owl"), daemon.call(), daemon.call());
    read_on(open_story(&mut dead), "Moves: 0");
    read_on(dead.send("west\r"), "Bakery");
    in_lobby.log_in("Owl", PASSWORD);
    open_story(back.log_in("Owl", PASSWORD)).expect("Bakery");
    dead.expect(REPLACED).expect_end();
    in_lobby.send("O").expect("On for");
    daemon.expect_log("replaced by a newer call");
}

#[test]
fn a_round_passes_between_a_local_door_and_the_daemon_and_pays_once() {
    let board = Board::with_puzzle("[doors.wheel]\nrounds_per_day = 1");
    board.write(
        "config/nodes/9.toml",
        "listen = '127.0.0.1:0'\ndrop_file = 'node9'",
    );
    let daemon = board.start();
    let mut first = local_door(&board, "Owl", &["wheel"]);
    first.expect("Top Scores").send("\r").expect("Your move:");
    board.write("node9/DOOR.SYS", door_sys("Owl", 30, "GR"));
    let mut second = Caller::telnet(daemon.connect("Node 9"), Look::ANSI);
    second
        .expect("Lobby")
        .send("W")
        .expect("Resume")
        .send("\r")
        .expect("Your move:");
    assert!(first.expect(REPLACED).expect_exit().success());

    let mut third = local_door(&board, "Owl", &["wheel"]);
    third.win_round().send("\r").expect("No rounds left");
    second
        .expect(REPLACED)
        .send(format!("P{PUZZLE}\r"))
        .expect_end();
    assert_eq!(board.scores("wheel"), [("Owl".into(), 500)]);
}

#[test]
fn a_fresh_drop_file_ends_the_nodes_old_call_and_a_used_one_does_not() {
    let board = Board::new();
    board.write(
        "config/nodes/2.toml",
        "listen = '127.0.0.1:0'\ndrop_file = 'bbs'",
    );
    let daemon = board.start();
    let call = || Caller::telnet(daemon.connect("Node 2"), Look::ANSI);
    board.write("bbs/DOOR.SYS", door_sys("Owl", 30, "GR"));
    let mut first = call();
    start_tt(first.expect("Lobby"));
    call().expect("already been used").expect_end();
    assert_eq!(board.json(&["who"])[0]["name"], "Owl");

    board.write("bbs/DOOR.SYS", door_sys("Wren", 30, "GR"));
    let mut second = call();
    second.expect("Node 2 · Wren");
    first.expect(REPLACED).expect_end();
    assert_eq!(games_of(&board, "Owl"), 1);
    daemon.expect_log("node 2 has a new caller, so the call of Owl ends");

    let mut third = local_door(&board, "Lark", &["--node", "2"]);
    third.expect("Node 2 · Lark");
    second.expect(REPLACED);
    local_door(&board, "Heron", &["--node", "2"]).expect("Node 2 · Heron");
    third.expect(REPLACED);
}

#[test]
fn a_launch_ends_the_bbss_older_call_on_that_line_wherever_it_sits_and_no_other() {
    let board = Board::new();
    let daemon = board.start();
    let _on_node_1 = guest(&daemon);
    let mut owl = local_door(&board, "Owl", &["--node", "1"]);
    owl.expect("Node 2 · Owl");
    let mut wren = local_door(&board, "Wren", &["--node", "2"]);
    wren.expect("Node 3 · Wren");
    owl.send("O").expect("On for");
    local_door(&board, "Lark", &["--node", "1"]).expect("Node 2 · Lark");
    owl.expect(REPLACED);
    wren.send("O").expect("On for");
}

#[test]
fn a_launch_spares_direct_callers_and_another_bbss_line() {
    let board = Board::new();
    board.write("config/nodes/2.toml", "listen = '127.0.0.1:0'");
    let daemon = board.start();
    let mut direct = Caller::telnet(daemon.connect("Node 2"), Look::ANSI);
    direct.as_guest();
    let mut launched = ["Owl", "Wren"].map(|name| {
        board.write(&format!("{name}/DOOR.SYS"), door_sys(name, 30, "GR"));
        let mut command = board.command(&["door", "--node", "2", "--drop", "DOOR.SYS"]);
        command.current_dir(board.path(name));
        let mut caller = Caller::on_pipes(command, Look::ANSI);
        caller.expect("Lobby");
        caller
    });
    for caller in launched.iter_mut().chain([&mut direct]) {
        caller.send("O").expect("On for");
    }
}

#[test]
fn a_player_gets_back_into_an_external_door_that_takes_one_caller() {
    let door = "[external.echo]\ncommand = ['sh', '-c', 'echo Ready; cat']\nmax_callers = 1";
    let board = Board::with_puzzle(&format!("{door}\n[rlogin]\nlisten = '127.0.0.1:0'"));
    let daemon = board.start();
    let call = |name| daemon.rlogin(["", name, "xtrn=echo"]);
    let mut dead = call("Owl");
    dead.expect("Ready");
    call("Wren").expect("as many callers as it can take");
    call("Owl").expect("Ready");
    dead.expect(REPLACED);
}

#[test]
fn the_sysop_reaches_a_local_door_with_or_without_a_daemon() {
    for has_daemon in [false, true] {
        let board = Board::new();
        let _daemon = has_daemon.then(|| board.start());
        let mut caller = local_door(&board, "Owl", &["--node", "7"]);
        start_tt(caller.expect("Lobby"));
        assert!(board.ok(&["message", "Hello"]).contains("message: 1."));
        caller.expect("From the sysop: Hello");
        board.ok(&["message", "--node", "7", "Bye"]);
        caller.expect("From the sysop: Bye");
        assert!(board.fails(&["kick", "8"]).contains("nobody is on node 8"));
        board.ok(&["kick", "7"]);
        assert!(caller.expect("The sysop has ended").expect_exit().success());
        assert_eq!(games_of(&board, "Owl"), 1);
    }
}

#[test]
fn overlapping_calls_share_what_is_left_of_the_day() {
    let board = Board::with_puzzle("[limits]\nminutes_per_day = 1");
    let mut daemon = board.start();
    member(&daemon, "Owl").send("Q").expect_end();
    let used = || {
        database(&board).query_row("SELECT seconds FROM time_used", [], |row| {
            row.get::<_, i64>(0)
        })
    };
    eventually("the first call is charged", || used().is_ok());
    let spend = "UPDATE time_used SET seconds = 50";
    database(&board).execute(spend, []).unwrap();
    let mut calls = [daemon.call(), daemon.call()];
    for caller in &mut calls {
        caller
            .expect("New account")
            .send(format!("LOwl\r{PASSWORD}\r"));
    }
    for caller in &mut calls {
        caller.expect("Your time is up").expect_end();
    }
    // A busy machine may be late in ending the calls, but charging both would make 70.
    daemon.stop();
    assert!((60..70).contains(&used().unwrap()));
}

#[test]
fn a_new_password_ends_the_accounts_other_calls() {
    let board = Board::new();
    let daemon = board.start();
    let (mut owner, mut thief, mut other) = (
        member(&daemon, "Owl"),
        daemon.call(),
        member(&daemon, "Wren"),
    );
    thief.log_in("Owl", PASSWORD);
    owner.send("C").expect("Old password");
    owner
        .send(format!("{PASSWORD}\rnew secret\rnew secret\r"))
        .expect("Your password is changed");
    thief.expect("Your password has been changed").expect_end();
    owner.send("\r").expect("Hall of fame");
    board.ok(&["players", "password", "Owl"]);
    owner.expect("Your password has been changed").expect_end();
    other.send("O").expect("On for");
}

#[test]
fn a_paste_dies_with_its_line_but_a_short_script_is_carried_out() {
    let board = Board::new();
    let daemon = board.start();
    for (keys, ending) in [
        ("hq".repeat(2000) + "q", "hung up"),
        ("hqq".into(), "said goodbye"),
    ] {
        let stream = daemon.connect("Telnet");
        let mut caller = Caller::telnet(stream.try_clone().unwrap(), Look::ANSI);
        // All of it is in the socket, with the end of the input, before the daemon reads any.
        caller.as_guest();
        daemon.signal(nix::sys::signal::Signal::SIGSTOP);
        caller.send(keys);
        stream.shutdown(Shutdown::Write).unwrap();
        daemon.signal(nix::sys::signal::Signal::SIGCONT);
        caller.expect_end();
        eventually(ending, || board.json(&["calls"])[0]["ending"] == ending);
    }
    guest(&daemon);
}
