//! The saucers, aliens, gun and explosions of play.
//!
//! They are sent again whenever they move, so each row has one colour. Those for ASCII terminals
//! have no letter or digit, so that none can be taken for a word.

use kit::Color::{self, *};
use kit::{Rect, Screen};

use super::scenery::WALL;

/// Rows from the top, in which a space shows what is behind.
type Sprite = &'static [(&'static str, Color)];

/// The same thing in the three ways that it can be drawn.
pub struct Figure {
    tall: Sprite,
    low: Sprite,
    ascii: Sprite,
}

/// A sky with fewer rows gets figures of one row.
const TALL_SKY: usize = 15;

pub const SAUCER: [Figure; 2] = [
    Figure {
        tall: &[("▄███▄", Cyan), ("▀█▀▀█▀▀█▀", Gray)],
        low: &[("▄▄█▒█▄▄", Cyan)],
        ascii: &[(".-.", Cyan), ("<=:=:=>", Gray)],
    },
    Figure {
        tall: &[("▄███▄", Cyan), ("▀▀█▀▀▀█▀▀", Gray)],
        low: &[("▄▄███▄▄", Cyan)],
        ascii: &[(".-.", Cyan), ("<:=:=:>", Gray)],
    },
];
pub const ALIEN: [Figure; 2] = [
    Figure {
        tall: &[("▄█▀█▀█▄", LightGreen), ("▄▀▀▀▀▀▄", Green)],
        low: &[("▄▀█▀▄", Green)],
        ascii: &[("\\ /", Green), ("/(\")\\", Green)],
    },
    Figure {
        tall: &[("▄█▀█▀█▄", LightGreen), ("▀▄▀▀▀▄▀", Green)],
        low: &[("█▀█▀█", Green)],
        ascii: &[("| |", Green), ("\\(\")/", Green)],
    },
];
pub const DART: [Figure; 2] = [
    Figure {
        tall: &[("█ ▄ █", LightBlue), ("▀█▄█▀", LightBlue)],
        low: &[("▀▄▀", LightBlue)],
        ascii: &[("' '", LightBlue), ("\\_/", LightBlue)],
    },
    Figure {
        tall: &[("▄ ▄ ▄", LightBlue), ("▀█▄█▀", LightBlue)],
        low: &[("█▄█", LightBlue)],
        ascii: &[(": :", LightBlue), ("\\_/", LightBlue)],
    },
];
pub const GUN: Figure = Figure {
    tall: &[("║", White), ("▄███▄", LightCyan)],
    low: &[("▄█▄", LightCyan)],
    ascii: &[("|", White), ("_/^\\_", LightCyan)],
};
/// Where a word has landed.
pub const FIRE: Figure = Figure {
    tall: &[("▄ ▌ ", LightRed), ("▐█▓█▄", LightRed), ("▒▓█▓▒", Brown)],
    low: &[("▒▓▒", Brown)],
    ascii: &[(") (", LightRed), ("(,),)", Brown)],
};
/// From the flash to the last embers.
pub const EXPLOSION: [Figure; 3] = [
    Figure {
        tall: &[("▄ █ ▄", Yellow), ("▄▄███▄▄", White), ("▄▀█▀▄", Yellow)],
        low: &[("▒▓███▓▒", White)],
        ascii: &[("\\|/", Yellow), ("-*#*-", White)],
    },
    Figure {
        tall: &[
            ("▀▄ ▒▓▒ ▄▀", LightRed),
            ("■ ▒▓   ▓▒ ■", Yellow),
            ("▄▀ ▒▓▒ ▀▄", LightRed),
        ],
        low: &[("■ ▒▓ ▓▒ ■", Yellow)],
        ascii: &[("\\ ' /", LightRed), ("-* . *-", Yellow)],
    },
    Figure {
        tall: &[
            ("∙   ░ ░   ∙", LightRed),
            ("∙ ░       ░ ∙", LightRed),
            ("∙   ░ ░   ∙", LightRed),
        ],
        low: &[("∙ ░     ░ ∙", LightRed)],
        ascii: &[(".     .", LightRed), (".   .   .", LightRed)],
    },
];

pub fn is_tall(sky: Rect) -> bool {
    sky.height >= TALL_SKY
}

/// The rows that a craft takes above its word.
pub fn craft_rows(sky: Rect) -> usize {
    if is_tall(sky) { 2 } else { 1 }
}

impl Figure {
    /// Draws it at the size that suits `sky`, and as far as it is in it: round column `middle`,
    /// with its last row just above `bottom`.
    pub fn draw(&self, screen: &mut Screen, sky: Rect, middle: usize, bottom: usize) {
        if is_tall(sky) {
            return self.draw_tall(screen, sky, middle, bottom);
        }
        let sprite = if screen.look().has_blocks() {
            self.low
        } else {
            &self.ascii[self.ascii.len() - 1..]
        };
        draw(screen, sprite, sky, middle, bottom);
    }

    /// The column nearest to `middle` round which none of it is outside `sky`.
    pub fn inside(&self, sky: Rect, middle: usize) -> usize {
        let widths = self.tall.iter().map(|(row, _)| row.chars().count());
        let reach = widths.max().unwrap_or(0) / 2;
        middle.min(sky.right().saturating_sub(reach + 1)).max(reach)
    }

    /// Like [`Figure::draw`], but always at full size.
    pub fn draw_tall(&self, screen: &mut Screen, sky: Rect, middle: usize, bottom: usize) {
        let blocks = screen.look().has_blocks();
        let sprite = if blocks { self.tall } else { self.ascii };
        draw(screen, sprite, sky, middle, bottom);
    }
}

fn draw(screen: &mut Screen, sprite: Sprite, sky: Rect, middle: usize, bottom: usize) {
    for (y, &(row, color)) in (0..bottom).rev().zip(sprite.iter().rev()) {
        let half = row.chars().count() / 2;
        for (x, ch) in (middle..).zip(row.chars()) {
            if let Some(x) = x.checked_sub(half)
                && ch != ' '
                && sky.contains(x, y)
            {
                put_over(screen, x, y, ch, color);
            }
        }
    }
}

/// Draws one cell, and leaves a building behind it standing.
pub fn put_over(screen: &mut Screen, x: usize, y: usize, ch: char, color: Color) {
    let behind = screen.get(x, y);
    let is_wall = behind.ch() == '█' && behind.style() == WALL.ink();
    let paper = if is_wall { WALL } else { Black };
    screen.put(x, y, ch, color.on(paper));
}
