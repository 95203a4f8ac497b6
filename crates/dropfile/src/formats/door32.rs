//! DOOR32.SYS: 11 lines, with the descriptor of an inherited socket.

use crate::error::Problem;
use crate::fields::{self, Line, Lines};
use crate::handoff::{SPEED, capped, dos_text};
use crate::{Caller, Channel, Format, Handoff};

const LOCAL: u8 = 0;
const SERIAL: u8 = 1;
const SOCKET: u8 = 2;

pub(super) fn parse(lines: &Lines) -> Result<Caller, Problem> {
    let kind = lines.require(Line(1, "connection type"), "0, 1 or 2", |value| {
        value.parse().ok().filter(|&kind: &u8| kind <= SOCKET)
    })?;
    let alias = lines.text(7);
    let name = lines.name_or(Line(6, "caller's name"), alias.as_ref())?;
    if lines.count() > 11 {
        // With a line too many above it, the level's place is taken by the alias.
        lines.number(Line(8, "security level"))?;
    }
    let software = lines.get(4);
    let time = lines.number(Line(9, "minutes left"))?;
    // WWIV writes seconds here.
    let minutes = time / if is_from(software, "WWIV") { 60 } else { 1 };
    Ok(Caller {
        alias,
        minutes_left: fields::time_limit(minutes, is_from(software, "Icy Board")),
        level: fields::level(lines.get(8)),
        ansi: lines.emulation(10)?,
        node: lines.node(11)?,
        speed: fields::speed(lines.get(3)),
        socket: lines.get(2).parse().ok().filter(|_| kind == SOCKET),
        bbs: lines.text(4),
        ..Caller::named(Format::Door32, name)
    })
}

/// Whether line 4 is this program's name and version. ENiGMA½ puts the board's name
/// there, which may well start with the name of a program.
fn is_from(software: &str, program: &str) -> bool {
    software.strip_prefix(program).is_some_and(|rest| {
        let version = rest.trim_start_matches([' ', 'v']);
        version.chars().next().is_none_or(|ch| ch.is_ascii_digit())
    })
}

/// Whether line 4 names a BBS that is known to read nothing back after a door.
pub(crate) fn takes_nothing_back(lines: &Lines) -> bool {
    ["Mystic", "WWIV", "Icy Board", "Talisman", "GameSrv"]
        .iter()
        .any(|program| is_from(lines.get(4), program))
}

pub(super) fn write(call: &Handoff) -> Vec<u8> {
    let (kind, handle) = match call.channel {
        Channel::Stdio => (LOCAL, 0),
        Channel::Com(_) => (SERIAL, i32::from(call.port())),
        Channel::Socket(descriptor) => (SOCKET, descriptor),
    };
    dos_text(&[
        &kind,
        &handle,
        &SPEED,
        &concat!("doorsrv ", env!("CARGO_PKG_VERSION")),
        &capped(call.user_number),
        &call.name,
        &call.name, // alias
        &capped(call.level),
        &capped(call.minutes_left),
        &u8::from(call.ansi),
        &capped(call.node),
    ])
}
