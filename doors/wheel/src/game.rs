//! Deals rounds, and stores each move of a ranked one before anybody sees its result.

use std::collections::HashSet;

use kit::{Host, HostError, Lock, Moment, Score, Week};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::ledger::{Ledger, OpenRound};
use crate::puzzle::Puzzle;
use crate::rules::{Move, Outcome, Phase, Refusal, Round};
use crate::{Wheel, list};

const LOCK: &str = "round";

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
    ledger: Ledger,
    _lock: Lock,
}

/// A round in play.
pub struct Game {
    pub round: Round,
    /// `None` in practice.
    pub ranking: Option<Ranking>,
    rng: StdRng,
}

impl Game {
    /// Takes up the player's open round, or begins today's next one.
    pub async fn ranked(wheel: &Wheel, host: &dyn Host) -> Result<Self, NoRound> {
        let lock = host.lock(LOCK).await?.ok_or(NoRound::OnAnotherNode)?;
        let now = host.now();
        let mut ledger = Ledger::load(host, now.date_naive()).await?;
        let resumed = ledger.open.is_some();
        let open = match ledger.open.clone() {
            Some(open) => open,
            None => begin(wheel, host, &mut ledger, now).await?,
        };
        Ok(Self {
            round: open.round,
            ranking: Some(Ranking {
                number: ledger.begun,
                rounds_per_day: wheel.rounds_per_day.max(ledger.begun),
                resumed,
                time_minutes: wheel.time_minutes,
                began: open.began,
                ledger,
                _lock: lock,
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
    pub async fn play(&mut self, host: &dyn Host, action: &Move) -> Result<Outcome, NoMove> {
        let mut round = self.round.clone();
        let outcome = round.play(action, &mut self.rng).map_err(NoMove::Refused)?;
        if let Some(ranking) = &mut self.ranking {
            let stored = ranking.store(host, &round).await;
            stored.map_err(NoMove::NotSaved)?;
        }
        self.round = round;
        Ok(outcome)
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
        self.ledger.open = (!round.is_over()).then(|| OpenRound {
            began: self.began,
            round: round.clone(),
        });
        let mut change = self.ledger.change()?;
        if round.phase == Phase::Won {
            change.minutes = self.minutes(round).into();
            change.score = Some(Score {
                began: self.began,
                board: String::new(),
                points: round.prize().into(),
                details: Vec::new(),
                label: None,
            });
        }
        host.commit(change).await
    }
}

async fn begin(
    wheel: &Wheel,
    host: &dyn Host,
    ledger: &mut Ledger,
    now: Moment,
) -> Result<OpenRound, NoRound> {
    if ledger.begun >= wheel.rounds_per_day {
        return Err(NoRound::NoneLeftToday);
    }
    let card = host.card(Week::at(now), ledger.next_slot()).await?;
    let puzzle =
        Puzzle::from_card(&card).ok_or_else(|| HostError("today's puzzle is damaged".into()))?;
    let open = OpenRound {
        began: now,
        round: Round::new(puzzle, wheel.chances),
    };
    ledger.begun += 1;
    ledger.open = Some(open.clone());
    host.commit(ledger.change()?).await?;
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
