//! The word that is being typed, in large letters over a bar that grows with each right key.
//!
//! The letters keep their colour as they are typed, since the bar costs a third of the bytes.

use kit::art::{self, Canvas};
use kit::{Color, Rect, Screen, Style};

use crate::race::Race;

/// Small letters, because the kit's fonts have only capitals and case counts. Each line is a
/// letter and its rows of pixels.
const FONT: &str = include_str!("font.txt");
const LETTER_ROWS: usize = 4;
pub const ROWS: usize = LETTER_ROWS + 1;

type Glyph = Vec<&'static str>;

/// The word, how much of it is typed, and whether the last key was wrong.
struct Progress<'a> {
    word: &'a str,
    typed: usize,
    has_slipped: bool,
}

impl Progress<'_> {
    fn is_missed(&self, index: usize) -> bool {
        self.has_slipped && index == self.typed
    }

    /// Draws what goes under a letter, or under the space after the word.
    fn mark(&self, screen: &mut Screen, index: usize, place: Rect) {
        // Without colour, a solid bar would run into the tails of the letters.
        let bar = if screen.look().has_color_blocks() {
            '▀'
        } else {
            '═'
        };
        if index < self.typed {
            screen.fill(place, bar, Color::LightMagenta.ink());
        } else if self.is_missed(index) {
            screen.fill(place, '^', Style::ERROR);
        }
    }
}

pub fn draw(screen: &mut Screen, area: Rect, race: &Race, seat: usize) {
    if area.height < ROWS {
        return;
    }
    let racer = &race.racers[seat];
    let typed = text::fit(race.words(), racer.letters).chars().rev();
    let progress = Progress {
        word: (race.words().split(' ').nth(race.word_at(seat))).unwrap_or_default(),
        typed: typed.take_while(|&ch| ch != ' ').count(),
        has_slipped: racer.wrong.is_some(),
    };
    let glyphs: Option<Vec<Glyph>> = progress.word.chars().map(glyph).collect();
    match glyphs {
        Some(glyphs) if screen.look().has_blocks() && width(&glyphs) <= area.width + 1 => {
            in_pixels(screen, area, &glyphs, &progress);
        }
        _ => spaced_out(screen, area, &progress),
    }
}

fn glyph(letter: char) -> Option<Glyph> {
    let line = FONT.lines().find(|line| line.starts_with(letter))?;
    Some(line.split(' ').skip(1).collect())
}

/// With the gap after each letter.
fn width(glyphs: &[Glyph]) -> usize {
    glyphs.iter().map(|rows| rows[0].len() + 1).sum()
}

fn in_pixels(screen: &mut Screen, area: Rect, glyphs: &[Glyph], progress: &Progress) {
    let (mut left, bar) = (area.center(width(glyphs) - 1), area.y + LETTER_ROWS);
    for (index, rows) in glyphs.iter().enumerate() {
        let color = match progress.is_missed(index) {
            true => Color::LightRed,
            false => Color::LightGreen,
        };
        let width = rows[0].len();
        let mut canvas = Canvas::new(width, rows.len());
        for (y, row) in rows.iter().enumerate() {
            (row.match_indices('#')).for_each(|(x, _)| canvas.set(x, y, color));
        }
        canvas.draw(screen, left, area.y);
        progress.mark(screen, index, Rect::new(left, bar, width + 1, 1));
        left += width + 1;
    }
    progress.mark(screen, glyphs.len(), Rect::new(left, bar, 3, 1));
}

/// For a word that the font lacks or that is too wide in it, and for terminals without blocks.
fn spaced_out(screen: &mut Screen, area: Rect, progress: &Progress) {
    let length = progress.word.chars().count();
    let Some(step) = (1..=2).rfind(|step| step * (length + 1) + 6 <= area.width) else {
        return;
    };
    let frame = area.middle(step * (length + 1) + 6, LETTER_ROWS);
    art::frame(screen, frame, screen.theme().border);
    for (index, letter) in progress.word.chars().chain([' ']).enumerate() {
        let x = frame.x + 3 + step * index + step / 2;
        let style = match progress.is_missed(index) {
            true => Style::ERROR,
            false => Color::LightGreen.ink(),
        };
        screen.put(x, frame.y + 1, letter, style);
        progress.mark(screen, index, Rect::new(x, frame.y + 2, step, 1));
    }
}
