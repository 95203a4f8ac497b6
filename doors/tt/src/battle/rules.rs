//! The rules of a battle: modern wells with the same pieces, and garbage between them.
//!
//! Stored battles depend on all of this. `tests/door/recorded` holds some, which must always pass.

use std::collections::VecDeque;

use kit::replay::Input;
use serde::{Deserialize, Serialize};

use super::cue::{Cue, Spot};
use crate::modern::rules::{Action, Feat, Millis, Player, TOP_LEVEL, Well, stream};
use crate::rules::WIDTH;

pub const VERSION: u64 = 1;
const SECOND: Millis = 1000;
const SECONDS_PER_LEVEL: u32 = 12;
/// From this second on, a row of stone rises in every well at each step. Twenty fill a well.
pub const SUDDEN_DEATH: u32 = 240;
const STONE_STEP: u32 = 6;
/// Garbage waits this long, so that it can be seen and answered over a link.
const WARNING: Millis = 1000;
const MOST_RISING: usize = 8;
const MOST_INCOMING: u8 = 24;

/// What a battle is dealt apart from its seed. Replays hold this.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    /// The seat that follows [`Cue`]s from an earlier battle.
    pub recorded: Option<usize>,
}

/// Rows of garbage on their way. They all have their hole in one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Volley {
    rows: u8,
    hole: u8,
    ready_at: Millis,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Incoming {
    volleys: VecDeque<Volley>,
    /// How many there have ever been, which decides the next one's hole.
    count: u32,
}

impl Incoming {
    fn rows(&self, ready_by: Millis) -> u8 {
        let ready = self.volleys.iter().filter(|it| it.ready_at <= ready_by);
        ready.fold(0, |sum, volley| sum.saturating_add(volley.rows))
    }

    /// Takes the oldest row, if it is ready by then, and returns its hole.
    fn take(&mut self, ready_by: Millis) -> Option<u8> {
        let volley = (self.volleys.front_mut()).filter(|it| it.ready_at <= ready_by)?;
        let hole = volley.hole;
        volley.rows = volley.rows.saturating_sub(1);
        if volley.rows == 0 {
            self.volleys.pop_front();
        }
        Some(hole)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    player: Player,
    incoming: Incoming,
    /// The rows of garbage that it has sent, and not spent on cancelling.
    pub sent: u32,
    /// How many rivals topped out while it was the last seat to have attacked them.
    pub knock_outs: u32,
    /// Whom it attacked last, and who last attacked it.
    attacked: usize,
    attacker: Option<usize>,
    /// When it went out, and whether that was by its own play and not by retiring.
    out: Option<(Millis, bool)>,
    /// For a recorded seat: the rows of garbage that it has taken in this battle, less those that
    /// had risen by now in the recorded one. Each row above zero lies under its pile as stone.
    excess: i32,
}

impl Seat {
    pub fn well(&self) -> &Well {
        &self.player.well
    }

    #[cfg(test)]
    pub fn well_mut(&mut self) -> &mut Well {
        &mut self.player.well
    }

    pub fn is_out(&self) -> bool {
        self.out.is_some()
    }

    pub fn out_at(&self) -> Option<Millis> {
        self.out.map(|(at, _)| at)
    }

    pub fn has_retired(&self) -> bool {
        matches!(self.out, Some((_, false)))
    }

    /// The rows of garbage that are ready to rise at `now`, and all that are coming.
    pub fn incoming(&self, now: Millis) -> (u8, u8) {
        (self.incoming.rows(now), self.incoming.rows(Millis::MAX))
    }

    /// When more of the garbage that is coming is ready, after `now`.
    pub fn next_ready(&self, now: Millis) -> Option<Millis> {
        let times = self.incoming.volleys.iter().map(|volley| volley.ready_at);
        times.filter(|&at| at > now).min()
    }

