//! DOOR.SYS: GAP's 31 or 52 lines, Icy Board's 51, or DoorWay's 5.

use crate::error::Problem;
use crate::fields::{self, Line, Lines};
use crate::handoff::{BIRTH_DATE, LOCATION, NO_PASSWORD, PHONE, SPEED, capped, dos_text};
use crate::{Caller, Channel, Format, Handoff};

/// The line that GAP and Synchronet read back as the caller's banked minutes.
pub(crate) const CREDIT_LINE: usize = 42;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Graphics {
    Ansi,
    None,
    SevenBit,
}

impl Graphics {
    fn read(value: &str) -> Option<Self> {
        match value.to_ascii_uppercase().as_str() {
            "GR" | "RIP" => Some(Self::Ansi),
            "NG" => Some(Self::None),
            "7E" => Some(Self::SevenBit),
            _ => None,
        }
    }
}

pub(super) fn parse(lines: &Lines) -> Result<Caller, Problem> {
    if is_doorway(lines) {
        return parse_doorway(lines);
    }
    let icy_board = is_icy_board(lines);
    let at = |standard: usize| standard - usize::from(icy_board);
    let name = lines.name(Line(at(10), "caller's name"))?;
    let minutes = minutes_left(lines, at(18))?;
    // Nothing else looks like this line, so it also proves that none above it has slipped.
    // Line 39 may claim ANSI in spite of it, but WWIV does so for callers who have none.
    let graphics = lines.require(Line(at(20), "graphics"), "GR, NG or 7E", Graphics::read)?;
    // A short file may be followed by a few lines of remarks.
    let long_form_text = |line| lines.text(at(line)).filter(|_| lines.count() > 36);
    Ok(Caller {
        alias: long_form_text(36),
        node: lines.node(4)?,
        minutes_left: fields::time_limit(minutes, icy_board),
        level: fields::level(lines.get(at(15))),
        ansi: graphics == Graphics::Ansi,
        seven_bit: graphics == Graphics::SevenBit || lines.get(3) == "7",
        rows: fields::rows(lines.get(at(21))),
        speed: fields::speed(lines.get(5)).or_else(|| fields::speed(lines.get(2))),
        port: fields::port(lines.get(1)),
        socket: socket(lines.get(1)),
        sysop: long_form_text(35),
        ..Caller::named(Format::DoorSys, name)
    })
}

/// The lesser of the seconds and the minutes: Talisman's minutes are always 999.
fn minutes_left(lines: &Lines, seconds_line: usize) -> Result<i64, Problem> {
    let minutes = lines.number(Line(seconds_line + 1, "minutes left"))?;
    if lines.get(seconds_line).is_empty() {
        return Ok(minutes);
    }
    let seconds = lines.number(Line(seconds_line, "seconds left"))?;
    Ok(minutes.min(seconds / 60))
}

fn socket(port_line: &str) -> Option<i32> {
    let upper = port_line.to_ascii_uppercase();
    upper.strip_prefix("COM0:SOCKET")?.trim().parse().ok()
}

/// Icy Board leaves out line 5. A file that lost some other line must not pass for that.
fn is_icy_board(lines: &Lines) -> bool {
    let is_flag = |line| matches!(lines.get(line), "Y" | "N" | "y" | "n");
    lines.count() >= 51
        && fields::speed(lines.get(4)).is_none_or(|not_a_node| not_a_node < 1200)
        && (5..=8).all(is_flag)
        && !is_flag(9)
        && Graphics::read(lines.get(19)).is_some()
}

/// DoorWay starts with the name, where GAP has the port.
fn is_doorway(lines: &Lines) -> bool {
    let first = lines.get(1).to_ascii_uppercase();
    let starts_with_port = first
        .strip_prefix("COM")
        .is_some_and(|rest| rest.starts_with(|ch: char| ch.is_ascii_digit()));
    (1..20).contains(&lines.count()) && !starts_with_port
}

fn parse_doorway(lines: &Lines) -> Result<Caller, Problem> {
    let name = lines.name(Line(1, "caller's name"))?;
    let minutes = lines.number(Line(4, "minutes left"))?;
    let ansi = lines.require(Line(5, "graphics"), "G or M", |value| match value {
        "G" | "g" => Some(true),
        "M" | "m" => Some(false),
        _ => None,
    })?;
    Ok(Caller {
        minutes_left: Some(minutes.max(0)),
        ansi,
        speed: fields::speed(lines.get(3)),
        port: fields::port(lines.get(2)),
        ..Caller::named(Format::DoorSys, name)
    })
}

/// The minutes on the credit line, if this file has one that a BBS may read back.
pub(crate) fn credit(lines: &Lines) -> Option<i64> {
    if lines.count() < CREDIT_LINE || is_icy_board(lines) {
        return None;
    }
    match lines.get(CREDIT_LINE) {
        "" => Some(0),
        value => fields::number(value),
    }
}

pub(super) fn write(call: &Handoff) -> Vec<u8> {
    let port = match call.channel {
        Channel::Socket(descriptor) => format!("COM0:SOCKET{descriptor}"),
        Channel::Stdio | Channel::Com(_) => format!("COM{}:", call.port()),
    };
    let graphics = if call.ansi { "GR" } else { "NG" };
    dos_text(&[
        &port,
        &SPEED,
        &8, // data bits
        &capped(call.node),
        &SPEED,
        &"Y", // local screen
        &"N", // printer
        &"N", // page bell
        &"N", // caller alarm
        &call.name,
        &LOCATION,
        &PHONE,
        &PHONE,
        &NO_PASSWORD,
        &capped(call.level),
        &1, // calls
        &call.date(),
        &capped(call.seconds_left()),
        &capped(call.minutes_left),
        &graphics,
        &capped(call.rows),
        &"N",        // expert mode
        &1,          // conferences
        &1,          // current conference
        &"12/31/99", // expiry
        &capped(call.user_number),
        &"Z", // protocol
        &0,   // uploads
        &0,   // downloads
        &0,   // KB today
        &0,   // KB allowed
        &BIRTH_DATE,
        &".", // path of the user file
        &".", // path of general files
        &call.sysop,
        &call.name, // alias
        &"00:00",   // next event
        &"Y",       // error correction
        &"N",       // ANSI without graphics
        &"Y",       // record locking
        &7,         // default colour
        &0,         // time credit
        &call.date(),
        &call.time(),
        &call.time(),
        &0,  // files allowed
        &0,  // files today
        &0,  // KB uploaded
        &0,  // KB downloaded
        &"", // comment
        &0,  // doors opened
        &0,  // messages posted
    ])
}
