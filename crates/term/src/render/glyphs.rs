//! The bytes that print a cell's character, worked out once for all the usual ones.

use std::sync::LazyLock;

use super::Snippet;
use crate::{Cell, Charset};

/// The bytes of each usual character in one character set.
#[derive(Debug)]
pub(super) struct Glyphs {
    charset: Charset,
    usual: [Snippet; Cell::USUAL_CHARACTERS],
}

impl Glyphs {
    pub fn of(charset: Charset) -> &'static Self {
        static CP437: LazyLock<Glyphs> = LazyLock::new(|| Glyphs::new(Charset::Cp437));
        static UTF8: LazyLock<Glyphs> = LazyLock::new(|| Glyphs::new(Charset::Utf8));
        static ASCII: LazyLock<Glyphs> = LazyLock::new(|| Glyphs::new(Charset::Ascii));
        match charset {
            Charset::Cp437 => &CP437,
            Charset::Utf8 => &UTF8,
            Charset::Ascii => &ASCII,
        }
    }

    fn new(charset: Charset) -> Self {
        let usual = std::array::from_fn(|number| {
            let mut bytes = Vec::new();
            charset.encode(Cell::character(number), &mut bytes);
            Snippet::new(&bytes)
        });
        Self { charset, usual }
    }

    /// Appends what [`Charset::encode`] would for the cell's character.
    #[inline]
    pub fn encode(&self, cell: Cell, out: &mut Vec<u8>) {
        match self.usual.get(cell.number()) {
            Some(glyph) => glyph.push(out),
            None => self.encode_rare(cell, out),
        }
    }

    #[cold]
    #[inline(never)]
    fn encode_rare(&self, cell: Cell, out: &mut Vec<u8>) {
        self.charset.encode(cell.ch(), out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Style;

    #[test]
    fn every_character_gets_the_bytes_that_its_charset_gives_it() {
        for charset in [Charset::Cp437, Charset::Utf8, Charset::Ascii] {
            for cell in ('\0'..='\u{2fff}').map(|ch| Cell::new(ch, Style::BOLD)) {
                let (mut quick, mut plain) = (b"before".to_vec(), b"before".to_vec());
                Glyphs::of(charset).encode(cell, &mut quick);
                charset.encode(cell.ch(), &mut plain);
                assert_eq!(quick, plain, "{cell:?}");
            }
        }
    }
}
