//! CALLINFO.BBS: Wildcat! 2's 36 lines, or WWIV's 31.

use crate::error::Problem;
use crate::fields::{self, Line, Lines};
use crate::handoff::{BIRTH_DATE, LOCATION, NO_PASSWORD, PHONE, SPEED, capped, dos_text};
use crate::{Caller, Format, Handoff};

pub(super) fn parse(lines: &Lines) -> Result<Caller, Problem> {
    let name = lines.name(Line(1, "caller's name"))?;
    let minutes = lines.number(Line(5, "minutes left"))?;
    let ansi = lines.require(Line(6, "graphics"), "COLOR or MONO", |value| {
        match value.to_ascii_uppercase().as_str() {
            "COLOR" => Some(true),
            "MONO" => Some(false),
            _ => None,
        }
    })?;
    let is_remote = !lines.get(28).eq_ignore_ascii_case("LOCAL");
    Ok(Caller {
        node: lines.get(35).parse().ok(),
        minutes_left: fields::time_limit(minutes, is_icy_board(lines)),
        level: fields::level(lines.get(4)),
        ansi,
        seven_bit: lines.get(27).starts_with('7'),
        rows: fields::rows(lines.get(23)),
        speed: fields::speed(lines.get(31)).or_else(|| coded_speed(lines.get(2))),
        port: fields::port(lines.get(29)).filter(|_| is_remote),
        ..Caller::named(Format::CallInfo, name)
    })
}

/// Icy Board always gives the same speed code, protocol and last message read.
fn is_icy_board(lines: &Lines) -> bool {
    [2, 20, 24].map(|line| lines.get(line)) == ["5", "All", "42"]
}

fn coded_speed(code: &str) -> Option<u32> {
    match code {
        "0" => Some(2400),
        "1" => Some(300),
        "2" => Some(1200),
        "3" => Some(9600),
        "4" => Some(19200),
        "6" => Some(38400),
        _ => None,
    }
}

pub(super) fn write(call: &Handoff) -> Vec<u8> {
    let graphics = if call.ansi { "COLOR" } else { "MONO" };
    let (date, time) = (call.date(), call.time());
    dos_text(&[
        &call.name,
        &4, // 19200, the fastest code that Wildcat! has
        &LOCATION,
        &capped(call.level),
        &capped(call.minutes_left),
        &graphics,
        &NO_PASSWORD,
        &capped(call.user_number),
        &0, // minutes online
        &time,
        &format!("{time} {date}"),
        &"A", // conferences
        &0,   // files today
        &0,   // files allowed
        &0,   // KB today
        &0,   // KB allowed
        &PHONE,
        &format!("{date} {time}"),
        &"NOVICE",
        &"All", // protocol
        &date,
        &1, // calls
        &capped(call.rows),
        &0, // highest message read
        &0, // uploads
        &0, // downloads
        &8, // data bits
        &"REMOTE",
        &format!("COM{}", call.port()),
        &BIRTH_DATE,
        &SPEED,
        &"TRUE", // already connected
        &"Normal Connection",
        &format!("{date} {time}"),
        &capped(call.node),
        &1, // door number
    ])
}
