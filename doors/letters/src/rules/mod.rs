//! The rules of Letter Invaders. There is no clock here: the owner calls [`Invaders::tick`] once
//! every [`Invaders::interval`], and passes in the time since the game began.

mod referee;
mod sky;
#[cfg(test)]
mod tests;
pub mod timed;
mod typing;

use std::ops::RangeInclusive;
use std::time::Duration;

use kit::Dice;
use kit::replay::MOST_BYTES;

use crate::words::Source;
pub use referee::{GRACE, QUICKEST_LETTER, Referee};
pub use sky::{GROUND, Sky, Stroke, Word, types};
pub use timed::{Event, Game};
pub use typing::Typing;
use typing::wpm;

/// The levels at which a game may start.
pub const LEVELS: RangeInclusive<i64> = 1..=22;
pub const HANDICAPS: RangeInclusive<i64> = 1..=1000;
const TOP_LEVEL: u64 = 99;
const FIRST_LIVES: u64 = 2;
pub const ROUND_WORDS: u64 = 15;
const ROUNDS_PER_BONUS: u64 = 3;
const BONUS_PER_LEVEL: u64 = 10;
const QUICKEST_TICK: Duration = Duration::from_millis(10);
/// How many times to pick again, to get a word that cannot be mistaken for one that is showing.
const REDRAWS: usize = 8;

/// The start or end of a bonus round, for which play takes a break.
/// Call [`Invaders::resume`] after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bonus {
    Begins,
    Won { prize: u64 },
    Lost,
}

#[derive(Clone, Debug)]
pub struct Invaders<'a> {
    pub sky: Sky,
    pub score: u64,
    pub level: u64,
    /// All that were typed.
    pub words: u64,
    pub lives: u64,
    /// In the last normal round that ended.
    pub wpm: u64,
    pub typing: Typing,
    pub in_bonus: bool,
    /// Set when a round ends in a break.
    pub pending: Option<Bonus>,
    /// Normal rounds completed.
    rounds: u64,
    /// Their letters and their time.
    earlier: (u64, Duration),
    round: Round,
    handicap: u32,
    source: Source<'a>,
    /// The words that the source has given, one on each line.
    pub drawn: String,
    luck: Luck,
}

/// A stream for each purpose, so that one seed gives everyone the same words however they play.
#[derive(Clone, Debug)]
struct Luck {
    words: Dice,
    strings: Dice,
    arrivals: Dice,
    columns: Dice,
}

#[derive(Clone, Copy, Debug, Default)]
struct Round {
    began: Duration,
    words: u64,
    letters: u64,
}

impl<'a> Invaders<'a> {
    pub fn new(seed: u64, source: Source<'a>, level: u64, handicap: u32) -> Self {
        let mut dice = Dice::new(seed);
        let mut game = Self {
            sky: Sky::default(),
            score: 0,
            level,
            words: 0,
            lives: FIRST_LIVES,
            wpm: 0,
            typing: Typing::default(),
            in_bonus: false,
            pending: None,
            rounds: 0,
            earlier: (0, Duration::ZERO),
            round: Round::default(),
            handicap,
            source,
            drawn: String::new(),
            luck: Luck {
                words: dice.split(),
                strings: dice.split(),
                arrivals: dice.split(),
                columns: dice.split(),
            },
        };
        game.refill(Duration::ZERO);
        game
    }

    /// The time between ticks: 750 - 60n + 1.2n² milliseconds at level n, times the handicap.
    pub fn interval(&self) -> Duration {
        let micros = match self.level {
            n @ ..=25 => 750_000 + 1_200 * n * n - 60_000 * n,
            _ => 10_000,
        };
        (Duration::from_micros(micros) * self.handicap).max(QUICKEST_TICK)
    }

    pub fn is_over(&self) -> bool {
        self.lives == 0
    }

    /// How many words of this round are typed.
    pub fn round_words(&self) -> u64 {
        self.round.words
    }

