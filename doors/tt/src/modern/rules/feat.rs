//! What one piece achieved, and what that is worth in points and in garbage.

use serde::{Deserialize, Serialize};

use super::{Piece, Pile};
use crate::rules::Kind;

/// A T that was turned into a place with three of its four corners taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TSpin {
    /// One of the two corners that it points between is free.
    Mini,
    Full,
}

impl TSpin {
    /// Judges a piece whose last move was a turn, by this `kick`. The last kick is never a mini.
    pub fn of(pile: &Pile, piece: Piece, kick: u8) -> Option<Self> {
        let mut corners = [(0, 0), (2, 0), (2, 2), (0, 2)];
        corners.rotate_left(usize::from(piece.turn % 4));
        let taken = corners.map(|(x, y)| pile.is_taken((piece.x + x, piece.y + y)));
        if piece.kind != Kind::T || taken.iter().filter(|&&it| it).count() < 3 {
            None
        } else if (taken[0] && taken[1]) || kick == 4 {
            Some(Self::Full)
        } else {
            Some(Self::Mini)
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feat {
    pub rows: u8,
    pub spin: Option<TSpin>,
    /// Whether it and the clear before it are both difficult.
    pub back_to_back: bool,
    /// How many of the pieces straight before it cleared rows too.
    pub combo: u8,
    /// Whether it emptied the well.
    pub all_clear: bool,
}

impl Feat {
    pub fn is_difficult(self) -> bool {
        self.rows == 4 || (self.rows > 0 && self.spin.is_some())
    }

    /// Its points at level 1.
    pub fn points(self) -> u32 {
        let rows = usize::from(self.rows.min(4));
        let base = match self.spin {
            None => [0, 100, 300, 500, 800],
            Some(TSpin::Mini) => [100, 200, 400, 400, 400],
            Some(TSpin::Full) => [400, 800, 1200, 1600, 1600],
        }[rows];
        let chain = if self.back_to_back { base / 2 } else { 0 };
        let all_clear = [0, 800, 1200, 1800, 2000][rows] * u32::from(self.all_clear);
        base + chain + all_clear + 50 * u32::from(self.combo)
    }

    /// The rows of garbage that it sends in a battle.
    pub fn attack(self) -> u8 {
        let base = match self.spin {
            None | Some(TSpin::Mini) => [0, 0, 1, 2, 4],
            Some(TSpin::Full) => [0, 2, 4, 6, 6],
        }[usize::from(self.rows.min(4))];
        let combo = (self.combo / 2).min(4);
        base + combo + u8::from(self.back_to_back) + 6 * u8::from(self.all_clear)
    }
}
