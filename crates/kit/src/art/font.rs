//! The fonts of large lettering. Each line of a font's file is a character and its rows of pixels.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The columns that a space takes, or a character that the font lacks.
const SPACE: usize = 3;

pub(super) static LARGE: LazyLock<Font> = LazyLock::new(|| Font::read(include_str!("font.txt")));
pub(super) static SMALL: LazyLock<Font> =
    LazyLock::new(|| Font::read(include_str!("font-small.txt")));

/// A column and a row.
pub(super) type Pixel = (usize, usize);

pub(super) struct Font(BTreeMap<u8, Glyph>);

struct Glyph {
    pixels: Vec<Pixel>,
    shadow: Vec<Pixel>,
    /// With the gap after it.
    width: usize,
}

impl Glyph {
    fn read(rows: &str) -> Self {
        let rows = Vec::from_iter(rows.split(' '));
        let in_row =
            |(y, row): (usize, &&str)| Vec::from_iter(row.match_indices('#').map(|(x, _)| (x, y)));
        let pixels = Vec::from_iter(rows.iter().enumerate().flat_map(in_row));
        Self {
            shadow: shadow_of(&pixels),
            pixels,
            width: rows[0].len() + 1,
        }
    }
}

/// Where the shadow falls. It stays out from between a letter's strokes, which it would clog.
fn shadow_of(pixels: &[Pixel]) -> Vec<Pixel> {
    let is_outside = |&(x, y): &Pixel| {
        let in_row = || pixels.iter().filter(|pixel| pixel.1 == y);
        let in_column = || pixels.iter().filter(|pixel| pixel.0 == x);
        let across = in_row().any(|pixel| pixel.0 < x) && in_row().any(|pixel| pixel.0 > x);
        let down = in_column().any(|pixel| pixel.1 < y) && in_column().any(|pixel| pixel.1 > y);
        !across && !down
    };
    let cast = pixels.iter().map(|&(x, y)| (x + 1, y + 1));
    cast.filter(is_outside).collect()
}

impl Font {
    fn read(file: &str) -> Self {
        let glyph = |line: &str| {
            let (name, rows) = line.split_once(' ')?;
            Some((name.bytes().next()?, Glyph::read(rows)))
        };
        Self(file.lines().filter_map(glyph).collect())
    }

    fn glyph(&self, ch: char) -> Option<&Glyph> {
        self.0.get(&text::ascii(ch).to_ascii_uppercase())
    }

    pub(super) fn has(&self, ch: char) -> bool {
        self.glyph(ch).is_some()
    }

    /// The columns that `text` takes.
    pub(super) fn width(&self, text: &str) -> usize {
        let width = |ch| self.glyph(ch).map_or(SPACE, |glyph| glyph.width);
        text.chars().map(width).sum()
    }

    pub(super) fn pixels(&self, text: &str) -> impl Iterator<Item = Pixel> {
        self.set(text, |glyph| &glyph.pixels)
    }

    pub(super) fn shadow(&self, text: &str) -> impl Iterator<Item = Pixel> {
        self.set(text, |glyph| &glyph.shadow)
    }

    /// That `part` of each character, side by side.
    fn set(&self, text: &str, part: fn(&Glyph) -> &[Pixel]) -> impl Iterator<Item = Pixel> {
        let mut next = 0;
        text.chars().flat_map(move |ch| {
            let (glyph, left) = (self.glyph(ch), next);
            next += glyph.map_or(SPACE, |glyph| glyph.width);
            let pixels = glyph.map(part).unwrap_or_default();
            pixels.iter().map(move |&(x, y)| (left + x, y))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shadow_falls_beside_a_letter_and_not_inside_it() {
        let shadow = Vec::from_iter(LARGE.shadow("O"));
        assert!(shadow.contains(&(6, 3)));
        assert!(!shadow.contains(&(2, 3)));
    }

    #[test]
    fn both_fonts_have_the_same_characters() {
        assert!(LARGE.has('A') && LARGE.0.keys().eq(SMALL.0.keys()));
    }
}
