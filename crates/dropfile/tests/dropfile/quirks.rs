//! Each format, and the ways in which real BBSes depart from it.

use std::path::Path;

use dropfile::Format;
use serde_json::json;

use crate::fixtures::*;

#[test]
fn every_format_gives_the_same_caller() {
    let mut callers = texts().map(|file| file.caller()).to_vec();
    callers.push(caller("PCBOARD.SYS", &pcboard(&[])));
    for caller in callers {
        assert_eq!(caller.name, "Pat Example", "{caller:?}");
        assert_eq!(caller.minutes_left, Some(45), "{caller:?}");
        assert_eq!(caller.speed, Some(57600), "{caller:?}");
        assert!(caller.ansi && !caller.seven_bit, "{caller:?}");
        let (player, node, port) = match caller.format {
            Format::Door32 => ("Patch", Some(3), None),
            Format::Chain => ("Patch", None, Some(2)),
            Format::DorInfo => ("Pat Example", Some(1), Some(2)),
            _ => ("Pat Example", Some(3), Some(2)),
        };
        let found = (caller.player_name(), caller.node, caller.port);
        assert_eq!(found, (player, node, port), "{caller:?}");
    }
}

#[test]
fn json_has_every_field_and_null_for_the_unknown() {
    let expected = json!({
        "format": "DOOR.SYS", "name": "Pat Example", "alias": "Patch", "node": 3,
        "minutes_left": 45, "level": 50, "ansi": true, "seven_bit": false, "rows": 25, "speed": 57600,
        "port": 2, "socket": null, "bbs": null, "sysop": "The Sysop",
    });
    assert_eq!(json!(door_sys().caller()), expected);
}

#[test]
fn formats_are_named_loosely_but_files_exactly() {
    for format in Format::ALL {
        assert_eq!(format.to_string().to_lowercase().parse(), Ok(format));
    }
    for word in ["DORINFO1.DEF", "DORINFOx.DEF", "dorinfo#.def", "dorinfo"] {
        assert_eq!(word.parse(), Ok(Format::DorInfo));
    }
    assert_eq!("door32".parse(), Ok(Format::Door32));
    let error = "exitinfo".parse::<Format>().unwrap_err().to_string();
    assert!(error.contains("exitinfo") && error.contains("CHAIN.TXT"));
    for name in ["door32", "DOOR.SYS.bak", "DORINFO_OLD.DEF", "dorinfé.def"] {
        assert_eq!(Format::of(Path::new(name)), None);
    }
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for (file, name_line) in texts().into_iter().zip([10, 7, 1, 6, 3]) {
        let file = file.with(name_line, "José");
        assert!(file.caller().name.starts_with("José"));
        for bytes in file.savings() {
            assert_eq!(caller(file.name, &bytes), file.caller());
        }
    }
}

#[test]
fn no_graphics_means_no_ansi() {
    for file in [
        door_sys().with(20, "NG").with(39, "Y"),
        door_sys().with(20, "7E"),
        dorinfo().with(10, "0"),
        callinfo().with(6, "MONO"),
        door32().with(10, "0"),
        chain().with(14, "0"),
    ] {
        assert!(!file.caller().ansi, "{}", file.name);
    }
    assert!(!caller("PCBOARD.SYS", &pcboard(&[(11, b"N")])).ansi);
}

#[test]
fn richer_graphics_include_ansi() {
    assert!(door_sys().with(20, "RIP").caller().ansi);
    assert!(dorinfo().with(10, "2").caller().ansi);
    assert!(door32().with(10, "4").caller().ansi);
}

#[test]
fn seven_bit_lines_are_noticed() {
    assert!(door_sys().with(20, "7E").caller().seven_bit);
    assert!(dorinfo().with(5, "2400 BAUD,E,7,1").caller().seven_bit);
    assert!(callinfo().with(27, "7 { Databits }").caller().seven_bit);
    assert!(chain().with(30, "7E1").caller().seven_bit);
    assert!(caller("PCBOARD.SYS", &pcboard(&[(11, b"7")])).seven_bit);
}

#[test]
fn time_left_is_what_the_bbs_meant() {
    let wwiv = door32().with(4, "WWIV 5.9.0");
    let huge = door_sys().with(18, "1965406").with(19, "32756");
    for (file, minutes) in [
        (door_sys().with(19, "999"), 45),
        (door_sys().with(18, ""), 45),
        (door_sys().with(18, "-120").with(19, "-2"), 0),
        (huge, 32756),
        (wwiv.with(9, "2700"), 45),
        (door32().with(4, "WWIV Fans"), 45),
        (door32().with(9, "0"), 0),
        (chain().with(16, "59.99"), 0),
    ] {
        assert_eq!(file.caller().minutes_left, Some(minutes));
    }
}

#[test]
fn short_door_sys_has_no_alias() {
    for lines in [20, 21, 31, 32, 36] {
        let caller = door_sys().with(1, "COM2").first(lines).caller();
        assert_eq!((caller.name.as_str(), caller.alias), ("Pat Example", None));
    }
}

#[test]
fn doorway_starts_with_the_name() {
    let file = Text::new("DOOR.SYS", "Commander Pat|2|9600|45|G");
    let caller = file.caller();
    assert_eq!(caller.name, "Commander Pat");
    assert_eq!((caller.port, caller.speed), (Some(2), Some(9600)));
    assert_eq!((caller.minutes_left, caller.ansi), (Some(45), true));
    assert!(!file.with(5, "M").caller().ansi);
}

