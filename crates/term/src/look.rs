//! What a terminal can show.

use serde::{Deserialize, Serialize};

/// How much a terminal can do with its screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Display {
    /// Cursor addressing and sixteen colours.
    Color,
    /// Cursor addressing, bold and reverse video.
    Mono,
    /// No escape codes at all.
    Plain,
}

/// How a terminal encodes characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Charset {
    Cp437,
    Utf8,
    Ascii,
}

impl Charset {
    /// Appends `ch`, or the nearest thing to it. A control character never gets through.
    #[inline]
    pub fn encode(self, ch: char, out: &mut Vec<u8>) {
        match self {
            _ if matches!(ch, ' '..='~') => out.push(ch as u8),
            _ if ch.is_control() => out.push(b'?'),
            // CP437 has this at 255, which is a command to a telnet layer further down the line.
            _ if ch == '\u{a0}' => out.push(b' '),
            Self::Utf8 => out.extend_from_slice(ch.encode_utf8(&mut [0; 4]).as_bytes()),
            Self::Cp437 => out.push(text::cp437::from_char(ch).unwrap_or_else(|| text::ascii(ch))),
            Self::Ascii => out.push(text::ascii(ch)),
        }
    }
}

/// A display and a character set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    pub display: Display,
    pub charset: Charset,
}

impl Look {
    /// What every terminal understands.
    pub const PLAIN: Self = Self::new(Display::Plain, Charset::Ascii);
    /// What a BBS terminal understands.
    pub const ANSI: Self = Self::new(Display::Color, Charset::Cp437);

    pub const fn new(display: Display, charset: Charset) -> Self {
        Self { display, charset }
    }

    pub fn is_plain(self) -> bool {
        self.display == Display::Plain
    }

    pub fn has_color(self) -> bool {
        self.display == Display::Color
    }

    /// Whether box and block characters show as themselves.
    pub fn has_blocks(self) -> bool {
        self.charset != Charset::Ascii
    }

    /// Whether pictures made of coloured blocks can be shown.
    pub fn has_color_blocks(self) -> bool {
        self.has_color() && self.has_blocks()
    }
}

/// Columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    /// The size that doors are designed for.
    pub const STANDARD: Self = Self::new(80, 24);
    /// The smallest window that every page is laid out for.
    pub const SMALLEST: Self = Self::new(32, 12);
    /// The largest size that is used, whatever a terminal claims.
    pub const MAX: Self = Self::new(255, 128);

    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// A size that a terminal reported. Zero means that it does not know.
    pub fn reported(width: usize, height: usize) -> Option<Self> {
        (width > 0 && height > 0).then(|| Self { width, height }.within(Self::MAX))
    }

    /// Whether `other` fits in this size.
    pub fn holds(self, other: Self) -> bool {
        self.within(other) == other
    }

    /// The part of this size that fits in `other`.
    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self::new(self.width.min(other.width), self.height.min(other.height))
    }
}
