//! Damaged files: a clear error or the right caller, and never the password.

use std::path::Path;

use dropfile::Format;
use proptest::prelude::*;

use crate::fixtures::*;

#[test]
fn an_error_names_the_file_and_the_field() {
    for (file, field) in [
        (door_sys().with(10, " "), "line 10 (caller's name) is blank"),
        (door_sys().with(4, "one"), "line 4 (node) should be"),
        (door_sys().with(19, "soon"), "line 19 (minutes left)"),
        (door_sys().first(19), "line 20 (graphics) is missing"),
        (dorinfo().with(10, "9"), "line 10 (graphics)"),
        (dorinfo().first(11), "line 12 (minutes left)"),
        (callinfo().with(6, "RED"), "should be COLOR or MONO"),
        (door32().first(10), "line 11 (node)"),
        (door32().with(6, "").with(7, ""), "line 6 (caller's name)"),
        (chain().with(16, "1e9"), "line 16 (seconds left)"),
    ] {
        let error = file.error();
        assert!(error.starts_with(file.name), "{error}");
        assert!(error.contains(field), "{error}");
    }
}

#[test]
fn a_damaged_pcboard_record_names_the_offset() {
    for (record, field) in [
        (pcboard(&[])[..100].to_vec(), "offset 84 (caller's name)"),
        (pcboard(&[(11, b" ")]), "offset 11 (graphics)"),
        (pcboard(&[(25, b"\0")]), "offset 25 (first name)"),
        (pcboard(&[(84, &[b' '; 25])]), "offset 84 (caller's name)"),
        (vec![b'x'; 144], "offset 56 (logon time)"),
    ] {
        let error = error("PCBOARD.SYS", &record);
        assert!(error.contains(field), "{error}");
    }
}

#[test]
fn an_empty_file_is_an_error_in_every_format() {
    for format in Format::ALL {
        assert!(error(&format.to_string(), b"").contains("cut short"));
    }
}

#[test]
fn the_reason_for_a_caller_leaves_out_the_folder() {
    let error = dropfile::parse(Path::new("/bbs/node2/door.sys"), b"COM1:").unwrap_err();
    assert_eq!(error.to_string(), format!("/bbs/node2/{}", error.reason()));
    assert!(!error.is_missing());
}

fn assert_right_or_refused(name: &str, whole: &[u8], damaged: &[u8]) {
    let shown = damaged.escape_ascii();
    match dropfile::parse(Path::new(name), damaged) {
        Ok(found) => {
            let right = caller(name, whole);
            assert_eq!(found.player_name(), right.player_name(), "{shown}");
            assert_eq!(found.ansi, right.ansi, "{shown}");
            assert!(!format!("{found:?}").contains(PASSWORD), "{shown}");
        }
        Err(error) => assert!(!format!("{error} {error:?}").contains(PASSWORD)),
    }
}

#[test]
fn a_lost_or_added_line_never_gives_another_caller() {
    let little_time = [door32().with(9, "1"), dorinfo().with(11, "1")];
    for file in texts().into_iter().chain(little_time) {
        for line in 1..=file.lines.len() {
            let lost = file.clone().without(line);
            assert_right_or_refused(file.name, &file.bytes(), &lost.bytes());
            for extra in ["", "Mallory"] {
                let mut longer = file.clone();
                longer.lines.insert(line - 1, extra.to_owned());
                assert_right_or_refused(file.name, &file.bytes(), &longer.bytes());
            }
        }
    }
}

#[test]
fn a_file_cut_anywhere_never_gives_another_caller() {
    let files = texts().map(|file| (file.name, file.bytes()));
    for (name, whole) in files.into_iter().chain([("PCBOARD.SYS", pcboard(&[]))]) {
        for length in 0..whole.len() {
            assert_right_or_refused(name, &whole, &whole[..length]);
        }
    }
}

#[test]
fn a_lost_or_added_byte_never_shifts_the_pcboard_name() {
    let whole = pcboard(&[]);
    for offset in 0..whole.len() {
        let (mut shorter, mut longer) = (whole.clone(), whole.clone());
        shorter.remove(offset);
        longer.insert(offset, b'x');
        assert_right_or_refused("PCBOARD.SYS", &whole, &shorter);
        assert_right_or_refused("PCBOARD.SYS", &whole, &longer);
    }
}

#[test]
fn names_are_made_safe_to_show() {
    let escaped = door_sys().with(10, "Pat\x1b[2J\t\x07Example").caller();
    assert_eq!(escaped.name, "Pat[2J Example");
    let long = door_sys().with(10, &"é".repeat(500)).caller();
    assert_eq!(long.name, "é".repeat(64));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn changed_bytes_give_an_error_or_a_usable_caller(
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..8),
    ) {
        let files = texts().map(|file| (file.name, file.bytes()));
        for (name, mut bytes) in files.into_iter().chain([("PCBOARD.SYS", pcboard(&[]))]) {
            for (index, byte) in &changes {
                *index.get_mut(&mut bytes) = *byte;
            }
            if let Ok(caller) = dropfile::parse(Path::new(name), &bytes) {
                prop_assert!(!caller.player_name().is_empty());
                prop_assert!(!caller.player_name().contains(char::is_control));
                prop_assert!(caller.minutes_left.is_none_or(|minutes| minutes >= 0));
            }
        }
    }

    #[test]
    fn noise_is_refused(bytes in prop::collection::vec(any::<u8>(), 0..400)) {
        for format in Format::ALL {
            prop_assert!(dropfile::parse(Path::new(&format.to_string()), &bytes).is_err());
        }
    }
}
