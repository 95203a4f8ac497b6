//! Bonus minutes on their way back to the BBS.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use dropfile::{DropFile, Grant, read};
use tempfile::{TempDir, tempdir};

use crate::fixtures::*;

fn on_disk(name: &str, bytes: &[u8]) -> (TempDir, DropFile) {
    let folder = tempdir().unwrap();
    let file = read(&save(folder.path(), name, bytes, 0)).unwrap();
    (folder, file)
}

/// The file's bytes after a grant, which must leave all else about the file alone.
fn granted(name: &str, bytes: &[u8], minutes: u16) -> Vec<u8> {
    let (folder, file) = on_disk(name, bytes);
    fs::set_permissions(&file.path, Permissions::from_mode(0o660)).unwrap();
    let details = || {
        let found = fs::metadata(&file.path).unwrap();
        let modified = found.modified().unwrap();
        (found.uid(), found.gid(), found.mode(), modified)
    };
    let before = details();
    assert!(file.can_grant());
    assert_eq!(file.grant_minutes(minutes).unwrap(), Grant::Written);
    assert_eq!(details(), before);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    fs::read(&file.path).unwrap()
}

#[test]
fn pcboard_gets_them_added_to_its_credit() {
    let after = granted("PCBOARD.SYS", &pcboard(&[]), 300);
    assert_eq!(after, pcboard(&[(78, &310_i16.to_le_bytes())]));
    let full = granted("PCBOARD.SYS", &pcboard(&[]), u16::MAX);
    assert_eq!(full, pcboard(&[(78, &i16::MAX.to_le_bytes())]));
}

#[test]
fn door_sys_changes_only_on_line_42_however_it_was_saved() {
    let before = door_sys().with(10, "José");
    let after = before.clone().with(42, "105");
    for (before, after) in before.savings().iter().zip(after.savings()) {
        assert_eq!(granted("DOOR.SYS", before, 95), after);
    }
}

#[test]
fn a_minute_bank_neither_overflows_nor_shrinks() {
    for (old, new) in [
        ("", "5"),
        ("-12", "-7"),
        ("32765", "32767"),
        ("40000", "40005"),
    ] {
        let after = granted("DOOR.SYS", &door_sys().with(42, old).bytes(), 5);
        assert_eq!(after, door_sys().with(42, new).bytes());
    }
}

#[test]
fn other_formats_get_a_fresh_moduser_dat() {
    for text in [door32(), chain(), callinfo()] {
        let (folder, file) = on_disk(text.name, &text.bytes());
        let moduser = save(folder.path(), "MODUSER.DAT", b"1000\r\n", 0);
        assert_eq!(file.grant_minutes(6).unwrap(), Grant::Written);
        let expected = Text::new("MODUSER.DAT", "||||||||6").bytes();
        assert_eq!(fs::read(moduser).unwrap(), expected);
        let again = read(folder.path()).unwrap();
        assert_eq!((again.bytes, again.modified), (file.bytes, file.modified));
    }
}

#[test]
fn nothing_is_written_where_no_bbs_would_read_it() {
    let texts = [
        dorinfo(),
        door_sys().first(31),
        door_sys().without(5),
        door_sys().with(42, "N"),
        door32().with(4, "Mystic 1.12 A48"),
    ];
    let files = texts.map(|file| (file.name, file.bytes()));
    let synchronet = ("PCBOARD.SYS", pcboard(&[(18, b"Telne")]));
    for (name, bytes) in files.into_iter().chain([synchronet]) {
        let (folder, file) = on_disk(name, &bytes);
        assert!(!file.can_grant());
        assert_eq!(file.grant_minutes(5).unwrap(), Grant::NoWay);
        assert_eq!(fs::read(&file.path).unwrap(), bytes);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_file_written_again_or_removed_is_left_alone() {
    for text in [door_sys(), door32()] {
        let (folder, file) = on_disk(text.name, &text.bytes());
        for (bytes, second) in [(text.bytes(), 1), (text.clone().with(2, "5").bytes(), 0)] {
            save(folder.path(), text.name, &bytes, second);
            assert_eq!(file.grant_minutes(5).unwrap(), Grant::FileChanged);
            assert_eq!(fs::read(&file.path).unwrap(), bytes);
        }
        fs::remove_file(&file.path).unwrap();
        assert_eq!(file.grant_minutes(5).unwrap(), Grant::FileChanged);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_linked_drop_file_is_changed_where_the_bbs_keeps_it() {
    let (_folder, real) = on_disk("DOOR.SYS", &door_sys().bytes());
    let elsewhere = tempdir().unwrap();
    let link = elsewhere.path().join("DOOR.SYS");
    symlink(&real.path, &link).unwrap();
    assert_eq!(
        read(&link).unwrap().grant_minutes(5).unwrap(),
        Grant::Written
    );
    assert!(link.is_symlink());
    assert_eq!(
        fs::read(real.path).unwrap(),
        door_sys().with(42, "15").bytes()
    );
}
