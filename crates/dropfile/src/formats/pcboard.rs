//! PCBOARD.SYS: a packed little-endian record of 128 bytes, or of 144 and more.

use std::ops::Range;

use crate::error::{Fault, Field, Problem};
use crate::fields::{self, tidy};
use crate::handoff::{NO_PASSWORD, SPEED, capped};
use crate::{Caller, Format, Handoff};

const GRAPHICS: usize = 11;
const PORT_SPEED: Range<usize> = 13..18;
const CONNECT_SPEED: Range<usize> = 18..23;
const USER_NUMBER: usize = 23;
const FIRST_NAME: Range<usize> = 25..40;
const PASSWORD: Range<usize> = 40..52;
const LOGON_MINUTE: usize = 52;
const LOGON_TIME: Range<usize> = 56..61;
const ALLOWANCE: usize = 61;
const CREDIT: usize = 78;
const LANGUAGE: Range<usize> = 80..84;
const NAME: Range<usize> = 84..109;
const MINUTES_LEFT: usize = 109;
const NODE: usize = 111;
const EVENT_TIME: Range<usize> = 112..117;
const EVENT_FLAGS: Range<usize> = 117..121;
const PORT: usize = 125;
const ANSI: usize = 128;
const COUNTRY: usize = 129;
const CODE_PAGE: usize = 131;
const YES_NO_KEYS: Range<usize> = 133..135;

const VERSION_14_LENGTH: usize = 128;
const VERSION_15_LENGTH: usize = 144;
/// In the node's byte: the real number follows the record.
const WIDE_NODE: u8 = 255;

/// Where a compiler that aligns 16-bit fields adds bytes, as it did for older WWIVs.
const PADDINGS: [&[usize]; 3] = [&[], &[23, 53, 63, 79, 113], &[23]];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Writer {
    PcBoard,
    Synchronet,
    Wwiv,
    IcyBoard,
}

/// A record of at least 128 bytes, with every field in its proper place.
struct Record(Vec<u8>);

impl Record {
    fn new(bytes: &[u8]) -> Result<Self, Problem> {
        check_length(bytes)?;
        let unpadded = |padding: &[usize]| {
            let kept = (0..bytes.len()).filter(|at| !padding.contains(at));
            Self(kept.map(|at| bytes[at]).collect())
        };
        let record = PADDINGS.into_iter().map(unpadded).find(Self::is_in_place);
        record.ok_or_else(|| {
            let (field, what) = match is_time(&bytes[LOGON_TIME]) {
                true => (EVENT_TIME, "event time"),
                false => (LOGON_TIME, "logon time"),
            };
            damaged(field.start, what, Fault::Expected("HH:MM"))
        })
    }

    /// The two times lie either side of the name, so they show whether it has moved.
    fn is_in_place(&self) -> bool {
        self.0.len() >= VERSION_14_LENGTH
            && is_time(&self.0[LOGON_TIME])
            && is_time(&self.0[EVENT_TIME])
    }

    fn text(&self, field: Range<usize>) -> String {
        let mut parts = self.0[field].split(|&byte| byte == 0);
        text::cp437::decode(parts.next().unwrap_or_default().trim_ascii())
    }

    fn word(&self, offset: usize) -> [u8; 2] {
        [self.0[offset], self.0[offset + 1]]
    }

    fn writer(&self) -> Writer {
        let connection = self.text(CONNECT_SPEED);
        let is_local = connection.eq_ignore_ascii_case("local");
        if matches!(self.0.get(ANSI), Some(b'0' | b'1')) {
            Writer::Wwiv
        } else if is_local && self.0.len() == 148 && self.0[PORT] < b' ' {
            Writer::IcyBoard
        } else if !is_local && connection.starts_with(char::is_alphabetic) {
            // It names the protocol, such as `Telne`, in place of a speed.
            Writer::Synchronet
        } else {
            Writer::PcBoard
        }
    }

    fn name(&self) -> Result<String, Problem> {
        if is_blank(self.0[FIRST_NAME.start]) {
            return Err(damaged(FIRST_NAME.start, "first name", Fault::Blank));
        }
        tidy(&self.text(NAME)).ok_or(damaged(NAME.start, "caller's name", Fault::Blank))
    }

    fn minutes_left(&self) -> Option<i64> {
        let word = self.word(MINUTES_LEFT);
        match self.writer() {
            // Seconds, which overflow into the sign bit.
            Writer::Wwiv => Some(i64::from(u16::from_le_bytes(word) / 60)),
            writer => {
                fields::time_limit(i16::from_le_bytes(word).into(), writer == Writer::IcyBoard)
            }
        }
    }

    fn node(&self) -> Option<u32> {
        let node = match self.0[NODE] {
            WIDE_NODE => self.wide_node().unwrap_or(WIDE_NODE.into()),
            node => node.into(),
        };
        match (self.writer(), node) {
            (Writer::IcyBoard, _) => Some(node + 1),
            // A board with one node writes a zero or a space.
            (_, 0) | (Writer::PcBoard, 32) => None,
            _ => Some(node),
        }
    }

