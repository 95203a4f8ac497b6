//! What the escape sequences of real terminals mean.

use super::{Key, Token};

pub(super) enum Meaning {
    Token(Token),
    /// A whole sequence that is no key of ours.
    Ignored,
    /// The sequence was cut short, and the last byte is a key of its own.
    NotASequence,
}

/// `CSI`, the parameters, and a last byte.
pub(super) fn csi(parameters: &[u8], last: u8) -> Meaning {
    let mut numbers = parameters.split(|&byte| byte == b';').map(number);
    let key = match (numbers.next().flatten(), numbers.next(), last) {
        (Some(row), Some(Some(column)), b'R') => {
            return Meaning::Token(Token::Cursor { row, column });
        }
        (Some(code), _, b'~' | b'^' | b'$') => match numbered(code) {
            Some(key) => Some(key),
            None => return Meaning::Ignored,
        },
        (Some(0), None, b'n') => return Meaning::Ignored,
        (Some(_), None, _) => None,
        _ if parameters.is_empty() => lettered(last),
        // With a modifier, as in Ctrl-Left.
        (Some(1), Some(_), _) if shifted(last).is_some() => shifted(last),
        (_, _, b'@'..=b'~') => return Meaning::Ignored,
        _ => None,
    };
    key.map_or(Meaning::NotASequence, |key| Meaning::Token(Token::Key(key)))
}

/// `ESC O` and one byte.
pub(super) fn shifted(last: u8) -> Option<Key> {
    match last {
        b'P'..=b'S' => Some(Key::F(last - b'P' + 1)),
        b't' => Some(Key::F(5)),
        b'M' => Some(Key::Enter),
        b'A'..=b'H' => lettered(last),
        _ => None,
    }
}

fn lettered(last: u8) -> Option<Key> {
    Some(match last {
        b'A' => Key::Up,
        b'B' => Key::Down,
        b'C' => Key::Right,
        b'D' => Key::Left,
        b'H' => Key::Home,
        b'F' | b'K' => Key::End,
        b'V' => Key::PageUp,
        b'U' => Key::PageDown,
        b'@' => Key::Insert,
        b'Z' => Key::BackTab,
        _ => return None,
    })
}

fn numbered(code: usize) -> Option<Key> {
    Some(match u8::try_from(code).ok()? {
        1 | 7 => Key::Home,
        2 => Key::Insert,
        3 => Key::Delete,
        4 | 8 => Key::End,
        5 => Key::PageUp,
        6 => Key::PageDown,
        code @ 11..=15 => Key::F(code - 10),
        code @ 17..=21 => Key::F(code - 11),
        code @ 23..=24 => Key::F(code - 12),
        _ => return None,
    })
}

fn number(digits: &[u8]) -> Option<usize> {
    str::from_utf8(digits).ok()?.parse().ok()
}
