//! Drawing in the style of ANSI art: half-block pixels, shaded lettering and frames.

mod canvas;
mod logo;

pub use canvas::Canvas;
pub use logo::{LOGO_HEIGHT, lettering, logo, logo_width, solid_logo};

use crate::{Color, Rect, Screen, Style, Theme};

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
    screen.fill(area, across, style);
    screen.fill(area.inset(0, 1), down, style);
    screen.fill(area.inset(1, 1), ' ', style);
    screen.put(area.x, area.y, top_left, style);
    screen.put(right, area.y, top_right, style);
    screen.put(area.x, bottom, bottom_left, style);
    screen.put(right, bottom, bottom_right, style);
}

/// A frame with a highlighted top left corner, and a title set into its top edge.
pub fn panel(screen: &mut Screen, area: Rect, title: &str, theme: Theme) {
    frame(screen, area, theme.border());
    screen.text(area.x, area.y, "┌─", theme.heading());
    screen.put(area.x, area.y, '┌', Style::BOLD);
    if area.height > 2 {
        screen.put(area.x, area.y + 1, '│', theme.heading());
    }
    if !title.is_empty() {
        let title = format!(" {} ", text::fit(title, area.width.saturating_sub(6)));
        screen.text(area.x + 2, area.y, &title, theme.heading());
    }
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
