//! What passes between a caller and a table. It is all plain data, since the call may be in
//! another process.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use tokio::sync::{mpsc, watch};

use super::{Contestant, Game, MOST_SEATS, SeatKind, Skill};
use crate::replay::Input;

/// How many of one caller's orders can wait for the table.
pub const ORDERS: usize = 32;

/// A table's number. The lowest free one is given out.
pub type TableId = u16;

/// The host's number for a player.
pub type PlayerNumber = i64;

/// A caller or a stand-in, as a table knows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub contestant: Contestant,
    pub player: Option<PlayerNumber>,
    /// What tells a guest from every other: the node, and the host's number for the call.
    pub guest: Option<(u16, u32)>,
    /// Who vouches for a player's name, as the host writes that.
    pub origin: String,
    /// `None` until the first rated match.
    pub rating: Option<i64>,
}

/// Where a caller wants to sit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wish {
    /// At a new table.
    Open,
    /// In the player's own seat if it is waiting, or else in the next that comes free.
    Join(TableId),
    Watch(TableId),
}

/// What a caller tells a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    Ready(bool),
    AddComputer(Skill),
    AddRecorded,
    RemoveStandIn,
    /// Notes that this player has been asked to come.
    Invite(PlayerNumber),
    /// A line that the host has allowed.
    Say(String),
    Input(Input),
    GiveUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Once somebody is ready, the others have so many seconds to be.
    Waiting(Option<u64>),
    /// The game is shown, and starts in so many seconds.
    Counting(u64),
    Playing,
    /// The last picture stays for a moment, while the result is stored.
    Ending,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub entrant: Entrant,
    /// The [`Chair::number`] of its caller. `None` for a stand-in, and once the caller has gone.
    pub chair: Option<u32>,
    pub is_ready: bool,
    /// Whether its caller has lost the line and may still come back.
    pub is_away: bool,
}

impl Seat {
    pub fn kind(&self) -> SeatKind {
        self.entrant.contestant.kind
    }
}

/// One line of table talk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// `None` for the table's own words, such as that somebody has come.
    pub by: Option<Entrant>,
    pub text: String,
}

/// It stands until the player has come to the table, or has said no.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub to: PlayerNumber,
    pub by: Entrant,
}

/// How one seat did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placing {
    /// As it was before the match.
    pub seat: Seat,
    pub place: usize,
    pub summary: String,
    pub points: i64,
    /// The player's new rating, if the match was rated.
    pub rating: Option<i64>,
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    /// In the order of the seats.
    pub placings: Vec<Placing>,
    /// Why it is not on disk yet.
    pub trouble: Option<String>,
}

/// A table, apart from its game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    pub table: TableId,
    pub phase: Phase,
    /// How many matches have begun here.
    pub matches: u32,
    pub seats: Vec<Seat>,
    /// Of everyone here, in a seat or not.
    pub chairs: Vec<u32>,
    pub invitations: Vec<Invitation>,
    pub talk: Vec<Remark>,
    /// Of the last match, until the next begins.
    pub verdict: Option<Verdict>,
}

impl Room {
    pub fn is_waiting(&self) -> bool {
        matches!(self.phase, Phase::Waiting(_))
    }

    pub fn callers(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().filter(|seat| seat.kind().is_caller())
    }

    pub fn lineup(&self) -> Vec<Contestant> {
        let seats = self.seats.iter();
        seats.map(|seat| seat.entrant.contestant.clone()).collect()
    }

    pub fn seat_of(&self, chair: u32) -> Option<usize> {
        self.seats.iter().position(|seat| seat.chair == Some(chair))
    }

    pub fn players(&self) -> usize {
        let seats = self.seats.iter();
        seats.filter(|seat| seat.kind() == SeatKind::Player).count()
    }

    pub fn watchers(&self) -> usize {
        let chairs = self.chairs.iter();
        chairs
            .filter(|&&chair| self.seat_of(chair).is_none())
            .count()
    }

    /// What the table is to this player, who takes invitations only from those that it `hears`.
    pub fn claim(&self, player: Option<PlayerNumber>, hears: impl Fn(&Entrant) -> bool) -> Claim {
        let is_own =
            |seat: &Seat| seat.entrant.player == player && (seat.is_away || seat.chair.is_some());
        let invites = |it: &Invitation| Some(it.to) == player && hears(&it.by);
        match player {
            Some(_) if self.seats.iter().any(is_own) => Claim::Seat,
            _ if self.invitations.iter().any(invites) => Claim::Invitation,
            _ => Claim::None,
        }
    }
}

/// Why a table may matter to a player, the weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// An earlier call of the player's sat here, whether or not its line is known to be dead.
    Seat,
    Invitation,
    None,
}

/// A match at one moment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Play {
    pub game: Snapshot,
    pub now: Duration,
    /// How many of each seat's inputs have counted, so that a caller's own are shown at once.
    pub taken: [u16; MOST_SEATS],
}

/// All that a table shows. Only the newest is kept, so no caller is ever waited for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sight {
    pub room: Arc<Room>,
    pub play: Option<Play>,
}

/// A caller's place at a table, in a seat or watching. Dropping it is hanging up.
pub struct Chair {
    pub number: u32,
    pub orders: mpsc::Sender<Order>,
    /// It closes with the table.
    pub sights: watch::Receiver<Sight>,
}

/// The state of any [`Game`].
#[derive(Clone)]
pub struct Snapshot(Arc<dyn AnyGame>);

trait AnyGame: Any + Send + Sync {
    fn to_json(&self) -> serde_json::Result<Value>;
}

impl<T: Serialize + Any + Send + Sync> AnyGame for T {
    fn to_json(&self) -> serde_json::Result<Value> {
        serde_json::to_value(self)
    }
}

impl Snapshot {
    pub(super) fn of<G: Game>(game: &G) -> Self {
        Self(Arc::new(game.clone()))
    }

    /// `None` if another release sent it, and this one cannot read it.
    pub(super) fn game<G: Game>(self) -> Option<Arc<G>> {
        let any: Arc<dyn Any + Send + Sync> = self.0;
        match any.downcast::<G>() {
            Ok(game) => Some(game),
            Err(sent) => G::deserialize(sent.downcast_ref::<Value>()?)
                .ok()
                .map(Arc::new),
        }
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = AnyGame::to_json(&*self.0).map_err(serde::ser::Error::custom)?;
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Arc::new(Value::deserialize(deserializer)?)))
    }
}