    /// Of two seats, the greater ranks higher. Those that last equally long go by what they sent.
    fn merit(&self) -> ((Millis, bool), u32) {
        (self.out.unwrap_or((Millis::MAX, true)), self.sent)
    }
}

/// Is told what each seat does, as the cues that would do it again.
pub trait Witness: FnMut(Millis, usize, Cue) {}
impl<F: FnMut(Millis, usize, Cue)> Witness for F {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Battle {
    seed: u64,
    pub seats: Vec<Seat>,
    /// The whole seconds that have passed.
    pub seconds: u32,
    /// When it last changed.
    pub now: Millis,
}

impl Battle {
    pub fn start(seed: u64, count: usize, setup: &Setup) -> Self {
        let seat = |index| {
            let mut player = Player::new(seed, 1);
            player.well.locks_itself = setup.recorded != Some(index);
            Seat {
                player,
                incoming: Incoming::default(),
                sent: 0,
                knock_outs: 0,
                attacked: index,
                attacker: None,
                out: None,
                excess: 0,
            }
        };
        Self {
            seed,
            seats: (0..count).map(seat).collect(),
            seconds: 0,
            now: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.seats.iter().filter(|seat| !seat.is_out()).count() < 2
    }

    /// From 1.
    pub fn place(&self, seat: usize) -> usize {
        let own = self.seats[seat].merit();
        1 + self.seats.iter().filter(|it| it.merit() > own).count()
    }

    /// Whom a seat attacks next. It goes round the table, so that nobody can be ganged up on.
    pub fn target(&self, seat: usize) -> Option<usize> {
        let (count, last) = (self.seats.len(), self.seats[seat].attacked);
        let mut round = (1..=count).map(|step| (last + step) % count);
        round.find(|&other| other != seat && !self.seats[other].is_out())
    }

    /// When the next tick comes; `None` once the battle is over.
    pub fn next_tick(&self) -> Option<Millis> {
        let wells = self.seats.iter().filter_map(|seat| seat.player.due());
        let due = wells.fold((self.seconds + 1) * SECOND, Millis::min);
        (!self.is_over()).then_some(due)
    }

    /// Ticks every seat that is due, and only then notes who is out. Seats that top out in the
    /// same millisecond thus go out together, whatever their order at the table.
    pub fn run_tick(&mut self, witness: &mut impl Witness) {
        let Some(now) = self.next_tick() else {
            return;
        };
        self.now = now;
        for seat in 0..self.seats.len() {
            if self.seats[seat].player.due() == Some(now) {
                self.play(seat, witness, |player, mut on_lock| {
                    player.tick(now, &mut on_lock);
                    true
                });
            }
        }
        if now == (self.seconds + 1) * SECOND {
            self.next_second();
        }
        self.count_out(true);
    }

    fn next_second(&mut self) {
        self.seconds += 1;
        let level = (1 + self.seconds / SECONDS_PER_LEVEL).min(TOP_LEVEL.into());
        let raises = self.seconds >= SUDDEN_DEATH && self.seconds.is_multiple_of(STONE_STEP);
        for seat in self.seats.iter_mut().filter(|seat| !seat.is_out()) {
            seat.player.well.level = level as u8;
            if raises {
                seat.player.well.raise(None, self.now);
            }
        }
    }

    /// Takes a caller's key or a stand-in's cue, and says whether that changed anything.
    pub fn take(
        &mut self,
        now: Millis,
        seat: usize,
        input: Input,
        witness: &mut impl Witness,
    ) -> bool {
        if self.is_over() || self.seats.get(seat).is_none_or(Seat::is_out) {
            return false;
        }
        // An input that changes nothing is not recorded, so it must not even move the clock.
        let before = std::mem::replace(&mut self.now, now);
        let is_recorded = !self.seats[seat].well().locks_itself;
        let is_taken = match (Action::of(input), Cue::read(input)) {
            (Some(key), _) => self.play(seat, witness, |player, mut on_lock| {
                player.press(key, now, &mut on_lock)
            }),
            (_, Some(Cue::Act(action))) => self.play(seat, witness, |player, mut on_lock| {
                player.act(action, now, &mut on_lock)
            }),
            (_, Some(cue)) if is_recorded => self.follow(seat, cue, witness),
            _ => false,
        };
        if !is_taken {
            self.now = before;
        }
        self.count_out(true);
        is_taken
    }

    pub fn give_up(&mut self, now: Millis, seat: usize) {
        self.now = now;
        self.seats[seat].player.well.end();
        self.count_out(false);
    }

    /// Does one of the cues that only a recorded seat may give.
    fn follow(&mut self, index: usize, cue: Cue, witness: &mut impl Witness) -> bool {
        let (now, seat) = (self.now, &mut self.seats[index]);
        let well = &mut seat.player.well;
        match cue {
            Cue::Put(spot) => return spot.pass(well, now),
            Cue::Lock(spot) if spot.take(well, now) => {
                self.play(index, witness, |player, mut on_lock| {
                    player.act(Action::HardDrop, now, &mut on_lock)
                });
            }
            // Stone has lifted the place out of the well.
            Cue::Lock(_) | Cue::TopOut => well.end(),
            Cue::Rise(hole) => {
                if seat.excess > 0 {
                    well.remove_stone(now);
                }
                seat.excess = seat.excess.saturating_sub(1);
                well.raise(Some(hole), now);
            }
            Cue::PlayOn => well.lock_from(now),
            Cue::Act(_) => return false,
        }
        true
    }

    /// Has a seat's player do something, and deals with the garbage if a piece locks.
    fn play(
        &mut self,
        index: usize,
        witness: &mut impl Witness,
        deed: impl FnOnce(&mut Player, &mut dyn FnMut(&mut Well, Feat)) -> bool,
    ) -> bool {
        let (now, mut attack) = (self.now, 0u8);
        let Seat {
            player,
            incoming,
            excess,
            ..
        } = &mut self.seats[index];
        let is_taken = deed(player, &mut |well, feat| {
            if let Some((piece, kick)) = well.landed {
                witness(now, index, Cue::Lock(Spot::of(piece, kick, &well.pile)));
            }
            let cancelled = (0..feat.attack()).map_while(|_| incoming.take(Millis::MAX));
            attack += feat.attack() - cancelled.count() as u8;
            let most = if feat.rows == 0 { MOST_RISING } else { 0 };
            for hole in (0..most).map_while(|_| incoming.take(now)) {
                if well.locks_itself {
                    well.raise(Some(hole), now);
                    witness(now, index, Cue::Rise(hole));
                } else {
                    // Its pile has to stay as it was that day, so it can only be lifted.
                    *excess += 1;
                    if *excess > 0 {
                        well.raise(None, now);
                    }
                }
            }
        });
        if let Some(target) = self.target(index).filter(|_| attack > 0) {
            self.send(index, target, attack);
        }
        is_taken
    }

    fn send(&mut self, from: usize, to: usize, rows: u8) {
        self.seats[from].attacked = to;
        self.seats[from].sent += u32::from(rows);
        self.seats[to].attacker = Some(from);
        let incoming = &mut self.seats[to].incoming;
        let rows = rows.min(MOST_INCOMING.saturating_sub(incoming.rows(Millis::MAX)));
        if rows > 0 {
            let hole = stream(self.seed, 1, incoming.count).below(WIDTH as usize) as u8;
            incoming.count += 1;
            let ready_at = self.now + WARNING;
            incoming.volleys.push_back(Volley {
                rows,
                hole,
                ready_at,
            });
        }
    }

    /// Notes the seats whose wells have just ended, `by_play` or else by retiring.
    fn count_out(&mut self, by_play: bool) {
        for index in 0..self.seats.len() {
            let seat = &mut self.seats[index];
            if seat.well().is_over() && !seat.is_out() {
                seat.out = Some((self.now, by_play));
                seat.incoming.volleys.clear();
                if let Some(attacker) = seat.attacker.filter(|_| by_play) {
                    self.seats[attacker].knock_outs += 1;
                }
            }
        }
    }
}
