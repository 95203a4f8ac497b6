//! How well the player types.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::Stroke;

const LETTERS_PER_WORD: u64 = 5;

/// Words per minute, with both the words and the result rounded down.
pub fn wpm(letters: u64, time: Duration) -> u64 {
    let per_minute = u128::from(letters / LETTERS_PER_WORD) * 60_000;
    per_minute.checked_div(time.as_millis()).unwrap_or(0) as u64
}

#[derive(Clone, Debug, Default)]
pub struct Typing {
    keys: u64,
    pub wrong: u64,
    missed: BTreeMap<char, u32>,
}

impl Typing {
    pub fn note(&mut self, stroke: &Stroke) {
        self.keys += 1;
        self.wrong += u64::from(stroke.wrong);
        if let Some(ch) = stroke.missed {
            *self.missed.entry(ch).or_default() += 1;
        }
    }

    /// The percentage of keys that were right; `None` before the first.
    pub fn accuracy(&self) -> Option<u64> {
        (100 * (self.keys - self.wrong)).checked_div(self.keys)
    }

    /// The characters that were needed when a wrong key came, and how often, worst first.
    pub fn most_missed(&self) -> Vec<(char, u32)> {
        let mut missed: Vec<(char, u32)> = self.missed.clone().into_iter().collect();
        missed.sort_by_key(|&(_, count)| Reverse(count));
        missed
    }
}
