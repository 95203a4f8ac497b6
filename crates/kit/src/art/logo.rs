//! Large lettering. Each line of a font is a character and its rows of pixels.

use super::Canvas;
use crate::{Color, Rect, Screen};

const FONT: &str = include_str!("font.txt");
const SMALL_FONT: &str = include_str!("font-small.txt");
const PIXEL_ROWS: usize = 7;
const SPACE: usize = 3;
const SHADES: [char; 3] = ['▓', '▒', '░'];

/// The rows that [`logo`] takes.
pub const LOGO_HEIGHT: usize = 4;
/// The rows that [`headline`] needs for its smaller letters.
pub const SMALL_LOGO_HEIGHT: usize = 3;

fn glyph(font: &'static str, ch: char) -> Option<Vec<&'static str>> {
    let upper = char::from(text::ascii(ch)).to_ascii_uppercase();
    let line = font.lines().find(|line| line.starts_with(upper))?;
    Some(line.split(' ').skip(1).collect())
}

/// The pixels of `text` as columns and rows, seven high, and the width that they take.
pub fn lettering(text: &str) -> (Vec<(usize, usize)>, usize) {
    set_in(FONT, text)
}

fn set_in(font: &'static str, text: &str) -> (Vec<(usize, usize)>, usize) {
    let mut pixels = Vec::new();
    let mut left = 0;
    for ch in text.chars() {
        let rows = glyph(font, ch).unwrap_or_default();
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

/// Draws `text` in the middle of `area`: as a [`logo`], in smaller letters or in one shaded row,
/// whichever is the largest that fits.
pub fn headline(screen: &mut Screen, area: Rect, text: &str, color: Color, shadow: Color) {
    let width = logo_width(text);
    if width <= area.width && LOGO_HEIGHT <= area.height && can_letter(text) {
        let place = area.middle(width, LOGO_HEIGHT);
        return logo(screen, place.x, place.y, text, color, shadow);
    }
    let (pixels, width) = set_in(SMALL_FONT, text);
    if width <= area.width
        && SMALL_LOGO_HEIGHT <= area.height
        && can_letter(text)
        && screen.look().has_blocks()
    {
        let place = area.middle(width, SMALL_LOGO_HEIGHT);
        let mut canvas = Canvas::new(width, 2 * SMALL_LOGO_HEIGHT);
        // The spare half row goes above, where it parts the letters from a title bar.
        let drop = usize::from(place.y == area.y && area.height > SMALL_LOGO_HEIGHT);
        for (x, y) in pixels {
            // The colour changes between two rows, since a cell cannot hold two bright ones.
            let y = y + drop;
            canvas.set(x, y, if y < 2 { Color::White } else { color.bright() });
        }
        return canvas.draw(screen, place.x, place.y);
    }
    if area.height > 0 {
        shaded_row(screen, area, text, color);
    }
}

/// Whether the fonts have all of `text`.
pub fn can_letter(text: &str) -> bool {
    text.chars()
        .all(|ch| ch == ' ' || glyph(FONT, ch).is_some())
}

/// The columns that [`headline`] needs for its smaller letters: about four for each.
pub fn small_logo_width(text: &str) -> usize {
    set_in(SMALL_FONT, text).1
}

fn shaded_row(screen: &mut Screen, area: Rect, text: &str, color: Color) {
    let spaced = Vec::from_iter(text.chars().map(String::from)).join(" ");
    let ends = 2 * SHADES.len();
    let words = if spaced.chars().count() + ends + 2 <= area.width.min(40) {
        &spaced
    } else {
        text
    };
    let words = format!(" {} ", text::fit(words, area.width.saturating_sub(2)));
    let place = area.middle(words.chars().count(), 1);
    let ink = if color.dim() == Color::Gray {
        Color::Black
    } else {
        Color::White
    };
    screen.text(place.x, place.y, &words, ink.on(color));
    if screen.look().has_color_blocks() && place.width + ends <= area.width {
        for (step, shade) in SHADES.into_iter().enumerate() {
            screen.put(place.x - 1 - step, place.y, shade, color.dim().ink());
            screen.put(place.right() + step, place.y, shade, color.dim().ink());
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

    #[test]
    fn both_fonts_have_the_same_characters() {
        let characters = |font: &'static str| Vec::from_iter(font.lines().map(|line| &line[..1]));
        assert_eq!(characters(FONT), characters(SMALL_FONT));
    }
}
