//! One match in progress: its rules, its clock, its tape and its stand-ins.

use std::time::Duration;

use tokio::time::Instant;

use super::protocol::{Play, Snapshot};
use super::record::{self, Deed, Header, Seated};
use super::{
    Contestant, Dealer, Game, MOST_SEATS, MatchInfo, Outcome, Past, SeatKind, Skill, StandIn,
};
use crate::Dice;
use crate::replay::{Figures, Live, Recording, Rules};

/// No stand-in is asked more often than this, whatever it says.
const LEAST_WAIT: Duration = Duration::from_millis(10);

/// A [`Dealer`] of any game, as the host holds it.
pub trait Contest: Send + Sync {
    fn info(&self) -> &'static MatchInfo;

    /// Whether a stored match can supply a recorded opponent.
    fn can_read(&self, recording: &Recording) -> bool;

    /// Deals a match, with its clock standing. This may take some milliseconds with a `past`.
    fn start(
        &self,
        seed: u64,
        lineup: Vec<Contestant>,
        past: Option<&Recording>,
    ) -> Box<dyn Running>;
}

/// What one seat has to show for a match.
pub struct Finish {
    pub outcome: Outcome,
    pub figures: Figures,
    /// `None` for all but players, and if the match was too long to keep.
    pub replay: Option<Vec<u8>>,
}

/// A match of any game.
pub trait Running: Send {
    fn begin(&mut self);

    /// When [`Running::catch_up`] next has something to do. `None` before and after the match.
    fn deadline(&self) -> Option<Instant>;

    /// Does the ticks and the stand-ins' moves that are due.
    fn catch_up(&mut self);

    fn act(&mut self, seat: usize, deed: Deed);

    fn is_playing(&self, seat: usize) -> bool;

    /// The state, if it has changed since this was last asked.
    fn news(&mut self) -> Option<Play>;

    fn finish(&mut self) -> Vec<Finish>;
}

impl<D: Dealer> Contest for D {
    fn info(&self) -> &'static MatchInfo {
        D::Game::INFO
    }

    fn can_read(&self, recording: &Recording) -> bool {
        Past::<D::Game>::read(recording).is_ok()
    }

    fn start(
        &self,
        seed: u64,
        lineup: Vec<Contestant>,
        past: Option<&Recording>,
    ) -> Box<dyn Running> {
        let recorded = lineup.iter().position(|it| it.kind == SeatKind::Recorded);
        let past = past.and_then(|past| Past::read(past).ok());
        // The computers must not think the same thoughts each time that they meet one recording.
        let mut dice = Dice::new(seed).split();
        let (seed, options, mut opponent) = match recorded.zip(past) {
            Some((seat, past)) => {
                let rematch = self.recorded(&past, seat, seed);
                (rematch.seed, rematch.options, Some(rematch.opponent))
            }
            None => (seed, self.deal(seed), None),
        };
        let mut computer = |seat, skill| self.computer(seat, skill, dice.below(usize::MAX) as u64);
        let stand_ins = lineup.iter().enumerate().filter_map(|(seat, it)| {
            let stand_in = match it.kind {
                SeatKind::Player | SeatKind::Guest => return None,
                SeatKind::Computer(skill) => computer(seat, skill),
                SeatKind::Recorded => opponent
                    .take()
                    .unwrap_or_else(|| computer(seat, Skill::Fair)),
            };
            Some((seat, Duration::ZERO, stand_in))
        });
        let (stand_ins, seats) = (stand_ins.collect(), lineup.len());
        let game = D::Game::new(seed, seats, &options);
        Box::new(Match {
            live: Live::new(Seated::new(game, seats)),
            seed,
            options,
            lineup,
            stand_ins,
            taken: [0; MOST_SEATS],
            shown: None,
        })
    }
}

struct Match<G: Game> {
    live: Live<Seated<G>>,
    seed: u64,
    options: G::Options,
    lineup: Vec<Contestant>,
    /// Each with its seat, and when it is next asked.
    stand_ins: Vec<(usize, Duration, Box<dyn StandIn<G>>)>,
    taken: [u16; MOST_SEATS],
    /// The count of changes at the last news.
    shown: Option<u64>,
}

impl<G: Game> Running for Match<G> {
    fn begin(&mut self) {
        self.live.resume();
        self.shown = None;
    }

    fn deadline(&self) -> Option<Instant> {
        let playing = (self.stand_ins.iter()).filter(|(seat, ..)| self.is_playing(*seat));
        let due = playing.map(|&(_, due, _)| due);
        self.live.instant_of(due.fold(self.live.due()?, Ord::min))
    }

    fn catch_up(&mut self) {
        self.live.catch_up(Instant::now(), &mut |_, _| {});
        for index in 0..self.stand_ins.len() {
            let (seat, due, _) = self.stand_ins[index];
            let now = self.live.now();
            if due > now || !self.is_playing(seat) {
                continue;
            }
            let next = self.stand_ins[index].2.act(now, &self.live.game);
            self.stand_ins[index].1 = next.again.max(now + LEAST_WAIT);
            if let Some(input) = next.input {
                self.act(seat, Deed::Input(input));
            }
        }
    }

    fn act(&mut self, seat: usize, deed: Deed) {
        let Some(input) = deed.by(seat) else {
            return;
        };
        let now = Instant::now();
        // The ticks that are due go first, so that their changes are not taken for the deed's.
        self.live.catch_up(now, &mut |_, _| {});
        let before = self.live.changes;
        self.live.input(now, input, &mut |_, _| {});
        self.taken[seat] = self.taken[seat].wrapping_add((self.live.changes != before).into());
    }

    fn is_playing(&self, seat: usize) -> bool {
        self.live.due().is_some() && self.live.game.is_playing(seat)
    }

    fn news(&mut self) -> Option<Play> {
        let changes = Some(self.live.changes);
        (std::mem::replace(&mut self.shown, changes) != changes).then(|| Play {
            game: Snapshot::of(&self.live.game),
            now: self.live.now(),
            taken: self.taken,
        })
    }

    fn finish(&mut self) -> Vec<Finish> {
        let whole = self.live.finish(G::VERSION, self.seed, |_| ());
        let (game, lineup) = (&self.live.game, &self.lineup);
        let finish = |(seat, contestant): (usize, &Contestant)| {
            let header = Header {
                lineup: lineup.clone(),
                seat,
                game: &self.options,
            };
            let is_player = contestant.kind == SeatKind::Player;
            let replay = is_player.then(|| whole.with_options(&header).to_bytes());
            Finish {
                outcome: game.outcome(seat),
                figures: record::figures(&self.live, lineup, seat),
                replay: replay.flatten(),
            }
        };
        lineup.iter().enumerate().map(finish).collect()
    }
}
