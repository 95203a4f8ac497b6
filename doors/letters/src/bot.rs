//! A player that sees nothing but an emulated screen, in any look, and knows only ASCII words.

use kit::testing::Emulator;

use crate::rules::GROUND;
use crate::view::LABELS;

/// Types the lowest word without a mistake. Use one for each game.
#[derive(Debug, Default)]
pub struct Bot {
    /// What the screen gave as Words when the last one was typed.
    typed_at: Option<u64>,
    points: u64,
}

impl Bot {
    /// The keys to send now: a whole word, or none until the last one has been counted.
    pub fn keys(&mut self, screen: &Emulator) -> String {
        let count = figure(screen, "Words");
        let (Some(level), Some(word)) = (figure(screen, "Level"), words(screen).pop()) else {
            return String::new();
        };
        if count == self.typed_at {
            return String::new();
        }
        self.typed_at = count;
        self.points += word.len() as u64 + 2 * level;
        word
    }

    /// What the words that it has typed are worth, without the prizes of bonus rounds.
    pub fn word_points(&self) -> u64 {
        self.points
    }
}

/// The status line's `Score`, `Level`, `Words`, `Lives` or `WPM`; `None` outside a game.
pub fn figure(screen: &Emulator, label: &str) -> Option<u64> {
    let field = LABELS.iter().position(|known| *known == label)?;
    let status = screen.row(GROUND);
    let mut figures = status.strip_prefix(" Score")?.split_whitespace().step_by(2);
    figures.nth(field)?.parse().ok()
}

/// The falling words from the top down; none during a break or a banner.
pub fn words(screen: &Emulator) -> Vec<String> {
    let text = screen.text();
    if text.contains("onus round") || text.contains("words have landed") {
        return Vec::new();
    }
    let sky = text.lines().take(GROUND);
    let marks = sky.flat_map(|row| row.split(|ch: char| !ch.is_ascii_graphic()));
    let is_debris = |word: &&str| word.chars().all(|ch| ch == '-' || ch == '*');
    let words = marks.filter(|word| !is_debris(word));
    words.map(String::from).collect()
}
