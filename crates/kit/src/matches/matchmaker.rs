//! What the pages of a match ask of the host, for one caller.

use std::sync::Arc;

use async_trait::async_trait;

use super::{Chair, Claim, Entrant, PlayerNumber, Room, Wish};
use crate::{HostError, Standings};

/// A player who is on, and could be asked to a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitee {
    pub node: u16,
    pub player: PlayerNumber,
    pub name: String,
    pub tag: Option<String>,
    /// The door that they are in, or the lobby.
    pub place: String,
}

/// It serves the matches of the host's door. Its errors are whole sentences.
#[async_trait]
pub trait Matchmaker: Send + Sync {
    /// `None` for a guest.
    fn number(&self) -> Option<PlayerNumber>;

    /// The tables, as [`super::Hall::list`] gives them. `None` if no other caller can be met,
    /// as in a local door with no daemon.
    async fn tables(&self) -> Option<Vec<Arc<Room>>>;

    async fn sit(&self, wish: Wish) -> Result<Chair, HostError>;

    /// The best ratings, as points. Their details are the rated matches played and won.
    async fn ratings(&self, top: usize) -> Result<Standings, HostError>;

    async fn invitees(&self) -> Vec<Invitee>;

    /// Tells them, without interrupting any game.
    async fn invite(&self, invitee: &Invitee) -> Result<(), HostError>;

    /// The line as it may be said at a table.
    async fn permit(&self, text: &str) -> Result<String, HostError>;

    /// False for someone whom this caller ignores.
    fn hears(&self, other: &Entrant) -> bool;

    /// What a table is to this caller.
    fn claim(&self, room: &Room) -> Claim {
        room.claim(self.number(), |other| self.hears(other))
    }
}
