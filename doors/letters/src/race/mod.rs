//! The typing race: two to six racers on the same words.

mod referee;
mod rivals;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kit::matches::{self, Controls, Dealer, MatchInfo, Past, Rematch, Skill, StandIn, Viewpoint};
use kit::replay::Input;
use kit::{Dice, DoorInfo, Key, Typing};

use crate::THEME;
use crate::words::{Source, WordList};
pub use referee::IN_VIEW;
use rivals::{Computer, Recorded};
pub use rules::{Course, Race, Racer, Status, seconds};

/// A course ends with the word that brings it to this many letters and spaces.
const COURSE_LETTERS: usize = 180;
/// Longer words break a typist's stride, and do not fit on a phone in large letters.
const LONGEST_WORD: usize = 8;
/// How often to draw for a short word that is new to the course.
const DRAWS: usize = 12;

pub static TABLE: DoorInfo = matches::mode::<Race>(
    "letters/race",
    "Letters: Typing Race",
    "Letters (race)",
    THEME,
);

pub static INFO: MatchInfo = MatchInfo {
    table: &TABLE,
    seats: 2..=6,
    headline: "RACE",
    blurb: "The same words for all. The first to type them wins.",
    instructions: include_str!("../../content/race.txt"),
};

/// Deals races from a word list.
pub struct Starter(pub Arc<WordList>);

impl Dealer for Starter {
    type Game = Race;

    fn deal(&self, seed: u64) -> Course {
        let (mut source, mut dice) = (Source::List(&self.0), Dice::new(seed));
        let mut words: Vec<Vec<char>> = Vec::new();
        while words.iter().map(|word| word.len() + 1).sum::<usize>() <= COURSE_LETTERS {
            let drawn = (0..DRAWS).map(|_| source.word(&mut dice));
            let flaws = |word: &Vec<char>| (word.len().max(LONGEST_WORD), words.contains(word));
            let best = drawn.min_by_key(flaws);
            words.extend(best);
        }
        let words = String::from_iter(words.join(&' '));
        Course { words }
    }

    fn computer(&self, seat: usize, skill: Skill, seed: u64) -> Box<dyn StandIn<Race>> {
        Box::new(Computer::new(seat, skill, seed))
    }

    fn recorded(&self, past: &Past<Race>, _seat: usize, _seed: u64) -> Rematch<Race> {
        Rematch {
            seed: past.seed,
            options: past.options.clone(),
            opponent: Box::new(Recorded::of(past)),
        }
    }
}

/// Passes every typed key on. Only the rules know which is right, since the state here can lag.
struct Keyboard;

pub fn controls() -> Box<dyn Controls<Race>> {
    Box::new(Keyboard)
}

impl Controls<Race> for Keyboard {
    fn key(&mut self, key: Key, _: &Race, _: &Viewpoint, inputs: &mut Vec<Input>) -> bool {
        match key {
            Key::Char(ch) => inputs.push(ch.into()),
            Key::Enter => inputs.push(' '.into()),
            _ => return false,
        }
        true
    }

    fn typing(&self) -> Typing {
        Typing::Text
    }
}
