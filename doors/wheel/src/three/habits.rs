//! How a stand-in plays: as a computer of some skill, or as a person did in a stored match.

use std::ops::RangeInclusive;
use std::time::Duration;

use kit::matches::{Past, Skill};

use super::act::Act;
use super::hunch::Sight;
use super::rules::{Show, Step};
use crate::puzzle::is_vowel;

/// A player who solves from less has met the puzzle before, which is no habit.
const LEAST_NEEDED: usize = 35;
/// What a player who solved nothing is taken to need.
const NEVER_SOLVED: usize = 85;
/// The least and the most milliseconds that a stand-in thinks, whatever its player took.
const PACES: RangeInclusive<usize> = 900..=9000;
const TYPING_PACES: RangeInclusive<usize> = 200..=1500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Habits {
    /// The letters that it calls before any other, in order.
    pub favourites: Vec<char>,
    /// How often in a hundred it thinks of words that fit, and not just of common letters.
    pub insight: usize,
    /// From how many of the best letters it picks.
    pub spread: usize,
    /// How often in a hundred it buys a vowel when it can.
    pub buying: usize,
    /// The percentage of the letters that it must see to know the answer.
    pub needs: usize,
    /// How often in a hundred its answer is wrong even so.
    pub blunders: usize,
    /// Its usual time for a move.
    pub pace: Duration,
    /// Its time for each blank of an answer.
    pub typing: Duration,
}

impl Habits {
    pub fn of_computer(skill: Skill) -> Self {
        let (insight, spread, buying, needs, blunders, pace, typing) = match skill {
            Skill::Easy => (20, 5, 25, 85, 15, 2400, 600),
            Skill::Fair => (60, 2, 45, 72, 5, 2000, 450),
            Skill::Hard => (100, 1, 60, 60, 0, 1600, 300),
        };
        Self {
            favourites: Vec::new(),
            insight,
            spread,
            buying,
            needs,
            blunders,
            pace: Duration::from_millis(pace),
            typing: Duration::from_millis(typing),
        }
    }

    /// What the match does not show of its player is as for a fair computer.
    pub fn of_player(past: &Past<Show>) -> Self {
        let mut notes = Notes::default();
        past.study(|show, now, seat, input| {
            if let Some(act) = Act::read(input).filter(|_| seat == past.seat) {
                notes.take(show, now, act);
            }
        });
        notes.habits()
    }
}

/// What has been seen of one player.
#[derive(Default)]
pub struct Notes {
    /// Each letter with its round.
    letters: Vec<(usize, char)>,
    /// The samples whose means become habits, in percent or milliseconds.
    buying: Vec<usize>,
    needs: Vec<usize>,
    blunders: Vec<usize>,
    paces: Vec<usize>,
    typing: Vec<usize>,
}

impl Notes {
    /// `show` is the match just before the player's `act`.
    pub fn take(&mut self, show: &Show, now: Duration, act: Act) {
        let mut after = show.clone();
        if act == Act::Wake || !after.act(now, show.turn, act) {
            return;
        }
        let sight = Sight::of(&show.board);
        let millis_since = |then| now.saturating_sub(then).as_millis() as usize;
        if matches!(
            show.step,
            Step::Choosing { is_solving: false } | Step::Calling
        ) {
            self.paces.push(millis_since(show.since));
        }
        match act {
            Act::Spin if show.board.may_buy().is_ok() => self.buying.push(0),
            Act::Letter(letter) => {
                self.letters.push((show.round, letter));
                self.buying.extend(is_vowel(letter).then_some(100));
            }
            Act::Answer { is_right } => {
                (self.typing).push(millis_since(show.news.at) / sight.blanks().max(1));
                self.blunders.push(if is_right { 0 } else { 100 });
            }
            Act::Spin | Act::Solve | Act::Wake => {}
        }
        if after.podiums[show.turn].solved > show.podiums[show.turn].solved {
            self.needs.push(sight.percent_shown());
        }
    }

    pub fn habits(&self) -> Habits {
        let fair = Habits::of_computer(Skill::Fair);
        let time = |samples, range: RangeInclusive<usize>| {
            let millis = mean(samples)?.clamp(*range.start(), *range.end());
            Some(Duration::from_millis(millis as u64))
        };
        Habits {
            favourites: self.favourites(),
            buying: mean(&self.buying).unwrap_or(fair.buying),
            needs: mean(&self.needs).map_or(NEVER_SOLVED, |needs| needs.max(LEAST_NEEDED)),
            // One wrong answer does not make a player who is always wrong.
            blunders: mean(&self.blunders).map_or(fair.blunders, |it| it / 2),
            pace: time(&self.paces, PACES).unwrap_or(fair.pace),
            typing: time(&self.typing, TYPING_PACES).unwrap_or(fair.typing),
            ..fair
        }
    }

    /// The player's letters, by how early in a round they came.
    fn favourites(&self) -> Vec<char> {
        let rounds = self.letters.chunk_by(|a, b| a.0 == b.0);
        let mut calls = Vec::from_iter(rounds.flat_map(|round| round.iter().enumerate()));
        calls.sort_by_key(|&(nth, _)| nth);
        let mut favourites = Vec::new();
        for (_, &(_, letter)) in calls {
            if !favourites.contains(&letter) {
                favourites.push(letter);
            }
        }
        favourites
    }
}

fn mean(samples: &[usize]) -> Option<usize> {
    samples.iter().sum::<usize>().checked_div(samples.len())
}
