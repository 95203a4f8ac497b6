//! A player that sees nothing but an emulated screen, in any look and of any size.
//! It knows only ASCII words that fit on a row.

mod racer;

use kit::testing::Emulator;

pub use racer::{Racer, word_to_race};

/// Types the lowest word without a mistake. Use one for each game.
#[derive(Debug, Default)]
pub struct Bot {
    /// What the screen gave as Score when the last one was typed.
    typed_at: Option<u64>,
    points: u64,
}

impl Bot {
    /// The keys to send now: a whole word, or none until the last one has been counted.
    pub fn keys(&mut self, screen: &Emulator) -> String {
        let score = figure(screen, "Score");
        let (Some(level), Some(word)) = (figure(screen, "Level"), words(screen).pop()) else {
            return String::new();
        };
        if score == self.typed_at {
            return String::new();
        }
        self.typed_at = score;
        self.points += word.len() as u64 + 2 * level;
        word
    }

    /// What the words that it has typed are worth, without the prizes of bonus rounds.
    pub fn word_points(&self) -> u64 {
        self.points
    }
}

/// The status line's `Score`, `Level`, `Words`, `Lives` or `WPM`; `None` outside a game, or if
/// the window has no room for it.
pub fn figure(screen: &Emulator, label: &str) -> Option<u64> {
    let text = screen.text();
    let mut parts = text.lines().rfind(is_status)?.split_whitespace();
    parts.find(|part| *part == label)?;
    parts.next()?.parse().ok()
}

/// The falling words from the top down; none during a break or a banner.
pub fn words(screen: &Emulator) -> Vec<String> {
    let text = screen.text();
    if text.contains("onus round") || text.contains("words have landed") {
        return Vec::new();
    }
    let from_keys = text.lines().skip_while(|row| !row.contains("Esc Quit"));
    let sky = from_keys.skip(1).take_while(|row| !is_status(row));
    let marks = sky.flat_map(|row| row.split(|ch: char| !ch.is_ascii_graphic()));
    // Pictures in ASCII are all punctuation.
    let words = marks.filter(|mark| mark.contains(|ch: char| ch.is_ascii_alphanumeric()));
    words.map(String::from).collect()
}

fn is_status(row: &&str) -> bool {
    row.trim_start().starts_with("Score ") && row.contains(" Lives ")
}
