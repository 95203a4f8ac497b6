//! The racers that are not callers: computers that type like people, and recorded racers.

use std::collections::VecDeque;
use std::time::Duration;

use kit::Dice;
use kit::matches::{Move, Past, Skill, StandIn};
use kit::replay::Input;

use super::Race;

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
/// The columns of [`KEYBOARD`] that the left hand takes.
const LEFT_HAND: usize = 5;

/// Types each word at a pace of its own, stops to think, and runs on a little after a slip.
pub struct Computer {
    seat: usize,
    dice: Dice,
    /// The milliseconds from one key to the next, before all that varies them.
    beat: usize,
    /// One letter in so many is missed.
    slip_odds: usize,
    /// The pace of this word, in percent of the beat.
    mood: usize,
    /// The keys that the fingers will press before the slip is noticed.
    blunder: VecDeque<char>,
    has_started: bool,
}

impl Computer {
    pub fn new(seat: usize, skill: Skill, seed: u64) -> Self {
        let (beat, slip_odds) = match skill {
            Skill::Easy => (375, 22),
            Skill::Fair => (208, 33),
            Skill::Hard => (124, 55),
        };
        let mut dice = Dice::new(seed);
        Self {
            seat,
            beat: beat * (90 + dice.below(21)) / 100,
            dice,
            slip_odds,
            mood: 100,
            blunder: VecDeque::new(),
            has_started: false,
        }
    }

    /// So many beats, in percent, picked from `least` to `most`.
    fn beats(&mut self, least: usize, most: usize) -> Duration {
        let percent = least + self.dice.below(most - least + 1);
        Duration::from_millis((self.beat * percent / 100) as u64)
    }

    fn gap(&mut self, key: char, next: Option<char>) -> Duration {
        if key == ' ' {
            self.mood = 75 + self.dice.below(51);
            return match self.dice.below(8) {
                0 => self.beats(250, 500),
                _ => self.beats(110, 190),
            };
        }
        let is_left = |key| spot(key).map(|(_, column)| column < LEFT_HAND);
        let gap = match is_left(key) == next.and_then(is_left) {
            true => self.beats(80, 150),
            false => self.beats(55, 115),
        };
        gap * self.mood as u32 / 100
    }

    fn neighbour(&mut self, key: char) -> char {
        let Some((row, column)) = spot(key) else {
            return if key == ' ' { 'b' } else { 'e' };
        };
        let beside = row.char_indices().filter(|it| it.0.abs_diff(column) == 1);
        let beside = Vec::from_iter(beside.map(|(_, key)| key));
        self.dice.pick(&beside).copied().unwrap_or('e')
    }
}

/// A key's row and column.
fn spot(key: char) -> Option<(&'static str, usize)> {
    (KEYBOARD.into_iter()).find_map(|row| Some((row, row.find(key)?)))
}

impl StandIn<Race> for Computer {
    fn act(&mut self, now: Duration, race: &Race) -> Move {
        let mut ahead = race.words().chars().skip(race.racers[self.seat].letters);
        let has_started = std::mem::replace(&mut self.has_started, true);
        let Some(wanted) = ahead.next().filter(|_| has_started) else {
            let again = now + Duration::from_millis(400) + self.beats(100, 250);
            return Move { input: None, again };
        };
        if self.blunder.is_empty() && self.dice.below(self.slip_odds) == 0 {
            let wrong = self.neighbour(wanted);
            let run_on = ahead.clone().take(self.dice.below(3));
            self.blunder = [wrong].into_iter().chain(run_on).collect();
        }
        let (key, wait) = match self.blunder.pop_front() {
            Some(key) if self.blunder.is_empty() => (key, self.beats(200, 400)),
            Some(key) => (key, self.beats(60, 120)),
            None => (wanted, self.gap(wanted, ahead.next())),
        };
        Move {
            input: Some(key.into()),
            again: now + wait,
        }
    }
}

/// Presses the keys of one seat in a stored race, each at its time.
pub struct Recorded(VecDeque<(Duration, Input)>);

impl Recorded {
    pub fn of(past: &Past<Race>) -> Self {
        let mut keys = VecDeque::new();
        past.study(|_, time, seat, key| keys.extend((seat == past.seat).then_some((time, key))));
        Self(keys)
    }
}

impl StandIn<Race> for Recorded {
    fn act(&mut self, now: Duration, _: &Race) -> Move {
        let is_due = self.0.front().is_some_and(|&(time, _)| time <= now);
        let input = is_due.then(|| self.0.pop_front()).flatten();
        let next = self.0.front().map(|&(time, _)| time);
        Move {
            input: input.map(|(_, key)| key),
            again: next.unwrap_or(kit::matches::LONGEST),
        }
    }
}
