//! One character and its style, packed so that the usual ones fit in two bytes.

use crate::Style;

/// A style takes this many bits, and the character's number takes the rest.
const STYLE_BITS: u32 = 7;
/// Latin-1 characters are their own numbers. Boxes, blocks and shapes take the next 256.
const SHAPES: u32 = 0x2500;
/// The signs of CP437 that pages are likely to draw take the numbers of control characters,
/// which no cell holds.
const MARKS: [char; 4] = ['∙', '√', '≈', '≡'];
/// What is added to any other character.
const RARE: u32 = 0x200;

/// One character and its style.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell(pub(crate) u32);

impl Cell {
    pub const BLANK: Self = Self::pack(' ' as u32, Style::NORMAL);
    /// The characters that fit in two bytes have the numbers below this.
    pub(crate) const USUAL_CHARACTERS: usize = RARE as usize;

    /// A character that is not exactly one cell wide becomes its nearest ASCII.
    #[inline]
    pub fn new(ch: char, style: Style) -> Self {
        match ch {
            // All blanks on one background are equal, so that they are not sent again.
            ' ' => Self::pack(ch.into(), style.for_blank()),
            '!'..='~' => Self::pack(ch.into(), style),
            '\u{2500}'..='\u{259f}' => Self::pack(u32::from(ch) - SHAPES + 0x100, style),
            _ => Self::unusual(ch, style),
        }
    }

    fn unusual(ch: char, style: Style) -> Self {
        if !text::is_narrow(ch) {
            return Self::new(char::from(text::ascii(ch)), style);
        }
        let number = match u32::from(ch) {
            code @ ..0x100 => code,
            code @ SHAPES..0x2600 => code - SHAPES + 0x100,
            code => (MARKS.iter().position(|&mark| mark == ch)).map_or(code + RARE, |at| at as u32),
        };
        Self::pack(number, style)
    }

    const fn pack(number: u32, style: Style) -> Self {
        Self(number << STYLE_BITS | style.0 as u32)
    }

    #[inline]
    pub fn ch(self) -> char {
        Self::character(self.number())
    }

    /// The number of its character.
    #[inline]
    pub(crate) fn number(self) -> usize {
        (self.0 >> STYLE_BITS) as usize
    }

    #[inline]
    pub(crate) fn is_space(self) -> bool {
        self.number() == Self::BLANK.number()
    }

    /// The character that has this number.
    #[inline]
    pub(crate) fn character(number: usize) -> char {
        let code = match number as u32 {
            number @ ..0x20 => return MARKS.get(number as usize).copied().unwrap_or('?'),
            number @ 0x20..0x100 => number,
            number @ 0x100..RARE => number - 0x100 + SHAPES,
            number => number - RARE,
        };
        char::from_u32(code).unwrap_or('?')
    }

    #[inline]
    pub fn style(self) -> Style {
        Style(self.0 as u8 & ((1 << STYLE_BITS) - 1))
    }
}

impl std::fmt::Debug for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Cell({:?}, {:?})", self.ch(), self.style())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Color;

    #[test]
    fn every_narrow_character_and_every_style_come_back_as_they_went_in() {
        let style = Color::White.on(Color::Gray);
        for ch in ('!'..='\u{1ffff}').filter(|&ch| text::is_narrow(ch)) {
            let cell = Cell::new(ch, style);
            assert_eq!((cell.ch(), cell.style()), (ch, style));
        }
        for index in 0..=255 {
            let style = Color::from_index(index).on(Color::from_index(index >> 4));
            assert_eq!(Cell::new('▓', style).style(), style);
        }
    }
}
