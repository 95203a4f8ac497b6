//! Deals a match its puzzles and its stand-ins.

use std::sync::Arc;

use kit::Dice;
use kit::matches::{Dealer, Past, Rematch, Skill, StandIn};

use super::Options;
use super::habits::Habits;
use super::rules::{ROUNDS, Show};
use super::stand_in::Understudy;
use crate::list;
use crate::puzzle::Puzzle;

/// For a damaged replay, and for a board whose ranked list has taken the practice puzzles.
pub fn spares() -> [Puzzle; ROUNDS] {
    [
        "TAKE YOUR PODIUMS PLEASE",
        "ONE GOOD SPIN DESERVES ANOTHER",
        "THREE HEADS ARE BETTER THAN TWO",
    ]
    .map(|phrase| Puzzle {
        phrase: phrase.into(),
        category: "Phrase".into(),
    })
}

pub struct Studio {
    /// None of them is in the ranked list, since everyone sees the answers.
    pub practice: Arc<[Puzzle]>,
}

fn draw(mut pool: Vec<Puzzle>, seed: u64) -> Options {
    // The wheel is spun from the seed's own stream.
    let mut dice = Dice::new(seed).split();
    let puzzles = spares().map(|spare| match pool.len() {
        0 => spare,
        count => pool.swap_remove(dice.below(count)),
    });
    Options {
        puzzles: puzzles.into(),
    }
}

impl Dealer for Studio {
    type Game = Show;

    fn deal(&self, seed: u64) -> Options {
        draw(self.practice.to_vec(), seed)
    }

    fn computer(&self, seat: usize, skill: Skill, seed: u64) -> Box<dyn StandIn<Show>> {
        Box::new(Understudy::new(seat, Habits::of_computer(skill), seed))
    }

    /// Anyone can look up the stored match's answers, so the puzzles are fresh ones.
    fn recorded(&self, past: &Past<Show>, seat: usize, seed: u64) -> Rematch<Show> {
        Rematch {
            seed,
            options: draw(list::without(&self.practice, &past.options.puzzles), seed),
            opponent: Box::new(Understudy::new(seat, Habits::of_player(past), seed)),
        }
    }
}
