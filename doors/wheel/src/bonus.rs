//! The bonus round, for a player who has solved all of the day's puzzles.

mod lines;
pub mod play;

use std::time::Duration;

use kit::Moment;
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::puzzle::{Puzzle, is_vowel};
use crate::rules::{Phase, Round};
use crate::wedge::Money;

/// The letters that show from the start.
pub const GIVEN: &str = "RSTLNE";
pub const CONSONANTS: usize = 3;
/// The show takes any number of answers, but nobody there can paste a list of them.
const TRIES: u8 = 5;
const ENVELOPES: [Money; 8] = [2500, 2500, 3000, 3500, 4000, 5000, 7500, 10_000];
/// How long an answer may still be on its way when the clock shows nothing left.
pub const GRACE: Duration = Duration::from_secs(2);

/// The letters that the player adds. They give nothing away, so they can be changed until the
/// clock starts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picks(String);

/// Why a letter cannot be picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadPick {
    Taken(char),
    EnoughConsonants,
    EnoughVowels,
}

impl Picks {
    pub fn add(&mut self, letter: char) -> Result<(), BadPick> {
        match is_vowel(letter) {
            _ if GIVEN.contains(letter) || self.0.contains(letter) => Err(BadPick::Taken(letter)),
            true if self.vowel().is_some() => Err(BadPick::EnoughVowels),
            false if self.consonants().count() >= CONSONANTS => Err(BadPick::EnoughConsonants),
            _ => {
                self.0.push(letter);
                Ok(())
            }
        }
    }

    pub fn take_back(&mut self) {
        self.0.pop();
    }

    pub fn consonants(&self) -> impl Iterator<Item = char> {
        self.0.chars().filter(|&letter| !is_vowel(letter))
    }

    pub fn vowel(&self) -> Option<char> {
        self.0.chars().find(|&letter| is_vowel(letter))
    }

    /// A place for each consonant, and then one for the vowel.
    pub fn places(&self) -> Vec<Option<char>> {
        let mut places = Vec::from_iter(self.consonants().map(Some));
        places.resize(CONSONANTS, None);
        places.push(self.vowel());
        places
    }

    pub fn is_complete(&self) -> bool {
        self.places().iter().all(Option::is_some)
    }

    /// In the order in which they were picked.
    pub fn letters(&self) -> &str {
        &self.0
    }
}

/// This is stored as JSON: never rename a field, and give a new one a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bonus {
    pub began: Moment,
    /// Its money is what the envelope holds, and its CHANCES are the tries that are left.
    pub round: Round,
    pub picks: Picks,
    pub seconds: u8,
    /// When the picks were turned. From then on the clock runs, whether or not the player stays.
    started: Option<Moment>,
}

impl Bonus {
    pub fn new(puzzle: Puzzle, seconds: u8, began: Moment, rng: &mut impl Rng) -> Self {
        let round = Round {
            called: GIVEN.into(),
            money: ENVELOPES.choose(rng).copied().unwrap_or_default(),
            ..Round::new(puzzle, TRIES)
        };
        Self {
            began,
            round,
            picks: Picks::default(),
            seconds,
            started: None,
        }
    }

    pub fn has_started(&self) -> bool {
        self.started.is_some()
    }

    /// Turns the picks, and starts the clock.
    pub fn start(&mut self, now: Moment) {
        self.round.called += self.picks.letters();
        self.started = Some(now);
        if self.round.hidden().next().is_none() {
            self.round.phase = Phase::Won;
        }
    }

    pub fn whole_time(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    /// What the clock shows. A board's clock that was set back leaves no time.
    pub fn time_left(&self, now: Moment) -> Duration {
        let used = (now - self.started.unwrap_or(now)).to_std();
        used.map_or(Duration::ZERO, |used| {
            self.whole_time().saturating_sub(used)
        })
    }

    pub fn guess(&mut self, answer: &str) {
        if self.round.puzzle.is_solved_by(answer) {
            self.round.phase = Phase::Won;
            return;
        }
        self.round.chances = self.round.chances.saturating_sub(1);
        if self.round.chances == 0 {
            self.round.phase = Phase::Lost;
        }
    }

    /// Ends the round. An answer that lacks only its Enter counts.
    pub fn run_out(&mut self, answer: &str) {
        self.round.phase = match self.round.puzzle.is_solved_by(answer) {
            true => Phase::Won,
            false => Phase::Lost,
        };
    }
}
