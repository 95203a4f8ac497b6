//! Doors that nothing describes.

use dropfile::Format;

use crate::support::{Files, PROGRAM, Scratch, assert_has, assert_says, newer_program};
use crate::zip_file::zip_of;

#[test]
fn the_door_is_told_from_its_tools_and_named_by_its_description() {
    let (scratch, large) = (Scratch::new(), PROGRAM.repeat(999));
    let plan = scratch.install(&[
        ("CASTLE.EXE", PROGRAM),
        ("CSETUP.EXE", &large),
        ("CMAINT.EXE", &large),
        ("EXTRA.EXE", &large),
        ("SYSOP.DOC", b""),
        (
            "file_id.diz",
            b"\xc9\xcd\xcd\r\n\xba -= The Castle 1.2 =-\r\n\xba Storm it!",
        ),
    ]);
    assert_eq!(plan.door.title, "The Castle 1.2");
    assert_eq!(plan.door.blurb, "Storm it");
    assert_eq!(plan.door.max_callers, Some(1));
    assert_has(
        &scratch.read("START.BAT"),
        "\r\nCASTLE.EXE D:\\DOOR.SYS\r\n",
    );
    for step in ["console castle CSETUP.EXE", "SYSOP.DOC", "[\"CMAINT.EXE\"]"] {
        assert_says(&plan.steps, step);
    }
}

#[test]
fn arguments_follow_what_the_doors_files_show() {
    let cases: [(&[u8], Files, &str); 6] = [
        (b"MZ dorinfo", &[], r"D:\DORINFO1.DEF"),
        (b"MZ OpenDoors 6.10", &[], r"-N %1 -D D:\"),
        (PROGRAM, &[("A.CTL", b"BBSTYPE RBBS")], r"/N%1 /PD:\"),
        (PROGRAM, &[("A.DOC", br" a /n2 /pC:\BBS")], r"/N%1 /PD:\"),
        (PROGRAM, &[("GO.BAT", b"A.EXE %1")], "%1"),
        (PROGRAM, &[("ONE.CFG", br"C:\BBS\DOOR.SYS")], "ONE.CFG"),
    ];
    for (program, others, arguments) in cases {
        let scratch = Scratch::new();
        scratch.install(&[&[("A.EXE", program)], others].concat());
        assert_has(&scratch.read("START.BAT"), &format!("A.EXE {arguments}\r"));
    }
}

#[test]
fn a_settings_file_is_pointed_at_the_drop_file_that_it_names() {
    let scratch = Scratch::new();
    let settings = b"c:\\ra\\dorinfo2.def\r\nMy Board\r\n";
    let plan = scratch.install(&[("A.EXE", PROGRAM), ("A.CFG", settings)]);
    assert_eq!(plan.door.drop_file, Some(Format::DorInfo));
    assert_eq!(scratch.read("A.CFG"), "D:\\DORINFO1.DEF\r\nMy Board\r\n");
}

#[test]
fn an_unknown_doors_own_batch_file_stays_where_it_is() {
    let scratch = Scratch::new();
    let plan = scratch.install(&[("A.EXE", PROGRAM), ("start.bat", b"its own")]);
    assert_eq!(plan.door.command, ["START2.BAT", "{node}"]);
    assert_eq!(scratch.read("start.bat"), "its own");
}

#[test]
fn what_is_no_dos_door_is_refused_with_the_reason() {
    let windows = newer_program("PE", "Not for DOS");
    let cases: [(Files, &str); 4] = [
        (&[("USURPER.EXE", &windows)], "a program for Windows"),
        (
            &[("A.EXE", b"MZ LHA's SFX"), ("AD.EXE", PROGRAM)],
            "self-extracting LHA",
        ),
        (&[("a/A.EXE", PROGRAM), ("b/B.EXE", PROGRAM)], "a/A.EXE"),
        (&[("README.TXT", b"")], "no DOS program"),
    ];
    for (files, cause) in cases {
        assert_has(&Scratch::new().refusal(&zip_of(files)), cause);
    }
}
