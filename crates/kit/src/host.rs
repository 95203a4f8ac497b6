//! The host's services to one door during one call.

use async_trait::async_trait;
use chrono::NaiveDate;

use crate::matches::Matchmaker;
use crate::replay::Replay;
use crate::{Best, Moment, Query, Score, Screen, Standing, Standings, Week};

/// The BBS.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub name: String,
    pub sysop: String,
}

/// How a player came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerKind {
    /// Known by an account or by a BBS.
    Caller,
    /// Running `doorsrv play`.
    Local,
    /// Unranked. What a door stores for a guest lasts for the call, and scores are dropped.
    Guest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    pub name: String,
    pub kind: PlayerKind,
}

/// A service failed. The host has logged the details; this text is for the caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct HostError(pub String);

impl HostError {
    /// For a score or a query that names a mode which its door has not declared.
    pub fn no_such_mode() -> Self {
        Self("this door has no such table".into())
    }
}

/// Writes that happen together or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// Values to store under keys of the door's choosing; `None` deletes.
    pub values: Vec<(String, Option<Vec<u8>>)>,
    pub score: Option<Score>,
    /// The recording of the game that made the score.
    pub replay: Option<Vec<u8>>,
    /// Makes the score worth only as much as it beats the player's best by.
    pub best: Option<Best>,
    /// Minutes won. The host lengthens the call and tells the BBS.
    pub minutes: u16,
    /// Whether the host keeps the change, and goes on trying, if it cannot be stored at once.
    /// The door must then never send its score again. Minutes are won only at once.
    pub must_last: bool,
}

impl Change {
    #[must_use]
    pub fn put(mut self, key: impl Into<String>, value: Vec<u8>) -> Self {
        self.values.push((key.into(), Some(value)));
        self
    }

    #[must_use]
    pub fn delete(mut self, key: impl Into<String>) -> Self {
        self.values.push((key.into(), None));
        self
    }

    /// For what has already happened on the caller's screen, and cannot be taken back.
    #[must_use]
    pub fn must_last(mut self) -> Self {
        self.must_last = true;
        self
    }

    #[must_use]
    pub fn score(mut self, score: Score) -> Self {
        self.score = Some(score);
        self
    }
}

/// One stored value, without its content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    pub key: String,
    pub bytes: usize,
    pub saved: Moment,
}

/// What to tell a player who has to wait for [`Host::lock`].
pub const TAKING_OVER: &str = "One moment: waiting for your saved game...";

/// A lock from [`Host::lock`]. Dropping it releases it, and so does a crash.
pub type Lock = Box<dyn Send + Sync>;

/// What the host does for one door and one player. Leaderboards and cards are all the players'.
#[async_trait]
pub trait Host: Send + Sync {
    fn board(&self) -> &Board;

    /// The sysop's art for behind score pages.
    fn score_art(&self) -> Option<&Screen> {
        None
    }

    fn player(&self) -> &Player;

    /// The way to the tables of the door's matches.
    fn matchmaker(&self) -> &dyn Matchmaker;

    fn now(&self) -> Moment;

    /// A fresh seed for a random generator.
    fn seed(&self) -> u64;

    /// The seed that all players get on this day, which none of them can know beforehand.
    async fn daily_seed(&self, day: NaiveDate) -> Result<u64, HostError>;

    /// How many lines the sysop wants on a weekly table.
    fn top_scores(&self) -> usize;

    async fn load(&self, key: &str) -> Result<Option<Vec<u8>>, HostError>;

    /// The values whose keys begin with `prefix`, in key order.
    async fn list(&self, prefix: &str) -> Result<Vec<Stored>, HostError>;

    /// Returns once the change is safe on disk, so show a result only after this.
    /// After an error nothing has changed, unless the change [`Change::must_last`]: then
    /// [`Host::load`] already gives its values, and it reaches the disk later.
    async fn commit(&self, change: Change) -> Result<(), HostError>;

    /// Takes this player's lock of this name. Another call that has it, in any process, is told
    /// to save and end. `None` if the lock does not come free.
    async fn lock(&self, name: &str) -> Result<Option<Lock>, HostError>;

    /// The card from the door's [`crate::Deck`] that everyone gets in this slot of the week.
    /// A day's slots are its place in the week, and every seventh after that.
    async fn card(&self, week: Week, slot: usize) -> Result<String, HostError>;

    /// A card for this player alone, who gets none twice until they have had the whole deck.
    async fn own_card(&self) -> Result<String, HostError>;

    /// All the cards that have been drawn for a week, for everyone or for any one player.
    async fn cards(&self, week: Week) -> Result<Vec<String>, HostError>;

    async fn standings(&self, query: Query) -> Result<Standings, HostError>;

    /// One of this door's games, as [`Standing::replay`] numbers them, if it has a recording.
    async fn replay(&self, game: i64) -> Result<Option<Replay>, HostError>;

    /// The winner of a week, or one for each leaderboard, in the door's own table or a mode.
    async fn winners(&self, week: Week, mode: Option<&str>) -> Result<Vec<Standing>, HostError>;
}
