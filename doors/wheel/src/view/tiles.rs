//! The puzzle: rows of tiles between two pillars of lights. The tiles are the largest with which
//! the phrase fits and no word is broken.

use kit::{Color, Line, Rect, Screen, Style};

use super::BLANK;
use crate::puzzle::letter_of;
use crate::rules::{Phase, Round};

/// How a tile looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Hidden,
    /// About to be turned.
    Lit,
    /// Half-way round.
    Edge,
    Shown(char),
    /// A letter that was still hidden when the round was lost.
    Missed(char),
    /// A letter of a solution.
    Typed(char),
    /// The blank that the next letter of a solution goes into.
    Next,
}

impl Tile {
    pub fn at_rest(round: &Round, ch: char) -> Self {
        let uncalled = letter_of(ch).is_some_and(|letter| !round.called.contains(letter));
        match round.phase {
            _ if round.hides(ch) => Self::Hidden,
            Phase::Lost if uncalled => Self::Missed(ch),
            _ => Self::Shown(ch),
        }
    }

    /// Its character, with the colours of that and of the tile.
    fn face(self, has_color: bool) -> (char, Style) {
        let (ch, style) = match self {
            Self::Hidden => (BLANK, Color::Black.on(Color::Gray)),
            Self::Lit => ('*', Color::White.on(Color::Cyan)),
            Self::Edge => (' ', Color::White.on(Color::Cyan)),
            Self::Next => (BLANK, Color::White.on(Color::Cyan)),
            Self::Shown(ch) => (ch, Color::White.on(Color::Blue)),
            Self::Missed(ch) => (ch, Color::White.on(Color::Red)),
            Self::Typed(ch) => (ch, Color::White.on(Color::Magenta)),
        };
        (ch, if has_color { style } else { Style::REVERSE })
    }
}

/// The columns and rows from one tile to the next.
type Pitch = (usize, usize);

const LARGE: Pitch = (4, 3);
const PITCHES: [Pitch; 7] = [LARGE, (3, 2), (2, 2), (3, 1), (2, 1), (1, 2), (1, 1)];
/// The widths that a pillar may have.
const PILLARS: [usize; 3] = [3, 1, 0];
/// Only a wall this long has room for wide pillars, and for a spare tile at each end of a line.
const LONG_WALL: usize = 16;

/// The places for tiles, and the lines of the phrase that go in them.
struct Wall {
    area: Rect,
    pitch: Pitch,
    pillar: usize,
    columns: usize,
    rows: usize,
    lines: Vec<String>,
}

impl Wall {
    fn fitting(phrase: &str, area: Rect) -> Self {
        let longest = phrase.split(' ').map(|word| word.chars().count()).max();
        let longest = longest.unwrap_or(0);
        let forms = PITCHES
            .into_iter()
            .flat_map(|pitch| PILLARS.map(|pillar| (pitch, pillar)));
        let mut walls =
            forms.map(|(pitch, pillar)| Self::new(phrase, longest, area, pitch, pillar));
        let fits = |wall: &Self| {
            let in_proportion = wall.pillar < PILLARS[0] || wall.columns >= LONG_WALL;
            in_proportion && longest <= wall.columns && wall.lines.len() <= wall.rows
        };
        (walls.find(fits)).unwrap_or_else(|| Self::new(phrase, longest, area, (1, 1), 0))
    }

    fn new(phrase: &str, longest: usize, area: Rect, pitch: Pitch, pillar: usize) -> Self {
        let margin = if pillar > 1 { pillar + 1 } else { pillar };
        let columns = area.inset(margin, 0).width / pitch.0;
        // The blank row that follows a small tile is not needed after the last.
        let rows = (area.height + usize::from(pitch.1 == 2)) / pitch.1;
        let wrap = |width| Line::new(Style::NORMAL, phrase).wrap(width);
        let mut lines = wrap(columns);
        if columns > LONG_WALL && longest <= columns - 2 && wrap(columns - 2).len() <= rows {
            lines = wrap(columns - 2);
        }
        // Small tiles keep clear of the title bar and the ledge if they can.
        let clear = area.height.saturating_sub(1) / 2;
        let rows = if pitch.1 == 2 && lines.len() <= clear {
            clear
        } else {
            rows
        };
        Self {
            area,
            pitch,
            pillar,
            columns,
            rows,
            lines: lines.iter().map(Line::text).collect(),
        }
    }

    /// The cell of a tile's letter.
    fn place(&self, column: usize, row: usize) -> (usize, usize) {
        let (across, down) = self.pitch;
        let left = self.area.center(self.columns * across) + across / 2;
        let height = (self.rows * down).saturating_sub(usize::from(down == 2));
        let top = self.area.middle(0, height).y + usize::from(self.pitch == LARGE);
        (left + column * across, top + row * down)
    }

    /// The character at each place, in reading order. Lines are centred.
    fn places(&self) -> impl Iterator<Item = ((usize, usize), char)> {
        let first = self.rows.saturating_sub(self.lines.len()) / 2;
        (0..self.rows).flat_map(move |row| {
            let line = row.checked_sub(first).and_then(|line| self.lines.get(line));
            let line = format!("{:^1$}", line.map_or("", String::as_str), self.columns);
            let chars = Vec::from_iter(line.chars()).into_iter().enumerate();
            chars.map(move |(column, ch)| (self.place(column, row), ch))
        })
    }

