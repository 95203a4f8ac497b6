//! The panels on either side of the well.

use kit::{Color, Key, Rect, Screen, Style, art};

use super::tile::{self, Tile};
use crate::THEME;
use crate::controls::COMMANDS;
use crate::options::Options;
use crate::rules::{Kind, Piece, Tetris};

const TALLY: Rect = Rect::new(4, 8, 21, 15);
const NEXT: Rect = Rect::new(55, 8, 21, 6);
const KEYS: Rect = Rect::new(55, 14, 21, 9);
const FIGURES_TOP: usize = 2;
const FIGURES: [&str; 4] = ["Level", "Score", "Pieces", "Rows"];
const MINIATURES: [&str; 7] = ["▀█▀", "▄▄▄▄", "█▀▀", "▀▀█", "██", "▄█▀", "▀█▄"];
const BADGE: &str = ".T...S\nTTT.SSS\n.I...Z\n.I...Z\n.II..ZZ";
const ARROWS: [(Key, &str); 4] = [
    (Key::Left, "Left"),
    (Key::Right, "Right"),
    (Key::Up, "Up"),
    (Key::Down, "Down"),
];

/// Without a preview, the figures spread out to fill its place.
fn figure_row(options: &Options, index: usize) -> usize {
    if options.preview {
        FIGURES_TOP + 1 + index
    } else {
        FIGURES_TOP + 2 + 2 * index
    }
}

/// Draws all that stays the same throughout a game.
pub fn frames(screen: &mut Screen, options: &Options) {
    tile::mosaic(screen, TALLY.center(14), FIGURES_TOP, BADGE);
    tally(screen);
    let height = if options.preview { 6 } else { 11 };
    let area = Rect::new(KEYS.x, FIGURES_TOP, KEYS.width, height);
    art::panel(screen, area, "Game");
    for (index, label) in FIGURES.iter().enumerate() {
        screen.text(area.x + 2, figure_row(options, index), label, Style::NORMAL);
    }
    let level = format!("{:>8}", options.level);
    screen.text(area.x + 11, figure_row(options, 0), &level, Style::BOLD);
    if options.preview {
        art::panel(screen, NEXT, "Next");
    }
    keys(screen, options);
}

fn tally(screen: &mut Screen) {
    art::panel(screen, TALLY, "Tally");
    for kind in Kind::ALL {
        let y = tally_row(kind);
        if screen.look().has_color_blocks() {
            let style = tile::color(kind).ink();
            screen.text(TALLY.x + 2, y, MINIATURES[kind as usize], style);
        } else {
            Tile::Settled(kind).draw(screen, TALLY.x + 2, y);
        }
        let worth = format!("{} pt", kind.points());
        screen.text(TALLY.x + 8, y, &worth, THEME.heading);
    }
}

fn tally_row(kind: Kind) -> usize {
    TALLY.y + 1 + 2 * kind as usize
}

fn keys(screen: &mut Screen, options: &Options) {
    art::panel(screen, KEYS, "Keys");
    let controls = &options.controls;
    let bound = COMMANDS.iter().zip(controls.keys.0).map(|(job, key)| {
        let key = match key {
            ' ' => "Space".to_owned(),
            _ => key.to_string(),
        };
        let mut arrows = ARROWS.iter();
        let arrow = arrows.find(|(arrow, _)| controls.command(*arrow) == Some(job.0));
        (job.1, key, arrow.map_or("", |(_, name)| name))
    });
    let lines = bound.chain([("Redraw", "Ctrl-L".to_owned(), "")]);
    for (y, (job, key, arrow)) in (KEYS.y + 1..).zip(lines) {
        screen.text(KEYS.x + 2, y, job, Style::NORMAL);
        screen.text(KEYS.x + 9, y, &key, THEME.key);
        screen.text(KEYS.x + 19 - arrow.len(), y, arrow, THEME.key);
    }
}

/// Draws all that changes when a piece comes to rest.
pub fn figures(screen: &mut Screen, game: &Tetris, options: &Options) {
    for (index, figure) in (1..).zip([game.score, game.pieces(), game.rows]) {
        number(screen, KEYS, figure_row(options, index), figure);
    }
    for (kind, count) in Kind::ALL.into_iter().zip(game.counts) {
        number(screen, TALLY, tally_row(kind), count);
    }
    if options.preview {
        preview(screen, game.next);
    }
}

/// Writes a number that only ever grows, against the right edge of `panel`.
fn number(screen: &mut Screen, panel: Rect, y: usize, mut number: u32) {
    for x in (panel.x..panel.x + panel.width - 2).rev() {
        let digit = char::from(b'0' + (number % 10) as u8);
        screen.put(x, y, digit, Color::Yellow.ink());
        number /= 10;
        if number == 0 {
            break;
        }
    }
}

fn preview(screen: &mut Screen, piece: Piece) {
    screen.fill(NEXT.inset(1, 1), ' ', Style::NORMAL);
    let squares = piece.squares();
    let (top, bottom) = (squares[0].1, squares[3].1);
    let first_row = NEXT.y + 1 + (4 - (bottom - top) as usize) / 2;
    for (x, y) in squares {
        let x = NEXT.center(6) + 2 * (x + 1 - piece.x) as usize;
        Tile::Falling(piece.kind).draw(screen, x, first_row + (y - top) as usize);
    }
}
