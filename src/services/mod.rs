//! The host's services to doors: [`kit::Host`] over the database.

mod guest;
mod host;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use term::Signals;

pub use host::DoorHost;

use crate::allowance::{Allowance, DailyTime};
use crate::backlog::Backlog;
use crate::bulletins::Bulletins;
use crate::catalog::Doors;
use crate::home::Home;
use crate::ids::Who;
use crate::locks::NamedLocks;
use crate::settings::CurrentSettings;
use crate::shutdown::Shutdown;
use crate::store::Store;
use crate::store::values::Values;
use guest::GuestValues;

/// What every [`DoorHost`] of a process works with.
#[derive(Clone)]
pub struct Services {
    pub store: Store,
    pub backlog: Arc<Backlog>,
    pub locks: Arc<NamedLocks>,
    pub bulletins: Arc<Bulletins>,
    pub daily_time: DailyTime,
    pub shutdown: Shutdown,
}

/// A known caller, and what lasts from one door to the next during the call.
pub struct Caller {
    pub who: Who,
    /// `None` if the time is not limited.
    pub allowance: Option<Allowance>,
    /// How a newer call can end this one. `None` for a sysop's command that acts for a player.
    signals: Option<Signals>,
    guest_values: GuestValues,
}

impl Caller {
    pub fn new(who: Who, signals: Option<Signals>) -> Self {
        Self {
            who,
            allowance: None,
            signals,
            guest_values: GuestValues::default(),
        }
    }
}

impl Services {
    /// Opens the database, making the home if need be.
    pub fn open(home: &Home, settings: &CurrentSettings) -> anyhow::Result<Self> {
        let (store, bulletins) = (
            Store::open(home)?,
            Bulletins::new(home.clone(), settings.clone()),
        );
        Ok(Self {
            backlog: Backlog::new(
                home.clone(),
                settings.clone(),
                store.clone(),
                bulletins.clone(),
            ),
            locks: NamedLocks::open(home)?,
            daily_time: DailyTime::new(store.clone()),
            shutdown: Shutdown::default(),
            store,
            bulletins,
        })
    }

    /// Gives a caller who has just become a player what the doors stored for the guest. A door
    /// that already has something of that player's is left as it is.
    pub async fn keep_guest_values(&self, caller: &Caller, doors: &Doors) {
        let Some(player) = caller.who.player() else {
            return;
        };
        for (door, change) in caller.guest_values.take() {
            let Ok(info) = doors.find(&door).map(|door| &door.info) else {
                continue;
            };
            let values = Values {
                player: player.id,
                door,
            };
            if self.store.read(move |db| values.list(db, "")).await == Ok(Vec::new()) {
                self.backlog
                    .commit(player, info, change.must_last())
                    .await
                    .ok();
            }
        }
    }
}