    /// Only an outline, so that the phrase is the brightest thing in sight.
    fn spare(&self, screen: &mut Screen, (x, y): (usize, usize)) {
        let green = Color::Green.ink();
        match self.pitch {
            _ if !screen.look().has_color() => {}
            LARGE => {
                screen.text(x - 1, y - 1, "┌─┐", green);
                screen.text(x - 1, y + 1, "└─┘", green);
            }
            (2.., _) if screen.look().has_blocks() => screen.put(x, y, '░', green),
            _ => {}
        }
    }

    fn tile(&self, screen: &mut Screen, (x, y): (usize, usize), tile: Tile) {
        let look = screen.look();
        let (ch, style) = tile.face(look.has_color());
        let body = style.background();
        let wings = usize::from(tile != Tile::Edge);
        if self.pitch == LARGE {
            let rows = Rect::new(x - wings, y - 1, 1 + 2 * wings, 3);
            screen.fill(rows.row(1), ' ', style);
            if look.has_blocks() {
                screen.fill(rows.row(0), '▄', body.bright().ink());
                screen.fill(rows.row(2), '▀', body.ink());
            }
        } else if self.pitch.0 == 3 && wings > 0 && look.has_blocks() {
            screen.put(x - 1, y, '▐', body.ink());
            screen.put(x + 1, y, '▌', body.ink());
        }
        // Underscores that touch cannot be counted.
        let touches = self.pitch.0 == 1 && ch == BLANK;
        screen.put(x, y, if touches { '-' } else { ch }, style);
        if tile == Tile::Next {
            screen.set_cursor(Some((x, y)));
        }
    }

    /// The lights chase each other as `frame` goes up. They are out when a round is lost.
    fn pillars(&self, screen: &mut Screen, frame: Option<usize>) {
        let look = screen.look();
        let paper = if look.has_color() {
            screen.theme().base
        } else {
            Color::Black
        };
        let inner = self.area.split_left(usize::from(self.pillar > 1)).1;
        let sides = [
            inner.split_left(self.pillar).0,
            inner.split_right(self.pillar).1,
        ];
        let bulb = if look.has_blocks() { '■' } else { 'o' };
        for side in sides.into_iter().filter(|side| side.width > 0) {
            screen.fill(side, ' ', Color::White.on(paper));
            for y in side.y..side.bottom() {
                let glow = frame.map_or(Color::Black, |frame| {
                    [Color::Yellow, Color::LightRed, Color::LightCyan][(y + frame) % 3]
                });
                // The rows that hold letters are kept free of other characters.
                if (0..self.rows).all(|row| self.place(0, row).1 != y) {
                    screen.put(side.center(1), y, bulb, glow.on(paper));
                }
            }
        }
    }
}

/// `special` is given each character of the phrase in order, and may say how its tile looks.
pub fn draw(
    screen: &mut Screen,
    area: Rect,
    round: &Round,
    frame: usize,
    mut special: impl FnMut(char) -> Option<Tile>,
) {
    let wall = Wall::fitting(&round.puzzle.phrase, area);
    wall.pillars(screen, (round.phase != Phase::Lost).then_some(frame));
    for (place, ch) in wall.places() {
        if ch == ' ' {
            wall.spare(screen, place);
        } else {
            let tile = special(ch).unwrap_or(Tile::at_rest(round, ch));
            wall.tile(screen, place, tile);
        }
    }
}

#[cfg(test)]
mod tests {
    use kit::{Look, Size};
    use proptest::prelude::*;

    use super::*;
    use crate::puzzle::fits_the_board;
    use crate::view::plan::Plan;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            cases: 2000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_legal_phrase_fits_in_reading_order_with_its_words_whole(
            lengths in prop::collection::vec(prop_oneof![1..10usize, 1..=32usize], 1..24),
            width in prop_oneof![Just(32), Just(80), 32..80usize],
            height in prop_oneof![Just(12), 12..=30usize],
        ) {
            let words: Vec<String> = (b'A'..).zip(lengths)
                .map(|(letter, length)| char::from(letter).to_string().repeat(length))
                .collect();
            let mut phrases = (1..=words.len()).rev().map(|count| words[..count].join(" "));
            let phrase = &*phrases.find(|phrase| fits_the_board(phrase)).unwrap();
            let area = Plan::of(&Screen::new(Size::new(width, height), Look::ANSI)).tiles;
            let wall = Wall::fitting(phrase, area);
            prop_assert_eq!(wall.lines.join(" "), phrase);
            let places = Vec::from_iter(wall.places().filter(|place| place.1 != ' '));
            let shown: String = places.iter().map(|place| place.1).collect();
            prop_assert_eq!(shown, phrase.replace(' ', ""));
            prop_assert!(places.iter().all(|&((x, y), _)| area.contains(x, y)));
            prop_assert!(places.is_sorted_by(|(a, _), (b, _)| (a.1, a.0) < (b.1, b.0)));
        }
    }
}
