//! A match as a recording: all its seats' inputs on one tape, and the score that each seat gets.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Contestant, Game, MOST_SEATS, SeatKind, Viewpoint};
use crate::replay::{Figures, Input, Playback, Recording, Rerun, Rules};
use crate::{DoorInfo, Scoring, Screen, Tally, Theme, Unreadable};

/// The greatest input that a seat may give.
const MOST_INPUT: Input = 1 << 24;

/// A seat that is out sooner than this is worth no points, or they could be had every few seconds.
pub(super) const WALKOVER: Duration = Duration::from_secs(15);

/// The weekly table of a kind of match, as in [`DoorInfo::mode`], with its replays.
pub const fn mode<G: Game>(
    name: &'static str,
    title: &'static str,
    short_title: &'static str,
    theme: Theme,
) -> DoorInfo {
    let scoring = Scoring {
        tally: Tally::Sum,
        heading: "Points",
        // A loss is stored too, and would otherwise win a week in which nobody scored.
        ranks_zero: false,
        ..Scoring::BEST
    };
    DoorInfo::mode(name, title, short_title, theme, scoring).with_replays(open::<G>)
}

/// What a seat does. On the tape it is one number: 0 for retiring or else the input plus one,
/// times [`MOST_SEATS`], plus the seat.
#[derive(Clone, Copy, Debug)]
pub enum Deed {
    Input(Input),
    Retire,
}

impl Deed {
    /// `None` for an input that is too great.
    pub(super) fn by(self, seat: usize) -> Option<Input> {
        let code = match self {
            Self::Input(input) => (input <= MOST_INPUT).then(|| input + 1)?,
            Self::Retire => 0,
        };
        Some(code * MOST_SEATS as Input + seat as Input)
    }

    fn read(number: Input) -> (usize, Self) {
        let (code, seat) = (number / MOST_SEATS as Input, number as usize % MOST_SEATS);
        (seat, code.checked_sub(1).map_or(Self::Retire, Self::Input))
    }
}

/// A match's rules, fed from one tape.
pub(super) struct Seated<G> {
    pub game: G,
    seats: usize,
    /// How many ticks and inputs have counted.
    pub changes: u64,
    is_walkover: [bool; MOST_SEATS],
}

impl<G: Game> Seated<G> {
    pub fn new(game: G, seats: usize) -> Self {
        Self {
            game,
            seats,
            changes: 0,
            is_walkover: [false; MOST_SEATS],
        }
    }

    fn note_change(&mut self, now: Duration) {
        self.changes += 1;
        if now < WALKOVER {
            (0..self.seats).for_each(|seat| self.is_walkover[seat] |= !self.game.is_playing(seat));
        }
    }
}

impl<G: Game> Rules for Seated<G> {
    /// An input that is about to be taken: its time and its seat.
    type Event = (Duration, usize, Input);

    fn due(&self) -> Option<Duration> {
        self.game.due()
    }

    fn tick(&mut self, _tell: &mut impl FnMut(&Self, Self::Event)) {
        let now = self.game.due().unwrap_or_default();
        self.game.tick();
        self.note_change(now);
    }

    fn input(
        &mut self,
        now: Duration,
        number: Input,
        tell: &mut impl FnMut(&Self, Self::Event),
    ) -> bool {
        let (seat, deed) = Deed::read(number);
        if seat >= self.seats || !self.game.is_playing(seat) {
            return false;
        }
        let counts = match deed {
            Deed::Input(input) if input > MOST_INPUT => false,
            Deed::Input(input) => {
                tell(self, (now, seat, input));
                self.game.input(now, seat, input)
            }
            Deed::Retire => {
                self.game.retire(now, seat);
                true
            }
        };
        if counts {
            self.note_change(now);
        }
        counts
    }
}

/// A recording's options. Each seat's score has its own copy of the recording, for that `seat`.
#[derive(Serialize, Deserialize)]
pub(super) struct Header<O> {
    pub lineup: Vec<Contestant>,
    pub seat: usize,
    pub game: O,
}

/// A seat's score: three points for each player that it beat, and one for anything else that it
/// beat. Its details are its place and then the game's own figures. Replays depend on all this.
pub(super) fn figures<G: Game>(seated: &Seated<G>, lineup: &[Contestant], seat: usize) -> Figures {
    let (game, own) = (&seated.game, seated.game.outcome(seat));
    let beaten = (lineup.iter().enumerate()).filter(|&(at, _)| game.outcome(at).place > own.place);
    let worth = |(at, other): (usize, &Contestant)| match other.kind {
        _ if seated.is_walkover[at] => 0,
        SeatKind::Player => 3,
        SeatKind::Guest | SeatKind::Recorded | SeatKind::Computer(_) => 1,
    };
    Figures {
        points: beaten.map(worth).sum(),
        details: [vec![own.place as i64], own.details].concat(),
    }
}

/// One player's seat in a stored match.
pub struct Past<G: Game> {
    pub seed: u64,
    pub options: G::Options,
    pub lineup: Vec<Contestant>,
    pub seat: usize,
    recording: Recording,
}

impl<G: Game> Past<G> {
    pub fn read(recording: &Recording) -> Result<Self, Unreadable> {
        let header: Header<G::Options> = recording.options(G::VERSION)?;
        if !G::INFO.seats.contains(&header.lineup.len()) || header.seat >= header.lineup.len() {
            return Err(Unreadable::Damaged);
        }
        Ok(Self {
            seed: recording.seed,
            options: header.game,
            lineup: header.lineup,
            seat: header.seat,
            recording: recording.clone(),
        })
    }

    fn rerun(&self) -> Rerun<Seated<G>> {
        let seats = self.lineup.len();
        let game = G::new(self.seed, seats, &self.options);
        Rerun::new(Seated::new(game, seats), &self.recording)
    }

    /// Plays the match again, and returns how it ended. `note` gets each input of any seat, with
    /// the game as it stood just before, the time and the seat.
    pub fn study(&self, mut note: impl FnMut(&G, Duration, usize, Input)) -> G {
        let mut rerun = self.rerun();
        let tell = &mut |it: &Seated<G>, (now, seat, input)| note(&it.game, now, seat, input);
        rerun.advance(self.recording.length(), tell);
        rerun.game.clone()
    }
}

struct Watched<G> {
    rerun: Rerun<Seated<G>>,
    lineup: Vec<Contestant>,
    seat: usize,
}

fn open<G: Game>(recording: &Recording) -> Result<Box<dyn Playback>, Unreadable> {
    let past = Past::<G>::read(recording)?;
    Ok(Box::new(Watched {
        rerun: past.rerun(),
        lineup: past.lineup,
        seat: past.seat,
    }))
}

impl<G: Game> Playback for Watched<G> {
    fn advance(&mut self, to: Duration) {
        self.rerun.advance(to, &mut |_, _| {});
    }

    fn figures(&self) -> Figures {
        figures(&self.rerun, &self.lineup, self.seat)
    }

    fn draw(&mut self, screen: &mut Screen) {
        let view = Viewpoint {
            seat: self.seat,
            is_player: false,
            lineup: &self.lineup,
            away: &[false; MOST_SEATS][..self.lineup.len()],
            now: self.rerun.now(),
        };
        self.rerun.game.draw(screen, &view);
    }
}
