//! Callers who flood, never read or use up the descriptors.

use std::io::Write;

use super::{END_GAME, guest, member, start_tt};
use crate::support::{Board, Caller, Daemon, eventually};
use crate::watching::narrow_line;

/// Far more than is taken before a call ends as a flood.
const FLOOD: usize = 4 << 20;

/// Sends `keys` over and over, reading nothing, until the line is cut.
fn flood(caller: &Caller, keys: &[u8]) {
    let chunk = keys.repeat(4096 / keys.len());
    for _ in 0..FLOOD / chunk.len() {
        if caller.line().write_all(&chunk).is_err() {
            return;
        }
    }
}

fn floods_ended(daemon: &Daemon) -> usize {
    daemon.log().matches("sent too much input").count()
}

#[test]
fn a_flood_ends_that_call_and_no_other() {
    let board = Board::new();
    let daemon = board.start();
    let mut bystander = member(&daemon, "Owl");
    start_tt(&mut bystander);
    let (redraw, half_a_key) = (b"\x0c", b"\x1b[9;");

    let window_size = b"\xff\xfa\x1f\0\x50\0\x18\xff\xf0";
    let kinds: [&[u8]; 3] = [redraw, half_a_key, window_size];
    for (earlier, keys) in kinds.into_iter().enumerate() {
        let caller = guest(&daemon);
        flood(&caller, keys);
        eventually(&format!("{keys:x?} is cut off"), || {
            floods_ended(&daemon) > earlier
        });
    }
    bystander.send(END_GAME).expect("Score saved.");
}

/// The most memory that the daemon has ever had, in KiB.
#[cfg(target_os = "linux")]
fn peak_memory(daemon: &Daemon) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", daemon.pid())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    line.unwrap()
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn callers_who_ask_for_screens_and_never_read_them_leave_memory_flat() {
    let board = Board::new();
    let daemon = board.start();
    let mut bystander = guest(&daemon);
    let mut peaks = Vec::new();
    for earlier in 0..10 {
        let mut caller = guest(&daemon);
        // Plain text cannot be skipped as frames are, so it is the harder case.
        if earlier % 2 == 0 {
            caller
                .send("P")
                .expect("Display")
                .send("\x1b[C\x1b[C\r")
                .expect("you are on node");
        }
        caller.send(b"O\r".repeat(100));
        flood(&caller, b"\x0c");
        eventually("the call ends", || floods_ended(&daemon) > earlier);
        peaks.push(peak_memory(&daemon));
    }
    assert!(peaks[9] - peaks[1] < 2048, "{peaks:?}");
    start_tt(&mut bystander);
}

#[test]
fn a_caller_who_never_reads_holds_up_neither_a_game_nor_a_stop() {
    let board = Board::new();
    let mut daemon = board.start();
    let mut deaf = narrow_line(&daemon);
    start_tt(deaf.as_guest()).send(b"s\x0c".repeat(200));
    start_tt(daemon.call().sign_up("Owl"))
        .send(END_GAME)
        .expect("Score saved.");
    assert!(daemon.stop().success());
    daemon.expect_log("the server shut down");
    assert!(!daemon.log().contains("gave up"));
}

#[test]
fn with_no_descriptors_left_games_are_still_saved_and_calls_are_taken_again_later() {
    let board = Board::with_puzzle("[limits]\nper_address = 200");
    let mut limited = board.program("sh");
    limited.args([
        "-c",
        r#"ulimit -n 64 && exec "$0" serve --listen 127.0.0.1:0"#,
    ]);
    limited.arg(env!("CARGO_BIN_EXE_doorsrv"));
    let daemon = Daemon::start(limited);
    let mut player = daemon.call();
    start_tt(player.sign_up("Owl"));

    let crowd: Vec<_> = (0..80).map(|_| daemon.connect("Telnet")).collect();
    daemon.expect_log("cannot accept calls");
    player.send(END_GAME).expect("Score saved.");
    let mut latecomer = daemon.call();

    drop(crowd);
    latecomer.as_guest();
    daemon.expect_log("accepting calls again");
    eventually("the bulletin is written", || {
        board.read("bulletins/tt.txt").contains("Owl")
    });
}
