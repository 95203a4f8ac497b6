//! What is stored for a ranked player: the rounds begun today, and the one still open.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use kit::{Change, Format, Host, HostError, Moment};
use serde::{Deserialize, Serialize};

use crate::bonus::Bonus;
use crate::rules::Round;
use crate::{DAYS_IN_WEEK, Wheel};

const KEY: &str = "rounds";
const FORMAT: Format = Format(1);
const REMEMBERED_DAYS: usize = 32;
/// A clock that goes back this far, or less, gives no new rounds until it has caught up.
const UNSURE_DAYS: i64 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenRound {
    pub began: Moment,
    pub round: Round,
}

/// This is stored as JSON: never rename a field, and give a new one a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerDay {
    /// The first release reads only a record that has this.
    version: u8,
    day: NaiveDate,
    pub begun: u8,
    pub open: Option<OpenRound>,
    #[serde(default)]
    pub solved: u8,
    #[serde(default)]
    pub bonus_begun: bool,
    /// The bonus round, from its beginning until it is over.
    #[serde(default)]
    pub bonus: Option<Bonus>,
    /// How many rounds were begun on each of the nearest other days.
    #[serde(default)]
    other_days: BTreeMap<NaiveDate, u8>,
    /// Whether a round from an earlier day was dropped on loading.
    #[serde(skip)]
    pub forfeited: bool,
}

impl PlayerDay {
    fn new(day: NaiveDate, begun: u8) -> Self {
        Self {
            version: FORMAT.0,
            day,
            begun,
            open: None,
            solved: 0,
            bonus_begun: false,
            bonus: None,
            other_days: BTreeMap::new(),
            forfeited: false,
        }
    }

    /// The player's record as it stands on `today`.
    pub async fn load(host: &dyn Host, today: NaiveDate) -> Result<Self, HostError> {
        let Some(json) = host.load(KEY).await? else {
            return Ok(Self::new(today, 0));
        };
        let stored = match FORMAT.read_json::<Self>(&json) {
            Ok(day) => day,
            // A record that cannot be read closes the day on which it was written, and no more.
            Err(_) => {
                let saved = host.list(KEY).await?.first().map(|value| value.saved);
                Self::new(saved.map_or(today, |saved| saved.date_naive()), u8::MAX)
            }
        };
        Ok(stored.on(today))
    }

    /// Each day's rounds are paid for once, whichever way the board's clock is moved.
    fn on(mut self, today: NaiveDate) -> Self {
        if self.day == today {
            return self;
        }
        // The first release kept no other days, so those just before may have been played.
        if (1..=UNSURE_DAYS).contains(&(self.day - today).num_days()) {
            if self.open.is_none() {
                self.begun = u8::MAX;
            }
            return self;
        }
        self.other_days.insert(self.day, self.begun);
        let begun = self.other_days.remove(&today).unwrap_or(0);
        if self.other_days.len() > REMEMBERED_DAYS {
            let furthest = self
                .other_days
                .keys()
                .max_by_key(|&&day| (day - today).abs());
            furthest.copied().map(|day| self.other_days.remove(&day));
        }
        Self {
            forfeited: self.open.is_some() || self.bonus.is_some(),
            other_days: self.other_days,
            ..Self::new(today, begun)
        }
    }

    /// Whether a bonus round is open, or has been earned and not begun.
    pub fn has_bonus(&self, wheel: &Wheel) -> bool {
        let swept = self.solved == self.begun && self.solved >= wheel.rounds_per_day;
        self.bonus.is_some() || (wheel.has_bonus && swept && !self.bonus_begun)
    }

    /// Where the next round's puzzle lies among the week's shared cards.
    pub fn next_slot(&self) -> usize {
        let weekday = self.day.weekday().num_days_from_monday() as usize;
        (usize::from(self.begun) + usize::from(self.bonus_begun)) * DAYS_IN_WEEK + weekday
    }

    /// The change that stores this.
    pub fn change(&self) -> Change {
        Change::default().put(KEY, FORMAT.to_json(self))
    }
}
