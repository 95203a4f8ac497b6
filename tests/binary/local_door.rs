//! `doorsrv door`, as BBSes launch it.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

use kit::Look;
use nix::pty::openpty;
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{BaudRate, LocalFlags, cfgetospeed, tcgetattr};
use nix::unistd::{Pid, ttyname};

use crate::support::{Board, Caller, door_sys, eventually};

fn door(board: &Board, folder: &str, args: &[&str]) -> Command {
    let mut command = board.command(&["door"]);
    command.args(args).arg("--drop").arg(board.path(folder));
    command
}

fn door32(handle: i32) -> String {
    format!("2\n{handle}\n38400\nSynchronet\n4\nBarn Owl\nowl\n50\n44\n1\n3\n")
}

fn leave(caller: &mut Caller) {
    caller.send("\r").expect("Top Scores").send("Q");
}

#[test]
fn on_pipes_it_plays_with_no_daemon_no_telnet_and_nothing_on_stderr() {
    let board = Board::with_puzzle("");
    board.write("bbs/door32.sys", door32(-1));
    let mut command = door(&board, "bbs", &["wheel"]);
    command.stderr(std::fs::File::create(board.path("stderr")).unwrap());
    let mut caller = Caller::on_pipes(command, Look::ANSI);
    leave(caller.win_round());
    assert!(caller.expect_exit().success());
    assert!(!caller.received.contains(&0xff));
    assert_eq!(board.read("stderr"), "");
    assert!(board.read("bulletins/wheel.txt").contains("owl"));
    assert!(board.read("door.log").contains("node=3"));
}

#[test]
fn on_a_pty_it_ignores_the_claimed_socket_and_restores_the_terminal() {
    let board = Board::with_puzzle("");
    board.write("config/nodes/4.toml", "drop_file = 'bbs'");
    board.write("bbs/door32.sys", door32(5));
    let mut caller = Caller::on_pty(board.command(&["door", "--node", "4"]));
    caller.expect("Node 4 · owl");
    let cooked = |caller: &Caller| {
        tcgetattr(caller.line())
            .unwrap()
            .local_flags
            .contains(LocalFlags::ECHO)
    };
    assert!(!cooked(&caller));
    assert!(caller.send("Q").expect_exit().success());
    assert!(cooked(&caller) && !caller.cursor_is_hidden());
}

#[test]
fn it_uses_an_inherited_socket_and_leaves_it_open_for_the_bbs() {
    let board = Board::with_puzzle("");
    board.write("bbs/door32.sys", door32(7));
    let (ours, mut theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let mut bbs = board.program("sh");
    bbs.args([
        "-c",
        r#"exec "$0" door wheel --drop "$1" 7<&0 </dev/null >/dev/null"#,
        env!("CARGO_BIN_EXE_doorsrv"),
    ]);
    let mut child = bbs
        .arg(board.path("bbs"))
        .stdin(OwnedFd::from(theirs.try_clone().unwrap()))
        .spawn()
        .unwrap();
    let mut caller = Caller::over(ours.try_clone().unwrap(), ours, Look::ANSI);
    leave(caller.win_round());
    eventually("the door exits", || {
        caller.read(std::time::Duration::ZERO) && child.try_wait().unwrap().is_some()
    });
    assert!(child.wait().unwrap().success());
    std::io::Write::write_all(&mut theirs, b"Back at the BBS").unwrap();
    caller.expect("Back at the BBS");
}

#[test]
fn a_serial_device_is_set_to_the_drop_files_speed() {
    let board = Board::with_puzzle("");
    board.write(
        "bbs/DOOR.SYS",
        door_sys("Barn Owl", 42, "GR").replace("38400", "9600"),
    );
    let port = openpty(None, None).unwrap();
    let device = ttyname(&port.slave).unwrap();
    let mut child = door(
        &board,
        "bbs",
        &["wheel", "--device", device.to_str().unwrap()],
    )
    .spawn()
    .unwrap();
    let end = || port.master.as_fd().try_clone_to_owned().unwrap();
    let mut caller = Caller::over(end(), end(), Look::ANSI);
    caller.win_round();
    assert_eq!(
        cfgetospeed(&tcgetattr(&port.slave).unwrap()),
        BaudRate::B9600
    );
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn it_speaks_telnet_when_told_to() {
    let board = Board::with_puzzle("");
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "GR"));
    let mut caller = Caller::on_pipes(door(&board, "bbs", &["--telnet"]), Look::ANSI);
    // Without telnet the `O` in this command would open Who is on.
    caller
        .expect("Lobby")
        .send(b"\xff\xfbOS")
        .expect("Top Scores");
    assert!(caller.received.starts_with(b"\xff\xfb\x01"));
}

#[test]
fn a_hang_up_signal_saves_the_game_and_a_crash_leaves_no_ghost() {
    let board = Board::with_puzzle("");
    board.write("bbs/DOOR.SYS", door_sys("Barn Owl", 42, "GR"));
    let mut caller = Caller::on_pipes(door(&board, "bbs", &["tt"]), Look::ANSI);
    crate::arcade::drop_a_piece(&mut caller);
    kill(Pid::from_raw(caller.child().id() as i32), Signal::SIGHUP).unwrap();
    assert!(caller.expect_exit().success());
    assert_eq!(board.scores("tt")[0].0, "Barn Owl");

    let mut caller = Caller::on_pipes(door(&board, "bbs", &["wheel"]), Look::ANSI);
    caller.expect("Top Scores").send("\r").expect("Your move:");
    let daemon = board.start();
    daemon
        .call()
        .as_guest()
        .send("O")
        .expect("Barn Owl")
        .expect("Wheel of Fortune");
    let mut second = Caller::on_pipes(door(&board, "bbs", &["wheel"]), Look::ANSI);
    second.expect("Top Scores").send("\r").expect("Your move:");
    assert!(caller.expect("A newer call").expect_exit().success());
    drop((caller, second));
    assert!(!board.ok(&["who"]).contains("Barn Owl"));
    Caller::on_pipes(door(&board, "bbs", &["wheel"]), Look::ANSI).win_round();
}

#[test]
fn fifty_doors_the_daemon_and_cron_share_one_database() {
    let board = Board::with_puzzle("");
    let play = |number| {
        let folder = format!("bbs/{number}");
        board.write(
            &format!("{folder}/DOOR.SYS"),
            door_sys(&format!("Caller {number}"), 42, "NG"),
        );
        let mut caller = Caller::on_pipes(door(&board, &folder, &["wheel"]), Look::PLAIN);
        assert!(caller.win_round().send("\rQ").expect_exit().success());
    };
    std::thread::scope(|scope| {
        for number in 0..50 {
            scope.spawn(move || play(number));
        }
        let daemon = board.start();
        daemon.call().sign_up("Direct").send("W").win_round();
        (0..5).for_each(|_| drop(board.ok(&["event"])));
    });
    assert_eq!(board.scores("wheel").len(), 51);
}

#[test]
fn a_door_that_cannot_start_says_why() {
    let board = Board::with_puzzle("");
    board.write("bbs/door32.sys", door32(9));
    let complaint = |args: &[&str]| {
        String::from_utf8(
            door(&board, "bbs", args)
                .stdout(Stdio::null())
                .output()
                .unwrap()
                .stderr,
        )
        .unwrap()
    };
    assert!(complaint(&["chess"]).contains("the doors are wheel"));
    assert!(complaint(&["--channel", "socket"]).contains("no socket that this process inherited"));
    assert!(board.fails(&["door", "wheel"]).contains("--drop"));
    assert!(
        board
            .read("door.log")
            .contains("no socket that this process inherited")
    );
}
