//! DORINFOx.DEF: 12 or 13 lines, or Icy Board's 16. The node is in the file's name.

use std::path::Path;

use crate::error::{Fault, Problem};
use crate::fields::{self, Line, Lines, tidy};
use crate::format::dorinfo_node_mark;
use crate::handoff::{LOCATION, SPEED, capped, dos_text};
use crate::{Caller, Format, Handoff};

pub(super) fn parse(path: &Path, lines: &Lines) -> Result<Caller, Problem> {
    // Icy Board adds a blank line above the name, and then gives the name twice.
    let icy_board = lines.count() >= 15 && lines.get(6).is_empty() && lines.get(7) == "0";
    let (name_line, graphics_line) = if icy_board { (8, 13) } else { (7, 10) };
    let first_name = lines.name(Line(name_line, "caller's name"))?;
    let name = full_name(&first_name, lines.get(name_line + 1)).unwrap_or(first_name);
    let ansi = lines.emulation(graphics_line)?;
    let minutes = minutes_left(lines, graphics_line + 2)?;
    Ok(Caller {
        node: node(path),
        minutes_left: fields::time_limit(minutes, icy_board),
        level: fields::level(lines.get(graphics_line + 1)),
        ansi,
        seven_bit: lines.get(5).split(',').nth(2).map(str::trim) == Some("7"),
        speed: fields::speed(lines.get(5)),
        port: fields::port(lines.get(4)),
        bbs: lines.text(1),
        sysop: full_name(lines.get(2), lines.get(3)),
        ..Caller::named(Format::DorInfo, name)
    })
}

fn minutes_left(lines: &Lines, number: usize) -> Result<i64, Problem> {
    let line = Line(number, "minutes left");
    match lines.number(line)? {
        // This is the closing line of a longer file that has lost one.
        -1 if lines.count() == number => Err(line.damaged(Fault::CutShort)),
        minutes => Ok(minutes),
    }
}

fn full_name(first: &str, last: &str) -> Option<String> {
    if stands_for_no_last_name(first, last) {
        tidy(first)
    } else {
        tidy(&format!("{first} {last}"))
    }
}

/// For a one-word name Maximus writes `NLN`, and ENiGMA½ repeats the word.
fn stands_for_no_last_name(first: &str, last: &str) -> bool {
    last == "NLN" || tidy(last) == tidy(first)
}

fn node(path: &Path) -> Option<u32> {
    let file_name = path.file_name()?.to_str()?;
    let mark = dorinfo_node_mark(file_name)?;
    match mark.as_bytes() {
        b"0" => Some(10),
        // Only ENiGMA½ puts a small letter in a capital name, and its `a` follows `0`.
        [letter @ b'a'..=b'z'] if file_name.starts_with("DORINFO") => {
            Some(u32::from(letter - b'a') + 11)
        }
        [single] => char::from(*single).to_digit(36),
        // Icy Board and GameSrv count in decimal, Synchronet in hexadecimal.
        _ => mark.parse().or_else(|_| u32::from_str_radix(mark, 16)).ok(),
    }
}

/// The two lines of a name, such that a reader will put the same name together again.
fn split_name(name: &str) -> (&str, &str) {
    name.split_once(' ')
        .filter(|(first, last)| !stands_for_no_last_name(first, last))
        .unwrap_or((name, ""))
}

pub(super) fn write(call: &Handoff) -> Vec<u8> {
    let (sysop_first, sysop_last) = split_name(&call.sysop);
    let (first, last) = split_name(&call.name);
    dos_text(&[
        &call.bbs,
        &sysop_first,
        &sysop_last,
        &format!("COM{}", call.port()),
        &format!("{SPEED} BAUD,N,8,1"),
        &0, // network type
        &first,
        &last,
        &LOCATION,
        &u8::from(call.ansi),
        &capped(call.level),
        &capped(call.minutes_left),
        &-1, // a FOSSIL driver is in use
    ])
}
