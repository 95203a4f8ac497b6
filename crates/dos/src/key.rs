//! The keys of the machine's own keyboard, which is the sysop's and never the caller's.

use text::cp437;

use crate::chips::Stroke;

/// The characters of a US keyboard, in order of scan code, without Shift and with it.
const PLAIN: &[u8] = b"\0\x1b1234567890-=\x08\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0\0\0 ";
const SHIFTED: &[u8] = b"\0\0!@#$%^&*()_+\0\0QWERTYUIOP{}\0\0ASDFGHJKL:\"~\0|ZXCVBNM<>?";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A character of CP437. Enter is `\r`, Backspace is `\x08` and Ctrl-A is `\x01`.
    Char(char),
    /// A letter or digit with Alt.
    Alt(char),
    /// F1 to F12.
    Function(u8),
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    BackTab,
    /// Any other key, as INT 16 reports it.
    Raw {
        scan: u8,
        character: u8,
    },
}

impl Key {
    pub(crate) fn stroke(self) -> Option<Stroke> {
        let (scan, character) = match self {
            Self::Char(ch) => {
                let byte = cp437::from_char(ch)?;
                let letter = (byte < b' ').then_some(byte | 0x60);
                (
                    scan_code(byte).or(letter.and_then(scan_code)).unwrap_or(0),
                    byte,
                )
            }
            Self::Alt(ch) if ch.is_ascii_digit() => (scan_code(ch as u8)? + 0x76, 0),
            Self::Alt(ch) => (scan_code(cp437::from_char(ch)?)?, 0),
            Self::Function(number @ 1..=10) => (0x3A + number, 0),
            Self::Function(number @ 11..=12) => (0x7A + number, 0),
            Self::Function(_) => return None,
            Self::Up => (0x48, 0),
            Self::Down => (0x50, 0),
            Self::Left => (0x4B, 0),
            Self::Right => (0x4D, 0),
            Self::Home => (0x47, 0),
            Self::End => (0x4F, 0),
            Self::PageUp => (0x49, 0),
            Self::PageDown => (0x51, 0),
            Self::Insert => (0x52, 0),
            Self::Delete => (0x53, 0),
            Self::BackTab => (0x0F, 0),
            Self::Raw { scan, character } => (scan, character),
        };
        Some(Stroke { scan, character })
    }
}

fn scan_code(byte: u8) -> Option<u8> {
    let find = |row: &[u8]| row.iter().position(|&other| other == byte);
    find(PLAIN).or_else(|| find(SHIFTED)).map(|at| at as u8)
}
