//! CHAIN.TXT: WWIV's 30 lines or more. It has no node.

use crate::error::Problem;
use crate::fields::{self, Line, Lines};
use crate::handoff::{SPEED, capped, dos_text};
use crate::{Caller, Format, Handoff};

pub(super) fn parse(lines: &Lines) -> Result<Caller, Problem> {
    let alias = lines.text(2);
    let name = lines.name_or(Line(3, "caller's name"), alias.as_ref())?;
    let ansi = lines.require(Line(14, "graphics"), "0 or 1", |value| match value {
        "0" => Some(false),
        "1" => Some(true),
        _ => None,
    })?;
    let seconds = lines.number(Line(16, "seconds left"))?;
    // Lines 11 to 16 are all numbers, so only this one shows that they have slipped down.
    lines.require(Line(17, "text folder"), "a path", |value| {
        fields::number(value).is_none().then_some(())
    })?;
    // Icy Board gives the log name from the format's description, and whole minutes.
    let is_unlimited = lines.get(19) == "890519.LOG" && lines.get(16) == "0";
    Ok(Caller {
        alias,
        minutes_left: fields::time_limit(seconds / 60, is_unlimited),
        level: fields::level(lines.get(11)),
        ansi,
        seven_bit: lines.get(30).starts_with('7'),
        rows: fields::rows(lines.get(10)),
        speed: fields::speed(lines.get(31)).or_else(|| fields::speed(lines.get(20))),
        port: fields::port(lines.get(21)),
        bbs: lines.text(22),
        sysop: lines.text(23),
        ..Caller::named(Format::Chain, name)
    })
}

pub(super) fn write(call: &Handoff) -> Vec<u8> {
    dos_text(&[
        &capped(call.user_number),
        &call.name, // alias
        &call.name,
        &"",  // radio call sign
        &21,  // age
        &"M", // sex; doors take only M or F
        &0,   // gold
        &call.date(),
        &capped(call.columns),
        &capped(call.rows),
        &capped(call.level),
        &0, // co-sysop
        &0, // sysop
        &u8::from(call.ansi),
        &1, // remote
        &capped(call.seconds_left()),
        &".\\", // text folder
        &".\\", // data folder
        &"DOOR.LOG",
        &SPEED,
        &call.port(),
        &call.bbs,
        &call.sysop,
        // Not capped: WWIV itself passes 32767 here every morning.
        &call.seconds_since_midnight(),
        &0, // seconds online
        &0, // KB uploaded
        &0, // files uploaded
        &0, // KB downloaded
        &0, // files downloaded
        &"8N1",
        &SPEED,
        &0, // WWIVnet system number
    ])
}
