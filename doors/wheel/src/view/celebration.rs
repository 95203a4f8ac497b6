//! The celebration of a solved puzzle: the prize in large letters, under falling confetti.

use kit::{Color, Rect, Screen, Style, art};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::wedge::Money;
use crate::words;

const AREA: Rect = Rect::new(0, 11, 80, 11);
const PIECES: usize = 44;
const COLORS: [Color; 5] = [
    Color::LightRed,
    Color::Yellow,
    Color::LightGreen,
    Color::LightCyan,
    Color::LightMagenta,
];

pub fn draw(screen: &mut Screen, prize: Money, frame: usize) {
    screen.fill(AREA, ' ', Style::NORMAL);
    confetti(screen, AREA, frame);
    let (cheer, prize) = ("WINNER!", words::dollars(prize));
    let place = clear_for(screen, AREA.y + 1, cheer);
    art::logo(screen, place.x, place.y, cheer, Color::Cyan, Color::Blue);
    let place = clear_for(screen, AREA.y + 6, &prize);
    art::solid_logo(screen, place.x, place.y, &prize, Color::Yellow);
}

/// Sweeps the confetti from where `words` will stand in large letters.
fn clear_for(screen: &mut Screen, y: usize, words: &str) -> Rect {
    let width = art::logo_width(words);
    let place = Rect::new(AREA.center(width), y, width, art::LOGO_HEIGHT);
    screen.fill(place, ' ', Style::NORMAL);
    place
}

/// Scatters the same pieces each time. Half of them fall a row with each `frame`.
pub fn confetti(screen: &mut Screen, area: Rect, frame: usize) {
    let shapes = if screen.look().has_blocks() {
        ['■', '*', '·']
    } else {
        ['+', '*', '.']
    };
    let mut rng = StdRng::seed_from_u64(7);
    for piece in 0..PIECES {
        let x = area.x + piece * area.width / PIECES;
        let y = area.y + (rng.random_range(0..area.height) + (frame + piece % 2) / 2) % area.height;
        let color = COLORS[piece % COLORS.len()];
        screen.put(x, y, shapes[piece % shapes.len()], color.ink());
    }
}