#[test]
fn a_socket_is_reported_only_where_one_is_claimed() {
    assert_eq!(door32().caller().socket, Some(9));
    assert_eq!(door32().with(1, "0").caller().socket, None);
    assert_eq!(
        door_sys().with(1, "COM0:SOCKET12").caller().socket,
        Some(12)
    );
    let stdio = door_sys().with(1, "COM0:STDIO").caller();
    assert_eq!((stdio.socket, stdio.port), (None, None));
}

#[test]
fn name_and_alias_stand_in_for_each_other() {
    assert_eq!(door32().with(7, "").caller().player_name(), "Pat Example");
    assert_eq!(door32().with(6, " ").caller().name, "Patch");
    assert_eq!(chain().with(3, "").caller().name, "Patch");
}

#[test]
fn dorinfo_one_word_names_stay_one_word() {
    for last in ["", "NLN", "Pat"] {
        assert_eq!(dorinfo().with(8, last).caller().name, "Pat");
    }
}

#[test]
fn dorinfo_takes_the_node_from_its_name() {
    for (name, node) in [
        ("dorinfo7.def", Some(7)),
        ("DORINFO0.DEF", Some(10)),
        ("DORINFOA.DEF", Some(10)),
        ("dorinfoa.def", Some(10)),
        ("DORINFOa.DEF", Some(11)),
        ("DORINFOG.DEF", Some(16)),
        ("DORINFO12.DEF", Some(12)),
        ("DORINFO1A.DEF", Some(26)),
        ("DORINFO.DEF", None),
    ] {
        assert_eq!(caller(name, &dorinfo().bytes()).node, node, "{name}");
    }
}

fn icy_dorinfo() -> Text {
    Text::new(
        "DORINFO1.DEF",
        "The Attic|The|Sysop|COM2|57600 BAUD-R,N,8,1||0|Pat|Example|Pat|Example|Town|1|50|45|-1",
    )
}

#[test]
fn icy_boards_shifted_files_read_like_the_standard_ones() {
    let standard = door_sys().with(2, "57600");
    assert_eq!(standard.clone().without(5).caller(), standard.caller());
    assert_eq!(icy_dorinfo().caller(), dorinfo().caller());
}

#[test]
fn to_icy_board_no_time_means_no_limit() {
    let callinfo = callinfo().with(2, "5").with(20, "All").with(24, "42");
    for file in [
        door_sys().with(18, "0").with(19, "0").without(5),
        icy_dorinfo().with(15, "0"),
        door32().with(4, "Icy Board 0.1.7").with(9, "0"),
        chain().with(19, "890519.LOG ").with(16, "0"),
        callinfo.with(5, "0"),
    ] {
        assert_eq!(file.caller().minutes_left, None, "{}", file.name);
    }
}

#[test]
fn icy_boards_pcboard_sys_counts_nodes_from_zero() {
    let record = pcboard(&[(18, b"Local"), (109, &[0; 3]), (125, &[1]), (144, &[0; 4])]);
    let caller = caller("PCBOARD.SYS", &record);
    assert_eq!((caller.node, caller.port), (Some(1), Some(1)));
    assert_eq!(caller.minutes_left, None);
}

#[test]
fn wwivs_pcboard_sys_holds_seconds_that_may_wrap() {
    let seconds = 36_000_u16.to_le_bytes();
    let record = pcboard(&[(95, &[0; 14]), (109, &seconds), (128, b"1")]);
    let caller = caller("pcboard.sys", &record);
    assert_eq!(caller.name, "Pat Example");
    assert_eq!(caller.minutes_left, Some(600));
}

#[test]
fn synchronets_pcboard_sys_has_its_own_ansi_flag() {
    let ansi = |flag| caller("PCBOARD.SYS", &pcboard(&[(18, b"Telne"), (128, &[flag])])).ansi;
    assert!(ansi(1) && !ansi(0));
    assert!(caller("PCBOARD.SYS", &pcboard(&[(128, &[0])])).ansi);
}

#[test]
fn short_and_padded_pcboard_records_read_like_the_standard_one() {
    let standard = caller("PCBOARD.SYS", &pcboard(&[]));
    assert_eq!(caller("PCBOARD.SYS", &pcboard(&[])[..128]), standard);
    for padding in [&[23][..], &[109, 76, 61, 52, 23]] {
        let mut record = pcboard(&[]);
        padding.iter().for_each(|&offset| record.insert(offset, 0));
        assert_eq!(caller("PCBOARD.SYS", &record), standard);
    }
}

#[test]
fn pcboard_nodes_speeds_and_times_take_every_form() {
    let read = |changes: &[(usize, &[u8])]| caller("PCBOARD.SYS", &pcboard(changes));
    assert_eq!(read(&[(111, b" ")]).node, None);
    assert_eq!(read(&[(111, &[255]), (144, &[44, 1])]).node, Some(300));
    let longer = read(&[(111, &[255]), (144, &[44, 1, 0, 0, 0, 0])]);
    assert_eq!(longer.node, Some(300));
    assert_eq!(read(&[(13, b"11520")]).speed, Some(115_200));
    assert_eq!(read(&[(109, &[0xfe, 0xff])]).minutes_left, Some(0));
}
