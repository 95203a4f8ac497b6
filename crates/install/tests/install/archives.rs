//! Unpacking archives and copying folders.

use std::os::unix::fs::symlink;

use chrono::{DateTime, Local};
use proptest::prelude::*;

use crate::support::{LORD, PROGRAM, Scratch, assert_has, assert_says};
use crate::zip_file::{Member, zip, zip_of};

const TEXT: &[u8] = b"The drawbridge is up.";

fn door_with(member: Member) -> Vec<u8> {
    zip(&[Member::stored("CASTLE.EXE", PROGRAM), member])
}

#[test]
fn every_method_of_pkzip_unpacks() {
    for member in Member::by_every_method("GATE.TXT", TEXT) {
        let (scratch, method) = (Scratch::new(), member.method);
        scratch.install_archive(&door_with(member));
        assert_eq!(scratch.read("GATE.TXT").as_bytes(), TEXT, "{method}");
    }
}

#[test]
fn a_self_extracting_archive_unpacks() {
    let scratch = Scratch::new();
    scratch.install_archive(&[PROGRAM, &[0x90; 3000], &zip_of(LORD), &[0x1a; 90]].concat());
    assert_eq!(scratch.read("Lenemy.dat"), "rats");
}

#[test]
fn files_keep_their_dates() {
    let scratch = Scratch::new();
    scratch.install(LORD);
    let details = scratch.path("door/lord.exe").metadata().unwrap();
    let modified = DateTime::<Local>::from(details.modified().unwrap());
    assert_eq!(modified.naive_local().to_string(), "1994-06-15 12:00:00");
}

#[test]
fn a_door_is_found_inside_folders_and_other_archives() {
    let inner = [PROGRAM, &zip_of(LORD)].concat();
    let outer = zip_of(&[("SETUP.EXE", PROGRAM), ("PACKED.EXE", &inner)]);
    let scratch = Scratch::new();
    let plan = scratch.install(&[
        ("bbs/game/GAME.ZIP", &outer),
        ("__MACOSX/bbs/._game", b""),
        ("FILE_ID.DIZ", b"outside"),
    ]);
    assert_eq!(plan.door.title, "Legend of the Red Dragon");
    assert_eq!(scratch.read("Lenemy.dat"), "rats");
    assert_eq!(scratch.read("FILE_ID.DIZ"), "outside");
    assert!(!scratch.has("__MACOSX"));
}

#[test]
fn a_doors_own_archives_stay_packed() {
    let (scratch, tools) = (Scratch::new(), zip_of(&[("TOOL.EXE", PROGRAM)]));
    scratch.install(&[("CASTLE.EXE", PROGRAM), ("TOOLS.ZIP", &tools)]);
    assert!(scratch.has("TOOLS.ZIP") && !scratch.has("TOOL.EXE"));
}

#[test]
fn names_are_one_in_any_case_and_with_either_slash() {
    let scratch = Scratch::new();
    let plan = scratch.install_archive(&zip(&[
        Member::stored("CASTLE.EXE", PROGRAM),
        Member::stored("Data/a.dat", b"first"),
        Member::stored(r"DATA\A.DAT", b"second"),
        Member::stored(b"./data/caf\x82.dat", b"third"),
        Member::stored("castle.exe/x", b"fourth"),
    ]));
    assert_eq!(scratch.read("Data/a.dat"), "first");
    assert_eq!(scratch.read("Data/café.dat"), "third");
    assert!(!scratch.has("DATA"));
    assert_says(&plan.notes, r"Left out DATA\A.DAT");
    assert_says(&plan.notes, "Left out castle.exe/x");
}

#[test]
fn a_path_that_leaves_the_folder_refuses_the_archive() {
    for name in ["../x", r"a\..\..\x", "/x", r"\x", r"C:\X", "c:x"] {
        let refusal = Scratch::new().refusal(&door_with(Member::stored(name, TEXT)));
        assert_has(&refusal, &format!("{name} leads out of the door's folder"));
    }
}

#[test]
fn a_link_in_an_archive_is_never_made() {
    let scratch = Scratch::new();
    let link = Member {
        mode: 0o120_777,
        ..Member::stored("up", b"..")
    };
    let through = Member::stored("up/x", TEXT);
    let plan = scratch.install_archive(&zip(&[Member::stored("A.EXE", PROGRAM), link, through]));
    assert_says(&plan.notes, "up, which is a link");
    assert!(scratch.has("up/x") && !scratch.path("x").exists());
}

#[test]
fn a_folder_is_copied_without_its_links() {
    let scratch = Scratch::new();
    scratch.write("old/CASTLE.EXE", PROGRAM);
    scratch.write("old/DATA/USERS.DAT", "Owl");
    symlink(scratch.write("private", "x"), scratch.path("old/LINK")).unwrap();
    let plan = scratch.install_from(&scratch.path("old"), None);
    assert_eq!(scratch.read("DATA/USERS.DAT"), "Owl");
    assert!(!scratch.has("LINK") && !scratch.path("old/START.BAT").exists());
    assert_says(&plan.notes, "Left out LINK");
}

#[test]
fn what_cannot_be_unpacked_is_named_with_its_cause() {
    let changed = |change: fn(&mut Member)| {
        let mut member = Member::stored("GATE.TXT", TEXT);
        change(&mut member);
        door_with(member)
    };
    let many = (0..20_001).map(|number| Member::stored(number.to_string(), b""));
    let cases = [
        (changed(|it| it.crc += 1), "cannot unpack GATE.TXT"),
        (changed(|it| it.method = 97), "cannot unpack GATE.TXT"),
        (changed(|it| it.flags = 1), "GATE.TXT needs a password"),
        (changed(|it| it.size = 1 << 30), "256 MiB at most"),
        (changed(|it| it.name.push(0x1b)), "control character"),
        (changed(|it| it.name = b"a/".repeat(40)), "too long a path"),
        (zip(&many.collect::<Vec<_>>()), "20000 files at most"),
        (zip_of(LORD)[..60].to_vec(), "damaged or cut short"),
        (b"\x60\xea...".to_vec(), "an ARJ archive"),
        (Vec::new(), "not a ZIP archive"),
        (zip(&[]), "no DOS program"),
    ];
    for (archive, cause) in cases {
        let refusal = Scratch::new().refusal(&archive);
        assert_has(&refusal, "castle12.zip: ");
        assert_has(&refusal, cause);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_to_an_archive_panics(method in 0..6usize, damage: [(usize, u8); 3]) {
        let member = Member::by_every_method("GATE.TXT", &TEXT.repeat(9)).remove(method);
        let (scratch, mut archive) = (Scratch::new(), door_with(member));
        for (at, byte) in damage {
            let at = at % archive.len();
            archive[at] = byte;
        }
        scratch.plan(&scratch.write("a.zip", archive), None).ok();
    }
}