    /// Over all the normal rounds, since random strings say nothing of how fast someone types words.
    pub fn overall_wpm(&self, now: Duration) -> u64 {
        let (letters, time) = self.earlier;
        if self.in_bonus || self.pending.is_some() {
            return wpm(letters, time);
        }
        let round = now.saturating_sub(self.round.began);
        wpm(letters + self.round.letters, time + round)
    }

    /// Moves every word down, and returns those that landed.
    pub fn tick(&mut self, now: Duration) -> Vec<Word> {
        let landed = self.sky.fall();
        if landed.is_empty() {
            if self.luck.arrivals.below(6) == 0 {
                self.spawn(now);
            }
        } else if self.in_bonus {
            self.end_round(now, Some(Bonus::Lost));
        } else {
            self.lives = self.lives.saturating_sub(landed.len() as u64);
        }
        self.refill(now);
        landed
    }

    /// Takes a typed character. A space between words is a habit, and no mistake.
    pub fn press(&mut self, key: char, now: Duration) -> Stroke {
        if key == ' ' && !self.sky.is_typing() {
            return Stroke::default();
        }
        let stroke = self.sky.press(key);
        self.typing.note(&stroke);
        if let Some(word) = &stroke.destroyed {
            self.credit(word.text.len() as u64, now);
            self.refill(now);
        }
        stroke
    }

    /// Jumps to the next level, which does not count as completing a round.
    pub fn skip_level(&mut self) {
        self.level = (self.level + 1).min(TOP_LEVEL);
    }

    /// Goes on after a break.
    pub fn resume(&mut self, now: Duration) {
        (self.pending, self.round.began) = (None, now);
        self.refill(now);
    }

    fn credit(&mut self, length: u64, now: Duration) {
        self.score += length + 2 * self.level;
        self.words += 1;
        self.round.words += 1;
        self.round.letters += length;
        if self.round.words < ROUND_WORDS {
            return;
        }
        if self.in_bonus {
            let prize = BONUS_PER_LEVEL * self.level;
            self.score += prize;
            return self.end_round(now, Some(Bonus::Won { prize }));
        }
        self.rounds += 1;
        let earned = self.rounds.is_multiple_of(ROUNDS_PER_BONUS);
        self.end_round(now, earned.then_some(Bonus::Begins));
    }

    fn end_round(&mut self, now: Duration, pending: Option<Bonus>) {
        if !self.in_bonus {
            let (letters, time) = (self.round.letters, now.saturating_sub(self.round.began));
            self.wpm = wpm(letters, time);
            self.earlier = (self.earlier.0 + letters, self.earlier.1 + time);
        }
        self.round = Round {
            began: now,
            ..Round::default()
        };
        self.pending = pending;
        if pending.is_some() {
            self.sky = Sky::default();
        }
        // A bonus round is played at the level that earned it, so the rise waits for its end.
        self.in_bonus = pending == Some(Bonus::Begins);
        if self.in_bonus {
            self.lives += 1;
        } else if self.rounds >= self.level {
            self.skip_level();
        }
    }

    fn refill(&mut self, now: Duration) {
        if self.sky.words.is_empty() && self.pending.is_none() && !self.is_over() {
            self.spawn(now);
        }
    }

    fn spawn(&mut self, now: Duration) {
        let mut text = Vec::new();
        for _ in 0..REDRAWS {
            text = if self.in_bonus {
                self.source.bonus_word(&mut self.luck.strings)
            } else {
                self.draw()
            };
            if !self.sky.clashes(&text) {
                break;
            }
        }
        self.sky.add(text, now, &mut self.luck.columns);
    }

    fn draw(&mut self) -> Vec<char> {
        let word = self.source.word(&mut self.luck.words);
        if self.drawn.len() <= MOST_BYTES {
            self.drawn.extend(word.iter().chain(&['\n']));
        }
        word
    }
}
