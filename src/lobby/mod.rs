//! The board's own pages. Each is handed its data and returns the caller's choice.

pub mod category;
pub mod form;
pub mod goodbye;
pub mod greeting;
pub mod hall;
pub mod login;
pub mod menu;
pub mod news;
pub mod panels;
pub mod people;
pub mod preferences;
pub mod profile;
mod scenery;
pub mod scores;
pub mod search;
pub mod talk;
pub mod wall;
pub mod watch;
pub mod welcome;
pub mod who;

use kit::Ended;

/// Why a call ends, other than by saying goodbye in the lobby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Ended(Ended),
    /// The caller is told this.
    Refused(String),
}

impl From<Ended> for Stop {
    fn from(ended: Ended) -> Self {
        Self::Ended(ended)
    }
}
