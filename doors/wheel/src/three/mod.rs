//! Wheel for three: a match of three rounds, in which the turn passes as on television.
//!
//! `rules` is the match, `controls` is a caller's side of it, and `dealer` sets it up. Computers
//! and recorded contestants are both a `stand_in`, and differ only in their `habits`.

mod act;
mod controls;
mod dealer;
mod habits;
pub mod hunch;
pub mod news;
pub mod rules;
mod stand_in;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kit::matches::{self, Controls, Game, MatchInfo, Outcome, Viewpoint};
use kit::replay::Input;
use kit::{DoorInfo, Screen};
use serde::{Deserialize, Serialize};

use act::Act;
use controls::Buttons;
pub use dealer::{Studio, spares};
use rules::{SEATS, Show};

use crate::puzzle::Puzzle;
use crate::{THEME, view, words};

pub const TITLE: &str = "Wheel for three";

pub static TABLE: DoorInfo = matches::mode::<Show>("wheel/three", TITLE, TITLE, THEME);

pub static INFO: MatchInfo = MatchInfo {
    table: &TABLE,
    seats: SEATS..=SEATS,
    headline: "WHEEL",
    blurb: "Three podiums, three puzzles, and the most money wins.",
    instructions: include_str!("../../content/three.txt"),
};

/// Replays hold this as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// One for each round.
    pub puzzles: Vec<Puzzle>,
}

/// Tells a dealt puzzle from a damaged one. Replays depend on this, so it must never change, and
/// it does not use the rules for puzzle lists, which may.
fn is_playable(puzzle: &Puzzle) -> bool {
    const LONGEST_FIELD: usize = 200;
    let is_sound =
        |field: &str| field.chars().count() <= LONGEST_FIELD && !field.contains(char::is_control);
    is_sound(&puzzle.phrase) && is_sound(&puzzle.category) && puzzle.letters().next().is_some()
}

pub fn controls() -> Box<dyn Controls<Show>> {
    Box::<Buttons>::default()
}

impl Game for Show {
    const INFO: &'static MatchInfo = &INFO;
    const VERSION: u64 = 1;

    type Options = Options;

    fn new(seed: u64, _seats: usize, options: &Options) -> Self {
        let mut dealt = options.puzzles.iter();
        let puzzles = spares().map(|spare| match dealt.next() {
            Some(puzzle) if is_playable(puzzle) => puzzle.clone(),
            _ => spare,
        });
        Self::begin(seed, puzzles)
    }

    fn due(&self) -> Option<Duration> {
        (!self.is_over).then_some(self.until)
    }

    fn tick(&mut self) {
        self.run_out();
    }

    fn input(&mut self, now: Duration, seat: usize, input: Input) -> bool {
        Act::read(input).is_some_and(|act| self.act(now, seat, act))
    }

    fn retire(&mut self, now: Duration, seat: usize) {
        self.leave(now, seat);
    }

    fn is_playing(&self, seat: usize) -> bool {
        !self.is_over && self.podiums.get(seat).is_some_and(|it| it.left.is_none())
    }

    fn outcome(&self, seat: usize) -> Outcome {
        let own = self.podiums.get(seat).copied().unwrap_or_default();
        let ahead = self.podiums.iter().filter(|it| it.merit() > own.merit());
        Outcome {
            place: 1 + ahead.count(),
            details: vec![own.banked.into(), own.solved.into()],
            summary: format!("{}, {} solved", words::dollars(own.banked), own.solved),
        }
    }

    fn draw(&self, screen: &mut Screen, view: &Viewpoint) {
        Buttons::default().show(screen, self, view);
    }

    fn next_frame(&self, now: Duration) -> Option<Duration> {
        view::three::next_frame(self, now)
    }
}
