//! DOS doors on the built-in machine, with small programs of our own.

use crate::support::{Board, Caller, Daemon, door_sys, eventually};

/// Sends `░` through the FOSSIL, then echoes each key as the next character, until `q` or the
/// loss of the carrier.
#[rustfmt::skip]
const BOUNCE_COM: &[u8] = &[
    0x31, 0xd2,             //       xor dx, dx
    0xb0, 0xaf,             //       mov al, '░' - 1
    0xfe, 0xc0,             // send: inc al
    0xb4, 0x01, 0xcd, 0x14, //       FOSSIL: send
    0xb4, 0x03, 0xcd, 0x14, // wait: FOSSIL: status
    0xa8, 0x80,             //       test al, carrier
    0x74, 0x0d,             //       jz done
    0xf6, 0xc4, 0x01,       //       test ah, data ready
    0x74, 0xf3,             //       jz wait
    0xb4, 0x02, 0xcd, 0x14, //       FOSSIL: receive
    0x3c, b'q',             //       cmp al, 'q'
    0x75, 0xe5,             //       jne send
    0xc3,                   // done: ret
];
/// Jumps to itself.
const HANG_COM: &[u8] = &[0xeb, 0xfe];
/// Says which node it is, plays, and then keeps the drop file, as a door saves its game.
const START_BAT: &str = "@BNU\r\nECHO Node %1 here> COM1\r\nBOUNCE\r\nCOPY %2 C:\\SAVED%1.SYS\r\n";

/// A board whose one DOS door, on the lobby's key 1, runs `batch`.
fn hosting(batch: &str, settings: &str) -> Board {
    let board = Board::with_puzzle(&format!(
        "[external.keep]\ntitle = 'The Keep'\nchannel = 'dos'\ndrop_file = 'DOOR.SYS'\n\
         command = ['START', '{{node}}', '{{drop}}']\n{settings}"
    ));
    board.write("doors/keep/start.bat", batch);
    board.write("doors/keep/Bounce.com", BOUNCE_COM);
    board.write("doors/keep/HANG.COM", HANG_COM);
    board
}

fn enter(daemon: &Daemon, name: &str) -> Caller {
    let mut caller = daemon.call();
    caller.sign_up(name).send("1");
    caller
}

#[test]
fn callers_play_at_once_each_on_the_doors_lowest_free_node() {
    let board = hosting(START_BAT, "");
    let daemon = board.start();
    let mut in_lobby = daemon.call();
    in_lobby.as_guest();
    let mut first = enter(&daemon, "Owl");
    first.expect("Node 1 here").expect("░");
    let mut second = enter(&daemon, "Wren");
    second.expect("Node 2 here").expect("░");
    first.send("HAL").expect("░IBM").send("q").expect("Lobby");
    in_lobby.send("1").expect("Node 1 here");

    let saved = board.read("doors/keep/SAVED1.SYS");
    let lines: Vec<&str> = saved.lines().collect();
    assert_eq!([lines[0], lines[3]], ["COM1:", "1"]);
    assert!(saved.contains("Owl"), "{saved}");
}

#[test]
fn a_hang_up_drops_the_carrier_and_the_clean_up_follows_the_saving() {
    let board = hosting(START_BAT, "cleanup = ['TIDY.BAT', '{node}']");
    board.write("doors/keep/TIDY.BAT", "REN SAVED%1.SYS TIDIED.SYS\r\n");
    let daemon = board.start();
    enter(&daemon, "Owl").expect("Node 1 here");
    eventually("it has saved and tidied", || {
        board.path("doors/keep/TIDIED.SYS").exists()
    });
}

#[test]
fn a_door_that_ignores_the_carrier_is_stopped_and_still_cleaned_up() {
    let settings = "hangup_seconds = 1\ncleanup = ['TIDY.BAT']";
    let board = hosting("ECHO stuck> COM1\r\nHANG\r\n", settings);
    board.write("doors/keep/TIDY.BAT", "ECHO done> TIDIED.TXT\r\n");
    let daemon = board.start();
    let mut caller = enter(&daemon, "Owl");
    caller.expect("stuck").send("\x18\x18\x18").expect("Lobby");
    assert!(board.path("doors/keep/TIDIED.TXT").exists());
    daemon.expect_log("still running when its time was up");
}

#[test]
fn stopping_the_daemon_cuts_a_long_grace_short_and_still_cleans_up() {
    let settings = "hangup_seconds = 600\ncleanup = ['TIDY.BAT']";
    let board = hosting("ECHO stuck> COM1\r\nHANG\r\n", settings);
    board.write("doors/keep/TIDY.BAT", "ECHO done> TIDIED.TXT\r\n");
    let mut daemon = board.start();
    enter(&daemon, "Owl").expect("stuck");
    assert!(daemon.stop().success());
    assert!(board.path("doors/keep/TIDIED.TXT").exists());
}

#[test]
fn maintenance_waits_until_the_door_is_empty() {
    let board = hosting(
        START_BAT,
        "maintenance = ['WEEKLY']\nmaintenance_minutes = 1",
    );
    board.write("doors/keep/WEEKLY.BAT", "COPY SAVED1.SYS SEEN.SYS\r\n");
    let daemon = board.start();
    let mut caller = enter(&daemon, "Owl");
    caller.expect("Node 1 here");
    board.set_time("2027-01-12T12:00:00Z");
    daemon.expect_log("opened the week of 2027-01-11");
    eventually("new callers are kept out", || {
        let mut late = daemon.call();
        late.as_guest().send("1").until("an answer", |screen| {
            screen.text().contains("closed for maintenance") || screen.text().contains(" here")
        });
        late.text().contains("closed for maintenance")
    });
    caller.send("q");
    eventually("it runs", || board.path("doors/keep/SEEN.SYS").exists());
}

