//! Installing where there are files already.

use std::fs;
use std::os::unix::fs::symlink;

use install::Maker;

use crate::support::{LORD, PROGRAM, Scratch, assert_has, assert_says};
use crate::zip_file::zip_of;

#[test]
fn data_in_the_doors_folder_wins_over_the_archives_in_any_case() {
    let scratch = Scratch::new();
    scratch.write("door/PLAYER.DAT", "years of play");
    let plan = scratch.install(&[LORD, &[("player.dat", b"")]].concat());
    assert_eq!(scratch.read("PLAYER.DAT"), "years of play");
    assert!(!scratch.has("player.dat"));
    assert_says(&plan.notes, "player.dat");
}

#[test]
fn a_door_is_set_up_where_it_lies_and_every_earlier_file_is_kept() {
    let scratch = Scratch::new();
    for (name, bytes) in LORD {
        scratch.write(&format!("door/{name}"), bytes);
    }
    for old in ["first", "second"] {
        fs::remove_file(scratch.path("door/NODE1.DAT")).ok();
        scratch.write("door/node1.dat", old);
        let plan = scratch.install_from(&scratch.path("door"), None);
        assert_eq!(plan.replaced, ["NODE1.DAT"]);
    }
    assert_has(&scratch.read("NODE1.DAT"), "FOSSIL");
    assert!(!scratch.has("node1.dat"));
    assert_eq!(scratch.read("REPLACED/node1.dat"), "first");
    assert_eq!(scratch.read("REPLACED/2/node1.dat"), "second");
}

#[test]
fn installing_again_adds_nothing() {
    let scratch = Scratch::new();
    let files = [LORD, &[("START.BAT", b"old"), ("DOOR.SYS", b"old")]].concat();
    scratch.install(&files);
    assert_eq!(scratch.install(&files).new_files(), 0);
}

#[test]
fn nothing_is_written_through_a_link_in_the_doors_folder() {
    let scratch = Scratch::new();
    let outside = scratch.write("outside/file", "mine");
    fs::create_dir(scratch.path("door")).unwrap();
    symlink(scratch.path("outside"), scratch.path("door/DATA")).unwrap();
    symlink(&outside, scratch.path("door/START.BAT")).unwrap();
    scratch.install(&[LORD, &[("data/new", b"")]].concat());
    assert!(!scratch.path("outside/new").exists());
    assert_eq!(fs::read_to_string(outside).unwrap(), "mine");
}

#[test]
fn a_game_behind_a_link_is_to_be_fetched_and_not_started_afresh() {
    for source in ["door", "old"] {
        let scratch = Scratch::new();
        scratch.write(&format!("{source}/USURPER.EXE"), PROGRAM);
        scratch.write("outside/NPCS.DAT", "years of play");
        let link = scratch.path(source).join("data");
        symlink(scratch.path("outside"), link).unwrap();
        let plan = scratch.install_from(&scratch.path(source), None);
        assert_eq!(plan.steps.len(), 1, "{:?}", plan.steps);
        assert_says(&plan.steps, "data is a link, which DOS cannot follow");
        assert_eq!(scratch.has("data"), source == "door");
        assert_eq!(plan.new_files(), if source == "door" { 2 } else { 3 });
    }
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("door/START.BAT", "mine");
    let plan = scratch.plan(&scratch.write("a.zip", zip_of(LORD)), None);
    scratch.write("door/NODE8.DAT", "came meanwhile");
    let error = plan.unwrap().write(Maker::default()).err().unwrap();
    assert_has(&error.to_string(), "NODE8.DAT");
    assert_eq!(fs::read_dir(scratch.path("door")).unwrap().count(), 2);
    assert_eq!(scratch.read("START.BAT"), "mine");
    assert_eq!(scratch.read("NODE8.DAT"), "came meanwhile");
}

#[test]
fn paths_to_the_doors_former_folder_are_found() {
    let scratch = Scratch::new();
    let settings = b"c:\\bbs\\castle\\news.ans\r\nC:\\BBS\\NODE1\r\nD:\\CASTLE\r\n";
    let plan = scratch.install(&[("castle/A.EXE", b"MZ"), ("castle/A.CFG", settings)]);
    assert_eq!(plan.door.old_paths, [r"C:\BBS\CASTLE"]);
}
