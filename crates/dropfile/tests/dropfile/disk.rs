//! Finding the right file.

use std::process::Command;

use dropfile::{Format, read};
use tempfile::tempdir;

use crate::fixtures::*;

#[test]
fn the_newest_spelling_of_a_name_is_read() {
    let folder = tempdir().unwrap();
    let earlier = door_sys().with(10, "Earlier Caller");
    let asked = save(folder.path(), "DOOR.SYS", &earlier.bytes(), 0);
    save(folder.path(), "door.sys", &door_sys().bytes(), 1);
    save(folder.path(), "door32.sys", &door32().bytes(), 60);
    assert_eq!(read(&asked).unwrap().caller, door_sys().caller());
    let mixed = read(&folder.path().join("Door.Sys")).unwrap();
    assert_eq!(mixed.caller, door_sys().caller());
}

#[test]
fn a_folder_gives_its_newest_drop_file() {
    let folder = tempdir().unwrap();
    save(folder.path(), "door32.sys", &door32().bytes(), 0);
    let newest = save(folder.path(), "dorinfo1.def", &dorinfo().bytes(), 60);
    save(folder.path(), "notes.txt", b"", 120);
    assert_eq!(read(folder.path()).unwrap().path, newest);
}

#[test]
fn files_written_together_always_give_the_same_format() {
    for last in texts() {
        let folder = tempdir().unwrap();
        for file in texts() {
            let second = u64::from(file.name == last.name);
            save(folder.path(), file.name, &file.bytes(), second);
        }
        assert_eq!(read(folder.path()).unwrap().caller.format, Format::Door32);
    }
}

#[test]
fn a_damaged_new_file_does_not_bring_back_an_old_caller() {
    let folder = tempdir().unwrap();
    save(folder.path(), "door32.sys", &door32().bytes(), 0);
    save(folder.path(), "DOOR.SYS", b"COM1:", 60);
    let reason = read(folder.path()).unwrap_err().reason();
    assert!(reason.starts_with("DOOR.SYS: line 10"), "{reason}");
}

#[test]
fn absence_is_told_apart_and_keeps_folders_from_callers() {
    let folder = tempdir().unwrap();
    let name = folder.path().file_name().unwrap().to_str().unwrap();
    for path in ["", "DOOR.SYS", "node9", "node9/DOOR.SYS"] {
        let error = read(&folder.path().join(path)).unwrap_err();
        assert!(error.is_missing(), "{error}");
        assert!(error.to_string().contains(name) && !error.reason().contains(name));
    }
}

#[test]
fn pipes_huge_files_and_other_names_are_refused() {
    let folder = tempdir().unwrap();
    let pipe = folder.path().join("DOOR.SYS");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let huge = save(folder.path(), "CHAIN.TXT", &vec![b'\n'; 600_000], 0);
    let other = save(folder.path(), "XTRN.DAT", b"Pat", 0);
    for (path, cause) in [(pipe, "pipe"), (huge, "too large"), (other, "DOOR32.SYS")] {
        let error = read(&path).unwrap_err();
        assert!(
            !error.is_missing() && error.reason().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn debug_output_leaves_out_the_bytes() {
    let folder = tempdir().unwrap();
    let file = read(&save(folder.path(), "DOOR.SYS", &door_sys().bytes(), 0)).unwrap();
    let shown = format!("{file:?}");
    assert!(shown.contains("Pat Example") && !shown.contains("bytes"));
}
