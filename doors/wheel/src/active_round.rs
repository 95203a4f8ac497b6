//! Deals rounds, and stores each move of a ranked one before anybody sees its result.

use std::collections::HashSet;

use kit::{Host, HostError, Moment, Week};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::day::OpenRound;
use crate::puzzle::Puzzle;
use crate::rules::{Move, MoveResult, Phase, Refusal, Round};
use crate::seat::Seat;
use crate::{Wheel, list};

/// Why there is no round to play.
#[derive(Debug)]
pub enum NoRound {
    OnAnotherNode,
    NoneLeftToday,
    Failed(HostError),
}

impl From<HostError> for NoRound {
    fn from(error: HostError) -> Self {
        Self::Failed(error)
    }
}

/// Why a move was not made.
#[derive(Debug)]
pub enum NoMove {
    Refused(Refusal),
    NotSaved(HostError),
}

/// What a ranked round has beyond a practice one.
pub struct Ranking {
    /// Which of the day's rounds this is, from 1.
    pub number: u8,
    pub rounds_per_day: u8,
    pub resumed: bool,
    time_minutes: u8,
    began: Moment,
    seat: Seat,
}

/// A round in play.
pub struct ActiveRound {
    pub round: Round,
    /// `None` in practice.
    pub ranking: Option<Ranking>,
    rng: StdRng,
}

impl ActiveRound {
    /// Takes up the player's open round, or begins today's next one.
    pub async fn ranked(wheel: &Wheel, host: &dyn Host, mut seat: Seat) -> Result<Self, NoRound> {
        let resumed = seat.day.open.is_some();
        let open = match seat.day.open.clone() {
            Some(open) => open,
            None => begin(wheel, host, &mut seat).await?,
        };
        Ok(Self {
            round: open.round,
            ranking: Some(Ranking {
                number: seat.day.begun,
                rounds_per_day: wheel.rounds_per_day.max(seat.day.begun),
                resumed,
                time_minutes: wheel.time_minutes,
                began: open.began,
                seat,
            }),
            rng: StdRng::seed_from_u64(host.seed()),
        })
    }

    /// Begins a practice round. `seen` holds the phrases that this visit has had.
    pub async fn practice(
        wheel: &Wheel,
        host: &dyn Host,
        seen: &mut HashSet<String>,
    ) -> Result<Self, NoRound> {
        let mut rng = StdRng::seed_from_u64(host.seed());
        let puzzle = pick(&practice_puzzles(wheel, host).await?, seen, &mut rng)
            .ok_or_else(|| HostError("every practice puzzle is in the ranked list".into()))?;
        Ok(Self {
            round: Round::new(puzzle, wheel.chances),
            ranking: None,
            rng,
        })
    }

    /// Makes a move. Unless it has been stored, the round stays as it was.
    pub async fn play(&mut self, host: &dyn Host, action: &Move) -> Result<MoveResult, NoMove> {
        let mut round = self.round.clone();
        let result = round.play(action, &mut self.rng).map_err(NoMove::Refused)?;
        if let Some(ranking) = &mut self.ranking {
            let stored = ranking.store(host, &round).await;
            stored.map_err(NoMove::NotSaved)?;
        }
        self.round = round;
        Ok(result)
    }

    /// The seat of a ranked round that has been won, which may have earned the bonus round.
    pub fn winning_seat(self) -> Option<Seat> {
        let ranking = self.ranking.filter(|_| self.round.phase == Phase::Won);
        ranking.map(|ranking| ranking.seat)
    }

    /// The minutes that solving the puzzle adds to the call.
    pub fn minutes(&self) -> u8 {
        let ranking = self.ranking.as_ref();
        ranking.map_or(0, |ranking| ranking.minutes(&self.round))
    }
}

impl Ranking {
    fn minutes(&self, round: &Round) -> u8 {
        if round.has_time { self.time_minutes } else { 0 }
    }

    async fn store(&mut self, host: &dyn Host, round: &Round) -> Result<(), HostError> {
        let is_won = round.phase == Phase::Won;
        let day = &mut self.seat.day;
        day.open = (!round.is_over()).then(|| OpenRound {
            began: self.began,
            round: round.clone(),
        });
        day.solved = day.solved.saturating_add(is_won.into());
        let mut change = self.seat.change(round, self.began);
        if is_won {
            change.minutes = self.minutes(round).into();
        }
        host.commit(change).await
    }
}

async fn begin(wheel: &Wheel, host: &dyn Host, seat: &mut Seat) -> Result<OpenRound, NoRound> {
    if seat.day.begun >= wheel.rounds_per_day {
        return Err(NoRound::NoneLeftToday);
    }
    let open = OpenRound {
        began: seat.taken,
        round: Round::new(seat.next_puzzle(wheel, host).await?, wheel.chances),
    };
    seat.day.begun += 1;
    seat.day.open = Some(open.clone());
    host.commit(seat.day.change()).await?;
    Ok(open)
}

/// This week's puzzles may have been drawn from a list that has since been replaced.
async fn practice_puzzles(wheel: &Wheel, host: &dyn Host) -> Result<Vec<Puzzle>, HostError> {
    let cards = host.cards(Week::at(host.now())).await?;
    let ranked = cards.iter().filter_map(|card| Puzzle::from_card(card));
    Ok(list::without(&wheel.practice, &Vec::from_iter(ranked)))
}

/// No puzzle comes again until all have been seen.
fn pick(puzzles: &[Puzzle], seen: &mut HashSet<String>, rng: &mut impl Rng) -> Option<Puzzle> {
    if puzzles.iter().all(|puzzle| seen.contains(&puzzle.phrase)) {
        seen.clear();
    }
    let is_fresh = |puzzle: &&Puzzle| !seen.contains(&puzzle.phrase);
    let fresh: Vec<&Puzzle> = puzzles.iter().filter(is_fresh).collect();
    let puzzle = *fresh.choose(rng)?;
    seen.insert(puzzle.phrase.clone());
    Some(puzzle.clone())
}
