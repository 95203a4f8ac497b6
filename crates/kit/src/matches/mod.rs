//! Matches: games with several seats, each of which holds a caller, a recorded game or a computer.
//!
//! A door implements [`Game`], [`Dealer`] and [`Controls`], gives its dealer to the host by
//! [`crate::Door::matches`], and calls [`visit`] from its menu and [`resume`] when a caller enters.
//!
//! The host keeps a [`Hall`], in which each table is a task that owns its match. A caller holds a
//! [`Chair`]: [`Order`]s go in, and the newest [`Sight`] comes out.

mod game;
mod gathering;
mod hall;
mod matchmaker;
mod pages;
mod protocol;
mod record;
mod running;
mod table;
mod table_list;

use std::time::Duration;

pub use game::{
    Contestant, Controls, Dealer, Game, MOST_SEATS, MatchInfo, Move, Outcome, Rematch, SeatKind,
    Skill, StandIn, Viewpoint,
};
pub use hall::{Hall, Scorekeeper, Share};
pub use matchmaker::{Invitee, Matchmaker};
pub use pages::{NewControls, reminder, resume, visit};
pub use protocol::{
    Chair, Claim, Entrant, Invitation, ORDERS, Order, Phase, Placing, PlayerNumber, Remark, Room,
    Seat, Sight, TableId, Verdict, Wish,
};
pub use record::{Past, mode};
pub use running::Contest;

/// A match that lasts this long is stopped.
pub const LONGEST: Duration = Duration::from_secs(30 * 60);
/// How long a seat is kept for a player who has lost the line.
pub const RETURN_TIME: Duration = Duration::from_secs(60);
/// The rating of a player who has had no rated match.
pub const FIRST_RATING: i64 = 1500;
const LONGEST_REMARK: usize = 120;
