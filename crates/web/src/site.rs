//! What the pages need from the host. These types are also the JSON, so a field's name is
//! for ever.

use async_trait::async_trait;
use kit::{Moment, Week};
use serde::Serialize;

/// Why the scores could not be read. It goes to the log, never to a visitor.
pub type Unavailable = Box<dyn std::error::Error + Send + Sync>;

/// The board behind the pages.
#[async_trait]
pub trait Site: Send + Sync {
    /// The board's name.
    fn name(&self) -> String;

    async fn scores(&self) -> Result<Scores, Unavailable>;
}

/// All that the score page shows.
#[derive(Clone, Debug, Serialize)]
pub struct Scores {
    pub week: Week,
    pub doors: Vec<DoorScores>,
    pub online: Vec<Online>,
    /// The newest first.
    pub news: Vec<News>,
}

/// One sentence of the daily news.
#[derive(Clone, Debug, Serialize)]
pub struct News {
    pub at: Moment,
    /// As in [`DoorScores::door`], if it is about one.
    pub door: Option<String>,
    pub text: String,
}

/// One door's or mode's table for this week, and its past winners.
#[derive(Clone, Debug, Serialize)]
pub struct DoorScores {
    /// As in commands: `wheel`.
    pub door: String,
    /// `None` for the door's own table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    pub title: String,
    /// What the door calls a leaderboard, such as `Level`; `None` if it has just one.
    #[serde(skip)]
    pub leaderboard_heading: Option<&'static str>,
    pub top: Vec<Entry>,
    /// The latest first.
    pub winners: Vec<Winner>,
    /// The door's further tables.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modes: Vec<DoorScores>,
}

/// One line of a table.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub rank: usize,
    pub name: String,
    /// The BBS that the player calls from, if the name alone could be mistaken for another's.
    pub tag: Option<String>,
    /// The level or the story, for a door that has more than one leaderboard.
    #[serde(rename = "board")]
    pub leaderboard: Option<String>,
    pub score: i64,
    /// The score as callers read it: `$12,500`.
    pub shown: String,
    /// The game's number, if anyone may watch it at `?door=DOOR&replay=NUMBER`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<i64>,
}

/// The top line of a week that is over.
#[derive(Clone, Debug, Serialize)]
pub struct Winner {
    pub week: Week,
    #[serde(flatten)]
    pub entry: Entry,
}

/// A caller who is on now. There is no room here for an address.
#[derive(Clone, Debug, Serialize)]
pub struct Online {
    pub node: u32,
    pub name: String,
    /// As in [`Entry::tag`].
    pub tag: Option<String>,
    /// A door's title, or the lobby.
    pub doing: String,
}
