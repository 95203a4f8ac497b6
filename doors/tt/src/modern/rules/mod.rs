//! The modern rules for one well. They are plain data, moved by ticks and actions at times on the
//! game's clock. A marathon, a sprint and a battle each add their own speed and their own end.
//!
//! Stored games depend on all of this. `tests/door/recorded` holds some, which must always pass.

mod feat;
mod piece;
mod pile;
mod player;
#[cfg(test)]
pub mod tests;
mod well;

use std::time::Duration;

use kit::replay::Input;
use serde::{Deserialize, Serialize};

pub use feat::{Feat, TSpin};
pub use piece::{Piece, Queue, stream};
pub use pile::{Cleared, FULL, Pile, Square};
pub use player::Player;
pub use well::{CallOut, Step, Well};

/// A time on a game's clock, or the time between two.
pub type Millis = u32;

pub const TOP_LEVEL: u8 = 20;

/// What a player can do. Recordings hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Left = 0,
    Right = 1,
    Clockwise = 2,
    Anticlockwise = 3,
    /// One row down.
    SoftDrop = 4,
    HardDrop = 5,
    Hold = 6,
    /// A soft drop all the way down.
    Sink = 7,
}

impl Action {
    pub const ALL: [Self; 8] = [
        Self::Left,
        Self::Right,
        Self::Clockwise,
        Self::Anticlockwise,
        Self::SoftDrop,
        Self::HardDrop,
        Self::Hold,
        Self::Sink,
    ];

    pub fn of(input: Input) -> Option<Self> {
        Self::ALL.get(input as usize).copied()
    }
}

pub fn millis(time: Duration) -> Millis {
    time.as_millis().try_into().unwrap_or(Millis::MAX)
}

pub fn duration(time: Millis) -> Duration {
    Duration::from_millis(time.into())
}
