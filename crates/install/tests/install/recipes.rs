//! The doors that are known by their files.

use install::Runtime;

use crate::support::{LORD, PROGRAM, Scratch, assert_has, assert_says, newer_program};
use crate::zip_file::zip_of;

#[test]
fn a_door_has_a_node_file_for_each_caller_that_it_admits() {
    let scratch = Scratch::new();
    let door = scratch.install(LORD).door;
    assert_eq!(door.max_callers, Some(8));
    for node in 1..=8 {
        let file = scratch.read(&format!("NODE{node}.DAT"));
        assert_has(&file, "BBSNAME The Attic\r\n");
        assert_has(&file, "BBSDROP D:\\\r\n");
    }
}

#[test]
fn an_old_drop_file_is_taken_out_of_the_doors_sight() {
    let scratch = Scratch::new();
    scratch.install(&[LORD, &[("dorinfo1.def", b"someone else")]].concat());
    assert!(!scratch.has("dorinfo1.def") && scratch.has("REPLACED/dorinfo1.def"));
}

#[test]
fn trade_wars_is_unpacked_from_its_parts_and_asks_for_a_universe() {
    let part = |name| [PROGRAM, &zip_of(&[(name, PROGRAM)])].concat();
    let (game, pictures) = (part("TW2002.EXE"), part("SHIP1.ANS"));
    let scratch = Scratch::new();
    let plan = scratch.install(&[("TWPGM.EXE", &game), ("TWSUPP.EXE", &pictures)]);
    assert!(scratch.has("TW2002.EXE") && scratch.has("ANSI/SHIP1.ANS"));
    assert_says(&plan.steps, "`doorsrv doors console tw2002 BIGBANG`");
    assert_eq!(plan.door.maintenance, ["EXTERN.EXE"]);
    assert_eq!(plan.door.maintenance_at, ["daily"]);

    let nodes = std::fs::read(scratch.path("door/TWNODE.DAT")).unwrap();
    assert_eq!(nodes.len(), 9 * 172);
    let last = &nodes[8 * 172..];
    assert_eq!(&last[81..85], b"\x03D:\\");
    assert_eq!(&last[155..169], b"\x04DOOR\x01\x02\x01\x04FOSS\x04");
}

#[test]
fn a_game_in_progress_is_never_told_to_start_afresh() {
    let bre: [(&str, &[u8]); 3] = [
        ("BRE.EXE", PROGRAM),
        ("SRDOOR.EXE", PROGRAM),
        ("game/events.dat", b""),
    ];
    assert_says(&Scratch::new().install(&bre).steps, "BRE RESET");
    let scratch = Scratch::new();
    scratch.write("door/data/game.dat", "empires");
    let plan = scratch.install(&bre);
    assert!(plan.steps.is_empty());
    assert_eq!(plan.door.max_callers, Some(1));
    assert_has(&scratch.read("CLEAN.BAT"), "DEL INUSE.FLG");
}

#[test]
fn a_control_file_gets_our_line_and_keeps_its_names() {
    let scratch = Scratch::new();
    let old = b"; Mine \xb0\nBBSNAME Registered\nbbstype PCB15\nXFOSSIL\n";
    scratch.install(&[("USURPER.EXE", PROGRAM), ("usurp.ctl", old)]);
    assert_eq!(
        scratch.read("USURP.CTL"),
        "; Mine ░\r\nBBSNAME Registered\r\nSYSOPFIRST Ann\r\nSYSOPLAST Archer\r\n\
         BBSTYPE DOORSYS\r\nFOSSIL\r\nLOCKBAUD 38400\r\nCOMPORT 1\r\n"
    );
}

#[test]
fn a_settings_file_keeps_its_bytes_even_if_they_could_be_utf_8() {
    let cases: [(&[&str], &str, &[u8]); 3] = [
        (&["USURPER.EXE"], "USURP.CTL", b"BBSTYPE RBBS"),
        (&["DEATH.EXE", "PWRNAMES.RES"], "DEATH.CFG", b"DoorDir X:"),
        (&["A.EXE"], "A.CFG", br"C:\DOOR.SYS"),
    ];
    for (marks, name, first_line) in cases {
        let settings = [first_line, b"\r\nBBSNAME \xc4\xb4Attic\xc3\xa9\r\n\x1ajunk"].concat();
        let mut files: Vec<_> = marks.iter().map(|mark| (*mark, PROGRAM)).collect();
        files.push((name, &settings));
        let scratch = Scratch::new();
        assert_says(&scratch.install(&files).replaced, name);
        assert_has(&scratch.read(name), "BBSNAME ─┤Attic├⌐\r\n");
        assert!(!scratch.read(name).contains("junk"));
    }
}

#[test]
fn a_protected_mode_build_goes_to_dosbox_on_one_node() {
    let program = newer_program("NE", "rtm.exe");
    let plan = Scratch::new().install(&[("TW2002.EXE", &program)]);
    assert_eq!(plan.door.runtime, Runtime::Dosbox);
    assert_eq!(plan.door.max_callers, Some(1));
    assert_eq!(plan.door.command, ["START.BAT", "1"]);
    assert_says(&plan.steps, "needs protected mode");
}
