//! A player's best result, where only the part that beats it earns points.

use serde::{Deserialize, Serialize};

use crate::{Format, Score};

const FORMAT: Format = Format(1);

/// A result that may beat the best so far. The host compares them as it stores the change, so the
/// same points are never paid twice, even if two processes both think that they are owed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Best {
    /// The values that hold the best so far. The highest of them counts.
    pub keys: Vec<String>,
    pub points: i64,
}

impl Best {
    /// The points in one of those values; 0 if it cannot be read.
    pub fn read(value: &[u8]) -> i64 {
        FORMAT.read_json(value).unwrap_or(0)
    }

    /// Given the values that the keys have, returns the one that they should all get, and what is
    /// left of `score`.
    pub fn settle(&self, stored: &[Vec<u8>], score: Option<Score>) -> (Vec<u8>, Option<Score>) {
        let before = stored
            .iter()
            .map(|value| Self::read(value))
            .fold(0, i64::max);
        let points = self.points.saturating_sub(before);
        let score = score.filter(|_| points > 0);
        (
            FORMAT.to_json(&before.max(self.points)),
            score.map(|score| Score { points, ..score }),
        )
    }
}
