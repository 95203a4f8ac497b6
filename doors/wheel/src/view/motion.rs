//! How the wheel spins and the tiles turn.

use std::time::Duration;

use super::tiles::Tile;
use super::wheel::Detail;
use crate::rules::Round;
use crate::wedge::WEDGES;

/// How long confetti or rain stays in one place.
pub const ENDING_FRAME: Duration = Duration::from_millis(150);
/// The share of its first speed below which the wheel shows its labels.
const READABLE_SPEED: f32 = 0.5;
/// The fewest wedges that pass the pointer in a spin.
const LEAST_TRAVEL: usize = 8;
/// How long it takes to light and turn the tiles of a move, however many they are.
const REVEAL: Duration = Duration::from_millis(900);
const LONGEST_TILE_STEP: Duration = Duration::from_millis(200);

/// Where the wheel is on its way between two wedges, as its `speed` falls evenly from 1 to 0.
pub fn spin(from: usize, to: usize, speed: f32) -> (f32, Detail) {
    let count = WEDGES.len();
    let travel = LEAST_TRAVEL + (from % count + 2 * count - LEAST_TRAVEL - to) % count;
    let detail = if speed > READABLE_SPEED {
        Detail::Blurred
    } else {
        Detail::Sharp
    };
    (to as f32 + travel as f32 * speed * speed, detail)
}

/// Lights each tile that a move uncovered, then turns each, which takes two steps.
pub struct Reveal<'a, F> {
    after: &'a Round,
    turns: F,
    count: usize,
}

impl<'a, F: Fn(char) -> bool> Reveal<'a, F> {
    /// `turns` says which characters of the phrase the move uncovered.
    pub fn new(after: &'a Round, turns: F) -> Self {
        let count = after.puzzle.phrase.chars().filter(|&ch| turns(ch)).count();
        Self {
            after,
            turns,
            count,
        }
    }

    pub fn steps(&self) -> usize {
        3 * self.count
    }

    pub fn step_time(&self) -> Duration {
        LONGEST_TILE_STEP.min(REVEAL / self.steps().max(1) as u32)
    }

    /// The tiles at one step, as [`super::tiles::draw`] asks for them.
    pub fn tiles(&self, step: usize) -> impl FnMut(char) -> Option<Tile> {
        let mut order = 0..;
        move |ch| {
            let nth: usize = (self.turns)(ch).then(|| order.next())??;
            Some(match step.checked_sub(self.count + 2 * nth) {
                None if nth > step => Tile::Hidden,
                None => Tile::Lit,
                Some(0) => Tile::Edge,
                Some(_) => Tile::at_rest(self.after, ch),
            })
        }
    }
}
