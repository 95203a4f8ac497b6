//! One cell of the story's screen, in four bytes: every caller has a screen of them.

use serde::{Deserialize, Serialize};
use zmachine::{Colour, Style, true_colour};

const STYLES: u8 = 0x0f;
const TRANSPARENT: u8 = 0x10;
const PICTURE: u8 = 0x20;
const UNSHOWN: u8 = 0x80;
/// Where a cell has its pen's flags.
const FLAGS_SHIFT: u32 = 24;

/// Styles, and two colours by the story's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pen {
    flags: u8,
    /// The background is in the high four bits. Zero is the screen's own colour.
    colours: u8,
}

impl Pen {
    pub fn style(self) -> Style {
        Style(self.flags & STYLES)
    }

    pub fn is_reverse(self) -> bool {
        self.style().contains(Style::REVERSE)
    }

    pub fn is_fixed_pitch(self) -> bool {
        self.style().contains(Style::FIXED)
    }

    pub fn to_bits(self) -> u16 {
        u16::from_be_bytes([self.flags, self.colours])
    }

    pub fn from_bits(bits: u16) -> Self {
        let [flags, colours] = bits.to_be_bytes();
        Self { flags, colours }
    }

    /// Whether blanks leave a picture showing.
    pub fn is_transparent(self) -> bool {
        self.flags & TRANSPARENT != 0
    }

    pub fn is_picture(self) -> bool {
        self.flags & PICTURE != 0
    }

    pub fn foreground(self) -> Option<u8> {
        Some(self.colours & 15).filter(|&number| number != 0)
    }

    pub fn background(self) -> Option<u8> {
        Some(self.colours >> 4).filter(|&number| number != 0)
    }

    /// This pen with `style` in place of its styles.
    pub fn styled(self, style: Style) -> Self {
        let flags = self.flags & !STYLES | style.0 & STYLES;
        Self { flags, ..self }
    }

    /// The colours alone, as erasing leaves them.
    pub fn paper(self) -> Self {
        Self { flags: 0, ..self }
    }

    pub fn for_picture(self) -> Self {
        Self {
            flags: PICTURE,
            ..self
        }
    }

    /// This pen in other colours. `under` is the pen of the cell under the cursor.
    pub fn coloured(self, foreground: Colour, background: Colour, under: Self) -> Self {
        let number = |colour, current: Option<u8>| match colour {
            Colour::Current | Colour::Transparent => current.unwrap_or(0),
            Colour::Default => 0,
            Colour::Standard(number) => number & 15,
            Colour::True(rgb) => nearest(rgb),
            Colour::UnderCursor => under.background().unwrap_or(0),
        };
        let flags = match background {
            Colour::Current => self.flags,
            Colour::Transparent | Colour::UnderCursor => self.flags | TRANSPARENT,
            _ => self.flags & !TRANSPARENT,
        };
        let colours =
            number(background, self.background()) << 4 | number(foreground, self.foreground());
        Self { flags, colours }
    }
}

/// The number of the standard colour that is closest to a true colour.
fn nearest(rgb: u16) -> u8 {
    let distance = |other: u16| -> u16 {
        let apart = |shift: u16| (rgb >> shift & 31).abs_diff(other >> shift & 31).pow(2);
        apart(0) + apart(5) + apart(10)
    };
    let best = (2..=12).min_by_key(|&number| distance(true_colour(number)));
    best.unwrap_or(0)
}

/// A character and its pen. Stories print nothing beyond the Basic Multilingual Plane.
///
/// It is one number, with the pen in the high half, so that a row can be worked on several cells
/// at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(u16, Pen)", into = "(u16, Pen)")]
pub struct Cell(u32);

impl From<(u16, Pen)> for Cell {
    fn from((code, pen): (u16, Pen)) -> Self {
        Self(u32::from(pen.to_bits()) << 16 | u32::from(code))
    }
}

impl From<Cell> for (u16, Pen) {
    fn from(Cell(bits): Cell) -> Self {
        (bits as u16, Pen::from_bits((bits >> 16) as u16))
    }
}

impl Cell {
    const UNSHOWN: u32 = (UNSHOWN as u32) << FLAGS_SHIFT;

    pub fn new(ch: char, pen: Pen) -> Self {
        let code = u16::try_from(ch).ok().filter(|_| !ch.is_control());
        (code.unwrap_or(b'?'.into()), pen).into()
    }

    /// An erased cell.
    pub fn blank(pen: Pen) -> Self {
        Self::new(' ', pen.paper())
    }

    pub fn ch(self) -> char {
        char::from_u32(self.0 & 0xffff).unwrap_or('?')
    }

    pub fn pen(self) -> Pen {
        Pen::from_bits((self.marked(false).0 >> 16) as u16)
    }

    pub fn is_space(self) -> bool {
        self.0 as u16 == u16::from(b' ')
    }

    /// Its character, if that is ASCII and not part of a picture, nor in reverse if that counts.
    pub fn plain(self, reverse_counts: bool) -> Option<u8> {
        let reverse = if reverse_counts { Style::REVERSE.0 } else { 0 };
        let unusual = u32::from(PICTURE | reverse) << FLAGS_SHIFT | 0xff80;
        (self.0 & unusual == 0).then_some(self.0 as u8 & 0x7f)
    }

    /// Whether it differs from bare paper.
    pub fn shows(self) -> bool {
        !self.is_space() || self.pen().is_reverse()
    }

    /// Whether it has changed since the dumb frontend last printed its row.
    pub fn is_unshown(self) -> bool {
        self.0 & Self::UNSHOWN != 0
    }

    pub fn marked(self, unshown: bool) -> Self {
        Self(self.0 & !Self::UNSHOWN | if unshown { Self::UNSHOWN } else { 0 })
    }
}
