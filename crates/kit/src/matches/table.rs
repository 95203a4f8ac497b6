//! A table's task: it waits for its callers, runs a match, stores the result and waits again.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::gathering::{Arrival, Gathering, Happening};
use super::record::Deed;
use super::running::{Finish, Running};
use super::{
    Contest, Contestant, Entrant, LONGEST, MOST_SEATS, Order, Phase, Placing, RETURN_TIME,
    Scorekeeper, Seat, SeatKind, Share, Skill, Verdict,
};
use crate::replay::Recording;
use crate::{Moment, Score};

const SECOND: Duration = Duration::from_secs(1);
/// Once one caller is ready, those who are not by this time watch the match.
const READY_TIME: Duration = Duration::from_secs(20);
const COUNTDOWN: Duration = Duration::from_secs(3);
/// How long stand-ins play on when no caller does.
const LAST_MOVES: Duration = Duration::from_secs(3);
/// How long the last picture stays.
const LAST_LOOK: Duration = Duration::from_secs(2);
const COMPUTERS: [&str; MOST_SEATS] = [
    "Abacus", "Baud", "Cobol", "Diode", "Eprom", "Floppy", "Gizmo", "Hex",
];

pub(super) struct Table {
    contest: Arc<dyn Contest>,
    keeper: Arc<dyn Scorekeeper>,
    gathering: Gathering,
    /// The stored match that the recorded seat plays from.
    past: Option<Recording>,
    is_closing: bool,
}

impl Table {
    pub fn new(
        contest: Arc<dyn Contest>,
        keeper: Arc<dyn Scorekeeper>,
        gathering: Gathering,
    ) -> Self {
        Self {
            contest,
            keeper,
            gathering,
            past: None,
            is_closing: false,
        }
    }

    pub async fn run(mut self, opener: Arrival) {
        self.gathering.admit(opener);
        while self.wait().await {
            let began = self.keeper.now();
            let Some(mut game) = self.deal().await else {
                return;
            };
            self.play(&mut *game).await;
            self.settle(&mut *game, began).await;
        }
    }

    /// Waits until a match can begin. False if none ever will.
    async fn wait(&mut self) -> bool {
        let mut starts_at = None;
        loop {
            self.gathering.seat_callers();
            self.dismiss_recorded();
            if self.is_closing || self.gathering.is_deserted() {
                self.gathering.publish(None);
                return false;
            }
            let (room, now) = (self.gathering.room(), Instant::now());
            let ready = room.callers().filter(|seat| seat.is_ready).count();
            starts_at = (ready > 0).then(|| starts_at.unwrap_or(now + READY_TIME));
            if ready == room.callers().count() || starts_at.is_some_and(|at| now >= at) {
                return true;
            }
            let count = starts_at.map(|at| count_down(at, now));
            (self.gathering).set_phase(Phase::Waiting(count.map(|(seconds, _)| seconds)));
            self.gathering.publish(None);
            match self.gathering.next(count.map(|(_, next)| next)).await {
                Happening::Order(seat, order) => self.arrange(seat, order).await,
                Happening::Closing => self.is_closing = true,
                Happening::Gone(_) | Happening::Other => {}
            }
        }
    }

    async fn arrange(&mut self, seat: usize, order: Order) {
        match order {
            Order::Ready(is_ready) => self.gathering.edit().seats[seat].is_ready = is_ready,
            Order::AddComputer(_) | Order::AddRecorded if self.gathering.is_full() => {
                self.gathering.remark(None, "Every seat is taken.");
            }
            Order::AddComputer(skill) => self.add_computer(skill),
            Order::AddRecorded => self.add_recorded().await,
            Order::RemoveStandIn => drop(self.gathering.remove_stand_in()),
            _ => {}
        }
    }

    fn add_computer(&mut self, skill: Skill) {
        let seats = &self.gathering.room().seats;
        let is_free = |name: &&str| !seats.iter().any(|it| it.entrant.contestant.name == *name);
        let name = COMPUTERS.into_iter().find(is_free).unwrap_or("Computer");
        self.add_stand_in(name, "cpu", SeatKind::Computer(skill));
    }