    /// The last two bytes, or with some builds of PCBoard the two before the last four.
    fn wide_node(&self) -> Option<u32> {
        [self.0.len() - 2, self.0.len() - 6]
            .into_iter()
            .filter(|&offset| offset >= VERSION_15_LENGTH)
            .map(|offset| u32::from(u16::from_le_bytes(self.word(offset))))
            .find(|&node| node >= WIDE_NODE.into())
    }

    fn speed(&self) -> Option<u32> {
        [PORT_SPEED, CONNECT_SPEED]
            .into_iter()
            .find_map(|field| fields::speed(&self.text(field)))
            .map(|speed| if speed == 11520 { 115_200 } else { speed })
    }

    /// An ASCII digit, or from Icy Board a plain number.
    fn port(&self) -> Option<u8> {
        match self.0[PORT] {
            digit @ b'1'..=b'9' => Some(digit - b'0'),
            number @ 1..=9 => Some(number),
            _ => None,
        }
    }
}

fn damaged(offset: usize, what: &'static str, fault: Fault) -> Problem {
    Problem::Damaged(Field::Offset(offset, what), fault)
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, 0 | b' ')
}

fn is_time(field: &[u8]) -> bool {
    field[2] == b':' || field.iter().copied().all(is_blank)
}

fn check_length(bytes: &[u8]) -> Result<(), Problem> {
    let (offset, what) = match bytes.len() {
        length if length < NAME.end => (NAME.start, "caller's name"),
        length if length < NODE => (MINUTES_LEFT, "minutes left"),
        length if length < VERSION_14_LENGTH => (length, "rest of the 128-byte record"),
        _ => return Ok(()),
    };
    Err(damaged(offset, what, Fault::CutShort))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Caller, Problem> {
    let record = Record::new(bytes)?;
    let name = record.name()?;
    let graphics = record.0[GRAPHICS].to_ascii_uppercase();
    if !b"YN7".contains(&graphics) {
        return Err(damaged(GRAPHICS, "graphics", Fault::Expected("Y, N or 7")));
    }
    let (ansi, seven_bit) = match (record.writer(), record.0.get(ANSI)) {
        // To Synchronet, graphics means the IBM characters.
        (Writer::Synchronet, Some(&ansi)) => (ansi != 0, graphics != b'Y'),
        _ => (graphics == b'Y', graphics == b'7'),
    };
    Ok(Caller {
        node: record.node(),
        minutes_left: record.minutes_left(),
        ansi,
        seven_bit,
        speed: record.speed(),
        port: record.port(),
        ..Caller::named(Format::PcBoard, name)
    })
}

/// The same file with more credit minutes, unless its writer would not read them back.
pub(crate) fn with_credit(bytes: &[u8], minutes: u16) -> Option<Vec<u8>> {
    let mut record = Record::new(bytes).ok()?;
    if record.writer() != Writer::PcBoard || record.0 != bytes {
        return None;
    }
    let credit = i16::from_le_bytes(record.word(CREDIT)).saturating_add_unsigned(minutes);
    put_word(&mut record.0, CREDIT, credit);
    Some(record.0)
}

fn put_word(record: &mut [u8], offset: usize, value: i16) {
    record[offset..offset + 2].copy_from_slice(&value.to_le_bytes());
}

fn put_text(record: &mut [u8], field: Range<usize>, value: &str) {
    let padded = format!("{value:0$.0$}", field.len());
    record[field].copy_from_slice(&text::cp437::encode(&padded));
}

pub(super) fn write(call: &Handoff) -> Vec<u8> {
    let mut record = vec![0; VERSION_15_LENGTH];
    let first_name = call.name.split(' ').next().unwrap_or_default();
    let graphics = if call.ansi { "YU" } else { "NU" };
    for (field, value) in [
        // Display on; printer, bell and alarm off; no sysop flag; error correction on.
        (0..GRAPHICS, "-1 0 0 0 -1"),
        // Graphics, and not available for chat.
        (GRAPHICS..PORT_SPEED.start, graphics),
        (PORT_SPEED, SPEED),
        (CONNECT_SPEED, SPEED),
        (FIRST_NAME, first_name),
        (PASSWORD, NO_PASSWORD),
        (LOGON_TIME, &call.time()),
        (LANGUAGE, ""),
        (NAME, &call.name),
        (EVENT_TIME, "00:00"),
        (EVENT_FLAGS, " 0"),
        (YES_NO_KEYS, "YN"),
    ] {
        put_text(&mut record, field, value);
    }
    for (offset, value) in [
        (USER_NUMBER, call.user_number),
        (LOGON_MINUTE, call.seconds_since_midnight() / 60),
        (ALLOWANCE, call.minutes_left),
        (MINUTES_LEFT, call.minutes_left),
        (COUNTRY, 1),
        (CODE_PAGE, 437),
    ] {
        put_word(&mut record, offset, capped(value));
    }
    record[NODE] = u8::try_from(call.node).unwrap_or(WIDE_NODE);
    record[PORT] = b'0' + call.port().min(9);
    record[ANSI] = call.ansi.into();
    if record[NODE] == WIDE_NODE {
        record.extend(capped(call.node).to_le_bytes());
    }
    record
}
