use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use chrono::{NaiveDateTime, TimeDelta};
use dos::files::{Access, Disposition, Mode};
use dos::{Files, Path};

use crate::code::{BUFFER, Code, WHILE_NO_CARRY, code};
use crate::rig::{Door, start};

#[test]
fn names_match_in_any_case() {
    let door = Door::new().with("Data/MiXed.dAt", "hello");
    let program = code()
        .open("DATA\\mixed.DAT", 0x3D40)
        .cx(9)
        .dx(BUFFER)
        .dos(0x3F00)
        .send();
    let program = program.send_memory(BUFFER, 5).write("x").report();
    let program = program.open("data\\MIXED.dat", 0x3C00).write("new");
    assert_eq!(door.run(program.exit(0)), b"\x05hello\x05");
    assert_eq!(door.read("Data/MiXed.dAt"), "new");
    assert_eq!(fs::read_dir(door.path("Data")).unwrap().count(), 1);
}

#[test]
fn mode_44_reads_and_also_writes_unless_the_file_is_read_only() {
    let door = Door::new().with("f", "ab");
    let read = |code: Code| code.cx(1).dx(BUFFER).dos(0x3F00).send_memory(BUFFER, 1);
    let change = |code: Code, text| read(code.open("f", 0x3D44)).write(text).report();
    assert_eq!(door.run(change(code(), "x").exit(0)), b"a\0");
    let protect = code().cx(1).on("f", 0x4301);
    assert_eq!(door.run(change(protect, "y").exit(0)), b"a\x05");
    assert_eq!(door.read("f"), "ax");
}

#[test]
fn writing_nothing_cuts_a_file_short() {
    let door = Door::new().with("f", "abcdef");
    door.run(
        code()
            .open("f", 0x3D02)
            .cx(0xFFFF)
            .dx(0xFFFE)
            .dos(0x4202)
            .write("")
            .exit(0),
    );
    assert_eq!(door.read("f"), "abcd");
}

#[test]
fn a_search_goes_on_while_its_files_are_deleted() {
    let door = Door::new()
        .with("b.msg", "")
        .with("A.MSG", "")
        .with("c.txt", "");
    let name = BUFFER + 0x1E;
    let program = code().dx(BUFFER).dos(0x1A00).cx(0).on("*.msg", 0x4E00);
    let program = program.repeat(WHILE_NO_CARRY, |code| {
        code.send_memory(name, 5).dx(name).dos(0x4100).dos(0x4F00)
    });
    assert_eq!(door.run(program.report().exit(0)), b"A.MSGB.MSG\x12");
    assert!(!door.path("b.msg").exists() && door.path("c.txt").exists());
}

#[test]
fn a_read_only_file_is_neither_written_nor_deleted() {
    let door = Door::new().with("f", "kept");
    let program = code()
        .cx(1)
        .on("f", 0x4301)
        .on("f", 0x3D01)
        .report()
        .on("f", 0x4100)
        .report();
    let program = program.on("f", 0x3C00).report().on("f", 0x3D00).report();
    assert_eq!(door.run(program.exit(0)), [5, 5, 5, 0]);
    assert_eq!(door.read("f"), "kept");
}

#[test]
fn a_file_keeps_the_time_that_it_was_given() {
    let program = code()
        .open("f", 0x3C00)
        .cx(0x6000)
        .dx(0x2021)
        .dos(0x5701)
        .write("x");
    let program = program
        .dos(0x3E00)
        .open("f", 0x3D00)
        .dos(0x5700)
        .raw(&[0x92])
        .send_word();
    assert_eq!(Door::new().run(program.exit(0)), [0x21, 0x20]);
}

#[test]
fn twenty_handles_are_the_limit_until_a_program_asks_for_more() {
    let open_all = |code: Code| code.repeat(WHILE_NO_CARRY, |c| c.raw(&[0x46]).on("nul", 0x3D00));
    let program = open_all(code().si(0))
        .report()
        .bx(0x1000)
        .dos(0x4A00)
        .bx(30)
        .dos(0x6700);
    let program = open_all(program).raw(&[0x96]).send();
    assert_eq!(Door::new().run(program.exit(0)), [4, 25 + 2]);
}

#[test]
fn a_program_may_delete_a_file_that_it_left_open() {
    let program = code().open("f", 0x3C00).on("f", 0x4100).report();
    assert_eq!(Door::new().run(program.exit(0)), [0]);
}

#[test]
fn a_call_that_is_not_implemented_fails_and_is_reported_once() {
    let (_door, mut call) = start(code().dos(0x5F02).report().dos(0x5F02).report().exit(0));
    assert_eq!((call.finish(), &*call.output), (Ok(0), &[1, 1][..]));
    assert_eq!(
        call.machine.notices(),
        ["INT 21 function 5F02 is not implemented"]
    );
}

#[test]
fn a_file_s_time_is_in_the_zone_of_the_machine_s_clock() {
    let door = Door::new().with("f", "");
    let folders = door.folders().utc_offset(TimeDelta::hours(-11));
    let path = Path::parse("f").unwrap();
    let mut file = folders
        .open(&path, Mode::shared(Access::BOTH), Disposition::Existing)
        .unwrap();
    let local: NaiveDateTime = "1999-12-31T13:00:00".parse().unwrap();
    file.set_modified(local).unwrap();
    let new_year = UNIX_EPOCH + Duration::from_secs(946_684_800);
    assert_eq!(
        fs::metadata(door.path("f")).unwrap().modified().unwrap(),
        new_year
    );
    assert_eq!(file.modified(), Ok(local));
    assert_eq!(folders.entry(&path).unwrap().modified, local);
}

#[test]
fn a_mode_that_the_machine_does_not_have_is_reported_once() {
    for (vector, missing, present) in [
        (0x14, 0x0F01, 0x0F02),
        (0x14, 0x1401, 0x1400),
        (0x14, 0x1002, 0x1001),
        (0x10, 0x0001, 0x0003),
        (0x10, 0x0007, 0x0002),
        (0x21, 0x4401, 0x4400),
        (0x21, 0x5805, 0x5800),
    ] {
        let program = [present, missing, missing]
            .iter()
            .fold(code(), |code, &ax| code.bx(0).dx(0x20).int(vector, ax));
        let (_door, mut call) = start(program.exit(0));
        assert_eq!(call.finish(), Ok(0));
        assert_eq!(
            call.machine.notices(),
            [format!(
                "INT {vector:02X} function {missing:04X} is not implemented"
            )]
        );
    }
}

#[test]
fn only_an_open_file_can_be_committed() {
    let program = code()
        .open("f", 0x3C00)
        .write("x")
        .dos(0x6800)
        .report()
        .bx(19)
        .dos(0x6800)
        .report();
    assert_eq!(Door::new().run(program.exit(0)), [0, 6]);
}
