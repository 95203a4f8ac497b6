//! Other people's doors in the lobby, and doorsrv as such a door.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::kill;
use nix::unistd::Pid;

use crate::support::{Board, Caller, Daemon, eventually};

const ESCAPE: &str = "\x18\x18\x18";
/// Starts a child that sleeps, notes both process ids, and hangs.
const FAMILY: &str = "sleep 600 & echo $$ $! > pids; echo ready; wait";

/// A board whose one external door, on the lobby's key 1, is a shell script.
fn hosting(script: &str, settings: &str) -> Board {
    Board::with_puzzle(&format!(
        "[external.cave]\ntitle = 'The Cave'\nblurb = 'Mind your head'\n\
         command = ['sh', '-c', '{script}', 'sh', '{{name}}', '{{minutes}}']\n{settings}"
    ))
}

fn enter(daemon: &Daemon) -> Caller {
    let mut caller = daemon.call();
    caller.as_guest().send("1");
    caller
}

/// A dead process that nobody has collected yet does not count.
fn is_alive(pid: &str) -> bool {
    let state = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    kill(Pid::from_raw(pid.parse().unwrap()), None).is_ok() && !state.contains(") Z ")
}

fn expect_no_survivor(board: &Board) {
    let pids = board.read("doors/cave/pids");
    assert_eq!(pids.split_whitespace().count(), 2);
    eventually("the door's processes end", || {
        !pids.split_whitespace().any(is_alive)
    });
}

#[test]
fn a_door_is_in_the_lobby_and_is_told_the_callers_name_and_time() {
    let script = r#"echo "<$1> has $2 minutes"; read word; echo "$word" > said"#;
    let board = hosting(script, "[limits]\nminutes_per_day = 30");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller
        .sign_up("Night Owl")
        .expect("The Cave")
        .expect("Mind your head");
    caller.send("1").expect("<Night Owl> has 29 minutes");
    caller.send(b"caf\x82\r").expect("Lobby");
    assert_eq!(board.read("doors/cave/said"), "café\n");
}

#[test]
fn a_full_door_turns_a_caller_away_until_a_place_is_free() {
    let board = hosting("echo inside; read key", "max_callers = 1");
    let daemon = board.start();
    let mut first = enter(&daemon);
    first.expect("inside");
    let mut second = enter(&daemon);
    second.expect("as many callers");
    first.send("\r").expect("Lobby");
    second.send("\r1").expect("inside");
}

#[test]
fn maintenance_runs_once_in_each_monday_event() {
    let board = hosting("true", "maintenance = ['sh', '-c', 'echo swept >> diary']");
    board.start().stop();
    board.write("doors/cave/diary", "");
    board.set_time("2027-01-11T00:01:00Z");
    board.ok(&["event"]);
    board.ok(&["event"]);
    assert_eq!(board.read("doors/cave/diary"), "swept\n");
}

#[test]
fn failed_maintenance_fails_the_event_but_the_week_still_rolls() {
    let board = hosting("true", "maintenance = ['false']");
    board.start().stop();
    board.set_time("2027-01-11T00:01:00Z");
    assert!(board.fails(&["event"]).contains("maintenance of cave"));
    assert!(board.ok(&["event"]).contains("Nothing to roll"));
}

#[test]
fn a_hang_up_ends_the_doors_whole_group() {
    let board = hosting(FAMILY, "");
    let daemon = board.start();
    enter(&daemon).expect("ready");
    expect_no_survivor(&board);
}

