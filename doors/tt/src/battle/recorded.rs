//! A recorded opponent: one seat of a stored battle, played again on the same pieces.
//!
//! Every piece goes where and when the person put it, and the garbage of that day rises as it did,
//! so the pile is theirs and so are its attacks. Today's garbage first waits and can be cancelled,
//! as anybody's can. Whatever then exceeds that day's lies under the pile as stone.

use std::collections::VecDeque;
use std::time::Duration;

use kit::matches::{Move, Past, StandIn};
use kit::replay::Input;

use super::computer::Computer;
use super::cue::{Cue, Spot};
use super::rules::Battle;
use crate::modern::rules::{Action, Millis, duration, millis};

/// The times for a piece within which the computer that plays on is kept.
const PACES: (Millis, Millis) = (500, 2500);

pub struct Recorded {
    cues: VecDeque<(Millis, Input)>,
    /// It plays on if the person outlasted that battle, or left it.
    heir: Computer,
}

/// Takes one seat's cues down while a battle is played again.
pub struct Scribe {
    seat: usize,
    cues: VecDeque<(Millis, Input)>,
}

impl Scribe {
    pub fn new(seat: usize) -> Self {
        let cues = VecDeque::new();
        Self { seat, cues }
    }

    fn witness(&mut self) -> impl FnMut(Millis, usize, Cue) {
        |now, seat, cue| {
            if seat == self.seat {
                self.cues.push_back((now, cue.input()));
            }
        }
    }

    /// Does the ticks that are due by `until`.
    pub fn wait(&mut self, game: &mut Battle, until: Millis) {
        while game.next_tick().is_some_and(|due| due <= until) {
            game.run_tick(&mut self.witness());
        }
    }

    /// Gives the game any seat's input.
    pub fn feed(&mut self, game: &mut Battle, now: Millis, seat: usize, input: Input) {
        let before = game.seats[self.seat].well().clone();
        game.take(now, seat, input, &mut self.witness());
        let well = game.seats[self.seat].well();
        let is_same_piece = well.pieces == before.pieces;
        if !well.may_hold && (before.may_hold || !is_same_piece) {
            self.cues.push_back((now, Cue::Act(Action::Hold).input()));
        } else if let Some(piece) = well
            .piece()
            .filter(|&it| is_same_piece && Some(it) != before.piece())
        {
            let spot = Spot::of(piece, None, &well.pile);
            self.cues.push_back((now, Cue::Put(spot).input()));
        }
    }

    /// The opponent for `seat` of a new battle, given how the old one `ended`.
    pub fn finish(mut self, ended: &Battle, seat: usize, seed: u64) -> Recorded {
        let own = &ended.seats[self.seat];
        let last = self.cues.back().map_or(0, |&(at, _)| at);
        self.cues
            .push_back(match own.out_at().filter(|_| !own.has_retired()) {
                Some(at) => (at, Cue::TopOut.input()),
                None => (last, Cue::PlayOn.input()),
            });
        let pace = (last / own.well().pieces.max(1)).clamp(PACES.0, PACES.1);
        Recorded {
            cues: self.cues,
            heir: Computer::at_pace(seat, pace, seed),
        }
    }
}

impl Recorded {
    pub fn new(past: &Past<Battle>, seat: usize, seed: u64) -> Self {
        let mut scribe = Scribe::new(past.seat);
        let mut copy = Battle::start(past.seed, past.lineup.len(), &past.options);
        let ended = past.study(|game, now, seat, input| {
            scribe.wait(&mut copy, millis(now));
            // The copy is not told who retires.
            copy.clone_from(game);
            scribe.feed(&mut copy, millis(now), seat, input);
        });
        scribe.wait(
            &mut copy,
            ended.seats[past.seat].out_at().unwrap_or(ended.now),
        );
        scribe.finish(&ended, seat, seed)
    }
}

impl StandIn<Battle> for Recorded {
    fn act(&mut self, now: Duration, game: &Battle) -> Move {
        if self.cues.is_empty() {
            return self.heir.act(now, game);
        }
        let due = self.cues.pop_front_if(|(at, _)| duration(*at) <= now);
        Move {
            input: due.map(|(_, input)| input),
            again: self
                .cues
                .front()
                .map_or(now, |&(at, _)| duration(at).max(now)),
        }
    }
}
