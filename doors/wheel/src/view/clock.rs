//! What every clock has: a colour that warns, and a bar that burns down.

use kit::{Color, Rect, Screen, Style};

pub fn color(seconds: u64) -> Color {
    match seconds {
        ..=5 => Color::LightRed,
        6..=10 => Color::Yellow,
        _ => Color::LightGreen,
    }
}

/// It burns down from both ends, and has `seconds` left of the `whole`.
pub fn bar(screen: &mut Screen, row: Rect, seconds: u64, whole: u64) {
    let [lit, spent] = if screen.look().has_blocks() {
        ['■', '·']
    } else {
        ['=', '.']
    };
    let whole = whole.max(1) as usize;
    let burnt = row.width / 2 * whole.saturating_sub(seconds as usize) / whole;
    screen.fill(row, spent, Style::FAINT);
    if seconds > 0 {
        screen.fill(row.inset(burnt, 0), lit, color(seconds).ink());
    }
}
