//! A racer that sees nothing but an emulated screen of 80x24, in any look.

use std::time::Duration;

use kit::Style;
use kit::testing::Emulator;
use tokio::time::Instant;

const TEXT_ROWS: [usize; 2] = [21, 22];
const STATUS_ROW: usize = 23;
const ADVICE_ROW: usize = 15;
const NOT_RACING: [&str; 6] = [
    "On your marks",
    "Time is up",
    "Finished in ",
    "Idle at ",
    "Left at ",
    "Out: ",
];
/// How long a word may stay on the screen after it was sent, before it is sent again.
const PATIENCE: Duration = Duration::from_secs(3);

/// Types each word of a race without a mistake. Use one for each race.
#[derive(Debug)]
pub struct Racer {
    letter: Duration,
    /// The number of the word in hand, and when to send it.
    word: usize,
    due: Instant,
}

impl Racer {
    /// It types at up to `wpm` words a minute. Above 250, the referee puts it out.
    pub fn new(wpm: u32) -> Self {
        Self {
            letter: Duration::from_secs(12) / wpm.max(1),
            word: 0,
            due: Instant::now(),
        }
    }

    /// The keys to send now: a word and its space once the time to type them has passed, and
    /// otherwise none. Ask every few tens of milliseconds, whether or not the screen has changed.
    pub fn keys(&mut self, screen: &Emulator) -> String {
        let Some((number, keys)) = word_to_race(screen) else {
            return String::new();
        };
        let now = Instant::now();
        if self.word != number {
            (self.word, self.due) = (number, now + self.letter * keys.chars().count() as u32);
        }
        if now < self.due {
            return String::new();
        }
        self.due = now + PATIENCE;
        keys
    }
}

/// The number of the word that is being raced, from 1, and the keys that it still needs.
/// `None` unless the screen shows a race with words to type.
pub fn word_to_race(screen: &Emulator) -> Option<(usize, String)> {
    let status = screen.row(STATUS_ROW);
    let mut figures = status.split_once("  Word ")?.1.split_whitespace();
    let number: usize = figures.next()?.parse().ok()?;
    let is_last = figures.nth(1)?.parse() == Ok(number);
    let desk = screen.row(ADVICE_ROW) + &screen.row(TEXT_ROWS[0]);
    if NOT_RACING.iter().any(|sign| desk.contains(sign)) {
        return None;
    }
    if let Some((_, key)) = screen.row(ADVICE_ROW).split_once("Next key: ") {
        return Some((number, key.replace("Space", " ")));
    }
    let cells = TEXT_ROWS.map(|y| (0..screen.size().width).map(move |x| screen.cell(x, y)));
    let to_type = (cells.into_iter().flatten()).filter(|cell| cell.style() == Style::BOLD);
    let letters = String::from_iter(to_type.map(|cell| cell.ch()));
    if letters.is_empty() {
        return None;
    }
    // A space that is due shows as a line.
    let letters = letters.trim_end_matches('_');
    Some((
        number,
        format!("{letters}{}", if is_last { "" } else { " " }),
    ))
}
