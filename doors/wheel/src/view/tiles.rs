//! The puzzle: three rows of tiles between two pillars of lights.

use kit::{Color, Line, Rect, Screen, Style};

use super::BLANK;
use crate::rules::Round;

const COLUMNS: usize = 18;
const ROWS: usize = 3;
/// Lines wrap here unless a word is longer, which leaves a green tile at each end.
const USUAL_WIDTH: usize = 16;
const LEFT: usize = 5;
const TOP: usize = 1;
const TILE_WIDTH: usize = 3;
const TILE_HEIGHT: usize = 3;
const PITCH: usize = TILE_WIDTH + 1;
const CATEGORY_ROW: usize = TOP + ROWS * TILE_HEIGHT;
const PILLARS: [usize; 2] = [1, LEFT + COLUMNS * PITCH];

/// How a tile looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileState {
    /// Not part of the phrase.
    Spare,
    Hidden,
    /// About to be turned.
    Lit,
    /// Half-way round.
    Edge,
    Shown,
}

/// One character of a phrase, and its place among the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub ch: char,
    column: usize,
    row: usize,
}

impl Tile {
    pub fn draw(self, screen: &mut Screen, state: TileState) {
        let (x, y) = (LEFT + self.column * PITCH, TOP + self.row * TILE_HEIGHT);
        let look = screen.look();
        screen.fill(Rect::new(x, y, TILE_WIDTH, TILE_HEIGHT), ' ', Style::NORMAL);
        let (top, body, ink, ch) = match state {
            TileState::Spare if !look.has_color() => return,
            // Only an outline, so that the phrase is the brightest thing in sight.
            TileState::Spare => {
                screen.text(x, y, "┌─┐", Color::Green.ink());
                screen.text(x, y + 2, "└─┘", Color::Green.ink());
                return;
            }
            TileState::Hidden => (Color::White, Color::Gray, Color::DarkGray, BLANK),
            TileState::Lit => (Color::LightCyan, Color::Cyan, Color::White, '*'),
            TileState::Edge => (Color::White, Color::Cyan, Color::Black, ' '),
            TileState::Shown if look.has_color() => {
                (Color::LightBlue, Color::Blue, Color::White, self.ch)
            }
            TileState::Shown => (Color::White, Color::Gray, Color::Black, self.ch),
        };
        let (left, width) = match state {
            TileState::Edge => (x + 1, 1),
            _ => (x, TILE_WIDTH),
        };
        if look.has_blocks() {
            screen.fill(Rect::new(left, y, width, 1), '▄', top.ink());
            screen.fill(Rect::new(left, y + 2, width, 1), '▀', body.ink());
        }
        screen.fill(Rect::new(left, y + 1, width, 1), ' ', ink.on(body));
        screen.put(x + 1, y + 1, ch, ink.on(body));
    }
}

/// Fits whole words onto centred lines. Only a word that is wider than a row is broken.
pub fn lay_out(phrase: &str) -> Vec<Tile> {
    let words = phrase.split(' ').map(|word| word.chars().collect());
    let words: Vec<Vec<char>> = words.collect();
    let longest = words.iter().map(Vec::len).max().unwrap_or(0);
    let width = longest.clamp(USUAL_WIDTH, COLUMNS);
    let mut lines: Vec<Vec<char>> = Vec::new();
    for piece in words.iter().flat_map(|word| word.chunks(width)) {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + piece.len() <= width => {
                line.push(' ');
                line.extend(piece);
            }
            _ => lines.push(piece.to_vec()),
        }
    }
    let first_row = ROWS.saturating_sub(lines.len()) / 2;
    let mut tiles = Vec::new();
    for (row, line) in (first_row..ROWS).zip(lines) {
        let places = ((COLUMNS - line.len()) / 2..).zip(line);
        tiles.extend(places.map(|(column, ch)| Tile { ch, column, row }));
    }
    tiles.retain(|tile| tile.ch != ' ');
    tiles
}

pub fn draw(screen: &mut Screen, round: &Round) {
    let ch = ' ';
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            Tile { ch, column, row }.draw(screen, TileState::Spare);
        }
    }
    for tile in lay_out(&round.puzzle.phrase) {
        let state = if round.hides(tile.ch) {
            TileState::Hidden
        } else {
            TileState::Shown
        };
        tile.draw(screen, state);
    }
    lights(screen, 0);
    category(screen, &round.puzzle.category);
}

/// Draws the pillars. Their lights chase each other as `frame` goes up.
pub fn lights(screen: &mut Screen, frame: usize) {
    let look = screen.look();
    let paper = if look.has_color() {
        Color::Blue
    } else {
        Color::Black
    };
    for x in PILLARS {
        for y in TOP..CATEGORY_ROW {
            screen.text(x, y, "   ", Color::White.on(paper));
            // The rows that hold letters are kept free of other characters.
            if (y - TOP) % TILE_HEIGHT != 1 {
                let glow = [Color::Yellow, Color::LightRed, Color::LightCyan][(y + frame) % 3];
                let bulb = if look.has_blocks() { '■' } else { 'o' };
                screen.put(x + 1, y, bulb, glow.on(paper));
            }
        }
    }
}

fn category(screen: &mut Screen, category: &str) {
    let is_rich = screen.look().has_color_blocks();
    let base = Rect::new(PILLARS[0], CATEGORY_ROW, PILLARS[1] + 2, 1);
    let ledge = if is_rich { '▀' } else { '═' };
    screen.fill(base, ledge, Color::Blue.ink());
    let plate = Line::new(Color::LightCyan.on(Color::Blue), "   Category: ")
        .then(Color::White.on(Color::Blue), format!("{category}   "));
    screen.centered_line(CATEGORY_ROW, &plate);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_legal_phrase_fits_in_reading_order(
            lengths in prop::collection::vec(prop_oneof![1..10usize, 1..32usize], 1..12),
        ) {
            let words: Vec<String> = (b'A'..).zip(lengths)
                .map(|(letter, length)| char::from(letter).to_string().repeat(length))
                .collect();
            let phrase = words.join(" ");
            let phrase = text::fit(&phrase, 31).trim_end();
            let tiles = lay_out(phrase);
            let shown: String = tiles.iter().map(|tile| tile.ch).collect();
            prop_assert_eq!(shown, phrase.replace(' ', ""));
            prop_assert!(tiles.iter().all(|tile| tile.column < COLUMNS && tile.row < ROWS));
            prop_assert!(tiles.is_sorted_by(|a, b| (a.row, a.column) < (b.row, b.column)));
        }
    }
}
