//! `doorsrv doors add`, with doors of our own that are then played.

use std::path::PathBuf;

use crate::support::{Board, eventually};

const CONFIG: &str = "config/doorsrv.toml";
const MINE: &str = "# My board.\n[board]\nname = \"The Attic\" # for now\n";

/// Sends its arguments through the FOSSIL, waits for a key, and leaves with errorlevel 0 for `o`
/// or 254 for `m`. DOS knows a program by its first bytes, so this may be called an .EXE.
#[rustfmt::skip]
const PARROT: &[u8] = &[
    0x31, 0xd2,             //       xor dx, dx
    0xbe, 0x81, 0x00,       //       mov si, arguments
    0xac,                   // next: lodsb
    0x3c, 0x0d,             //       cmp al, CR
    0x74, 0x06,             //       je key
    0xb4, 0x01, 0xcd, 0x14, //       FOSSIL: send
    0xeb, 0xf5,             //       jmp next
    0xb4, 0x02, 0xcd, 0x14, // key:  FOSSIL: receive
    0x2c, b'o',             //       sub al, 'o'
    0xb4, 0x4c, 0xcd, 0x21, //       DOS: exit
];

/// A folder beside the home that holds a door with this program.
fn door_folder(board: &Board, program: &str) -> String {
    let program = board.write(&format!("../source/{program}"), PARROT);
    program.parent().unwrap().display().to_string()
}

fn text(path: PathBuf) -> String {
    path.display().to_string()
}

#[test]
fn a_known_door_is_added_and_plays_its_modules() {
    let mut board = Board::new();
    board.set_env("DOORSRV_LISTEN", "127.0.0.1:0");
    board.write(CONFIG, MINE);
    let source = door_folder(&board, "lord.exe");
    board.write("../source/lenemy.dat", "");
    let said = board.ok(&["doors", "add", &source]);
    assert!(said.contains("This is Legend of the Red Dragon"), "{said}");
    assert!(board.read(CONFIG).starts_with(MINE));
    assert!(board.read("doors/lord/NODE8.DAT").contains("The Attic"));
    board.ok(&["check"]);

    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Owl").send("1").expect("1 /DREW");
    board.write("doors/lord/INFO.1", "");
    board.write("doors/lord/DO1.BAT", "ECHO In the module> COM1\r\nD:\r\n");
    caller.send("m").expect("In the module");
    caller.send("o").expect("Hall of fame");
    eventually("it has cleaned up", || {
        !board.path("doors/lord/INFO.1").exists()
    });
}

#[test]
fn usurpers_maintenance_flag_goes_only_after_a_crash() {
    let board = Board::with_puzzle(MINE);
    board.ok(&["doors", "add", &door_folder(&board, "usurper.exe")]);
    let flag = board.write("doors/usurper/NODE/MAINT.FLG", "");
    let daemon = board.start();
    for (name, key, stays) in [("Owl", "o", true), ("Wren", "m", false)] {
        let mut caller = daemon.call();
        caller.sign_up(name).send("1").expect("/PD:");
        caller.send(key).expect("Lobby");
        assert_eq!(flag.exists(), stays);
    }
}

#[test]
fn a_door_is_run_as_its_ini_says() {
    let board = Board::with_puzzle(MINE);
    let source = door_folder(&board, "KEEP.COM");
    let ini = "[prog:KEEP]\ncmd = keep /N%# %f\ntype = XTRN_RBBS\nsettings = XTRN_MULTIUSER\n\
               cost = 5\n";
    let ini = text(board.write("../keep.ini", ini));
    let said = board.ok(&["doors", "add", &source, "--ini", &ini, "--name", "Fort"]);
    assert!(said.contains("[prog:KEEP] cost = 5"), "{said}");
    assert!(board.read(CONFIG).contains("[external.fort]"));

    let daemon = board.start();
    let mut callers = [daemon.call(), daemon.call()];
    for (node, caller) in (1..).zip(&mut callers) {
        caller.sign_up(&format!("Owl{node}")).send("1");
        caller.expect(&format!(r"/N{node} D:\DORINFO1.DEF"));
    }
}

#[test]
fn an_unknown_door_in_a_new_home_gets_a_guess_that_runs() {
    let board = Board::new();
    let said = board.ok(&["doors", "add", &door_folder(&board, "KEEP.COM")]);
    assert!(said.contains("Left to do"), "{said}");
    let daemon = board.start();
    let mut caller = daemon.call();
    caller.sign_up("Owl").send("1").expect(r"D:\DOOR.SYS");
}

#[test]
fn a_dry_run_shows_the_section_and_writes_nothing() {
    let board = Board::new();
    let source = door_folder(&board, "KEEP.COM");
    let said = board.ok(&["doors", "add", "--dry-run", &source]);
    assert!(said.contains("[external.keep]"), "{said}");
    assert!(!board.path("config").exists() && !board.path("doors").exists());
}

#[test]
fn a_bad_config_or_name_changes_nothing() {
    let long = "x".repeat(33);
    for (config, name, cause) in [
        ("[board", "keep", "mend the config first"),
        ("[board]\nnmae = 'x'", "keep", "nmae"),
        ("", "wheel", "already a door called wheel"),
        ("", "../up", "cannot name a door"),
        ("", "a.b", "cannot name a door"),
        ("", &long, "cannot name a door"),
        (
            "[External.KEEP]\ncommand = ['true']\nenabled = false",
            "keep",
            "already a door called keep",
        ),
        (
            "[external.old]\ncommand = ['true']\nfolder = 'doors/keep'",
            "keep",
            "is the folder of old",
        ),
    ] {
        let board = Board::new();
        board.write(CONFIG, config);
        let source = door_folder(&board, "KEEP.COM");
        let said = board.fails(&["doors", "add", &source, "--name", name]);
        assert!(said.contains(cause), "{said}");
        assert_eq!(board.read(CONFIG), config);
        assert!(!board.path("doors").exists());
    }
}

#[test]
fn a_file_that_is_no_archive_is_named() {
    let board = Board::new();
    let file = text(board.write("../door.zip", "<html>"));
    let said = board.fails(&["doors", "add", &file]);
    assert!(said.contains("door.zip: it is not a ZIP archive"), "{said}");
    assert!(!board.path(CONFIG).exists());
}

#[test]
fn a_folder_in_the_home_is_set_up_where_it_is_unless_a_disabled_door_has_it() {
    let board = Board::new();
    let old = "[external.old]\ncommand = 'true'\nfolder = 'doors/mylord'\nenabled = false\n";
    board.write(CONFIG, old);
    board.write("doors/mylord/lord.exe", PARROT);
    board.write("doors/mylord/lenemy.dat", "");
    let add = ["doors", "add", &text(board.path("doors/mylord"))];
    assert!(board.fails(&add).contains("is the folder of old"));

    board.write(CONFIG, "");
    assert!(board.ok(&add).contains("[external.mylord]"));
    assert!(board.path("doors/mylord/NODE1.DAT").exists() && !board.path("doors/lord").exists());
}
