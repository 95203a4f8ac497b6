//! A contestant in Wheel for three that sees nothing but an emulated 80x24 screen, in any look.
//! It knows the practice puzzles by heart.

use kit::testing::Emulator;

use crate::list;
use crate::puzzle::{Puzzle, is_vowel};
use crate::three::hunch::fits;
use crate::three::spares;

/// The rows and the columns of the tiles' letters.
const TILE_ROWS: [usize; 2] = [2, 5];
const TILE_COLUMNS: usize = 18;
const LEDGE_ROW: usize = 7;
/// Where the list of used letters is.
const USED: (std::ops::Range<usize>, std::ops::Range<usize>) = (66..80, 14..18);
const QUESTION_ROW: usize = 23;

/// Spins until some letters have been called and only one puzzle fits, and then solves.
#[derive(Debug)]
pub struct Bot {
    puzzles: Vec<Puzzle>,
    patience: usize,
    /// The question that it last answered, with the round and the letters used by then.
    answered: Option<(&'static str, usize, String)>,
}

impl Default for Bot {
    fn default() -> Self {
        Self::waiting_for(1)
    }
}

impl Bot {
    /// One that solves only when so many `letters` have been called, or it cannot spin.
    pub fn waiting_for(letters: usize) -> Self {
        Self {
            puzzles: [list::practice(&[]), spares().into()].concat(),
            patience: letters,
            answered: None,
        }
    }

    /// The keys to send now: its move when a question first shows, and otherwise none.
    pub fn keys(&mut self, screen: &Emulator) -> String {
        let row = screen.row(QUESTION_ROW);
        let mut questions = ["Your move:", "Call a consonant:", "Your answer:"].into_iter();
        let (Some(question), Some(round)) = (questions.find(|it| row.contains(it)), round(screen))
        else {
            self.answered = None;
            return String::new();
        };
        // The first question shows during the countdown, when keys do nothing.
        if screen.text().contains("Get ready") {
            return String::new();
        }
        let (tiles, called, ledge) = (tiles(screen), used(screen), screen.row(LEDGE_ROW));
        let fitting = Vec::from_iter(self.puzzles.iter().filter(|puzzle| {
            ledge.contains(&puzzle.category) && fits(&puzzle.phrase, &tiles, &called)
        }));
        // Nothing fits while tiles are turning.
        let Some(puzzle) = fitting.first() else {
            return String::new();
        };
        let is_ready = fitting.len() == 1 && called.len() >= self.patience;
        let keys = match question {
            "Your move:" if is_ready || !row.contains("Spin") => "p".into(),
            "Your move:" => "s".into(),
            "Your answer:" => format!("{}\r", puzzle.phrase),
            _ => (puzzle.letters().chain('B'..='Z'))
                .find(|&letter| !is_vowel(letter) && !called.contains(letter))
                .map_or(String::new(), String::from),
        };
        let asked = Some((question, round, called));
        if std::mem::replace(&mut self.answered, asked) == self.answered {
            return String::new();
        }
        keys
    }
}

/// The round of the match that is on the screen, from 1.
pub fn round(screen: &Emulator) -> Option<usize> {
    let title = screen.row(0);
    let (_, rest) = title.split_once("Round ")?;
    rest.split_once(" of 3")?.0.parse().ok()
}

/// The puzzle as it shows, with `_` for a hidden letter and a space between words.
pub fn tiles(screen: &Emulator) -> String {
    let row = |y| (0..TILE_COLUMNS).map(move |tile| screen.cell(6 + 4 * tile, y).ch());
    let tiles = String::from_iter(TILE_ROWS.into_iter().flat_map(|y| row(y).chain([' '])));
    Vec::from_iter(tiles.split_whitespace()).join(" ")
}

fn used(screen: &Emulator) -> String {
    let cells = USED
        .1
        .flat_map(|y| USED.0.map(move |x| screen.cell(x, y).ch()));
    cells.filter(char::is_ascii_uppercase).collect()
}
