//! The falling words, and which of them is being typed.

use std::cmp::Reverse;
use std::time::Duration;

use kit::Dice;

use crate::words::MAX_LENGTH;

/// The row on which a word has landed. The sky has this height in every window.
pub const GROUND: usize = 23;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub text: Vec<char>,
    pub x: usize,
    pub y: usize,
    /// How many of its characters are typed. At most one word has any.
    pub typed: usize,
    pub appeared: Duration,
}

impl Word {
    /// Rows for each tick.
    pub fn speed(&self) -> usize {
        match self.text.len() {
            ..=3 => 3,
            4..=6 => 2,
            _ => 1,
        }
    }

    /// The rows that it will be on, tick by tick.
    pub fn path(&self) -> impl Iterator<Item = usize> {
        (self.y..GROUND).step_by(self.speed())
    }

    /// How many more ticks it takes to land.
    pub fn ticks_left(&self) -> usize {
        self.path().count()
    }

    fn begins_with(&self, keys: &[char]) -> bool {
        let mut text = self.text.iter();
        let is_next = |&key| text.next().is_some_and(|&ch| types(key, ch));
        keys.iter().all(is_next)
    }
}

/// An accented letter also takes its plain form, which is all that some terminals have.
pub fn types(key: char, ch: char) -> bool {
    key == ch || key == char::from(text::ascii(ch))
}

/// What one key did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stroke {
    pub wrong: bool,
    /// The character that the highlighted word needed, if the key was wrong.
    pub missed: Option<char>,
    pub destroyed: Option<Word>,
}

#[derive(Clone, Debug, Default)]
pub struct Sky {
    /// Oldest first.
    pub words: Vec<Word>,
    /// The keys that the highlight stands for.
    keys: Vec<char>,
}

impl Sky {
    /// Whether `text` begins a word that is showing, or begins with one.
    pub fn clashes(&self, text: &[char]) -> bool {
        let clash = |word: &Word| word.text.starts_with(text) || text.starts_with(&word.text);
        self.words.iter().any(clash)
    }

    /// Starts a word on the top row, at a column where it will never touch another.
    /// If there is no such column, it is left out.
    pub fn add(&mut self, text: Vec<char>, now: Duration, dice: &mut Dice) {
        let length = text.len();
        let word = Word {
            text,
            x: 0,
            y: 0,
            typed: 0,
            appeared: now,
        };
        let meets = |other: &&Word| word.path().zip(other.path()).any(|(a, b)| a == b);
        let met: Vec<&Word> = self.words.iter().filter(meets).collect();
        let clear = |&x: &usize| {
            let apart = |other: &&Word| x + length < other.x || other.x + other.text.len() < x;
            met.iter().all(apart)
        };
        let columns = Vec::from_iter((0..=MAX_LENGTH - length).filter(clear));
        if let Some(&x) = dice.pick(&columns) {
            self.words.push(Word { x, ..word });
        }
    }

    /// Moves every word down, and returns those that landed.
    pub fn fall(&mut self) -> Vec<Word> {
        for word in &mut self.words {
            word.y += word.speed();
        }
        let landed = self.words.extract_if(.., |word| word.y >= GROUND);
        let landed: Vec<Word> = landed.collect();
        if landed.iter().any(|word| word.typed > 0) {
            self.keys.clear();
        }
        landed
    }

    pub fn is_typing(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Drops all progress on the highlighted word.
    pub fn reset(&mut self) {
        self.keys.clear();
        self.words.iter_mut().for_each(|word| word.typed = 0);
    }

    pub fn press(&mut self, key: char) -> Stroke {
        let current = self.words.iter().position(|word| word.typed > 0);
        self.keys.push(key);
        let continued = current.filter(|&index| self.words[index].begins_with(&self.keys));
        let mut target = continued.or_else(|| self.lowest_match());
        let mut stroke = Stroke::default();
        if target.is_none() {
            stroke.wrong = true;
            stroke.missed = current.map(|index| self.words[index].text[self.words[index].typed]);
            // The wrong key may be the first of a fresh start.
            self.keys = vec![key];
            target = self.lowest_match();
        }
        let keys = std::mem::take(&mut self.keys);
        self.reset();
        match target {
            Some(index) if keys.len() == self.words[index].text.len() => {
                stroke.destroyed = Some(self.words.remove(index));
            }
            Some(index) => (self.words[index].typed, self.keys) = (keys.len(), keys),
            None => {}
        }
        stroke
    }

    /// Of the words that begin with the keys, the lowest; of those, the oldest.
    fn lowest_match(&self) -> Option<usize> {
        let indexes = 0..self.words.len();
        let matching = indexes.filter(|&index| self.words[index].begins_with(&self.keys));
        matching.min_by_key(|&index| Reverse(self.words[index].y))
    }
}
