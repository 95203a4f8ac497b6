//! A computer in a seat. It thinks once for each piece, and then presses one key at a time.

use std::time::Duration;

use kit::Dice;
use kit::matches::{Move, Skill, StandIn};

use super::cue::Cue;
use super::rules::Battle;
use crate::modern::planner::{Plan, Taste};
use crate::modern::rules::{Action, Millis, duration};

/// The keys that a piece usually takes.
const USUAL_KEYS: Millis = 5;

pub struct Computer {
    seat: usize,
    taste: Taste,
    holds: bool,
    /// The time that it usually takes over a piece. Half goes on thinking and half on keys.
    pace: Millis,
    dice: Dice,
    /// The number of the piece that it is steering, and what is left to do.
    plan: Option<(u32, Plan)>,
}

impl Computer {
    pub fn new(seat: usize, skill: Skill, seed: u64) -> Self {
        let (builds, error, pace) = match skill {
            Skill::Easy => (false, 260, 2200),
            Skill::Fair => (true, 110, 1400),
            Skill::Hard => (true, 12, 700),
        };
        Self {
            seat,
            taste: Taste { builds, error },
            holds: skill != Skill::Easy,
            pace,
            dice: Dice::new(seed ^ seat as u64),
            plan: None,
        }
    }

    /// One of middling skill that takes this long over a piece.
    pub fn at_pace(seat: usize, pace: Millis, seed: u64) -> Self {
        Self {
            pace,
            ..Self::new(seat, Skill::Fair, seed)
        }
    }

    /// From half of `usual` to half as much again.
    fn about(&mut self, usual: Millis) -> Duration {
        duration(usual / 2 + self.dice.below(usual as usize) as Millis + 1)
    }
}

impl StandIn<Battle> for Computer {
    fn act(&mut self, now: Duration, game: &Battle) -> Move {
        let well = game.seats[self.seat].well();
        let steering = self
            .plan
            .as_mut()
            .filter(|(piece, _)| *piece == well.pieces);
        // Like anybody, it hurries when the pieces fall fast.
        let pace = self.pace.min(14 * well.interval() + 400);
        let action = steering.map(|(_, plan)| plan.next_action());
        let wait = match (action, well.piece()) {
            (Some(Action::HardDrop), _) | (None, None) => pace / 2,
            (Some(_), _) => pace / 2 / USUAL_KEYS,
            (None, Some(piece)) => {
                let spare = well.held.or(well.queue.coming().first().copied());
                let spare = spare.filter(|_| self.holds && well.may_hold);
                let plan = Plan::new(&well.pile, piece, spare, self.taste, &mut self.dice);
                self.plan = Some((well.pieces, plan));
                pace / 2 / USUAL_KEYS
            }
        };
        Move {
            input: action.map(|action| Cue::Act(action).input()),
            again: now + self.about(wait),
        }
    }
}
