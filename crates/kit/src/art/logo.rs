//! Large lettering.

use super::Canvas;
use super::font::{LARGE, Pixel, SMALL};
use crate::{Color, Rect, Screen};

const PIXEL_ROWS: usize = 7;
const SHADES: [char; 3] = ['▓', '▒', '░'];

/// The rows that [`logo`] takes.
pub const LOGO_HEIGHT: usize = 4;
/// The rows that [`headline`] needs for its smaller letters.
pub const SMALL_LOGO_HEIGHT: usize = 3;

/// The pixels of `text` as columns and rows, seven high, and the width that they take.
pub fn lettering(text: &str) -> (Vec<Pixel>, usize) {
    (LARGE.pixels(text).collect(), LARGE.width(text))
}

/// The columns that [`logo`] takes: about seven for each letter.
pub fn logo_width(text: &str) -> usize {
    LARGE.width(text)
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
    for (x, y) in LARGE.shadow(text) {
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
    let width = small_logo_width(text);
    if width <= area.width
        && SMALL_LOGO_HEIGHT <= area.height
        && can_letter(text)
        && screen.look().has_blocks()
    {
        let place = area.middle(width, SMALL_LOGO_HEIGHT);
        let mut canvas = Canvas::new(width, 2 * SMALL_LOGO_HEIGHT);
        // The spare half row goes above, where it parts the letters from a title bar.
        let drop = usize::from(place.y == area.y && area.height > SMALL_LOGO_HEIGHT);
        for (x, y) in SMALL.pixels(text) {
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
    text.chars().all(|ch| ch == ' ' || LARGE.has(ch))
}

/// The columns that [`headline`] needs for its smaller letters: about four for each.
pub fn small_logo_width(text: &str) -> usize {
    SMALL.width(text)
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

fn ascii_logo(screen: &mut Screen, left: usize, top: usize, pixels: &[Pixel], ink: Color) {
    for &(x, y) in pixels {
        let ch = match (pixels.contains(&(x, y ^ 1)), y % 2) {
            (true, _) => '8',
            (false, 0) => '"',
            (false, _) => 'o',
        };
        screen.put(left + x, top + y / 2, ch, ink.ink());
    }
}
