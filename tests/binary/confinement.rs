//! Confined doors. On a kernel with no Landlock, each test checks that its door is refused.

use std::os::unix::fs::{PermissionsExt, symlink};

use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
use nix::libc;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Board, Caller, Daemon};

const CONFIG: &str = "config/doorsrv.toml";
/// `may` and `may_not` each try a line of shell, and note it in `wrong` if it goes the other way.
const PRELUDE: &str = r#"
may() { (eval "$1") >/dev/null 2>>wrong || echo "could not: $1" >> wrong; }
may_not() { (eval "$1") >/dev/null 2>&1 && echo "could: $1" >> wrong; }
: > wrong
"#;
/// What neither a door nor its maintenance may do, and what both need.
const RULES: &str = r#"
may 'echo one > own; mkdir -p deep; mv own deep; cp deep/own copy; rm -r deep copy'
may 'echo one > "$(mktemp)"; head -c1 /dev/urandom /usr/bin/env; id -un'
may_not 'cat ../../doorsrv.db'
may_not 'echo >> ../../doorsrv.db'
may_not 'ln ../../doorsrv.db hard'
may_not 'mv ../../doorsrv.db moved'
may_not 'ln -s ../../doorsrv.db soft'
may_not 'cat ../../config/doorsrv.toml'
may_not 'cat ../../ssh/key'
may_not 'cat ../wheel/puzzles.txt'
may_not 'cat ../other/save'
may_not 'cat ../../run/doors/99/DOOR.SYS'
may_not 'ls ../..'
may_not 'ls /tmp'
may_not 'cat /proc/$PPID/environ'
may_not 'ls /proc/$PPID/cwd/'
may_not 'cat /proc/$PPID/root/$PWD/../../doorsrv.db'
may_not 'mknod null c 1 3'
chmod 0 ../../ssh/key
"#;

fn has_landlock() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset.handle_access(AccessFs::ReadFile).is_ok()
}

