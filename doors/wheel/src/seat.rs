//! A player's hold on their ranked rounds: while one call has it, no other can play them.

use kit::{Change, Host, HostError, Lock, Moment, Score, Week};

use crate::active_round::NoRound;
use crate::bonus::Bonus;
use crate::day::PlayerDay;
use crate::puzzle::Puzzle;
use crate::rules::{Phase, Round};
use crate::{Draw, Wheel};

const LOCK: &str = "round";

pub struct Seat {
    pub day: PlayerDay,
    /// When the seat was taken, which is on its day.
    pub taken: Moment,
    _lock: Lock,
}

impl Seat {
    pub async fn take(host: &dyn Host) -> Result<Self, NoRound> {
        let lock = host.lock(LOCK).await?.ok_or(NoRound::OnAnotherNode)?;
        let taken = host.now();
        Ok(Self {
            day: PlayerDay::load(host, taken.date_naive()).await?,
            taken,
            _lock: lock,
        })
    }

    pub async fn next_puzzle(&self, wheel: &Wheel, host: &dyn Host) -> Result<Puzzle, HostError> {
        let card = match wheel.draw {
            Draw::Own => host.own_card().await?,
            Draw::Shared => {
                let week = Week::at(self.taken);
                host.card(week, self.day.next_slot()).await?
            }
        };
        Puzzle::from_card(&card).ok_or_else(|| HostError("today's puzzle is damaged".into()))
    }

    /// The change that stores the day, and pays for `round` if it is won.
    pub fn change(&self, round: &Round, began: Moment) -> Change {
        let mut change = self.day.change();
        change.score = (round.phase == Phase::Won).then(|| Score {
            began,
            mode: None,
            leaderboard: String::new(),
            points: round.prize().into(),
            details: Vec::new(),
            label: None,
        });
        change
    }

    pub async fn store_bonus(&mut self, host: &dyn Host, bonus: &Bonus) -> Result<(), HostError> {
        self.day.bonus_begun = true;
        self.day.bonus = (!bonus.round.is_over()).then(|| bonus.clone());
        host.commit(self.change(&bonus.round, bonus.began)).await
    }
}
