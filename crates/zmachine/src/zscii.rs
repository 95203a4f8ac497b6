//! ZSCII, the Z-machine's character set, to and from Unicode and the keyboard.

pub const NEWLINE: u8 = 13;
const FIRST_EXTRA: u8 = 155;
const MAX_EXTRAS: usize = 97;
const DEFAULT_EXTRAS: &str =
    "äöüÄÖÜß»«ëïÿËÏáéíóúýÁÉÍÓÚÝàèìòùÀÈÌÒÙâêîôûÂÊÎÔÛåÅøØãñõÃÑÕæÆçÇþðÞÐ£œŒ¡¿";

/// A key that a story can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A printable character.
    Char(char),
    /// Enter, or Return.
    Enter,
    /// Backspace, or Delete.
    Backspace,
    /// Escape.
    Escape,
    /// Cursor up.
    Up,
    /// Cursor down.
    Down,
    /// Cursor left.
    Left,
    /// Cursor right.
    Right,
    /// F1 to F12.
    Function(u8),
    /// 0 to 9 on the keypad.
    Keypad(u8),
}

impl Key {
    /// The key that has this code, if it is one of those that can end a line early.
    pub fn terminator(code: u8) -> Option<Self> {
        Some(match code {
            129..=132 => [Self::Up, Self::Down, Self::Left, Self::Right][usize::from(code - 129)],
            133..=144 => Self::Function(code - 132),
            145..=154 => Self::Keypad(code - 145),
            _ => return None,
        })
    }
}

/// A story's characters: ASCII, and up to 97 more of its own choice.
#[derive(Clone, Debug)]
pub struct Charset {
    extras: Vec<char>,
}

impl Default for Charset {
    fn default() -> Self {
        let extras = DEFAULT_EXTRAS.chars().collect();
        Self { extras }
    }
}

impl Charset {
    /// From the code points in a story's Unicode table.
    pub(crate) fn new(table: impl Iterator<Item = u16>) -> Self {
        let extras = table.take(MAX_EXTRAS).map(printable).collect();
        Self { extras }
    }

    /// The character that a code prints, if it prints one.
    #[inline]
    pub fn to_char(&self, code: u8) -> Option<char> {
        match code {
            32..=126 => Some(code.into()),
            NEWLINE => Some('\n'),
            // The tab and the sentence space of version 6.
            9 | 11 => Some(' '),
            FIRST_EXTRA.. => self.extras.get(usize::from(code - FIRST_EXTRA)).copied(),
            _ => None,
        }
    }

    /// The code of a printable character, if the story has it.
    pub fn to_zscii(&self, c: char) -> Option<u8> {
        if matches!(c, ' '..='~') {
            return Some(c as u8);
        }
        let index = self.extras.iter().position(|&extra| extra == c)?;
        Some(FIRST_EXTRA + index as u8)
    }

    /// The code of a key, if the story can read it.
    pub fn key_code(&self, key: Key) -> Option<u8> {
        match key {
            Key::Char(c) => self.to_zscii(c),
            Key::Enter => Some(NEWLINE),
            Key::Backspace => Some(8),
            Key::Escape => Some(27),
            _ => (129..FIRST_EXTRA).find(|&code| Key::terminator(code) == Some(key)),
        }
    }
}

/// The character at a code point, or `?` for one that could upset a terminal.
pub fn printable(code_point: u16) -> char {
    char::from_u32(code_point.into())
        .filter(|c| !c.is_control())
        .unwrap_or('?')
}
