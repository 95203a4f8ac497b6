//! Drop files laid out as BBSes write them, all for Pat Example with 45 minutes left.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use dropfile::Caller;
use proptest::test_runner::{Config, RngSeed};

pub const PASSWORD: &str = "SWORDFISH";

/// A text drop file: its name, and its lines with `|` between them.
#[derive(Clone)]
pub struct Text {
    pub name: &'static str,
    pub lines: Vec<String>,
}

impl Text {
    pub fn new(name: &'static str, lines: &str) -> Self {
        let lines = lines.split('|').map(str::to_owned).collect();
        Self { name, lines }
    }

    pub fn with(mut self, line: usize, value: &str) -> Self {
        self.lines[line - 1] = value.to_owned();
        self
    }

    pub fn without(mut self, line: usize) -> Self {
        self.lines.remove(line - 1);
        self
    }

    pub fn first(mut self, lines: usize) -> Self {
        self.lines.truncate(lines);
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        (self.lines.join("\r\n") + "\r\n").into_bytes()
    }

    /// The file in each encoding and with each line end that an editor might give it.
    pub fn savings(&self) -> Vec<Vec<u8>> {
        let dos = self.lines.join("\r\n");
        let wide = |order: fn(u16) -> [u8; 2]| {
            let marked = format!("\u{feff}{dos}\r\n");
            marked.encode_utf16().flat_map(order).collect()
        };
        vec![
            self.lines.join("\n").into_bytes(),
            self.lines.join("\r").into_bytes(),
            self.lines.join("\r\r\n").into_bytes(),
            dos.replacen("\r\n", "\n", 3).into_bytes(),
            format!("\u{feff}{dos}\r\n\r\n").into_bytes(),
            text::cp437::encode(&format!("{dos}\r\n\x1a")),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ]
    }

    pub fn caller(&self) -> Caller {
        caller(self.name, &self.bytes())
    }

    pub fn error(&self) -> String {
        error(self.name, &self.bytes())
    }
}

pub fn caller(name: &str, bytes: &[u8]) -> Caller {
    dropfile::parse(Path::new(name), bytes).unwrap()
}

pub fn error(name: &str, bytes: &[u8]) -> String {
    let result = dropfile::parse(Path::new(name), bytes);
    result.unwrap_err().to_string()
}

pub fn door_sys() -> Text {
    Text::new(
        "DOOR.SYS",
        "COM2:|14400|8|3|57600|Y|N|Y|Y|Pat Example|Springfield|555-0100|555-0101|SWORDFISH|50|12|\
         03/01/26|2700|45|GR|25|N|1,2|1|12/31/99|7|Z|0|0|0|9999|01/01/80|C:\\BBS|C:\\GEN|\
         The Sysop|Patch|00:00|Y|N|Y|7|10|03/01/26|20:15|19:00|99|0|0|0||4|2",
    )
}

pub fn dorinfo() -> Text {
    Text::new(
        "DORINFO1.DEF",
        "The Attic|The|Sysop|COM2|57600 BAUD,N,8,1|0|Pat|Example|Springfield|1|50|45|-1",
    )
}

pub fn callinfo() -> Text {
    Text::new(
        "CALLINFO.BBS",
        "Pat Example|3|Springfield|50|45|COLOR|SWORDFISH|7|2|20:15|20:15 03/01/26|AB|0|9|0|999|\
         555-0100|03/01/26 19:00|NOVICE|Zmodem|03/01/26|12|25|0|0|0|8|REMOTE|COM2|01/01/80|57600|\
         TRUE|Normal Connection|03/01/26 20:15|3|1",
    )
}

pub fn door32() -> Text {
    Text::new(
        "DOOR32.SYS",
        "2|9|57600|Synchronet 3.21a|7|Pat Example|Patch|50|45|1|3",
    )
}

pub fn chain() -> Text {
    Text::new(
        "CHAIN.TXT",
        "7|Patch|Pat Example||30|F|  10.00|03/01/26|80|25|50|0|0|1|1|   2712.58|C:\\GFILES\\|\
         C:\\DATA\\|260301.LOG|57600|2|The Attic|The Sysop|72900|120|0|0|0|0|8N1",
    )
}

pub fn texts() -> [Text; 5] {
    [door_sys(), dorinfo(), callinfo(), door32(), chain()]
}

/// A version 15 PCBOARD.SYS with 10 credit minutes, changed at the given offsets.
pub fn pcboard(changes: &[(usize, &[u8])]) -> Vec<u8> {
    let standard: [(usize, &[u8]); 7] = [
        (0, b"-1 0 0 0 -1YA5760014400\x07\0"),
        (25, b"Pat            SWORDFISH   "),
        (56, b"20:15\x3c\0"),
        (78, b"\x0a\0    Pat Example              "),
        (109, b"\x2d\0\x0300:00 0  "),
        (125, b"2"),
        (128, b"\x01"),
    ];
    let mut record = vec![0; 144];
    for &(offset, bytes) in standard.iter().chain(changes) {
        record.resize(record.len().max(offset + bytes.len()), 0);
        record[offset..offset + bytes.len()].copy_from_slice(bytes);
    }
    record
}

/// Writes a file, dated `second` seconds after a fixed moment.
pub fn save(folder: &Path, name: &str, bytes: &[u8], second: u64) -> PathBuf {
    let path = folder.join(name);
    fs::write(&path, bytes).unwrap();
    let moment = SystemTime::UNIX_EPOCH + Duration::new(1_700_000_000 + second, 123_456_000);
    File::open(&path).unwrap().set_modified(moment).unwrap();
    path
}

pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
