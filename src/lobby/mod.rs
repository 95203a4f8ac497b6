//! The board's own screens: the welcome, the lobby and what it leads to, and the goodbye.

mod boards;
mod form;
mod goodbye;
mod login;
mod menu;
pub mod preferences;
mod scenery;
pub mod watch;
pub mod welcome;
mod who;

use kit::{Color, Terminal, Theme};

pub use goodbye::farewell;

use crate::node::{self, Call, Stop};
use menu::Choice;

pub const THEME: Theme = Theme {
    base: Color::Blue,
    accent: Color::Yellow,
};

/// How a caller leaves the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leave {
    Goodbye,
    /// A guest wants to log in or sign up.
    LogIn,
}

/// The pages are boxed, so that a caller in a door does not carry room for them.
pub async fn run(call: &Call, term: &mut Terminal) -> Result<Leave, Stop> {
    let mut last_door = 0;
    loop {
        let settings = call.server.settings();
        match Box::pin(menu::choose(call, term, &settings, last_door)).await? {
            Choice::Door(index) => {
                last_door = index;
                let doorway = settings.doorways(call.node.id()).nth(index);
                if let Some(doorway) = doorway {
                    node::enter(call, term, doorway).await?;
                }
            }
            Choice::Scores => Box::pin(boards::this_week(call, term, &settings)).await?,
            Choice::HallOfFame => Box::pin(boards::hall_of_fame(call, term, &settings)).await?,
            Choice::Who => Box::pin(who::show(call, term, &settings)).await?,
            Choice::Watch => Box::pin(watch::choose(call, term, &settings)).await?,
            Choice::Preferences => Box::pin(preferences::edit(call, term)).await?,
            Choice::Password => Box::pin(login::change_password(call, term)).await?,
            Choice::Leave(Leave::LogIn) => return Ok(Leave::LogIn),
            Choice::Leave(Leave::Goodbye) => {
                Box::pin(goodbye::show(term, &settings)).await?;
                return Ok(Leave::Goodbye);
            }
        }
    }
}