/// Makes Landlock fail with `error` for this test's thread, and for all that it starts.
fn take_landlock_away(error: i32) {
    let filter = SeccompFilter::new(
        [(libc::SYS_landlock_create_ruleset, Vec::new())].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(error.cast_unsigned()),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}

/// A board whose door `cave` is confined on line 3, and runs `script` as does its maintenance.
fn hosting(script: &str, settings: &str) -> Board {
    let board = Board::with_puzzle(&format!(
        "[external.cave]\ncommand = ['sh', 'door.sh', '{{drop_folder}}']\nconfine = true\n\
         maintenance = ['sh', 'door.sh']\n{settings}\n\
         [external.other]\ncommand = ['true']\nenabled = false\n[rlogin]\nlisten = '127.0.0.1:0'"
    ));
    let script = format!("{PRELUDE}{script}\necho finished >> wrong; echo Goodbye");
    board.write("doors/cave/door.sh", script);
    for file in ["ssh/key", "doors/other/save", "run/doors/99/DOOR.SYS"] {
        board.write(file, "private");
    }
    board
}

/// The same with no maintenance, so that only a caller runs the script.
fn visited(script: &str, settings: &str) -> Board {
    let board = hosting(script, settings);
    board.write(CONFIG, board.read(CONFIG).replace("maintenance", "#"));
    board
}

fn enter(daemon: &Daemon) -> Caller {
    daemon.rlogin(["", "Owl", "xtrn=cave"])
}

#[track_caller]
fn expect_refusal(board: &Board) {
    let problems = board.door_problems();
    let line = "doorsrv.toml, line 3: external.cave.confine will not work";
    assert!(problems.contains(line), "{problems}");
    enter(&board.start()).expect("could not be started");
    assert!(!board.path("doors/cave/wrong").exists());
}

/// Plays the door, and checks that all went as its script says.
#[track_caller]
fn expect_obeyed(board: &Board) {
    if !has_landlock() {
        return expect_refusal(board);
    }
    assert_eq!(board.door_problems(), "");
    let daemon = board.start();
    enter(&daemon).expect_end();
    assert_eq!(board.read("doors/cave/wrong"), "finished\n");
}

#[test]
fn on_every_channel_a_door_reaches_its_own_files_and_none_of_the_boards() {
    for channel in ["pty", "pipes", "socket"] {
        let own = match channel {
            "pty" => "may 'stty size < /dev/tty; : > $(tty)'; may_not 'ls /dev/pts'",
            "pipes" => "echo > /dev/stdout || echo 'no /dev/stdout' >> wrong",
            _ => "may 'echo >&3'",
        };
        let script = format!("{RULES}{own}\nnode=$1; may 'cat $node/DOOR.SYS > $node/copy'");
        let settings = format!("channel = '{channel}'\ndrop_file = 'DOOR.SYS'");
        let board = visited(&script, &settings);
        expect_obeyed(&board);
        let key = board.path("ssh/key").metadata().unwrap();
        assert_ne!(key.permissions().mode() & 0o777, 0);
    }
}

#[test]
fn maintenance_is_confined_too() {
    let board = hosting(RULES, "");
    board.start().stop();
    std::fs::remove_file(board.path("doors/cave/wrong")).ok();
    let maintained = board.run(&["doors", "maintain", "cave"]);
    assert_eq!(maintained.status.success(), has_landlock());
    let expected = if has_landlock() { "finished\n" } else { "" };
    assert_eq!(board.read("doors/cave/wrong"), expected);
}

#[test]
fn listed_paths_are_reached_as_listed_and_never_lead_to_the_home() {
    let script = format!(
        "{RULES}may 'cat ../../../beside/art /proc/self/maps; echo one > ../../bulletins/cave'\n\
         may_not 'echo >> ../../../beside/art'; may_not 'cat ../../../link/doorsrv.db'\n\
         may_not 'ln -s ../doorsrv.db ../../bulletins/new.ans'"
    );
    let board = visited(
        &script,
        "readable = ['..', '/proc']\nwritable = 'bulletins'",
    );
    board.write("../beside/art", "art");
    board.write("bulletins/cave", "");
    symlink(board.path(""), board.path("../link")).unwrap();
    expect_obeyed(&board);
}

#[test]
fn the_boards_files_stay_hidden_where_links_have_put_them() {
    let script = "may 'cat ../../../disk/art'\n\
                  for file in board.db board.db-wal board.toml other/save; do\n\
                  may \"test -e ../../../disk/$file\"; may_not \"cat ../../../disk/$file\"; done";
    let board = visited(script, "readable = '../disk'");
    board.write("../disk/art", "art");
    board.write("doorsrv.db", "");
    let moves = [
        ("doorsrv.db", "board.db"),
        (CONFIG, "board.toml"),
        ("doors/other", "other"),
    ];
    for (from, to) in moves {
        let (from, to) = (board.path(from), board.path("../disk").join(to));
        std::fs::rename(&from, &to).unwrap();
        symlink(to, from).unwrap();
    }
    expect_obeyed(&board);
}

#[test]
fn the_console_is_closed_to_a_door_that_has_doorsrv_itself() {
    let doorsrv = env!("CARGO_BIN_EXE_doorsrv");
    let script = format!("may '{doorsrv} --version'; may_not '{doorsrv} --home ../.. reload'");
    let board = visited(&script, &format!("readable = '{doorsrv}'"));
    expect_obeyed(&board);

    board.write(CONFIG, board.read(CONFIG).replace("confine", "#"));
    board.write(CONFIG, board.read(CONFIG).replace("readable", "#"));
    enter(&board.start()).expect_end();
    assert!(board.read("doors/cave/wrong").starts_with("could: "));
}

#[test]
fn check_names_the_line_of_a_setting_that_asks_for_too_much() {
    let cases = [
        ("folder = '.'", "is the home"),
        ("folder = '..'", "contains the home"),
        ("folder = 'doors'", "contains another door's folder"),
        ("readable = '.'", "is the home"),
        ("readable = 'ssh/key'", "the board's own files"),
        ("readable = 'nowhere'", "does not exist"),
        ("readable = 'doors/cave/out'", "the board's own files"),
        ("writable = 'config'", "the board's own files"),
        ("writable = '/'", "contains the home"),
        ("writable = 3", "must be a list"),
    ];
    for (setting, fault) in cases {
        let board = visited("", setting);
        symlink("../../ssh", board.path("doors/cave/out")).unwrap();
        let key = setting.split(' ').next().unwrap();
        let place = format!("doorsrv.toml, line 5: external.cave.{key} ");
        let problems = board.door_problems();
        let mut lines = problems.lines();
        let is_told = lines.any(|line| line.contains(&place) && line.contains(fault));
        assert!(is_told, "{setting}: {problems}");
    }
}

#[test]
fn a_door_whose_folder_contains_the_home_does_not_start() {
    for channel in ["pty", "dos"] {
        let board = visited("", &format!("folder = '..'\nchannel = '{channel}'"));
        let daemon = board.start();
        enter(&daemon).expect("could not be started");
        daemon.expect_log("folder will not work");
        daemon.expect_log("contains the home");
    }
}

#[test]
fn check_finds_a_program_out_of_reach_and_keys_that_do_nothing() {
    let doorsrv = env!("CARGO_BIN_EXE_doorsrv");
    let board = Board::with_puzzle(&format!(
        "[external.a]\ncommand = ['{doorsrv}']\nconfine = true\n\
         [external.b]\ncommand = ['true']\nreadable = '/usr'\n\
         [external.c]\ncommand = ['A']\nchannel = 'dos'\nconfine = false\nwritable = '/usr'"
    ));
    let problems = board.door_problems();
    for expected in [
        "line 2: external.a.command will not work: a confined door cannot run",
        "line 6: external.b.readable will not work: it needs confine = true",
        "line 10: external.c.confine cannot be false",
        "line 11: external.c.writable will not work: the built-in PC has only",
    ] {
        assert!(problems.contains(expected), "{expected}: {problems}");
    }
}

#[test]
fn with_no_landlock_a_confined_door_does_not_start_and_check_says_why() {
    let cases = [
        (libc::ENOSYS, "this kernel has no Landlock"),
        (libc::EOPNOTSUPP, "Landlock is switched off"),
        (libc::EPERM, "forbids the landlock_* system calls"),
    ];
    for (error, why) in cases {
        take_landlock_away(error);
        let board = hosting("", "");
        expect_refusal(&board);
        assert!(board.door_problems().contains(why));
    }
}

#[test]
fn the_built_in_pc_needs_no_landlock() {
    take_landlock_away(libc::ENOSYS);
    let board = Board::with_puzzle(
        "[external.cave]\nchannel = 'dos'\ncommand = ['START']\nconfine = true\n\
         [rlogin]\nlisten = '127.0.0.1:0'",
    );
    board.write("doors/cave/START.BAT", "ECHO In the cave> COM1\r\n");
    assert_eq!(board.door_problems(), "");
    enter(&board.start()).expect("In the cave");
}

#[test]
#[ignore = "needs dosbox"]
fn dosbox_runs_confined() {
    let board = Board::with_puzzle(
        "[external.cave]\nchannel = 'dosbox'\nconfine = true\ncommand = ['START', '{drop}']\n\
         drop_file = 'DOOR.SYS'\n[rlogin]\nlisten = '127.0.0.1:0'",
    );
    let batch = "COPY %1 KEPT\r\nCOPY LINK STOLEN\r\nECHO In the cave> COM1\r\n";
    board.write("doors/cave/START.BAT", batch);
    symlink(board.path(CONFIG), board.path("doors/cave/LINK")).unwrap();
    if !has_landlock() {
        return expect_refusal(&board);
    }
    enter(&board.start()).expect_end();
    assert!(board.read("doors/cave/KEPT").contains("Owl"));
    assert_eq!(board.read("doors/cave/STOLEN"), "");

    board.write(CONFIG, board.read(CONFIG).replace("confine", "#"));
    enter(&board.start()).expect_end();
    assert_eq!(board.read("doors/cave/STOLEN"), board.read(CONFIG));
}