#[test]
fn stopping_the_daemon_ends_even_a_door_that_ignores_signals() {
    let board = hosting(
        &format!(r#"trap "" HUP TERM; {FAMILY}"#),
        "channel = 'pipes'",
    );
    let mut daemon = board.start();
    let mut caller = enter(&daemon);
    caller.expect("ready");
    assert!(daemon.stop().success());
    expect_no_survivor(&board);
}

#[test]
fn killing_the_daemon_ends_a_door_that_ignores_signals_after_it_has_saved() {
    let script =
        r#"trap "" HUP TERM; sleep 600 & echo $$ $! > pids; echo ready; cat; touch saved; wait"#;
    for channel in ["pty", "pipes"] {
        let board = hosting(script, &format!("channel = '{channel}'"));
        let daemon = board.start();
        let mut caller = enter(&daemon);
        caller.expect("ready");
        drop(daemon);
        expect_no_survivor(&board);
        assert!(board.path("doors/cave/saved").exists(), "{channel}");
    }
}

/// Kills a daemon whose caller on node 1 is in a door that ignores signals, and starts another.
/// Returns that one and the door's processes.
fn restart_over_an_orphan(board: &Board) -> (Daemon, String) {
    let daemon = board.start();
    let mut caller = enter(&daemon);
    caller.expect("ready");
    let orphans = board.read("doors/cave/pids");
    assert!(orphans.split_whitespace().any(is_alive));
    drop(daemon);
    (board.start(), orphans)
}

#[test]
fn a_killed_daemons_door_keeps_its_place_until_it_is_gone() {
    let script = r#"trap "" HUP TERM; sleep 600 & echo $$ $! > pids; echo ready; cat; wait"#;
    let board = hosting(script, "max_callers = 1");
    let (daemon, orphans) = restart_over_an_orphan(&board);
    let mut on_the_orphans_node = daemon.call();
    on_the_orphans_node.as_guest();
    enter(&daemon).expect("ready");
    assert!(!orphans.split_whitespace().any(is_alive));
    expect_no_survivor(&board);
}

#[test]
fn a_killed_daemons_door_keeps_its_nodes_folder_until_it_is_gone() {
    let other = "[external.den]\ncommand = ['sh', '-c', 'echo inside; read key']";
    let board = hosting(&format!(r#"trap "" HUP TERM; {FAMILY}"#), other);
    let (daemon, orphans) = restart_over_an_orphan(&board);
    let mut caller = daemon.call();
    caller.as_guest().send("2").expect("inside");
    assert!(!orphans.split_whitespace().any(is_alive));

    caller.send("\r").expect("Lobby");
    let files = std::fs::read_dir(board.path("run")).unwrap();
    let names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
    assert!(!format!("{names:?}").contains("running"), "{names:?}");
}

#[test]
fn maintenance_waits_for_a_killed_daemons_door() {
    let board = hosting(
        &format!(r#"trap "" HUP TERM; {FAMILY}"#),
        "max_callers = 1\nmaintenance = ['touch', 'swept']",
    );
    let (mut daemon, orphans) = restart_over_an_orphan(&board);
    daemon.stop();
    board.set_time("2027-01-11T00:01:00Z");
    board.ok(&["event"]);
    assert!(board.path("doors/cave/swept").exists());
    assert!(!orphans.split_whitespace().any(is_alive));
}

#[test]
#[ignore = "needs dosbox"]
fn killing_the_daemon_ends_dosbox() {
    // A stand-in on the door's PATH notes the emulator's process id.
    let board = Board::with_puzzle("");
    let script = "#!/bin/sh\necho $$ $$ > \"$PIDS\"\nPATH=$REAL_PATH exec dosbox \"$@\"\n";
    let stand_in = board.write("bin/dosbox", script);
    std::fs::set_permissions(stand_in, Permissions::from_mode(0o755)).unwrap();
    board.write("doors/cave/HANG.BAT", "ECHO ready> COM1\r\nPAUSE\r\n");
    let config = format!(
        "[external.cave]\nchannel = 'dosbox'\ncommand = ['HANG.BAT']\n\
         environment = {{ PATH = '{}', REAL_PATH = '{}', PIDS = '{}' }}",
        board.path("bin").display(),
        std::env::var("PATH").unwrap(),
        board.path("doors/cave/pids").display(),
    );
    board.write("config/doorsrv.toml", config);
    let daemon = board.start();
    let mut caller = enter(&daemon);
    caller.expect("ready");
    drop(daemon);
    expect_no_survivor(&board);
}

#[test]
#[ignore = "needs dosbox"]
fn the_screen_of_a_dosbox_door_that_shows_nothing_is_logged() {
    let board = Board::with_puzzle("");
    board.write("doors/cave/GO.BAT", "@ECHO No FOSSIL found\r\n");
    let config = "[external.cave]\nchannel = 'dosbox'\ncommand = ['GO.BAT']";
    board.write("config/doorsrv.toml", config);
    let daemon = board.start();
    enter(&daemon).expect("stopped with an error");
    daemon.expect_log("| No FOSSIL found");
}

#[test]
fn a_crash_is_logged_and_its_caller_returns_to_the_lobby() {
    let board = hosting("echo out of torches >&2; kill -KILL $$", "");
    let daemon = board.start();
    let mut caller = enter(&daemon);
    caller
        .expect("stopped with an error")
        .send("\r")
        .expect("Lobby");
    daemon.expect_log("out of torches");
    assert!(!String::from_utf8_lossy(&caller.received).contains("torches"));
}

#[test]
fn a_caller_escapes_from_a_hung_door_to_the_lobby() {
    let board = hosting(FAMILY, "");
    let daemon = board.start();
    enter(&daemon).expect("ready").send(ESCAPE).expect("Lobby");
    expect_no_survivor(&board);
}

#[test]
fn a_flooding_door_costs_only_its_own_caller() {
    let board = hosting("yes complaint >&2 & yes flood", "");
    let daemon = board.start();
    let mut flooded = enter(&daemon);
    flooded.expect("flood");
    daemon.call().sign_up("Owl").send("W").win_round();
    flooded.send(ESCAPE).expect("Lobby");
    daemon.expect_log("is not logged");
    assert_eq!(daemon.log().matches("complaint").count(), 40);
}

#[test]
fn wrong_settings_are_reported_with_their_lines() {
    let board = Board::with_puzzle(
        "[external.wheel]\ncommand = ['true']\n[external.cave]\nchannel = 'modem'\n\
         drop_file = 'EXITINFO.BBS'\n[external.'../up']\ncommand = ['true']\n",
    );
    let complaint = board.fails(&["serve", "--listen", "127.0.0.1:0"]);
    for expected in [
        "1: external.wheel is the name of a built-in door",
        "3: external.cave.command is missing",
        "4: external.cave.channel must be one of pty, pipes, socket, dos, dosbox",
        "5: external.cave.drop_file must be DOOR32.SYS",
        "6: external.../up cannot name a door",
    ] {
        assert!(complaint.contains(expected), "{complaint}");
    }
}

#[test]
fn a_missing_program_is_reported_and_a_disabled_door_is_left_out() {
    let board = Board::with_puzzle(
        "[external.cave]\ncommand = ['./cave']\n\
         [external.attic]\ncommand = ['./attic']\nenabled = false\n",
    );
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.as_guest().expect("Goodbye");
    assert!(!caller.text().contains("attic"));
    caller
        .send("1")
        .expect("could not be started")
        .send("\r")
        .expect("Lobby");
    daemon.expect_log("\"./cave\" is not a program that can be run");
}

/// One doorsrv hosts another's Wheel, and the score lands under the outer caller's name.
fn plays_a_round_through(drop_file: &str, channel: &str) {
    let inner = Board::with_puzzle("");
    let outer = Board::with_puzzle(&format!(
        "[external.inner]\ndrop_file = '{drop_file}'\nchannel = '{channel}'\n\
         command = ['{}', 'door', 'wheel', '--drop', '{{drop}}']\n\
         environment = {{ DOORSRV_HOME = '{}', DOORSRV_TEST_CLOCK = '{}' }}",
        env!("CARGO_BIN_EXE_doorsrv"),
        inner.path("").display(),
        inner.path("../clock").display(),
    ));
    let daemon = outer.start();
    let mut caller = daemon.call();
    caller.sign_up("Night Owl").send("1").win_round();
    caller.send(ESCAPE).expect("Lobby");
    assert_eq!(inner.scores("wheel"), [("Night Owl".to_owned(), 500)]);
}

#[test]
fn doorsrv_hosts_itself_through_door_sys() {
    plays_a_round_through("DOOR.SYS", "pty");
}

#[test]
fn doorsrv_hosts_itself_through_pcboard_sys() {
    plays_a_round_through("PCBOARD.SYS", "pipes");
}

#[test]
fn doorsrv_hosts_itself_through_dorinfo() {
    plays_a_round_through("DORINFO1.DEF", "pty");
}

#[test]
fn doorsrv_hosts_itself_through_callinfo() {
    plays_a_round_through("CALLINFO.BBS", "pipes");
}

#[test]
fn doorsrv_hosts_itself_through_chain_txt() {
    plays_a_round_through("CHAIN.TXT", "pty");
}

#[test]
fn doorsrv_hosts_itself_through_door32_on_every_channel() {
    for channel in ["socket", "pty", "pipes"] {
        plays_a_round_through("DOOR32.SYS", channel);
    }
}

#[test]
fn a_local_door_that_rolls_the_week_leaves_the_maintenance_owed() {
    let board = hosting("true", "maintenance = ['sh', '-c', 'echo swept >> diary']");
    drop(board.start());
    board.set_time("2027-01-13T12:00:00Z");
    let drop_file = board.write("bbs/DOOR.SYS", crate::support::door_sys("Owl", 9, "NG"));
    board.ok(&["door", "--drop", drop_file.to_str().unwrap()]);
    assert_eq!(board.read("doors/cave/diary"), "");
    for _ in 0..2 {
        assert!(board.ok(&["event"]).contains("Nothing to roll"));
        assert_eq!(board.read("doors/cave/diary"), "swept\n");
    }
}

#[test]
fn the_enter_of_a_whole_line_at_a_doors_last_screen_chooses_nothing_in_the_lobby() {
    let board = hosting("echo Inside", "pause = true");
    let daemon = board.start();
    let mut caller = Caller::telnet(daemon.connect("Telnet"), kit::Look::PLAIN);
    caller.expect("Your choice").send("g\r\n");
    caller.expect("The Cave").send("1\r\n");
    caller.expect("Press a key to go on").send("x\r\nq\r\n");
    caller.expect("Goodbye!").expect_end();
}

#[test]
fn the_way_out_of_a_door_is_told_in_whole_words_at_40_columns() {
    let door = "[external.quest]\ntitle = 'Star Quest'\ncommand = ['cat']";
    let board = Board::with_puzzle(door);
    let daemon = board.start();
    let mut caller = daemon.call();
    let window = kit::Size {
        width: 40,
        height: 24,
    };
    caller
        .as_guest()
        .resize(window)
        .expect("Press a key, or Enter");
    caller.send("1").expect("Ctrl-X three times.");
}
