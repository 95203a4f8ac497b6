//! What is stored for a ranked player: the rounds begun today, and the one still open.

use chrono::{Datelike, NaiveDate};
use kit::{Change, Format, Host, HostError, Moment};
use serde::{Deserialize, Serialize};

use crate::DAYS_IN_WEEK;
use crate::rules::Round;

const KEY: &str = "rounds";
const FORMAT: Format = Format(1);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenRound {
    pub began: Moment,
    pub round: Round,
}

/// This is stored as JSON: never rename a field, and give a new one a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerDay {
    day: NaiveDate,
    pub begun: u8,
    pub open: Option<OpenRound>,
    /// Whether a round from an earlier day was dropped on loading.
    #[serde(skip)]
    pub forfeited: bool,
}

impl PlayerDay {
    fn new(day: NaiveDate, begun: u8) -> Self {
        Self {
            day,
            begun,
            open: None,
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

    fn on(self, today: NaiveDate) -> Self {
        if self.day == today {
            self
        } else if self.day.pred_opt() == Some(today) {
            // The clock went back over midnight, to puzzles that may have been played.
            Self {
                begun: if self.open.is_some() {
                    self.begun
                } else {
                    u8::MAX
                },
                ..self
            }
        } else {
            Self {
                forfeited: self.open.is_some(),
                ..Self::new(today, 0)
            }
        }
    }

    /// Where the next round's puzzle lies among the week's cards.
    pub fn next_slot(&self) -> usize {
        let weekday = self.day.weekday().num_days_from_monday() as usize;
        usize::from(self.begun) * DAYS_IN_WEEK + weekday
    }

    /// The change that stores this.
    pub fn change(&self) -> Change {
        Change::default().put(KEY, FORMAT.to_json(self))
    }
}
