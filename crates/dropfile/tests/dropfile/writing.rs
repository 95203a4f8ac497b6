//! Drop files for the doors that we host.

use dropfile::{Channel, Format, Handoff, write};
use proptest::prelude::*;

use crate::fixtures::*;

fn handoff() -> Handoff {
    Handoff {
        level: 30,
        name: "José Example".to_owned(),
        node: 3,
        user_number: 7,
        minutes_left: 45,
        ansi: true,
        rows: 25,
        columns: 80,
        bbs: "The Attic".to_owned(),
        sysop: "The Sysop".to_owned(),
        channel: Channel::Com(2),
        now: "2026-03-01T20:15:00".parse().unwrap(),
    }
}

fn lines(format: Format, handoff: &Handoff) -> Vec<String> {
    let text = text::cp437::decode(&write(format, handoff).1);
    text.split_terminator("\r\n").map(str::to_owned).collect()
}

fn read_back(format: Format, handoff: &Handoff) -> dropfile::Caller {
    let (name, bytes) = write(format, handoff);
    caller(&name, &bytes)
}

#[test]
fn door_sys_is_what_a_dos_door_expects() {
    let lines = lines(Format::DoorSys, &handoff());
    let picked = [1, 2, 10, 14, 17, 18, 26, 36, 44].map(|line| lines[line - 1].as_str());
    let expected = "COM2:|38400|José Example|NONE|03/01/26|2700|7|José Example|20:15";
    assert_eq!(picked.join("|"), expected);
}

#[test]
fn every_format_but_pcboards_carries_the_level() {
    let call = Handoff {
        level: 255,
        ..handoff()
    };
    for format in [
        Format::Door32,
        Format::DoorSys,
        Format::Chain,
        Format::DorInfo,
        Format::CallInfo,
    ] {
        assert_eq!(read_back(format, &call).level, Some(255), "{format}");
    }
    assert_eq!(read_back(Format::PcBoard, &call).level, None);
}

#[test]
fn pcboards_own_sum_gives_the_time_left() {
    let (_, record) = write(Format::PcBoard, &handoff());
    let word = |offset: usize| i16::from_le_bytes([record[offset], record[offset + 1]]);
    assert_eq!(record.len(), 144);
    assert_eq!(word(52), 20 * 60 + 15);
    assert_eq!(word(61) + word(54) + word(76) + word(78), 45);
}

#[test]
fn a_socket_is_passed_where_the_format_has_room() {
    let call = Handoff {
        channel: Channel::Socket(5),
        ..handoff()
    };
    assert_eq!(read_back(Format::Door32, &call).socket, Some(5));
    assert_eq!(read_back(Format::DoorSys, &call).socket, Some(5));
}

#[test]
fn a_long_call_does_not_overflow_sixteen_bits() {
    let call = Handoff {
        minutes_left: u32::MAX,
        ..handoff()
    };
    for format in Format::ALL {
        let most = match format {
            Format::DoorSys | Format::Chain => 546,
            _ => 32767,
        };
        assert_eq!(read_back(format, &call).minutes_left, Some(most));
    }
}

#[test]
fn names_that_look_like_quirks_survive() {
    for name in ["Pat Pat", "Pat NLN", "COM1:", "GR", "0", "Y"] {
        let call = Handoff {
            name: name.to_owned(),
            ..handoff()
        };
        for format in Format::ALL {
            assert_eq!(read_back(format, &call).player_name(), name);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_format_reads_back(
        name in "[A-Za-zé0-9.]{1,12}( [A-Za-zñ]{1,12})?",
        node in 33..1000_u32,
        minutes_left in 0..=546_u32,
        ansi: bool,
        channel in prop::sample::select(&[Channel::Stdio, Channel::Socket(4), Channel::Com(1)]),
    ) {
        let call = Handoff { name, node, minutes_left, ansi, channel, ..handoff() };
        for format in Format::ALL {
            let caller = read_back(format, &call);
            prop_assert_eq!(caller.format, format);
            prop_assert_eq!(caller.player_name(), &call.name);
            prop_assert_eq!(caller.minutes_left, Some(minutes_left.into()));
            prop_assert_eq!(caller.ansi, ansi);
            if !matches!(format, Format::DorInfo | Format::Chain) {
                prop_assert_eq!(caller.node, Some(node));
            }
        }
    }

    #[test]
    fn no_text_can_add_or_shift_a_line(text in "(?s)(.|[\r\n\x1a\0]){0,80}") {
        let call = Handoff { name: text.clone(), bbs: text.clone(), sysop: text, ..handoff() };
        for (format, count) in Format::ALL.into_iter().zip([52, 1, 13, 36, 11, 32]) {
            prop_assert_eq!(lines(format, &call).len(), count);
            prop_assert_eq!(read_back(format, &call).minutes_left, Some(45));
        }
    }
}
