//! Matches: games with several seats, each of which holds a caller, a recorded game or a computer.

mod game;
mod record;

use std::time::Duration;

pub use game::{
    Contestant, Controls, Dealer, Game, MOST_SEATS, MatchInfo, Move, Outcome, Rematch, SeatKind,
    Skill, StandIn, Viewpoint,
};
pub use record::{Past, mode};

/// A match that lasts this long is stopped.
pub const LONGEST: Duration = Duration::from_secs(30 * 60);
