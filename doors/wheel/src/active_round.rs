//! Deals rounds, and stores each move of a ranked one before anybody sees its result.

use std::collections::HashSet;

use kit::{Host, HostError, Lock, Moment, Score, Week};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::day::{OpenRound, PlayerDay};
use crate::puzzle::Puzzle;
use crate::rules::{Move, MoveResult, Phase, Refusal, Round};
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
    day: PlayerDay,
    _lock: Lock,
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
    pub async fn ranked(wheel: &Wheel, host: &dyn Host) -> Result<Self, NoRound> {
        let lock = host.lock(LOCK).await?.ok_or(NoRound::OnAnotherNode)?;
        let now = host.now();
        let mut day = PlayerDay::load(host, now.date_naive()).await?;
        let resumed = day.open.is_some();
        let open = match day.open.clone() {
            Some(open) => open,
            None => begin(wheel, host, &mut day, now).await?,
        };
        Ok(Self {
            round: open.round,
            ranking: Some(Ranking {
                number: day.begun,
                rounds_per_day: wheel.rounds_per_day.max(day.begun),
                resumed,
                time_minutes: wheel.time_minutes,
                began: open.began,
                day,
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
        self.day.open = (!round.is_over()).then(|| OpenRound {
            began: self.began,
            round: round.clone(),
        });
        let mut change = self.day.change();
        if round.phase == Phase::Won {
            change.minutes = self.minutes(round).into();
            change.score = Some(Score {
                began: self.began,
                mode: None,
                leaderboard: String::new(),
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
    day: &mut PlayerDay,
    now: Moment,
) -> Result<OpenRound, NoRound> {
    if day.begun >= wheel.rounds_per_day {
        return Err(NoRound::NoneLeftToday);
    }
    let card = host.card(Week::at(now), day.next_slot()).await?;
    let puzzle =
        Puzzle::from_card(&card).ok_or_else(|| HostError("today's puzzle is damaged".into()))?;
    let open = OpenRound {
        began: now,
        round: Round::new(puzzle, wheel.chances),
    };
    day.begun += 1;
    day.open = Some(open.clone());
    host.commit(day.change()).await?;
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
