//! What falls behind large lettering: confetti, or rain.

use kit::{Color, Rect, Screen};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// There is one piece to this many cells.
const CELLS_PER_PIECE: usize = 20;

pub fn confetti(screen: &mut Screen, area: Rect, frame: usize) {
    const COLORS: [Color; 5] = [
        Color::LightRed,
        Color::Yellow,
        Color::LightGreen,
        Color::LightCyan,
        Color::LightMagenta,
    ];
    let shapes = if screen.look().has_blocks() {
        ['■', '*', '·']
    } else {
        ['+', '*', '.']
    };
    scatter(screen, area, frame, &shapes, &COLORS);
}

pub fn rain(screen: &mut Screen, area: Rect, frame: usize) {
    let colors = [Color::LightBlue, Color::Cyan, Color::Blue];
    scatter(screen, area, frame, &['│', '\''], &colors);
}

/// Scatters the same pieces each time. Half of them fall a row with each `frame`.
fn scatter(screen: &mut Screen, area: Rect, frame: usize, shapes: &[char], colors: &[Color]) {
    let pieces = area.width * area.height / CELLS_PER_PIECE;
    let mut rng = StdRng::seed_from_u64(7);
    for piece in 0..pieces {
        let x = area.x + piece * area.width / pieces;
        let y = area.y + (rng.random_range(0..area.height) + (frame + piece % 2) / 2) % area.height;
        let color = colors[piece % colors.len()];
        screen.put(x, y, shapes[piece % shapes.len()], color.ink());
    }
}