#[test]
fn a_door_saves_even_if_doorsrv_is_killed() {
    let board = hosting(START_BAT, "");
    let mut daemon = board.start();
    let mut caller = enter(&daemon, "Owl");
    caller.expect("Node 1 here");
    daemon.signal(nix::sys::signal::Signal::SIGKILL);
    daemon.wait();
    eventually("it has saved", || {
        board.path("doors/keep/SAVED1.SYS").exists()
    });
}

#[test]
fn a_door_that_fails_or_shows_nothing_leaves_its_screen_in_the_log() {
    for (batch, cause, screen) in [
        (
            "@ECHO No NODE1.DAT\r\n",
            "without showing",
            "| No NODE1.DAT",
        ),
        (
            "@ECHO hello> COM1\r\n@ECHO Runtime error 002 at 0000:0010.\r\n",
            "run-time error",
            "| Runtime error 002",
        ),
        (
            "@ECHO hello> COM1\r\n@ECHO Run-time error occurred\r\n@ECHO Exitcode = 204\r\n",
            "run-time error",
            "| Exitcode = 204",
        ),
    ] {
        let board = hosting(batch, "");
        let daemon = board.start();
        enter(&daemon, "Owl").expect("The door stopped with an error");
        daemon.expect_log(cause);
        daemon.expect_log(screen);
    }
}

#[test]
fn a_door_finds_its_files_where_they_once_were_and_nothing_outside_its_folder() {
    let batch = "@COPY C:\\BBS\\KEEP\\NEWS.TXT COM1\r\n@COPY ..\\..\\CONFIG\\*.* C:\\\r\n\
                 @COPY LINK\\*.* C:\\\r\n@BOUNCE\r\n";
    let board = hosting(batch, r"old_paths = ['C:\BBS\KEEP']");
    board.write("doors/keep/news.txt", "The moat is dry");
    board.write("config/SECRET.TXT", "hidden");
    std::os::unix::fs::symlink(board.path("config"), board.path("doors/keep/LINK")).unwrap();
    let daemon = board.start();
    enter(&daemon, "Owl").expect("The moat is dry").expect("░");
    assert!(!board.path("doors/keep/SECRET.TXT").exists());
}

#[test]
fn any_bbs_can_launch_it_as_a_local_door() {
    let board = hosting(START_BAT, "");
    let drop_file = board.write("node/DOOR.SYS", door_sys("Ann Lee", 30, "GR"));
    let drop_file = drop_file.to_str().unwrap();
    let command = board.command(&["door", "keep", "--drop", drop_file, "--node", "40"]);
    let mut caller = Caller::on_pipes(command, term::Look::ANSI);
    caller.expect("Node 1 here").expect("░").send("q");
    assert!(caller.expect_exit().success());
    assert!(board.read("doors/keep/SAVED1.SYS").contains("Ann Lee"));
}

#[test]
fn maintenance_runs_under_dos_and_its_failure_fails_the_event() {
    let board = hosting(START_BAT, "maintenance = ['WEEKLY', '/reset']");
    board.write("doors/keep/WEEKLY.BAT", "ECHO %1> DONE.TXT\r\n");
    board.start().stop();
    board.set_time("2027-01-12T12:00:00Z");
    board.ok(&["event"]);
    assert!(board.read("doors/keep/DONE.TXT").contains("/reset"));

    board.write("doors/keep/WEEKLY.BAT", "BOUNCE\r\nMISSING\r\n");
    board.set_time("2027-01-19T12:00:00Z");
    assert!(board.fails(&["event"]).contains("keep failed"));

    // mov ax, 4C03h; int 21h
    board.write("doors/keep/WEEKLY.COM", [0xb8, 0x03, 0x4c, 0xcd, 0x21]);
    board.set_time("2027-01-26T12:00:00Z");
    assert!(
        board
            .fails(&["event"])
            .contains("maintenance of keep failed")
    );
}

#[test]
fn the_console_shows_the_dos_screen_and_takes_the_keyboard() {
    let board = hosting(START_BAT, "");
    let mut sysop = Caller::on_pty(board.command(&["doors", "console", "keep"]));
    sysop.expect("C:\\>").send("dir\r").expect("BOUNCE");
    sysop.send("echo set up> done.txt\rexit\r");
    assert!(sysop.expect_exit().success());
    assert_eq!(board.read("doors/keep/DONE.TXT").trim(), "set up");

    let mut sysop = Caller::on_pty(board.command(&["doors", "console", "keep", "HANG"]));
    sysop.expect("To leave at once").send("\x18\x18\x18");
    assert!(sysop.expect_exit().success() && !sysop.cursor_is_hidden());
    let refusal = board.fails(&["doors", "console", "tt"]);
    assert!(refusal.contains("not a DOS door"), "{refusal}");
}

#[test]
fn check_names_what_dos_could_not_use() {
    let settings = "cleanup = ['TIDY-THE-KEEP.BAT']\nold_paths = ['keep']\n\
                    [external.native]\ncommand = ['sh']\ncleanup = ['sh']";
    let output = hosting(START_BAT, settings).run(&["check"]);
    let report = String::from_utf8(output.stdout).unwrap();
    for fault in [
        "is not a DOS name",
        "not a full DOS path",
        "needs channel = \"dos\"",
    ] {
        assert!(report.contains(fault), "{report}");
    }
}
