//! Large lettering. Each line of `font.txt` is a character and its seven rows of pixels.

use super::Canvas;
use crate::{Color, Screen};

const FONT: &str = include_str!("font.txt");
const PIXEL_ROWS: usize = 7;
const SPACE: usize = 3;

/// The rows that [`logo`] takes.
pub const LOGO_HEIGHT: usize = 4;

fn glyph(ch: char) -> Option<Vec<&'static str>> {
    let upper = char::from(text::ascii(ch)).to_ascii_uppercase();
    let line = FONT.lines().find(|line| line.starts_with(upper))?;
    Some(line.split(' ').skip(1).collect())
}

/// The pixels of `text` as columns and rows, seven high, and the width that they take.
pub fn lettering(text: &str) -> (Vec<(usize, usize)>, usize) {
    let mut pixels = Vec::new();
    let mut left = 0;
    for ch in text.chars() {
        let rows = glyph(ch).unwrap_or_default();
        for (y, row) in rows.iter().enumerate() {
            pixels.extend(row.match_indices('#').map(|(x, _)| (left + x, y)));
        }
        left += rows.first().map_or(SPACE, |row| row.len() + 1);
    }
    (pixels, left)
}

/// The columns that [`logo`] takes: about seven for each letter.
pub fn logo_width(text: &str) -> usize {
    lettering(text).1
}

/// Draws `text` in letters that fade from white through `color`, over a `shadow`.
pub fn logo(screen: &mut Screen, left: usize, top: usize, text: &str, color: Color, shadow: Color) {
    let (pixels, width) = lettering(text);
    if !screen.look().has_blocks() || !screen.look().has_color() {
        return solid_logo(screen, left, top, text, color.bright());
    }
    let (bright, dim) = (color.bright(), color.dim());
    let fade = [Color::White, Color::White, bright, bright, bright, dim, dim];
    let mut canvas = Canvas::new(width, PIXEL_ROWS + 1);
    for (x, y) in shadow_pixels(text) {
        canvas.set(x, y, shadow);
    }
    for &(x, y) in &pixels {
        canvas.set(x, y, fade[y]);
    }
    canvas.draw(screen, left, top);
    // Where a stroke fills a cell, a shade character blends one colour into the next.
    for &(x, y) in &pixels {
        if y == 4 && pixels.contains(&(x, y + 1)) {
            screen.put(left + x, top + y / 2, '▒', bright.on(dim));
        }
    }
}

/// Draws `text` in one `color` with no shadow, for figures that must be read at a glance.
pub fn solid_logo(screen: &mut Screen, left: usize, top: usize, text: &str, color: Color) {
    let (pixels, width) = lettering(text);
    let look = screen.look();
    if !look.has_blocks() {
        return ascii_logo(screen, left, top, &pixels, color);
    }
    let color = if look.has_color() { color } else { Color::Gray };
    let mut canvas = Canvas::new(width, PIXEL_ROWS);
    for (x, y) in pixels {
        canvas.set(x, y, color);
    }
    canvas.draw(screen, left, top);
}

/// Where the shadow falls. It stays out from between a letter's strokes, which it would clog.
fn shadow_pixels(text: &str) -> Vec<(usize, usize)> {
    let mut shadow = Vec::new();
    let mut left = 0;
    for ch in text.chars() {
        let (pixels, width) = lettering(&ch.to_string());
        let is_outside = |&(x, y): &(usize, usize)| {
            let in_row = || pixels.iter().filter(|pixel| pixel.1 == y);
            let in_column = || pixels.iter().filter(|pixel| pixel.0 == x);
            let across = in_row().any(|pixel| pixel.0 < x) && in_row().any(|pixel| pixel.0 > x);
            let down = in_column().any(|pixel| pixel.1 < y) && in_column().any(|pixel| pixel.1 > y);
            !across && !down
        };
        let cast = pixels.iter().map(|&(x, y)| (x + 1, y + 1));
        shadow.extend(cast.filter(is_outside).map(|(x, y)| (left + x, y)));
        left += width;
    }
    shadow
}

fn ascii_logo(screen: &mut Screen, left: usize, top: usize, pixels: &[(usize, usize)], ink: Color) {
    for &(x, y) in pixels {
        let ch = match (pixels.contains(&(x, y ^ 1)), y % 2) {
            (true, _) => '8',
            (false, 0) => '"',
            (false, _) => 'o',
        };
        screen.put(left + x, top + y / 2, ch, ink.ink());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shadow_falls_beside_a_letter_and_not_inside_it() {
        let shadow = shadow_pixels("O");
        assert!(shadow.contains(&(6, 3)));
        assert!(!shadow.contains(&(2, 3)));
    }
}
