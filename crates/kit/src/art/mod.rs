//! Drawing in the style of ANSI art: half-block pixels, shaded lettering and frames.

mod canvas;
mod emblem;
mod font;
mod logo;

pub use canvas::{Canvas, halves};
pub use emblem::Emblem;
pub use logo::{
    LOGO_HEIGHT, SMALL_LOGO_HEIGHT, can_letter, headline, lettering, logo, logo_width,
    small_logo_width, solid_logo,
};

use crate::{Cell, Color, Rect, Screen, Style};

/// Draws a single-line frame round the edge of `area`, and blanks its inside.
pub fn frame(screen: &mut Screen, area: Rect, style: Style) {
    outline(screen, area, ['┌', '┐', '└', '┘', '─', '│'], style);
}

/// The same with double lines.
pub fn double_frame(screen: &mut Screen, area: Rect, style: Style) {
    outline(screen, area, ['╔', '╗', '╚', '╝', '═', '║'], style);
}

fn outline(screen: &mut Screen, area: Rect, pieces: [char; 6], style: Style) {
    let [top_left, top_right, bottom_left, bottom_right, across, down] = pieces;
    let right = (area.x + area.width).saturating_sub(1);
    let bottom = (area.y + area.height).saturating_sub(1);
    screen.remove_buttons(area);
    screen.fill(area, across, style);
    screen.fill(area.inset(0, 1), down, style);
    screen.fill(area.inset(1, 1), ' ', style);
    screen.put(area.x, area.y, top_left, style);
    screen.put(right, area.y, top_right, style);
    screen.put(area.x, bottom, bottom_left, style);
    screen.put(right, bottom, bottom_right, style);
}

/// A frame with a highlighted top left corner, and a title set into its top edge.
pub fn panel(screen: &mut Screen, area: Rect, title: &str) {
    let theme = screen.theme();
    frame(screen, area, theme.border);
    screen.text(area.x, area.y, "┌─", theme.highlight());
    screen.put(area.x, area.y, '┌', Style::BOLD);
    if area.height > 2 {
        screen.put(area.x, area.y + 1, '│', theme.highlight());
    }
    if !title.is_empty() {
        let title = format!(" {} ", text::fit(title, area.width.saturating_sub(6)));
        screen.text(area.x + 2, area.y, &title, theme.heading);
    }
}

/// Scatters a few stars over the empty parts of `area`, always in the same places.
pub fn sparkles(screen: &mut Screen, area: Rect) {
    const STARS: [(char, Color); 3] = [
        ('·', Color::Gray),
        ('∙', Color::DarkGray),
        ('+', Color::LightBlue),
    ];
    for index in 0..area.width * area.height / 22 {
        // Steps that share no factor with a usual width or height spread the stars evenly.
        let (x, y) = (
            area.x + (index * 37 + index * index % 7) % area.width,
            area.y + (index * 7 + index / 3) % area.height,
        );
        let (ch, color) = STARS[index % STARS.len()];
        let near = |y| (x.saturating_sub(2)..=x + 2).map(move |x| (x, y));
        let rows = y.saturating_sub(1).max(area.y)..(y + 2).min(area.bottom());
        if rows
            .flat_map(near)
            .all(|(x, y)| screen.get(x, y) == Cell::BLANK)
        {
            screen.put(x, y, ch, color.ink());
        }
    }
}

/// Draws the sysop's `art` between the title bar and the last row, if there is any and the
/// screen is a standard one in colour. Says whether it did.
pub fn backdrop(screen: &mut Screen, art: Option<&Screen>) -> bool {
    let Some(art) = art.filter(|_| screen.look().has_color() && !screen.is_compact()) else {
        return false;
    };
    let area = screen.area().inset(0, 1);
    for y in 0..area.height {
        (0..area.width).for_each(|x| screen.set(x, area.y + y, art.get(x, y)));
    }
    true
}

/// A horizontal line that is brightest in the middle and fades out at both ends.
pub fn rule(screen: &mut Screen, x: usize, y: usize, width: usize, color: Color) {
    for step in 0..width {
        let from_end = step.min(width - 1 - step);
        let (ch, color) = match 12 * from_end / width {
            0 if from_end % 2 == 1 => (' ', Color::DarkGray),
            0 => ('·', Color::DarkGray),
            1 => ('─', Color::DarkGray),
            2 | 3 => ('─', color.dim()),
            _ => ('─', color.bright()),
        };
        screen.put(x + step, y, ch, color.ink());
    }
}