    /// A table has one recorded seat at most, since the match may be dealt as that one's was.
    async fn add_recorded(&mut self) {
        let replay = self.keeper.recorded_game(self.contest.info().table).await;
        let found = replay.and_then(|replay| {
            let recording = Recording::from_bytes(&replay.recording).ok()?;
            (self.contest.can_read(&recording)).then_some((replay.name, recording))
        });
        let Some((name, recording)) = found else {
            let none = "No match is recorded yet. Win one, and it will be.";
            return self.gathering.remark(None, none);
        };
        (self.gathering.edit().seats).retain(|seat| seat.kind() != SeatKind::Recorded);
        self.past = Some(recording);
        self.add_stand_in(&name, "replay", SeatKind::Recorded);
    }

    /// A recorded player brings a deal that one of the players may have practised.
    fn dismiss_recorded(&mut self) {
        let room = self.gathering.room();
        let recorded = (room.seats.iter()).position(|seat| seat.kind() == SeatKind::Recorded);
        if let Some(seat) = recorded.filter(|_| room.players() > 1) {
            self.gathering.edit().seats.remove(seat);
            (self.gathering).remark(None, "A rated match has no recorded player.");
        }
    }

    fn add_stand_in(&mut self, name: &str, tag: &str, kind: SeatKind) {
        let entrant = Entrant {
            contestant: Contestant {
                name: name.to_owned(),
                tag: Some(tag.to_owned()),
                kind,
            },
            player: None,
            guest: None,
            origin: String::new(),
            rating: None,
        };
        self.gathering.add_seat(entrant, None);
    }

    /// `None` if the dealer panics.
    async fn deal(&mut self) -> Option<Box<dyn Running>> {
        let room = self.gathering.edit();
        room.seats.retain(|seat| seat.is_ready);
        (room.matches, room.verdict) = (room.matches + 1, None);
        while self.gathering.room().seats.len() < *self.contest.info().seats.start() {
            self.add_computer(Skill::Fair);
        }
        let (seed, lineup) = (self.keeper.seed(), self.gathering.room().lineup());
        if !lineup.iter().any(|it| it.kind == SeatKind::Recorded) {
            return Some(self.contest.start(seed, lineup, None));
        }
        let (contest, past) = (self.contest.clone(), self.past.clone());
        let dealing =
            tokio::task::spawn_blocking(move || contest.start(seed, lineup, past.as_ref()));
        dealing.await.ok()
    }

    async fn play(&mut self, game: &mut dyn Running) {
        let starts_at = Instant::now() + COUNTDOWN;
        let mut ends_at = starts_at + LONGEST;
        let mut absences = Absences::default();
        loop {
            let now = Instant::now();
            let deadline = if now < starts_at {
                let (seconds, next) = count_down(starts_at, now);
                self.gathering.set_phase(Phase::Counting(seconds));
                next
            } else {
                if self.gathering.room().phase != Phase::Playing {
                    self.gathering.set_phase(Phase::Playing);
                    game.begin();
                }
                game.catch_up();
                absences.retire(now, &mut self.gathering, game);
                let mut seats = self.gathering.room().seats.iter().enumerate();
                if !seats.any(|(at, seat)| seat.kind().is_caller() && game.is_playing(at)) {
                    ends_at = ends_at.min(now + LAST_MOVES);
                }
                match game.deadline().filter(|_| now < ends_at) {
                    Some(deadline) => absences.ends().fold(deadline.min(ends_at), Ord::min),
                    None => return,
                }
            };
            self.gathering.publish(game.news());
            let has_begun = self.gathering.room().phase == Phase::Playing;
            match self.gathering.next(Some(deadline)).await {
                Happening::Order(seat, Order::Input(input)) if has_begun => {
                    game.act(seat, Deed::Input(input));
                }
                Happening::Order(seat, Order::GiveUp) => game.act(seat, Deed::Retire),
                Happening::Gone(seat) if game.is_playing(seat) => {
                    absences.begin(seat, &mut self.gathering);
                }
                Happening::Closing => {
                    self.is_closing = true;
                    return absences.retire(now + LONGEST, &mut self.gathering, game);
                }
                _ => {}
            }
        }
    }

    /// Stores the result before anyone is shown it.
    async fn settle(&mut self, game: &mut dyn Running, began: Moment) {
        let (finishes, shown_until) = (game.finish(), Instant::now() + LAST_LOOK);
        self.gathering.set_phase(Phase::Ending);
        self.gathering.publish(game.news());
        let seats = self.gathering.room().seats.clone();
        let (sharers, shares): (Vec<usize>, Vec<Share>) =
            self.shares(&seats, &finishes, began).into_iter().unzip();
        let is_rated = shares.iter().any(|share| share.rated_place.is_some());
        let stored = match shares.is_empty() {
            true => Ok(Vec::new()),
            false => self.keeper.store(self.contest.info().table, shares).await,
        };
        let placing = |(seat, finish): (Seat, Finish)| Placing {
            seat,
            place: finish.outcome.place,
            summary: finish.outcome.summary,
            points: finish.figures.points,
            rating: None,
        };
        let mut placings = Vec::from_iter(seats.into_iter().zip(finishes).map(placing));
        for (seat, &rating) in sharers.into_iter().zip(stored.iter().flatten()) {
            if let Some(rating) = rating.filter(|_| is_rated) {
                placings[seat].rating = Some(rating);
                self.gathering.rate(seat, rating);
            }
        }
        while !self.is_closing && Instant::now() < shown_until {
            let happening = self.gathering.next(Some(shown_until)).await;
            self.is_closing = matches!(happening, Happening::Closing);
        }
        let room = self.gathering.edit();
        // A caller may have come back on another chair meanwhile.
        for (seat, placing) in room.seats.iter_mut().zip(&mut placings) {
            placing.seat.chair = seat.chair;
            (seat.is_ready, seat.is_away) = (!seat.kind().is_caller(), false);
        }
        let trouble = stored.err().map(|error| error.0);
        room.verdict = Some(Verdict { placings, trouble });
        room.phase = Phase::Waiting(None);
    }

    /// What is stored, by seat: every player's result if the match is rated, or else those that
    /// have points.
    fn shares(&self, seats: &[Seat], finishes: &[Finish], began: Moment) -> Vec<(usize, Share)> {
        let is_player = |seat: &Seat| seat.kind() == SeatKind::Player;
        let is_rated = !self.is_closing && self.gathering.room().players() > 1;
        let share = |seat: &Seat, finish: &Finish| Share {
            entrant: seat.entrant.clone(),
            score: Score {
                details: finish.figures.details.clone(),
                ..Score::new(self.contest.info().table, began, finish.figures.points)
            },
            replay: finish.replay.clone(),
            rated_place: is_rated.then_some(finish.outcome.place),
        };
        (seats.iter().zip(finishes).enumerate())
            .filter(|(_, (seat, finish))| {
                is_player(seat) && (is_rated || finish.figures.points > 0)
            })
            .map(|(at, (seat, finish))| (at, share(seat, finish)))
            .collect()
    }
}

/// The whole seconds until `end`, rounded up, and when that figure next changes.
fn count_down(end: Instant, now: Instant) -> (u64, Instant) {
    let seconds = (end - now).as_millis().div_ceil(1000).max(1) as u32;
    (seconds.into(), end - SECOND * (seconds - 1))
}

/// The seats whose callers have gone in the middle of a match, and until when each is kept.
#[derive(Default)]
struct Absences(Vec<(usize, Instant)>);

impl Absences {
    /// Nothing would tell a guest who came back from another, so no seat is kept for one.
    fn begin(&mut self, seat: usize, gathering: &mut Gathering) {
        let own = &mut gathering.edit().seats[seat];
        own.is_away = own.kind() == SeatKind::Player;
        let time = if own.is_away {
            RETURN_TIME
        } else {
            Duration::ZERO
        };
        self.0.retain(|&(other, _)| other != seat);
        self.0.push((seat, Instant::now() + time));
    }

    fn ends(&self) -> impl Iterator<Item = Instant> {
        self.0.iter().map(|&(_, end)| end)
    }

    /// Retires those who have not come back by `now`.
    fn retire(&mut self, now: Instant, gathering: &mut Gathering, game: &mut dyn Running) {
        for (seat, _) in self.0.extract_if(.., |(_, end)| *end <= now) {
            if gathering.room().seats[seat].chair.is_none() {
                gathering.edit().seats[seat].is_away = false;
                game.act(seat, Deed::Retire);
            }
        }
    }
}
