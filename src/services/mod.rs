//! The host's services to doors: [`kit::Host`] over the database.

mod guest;
mod host;
mod matchmaker;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use term::Signals;

pub use host::DoorHost;

use crate::allowance::{Allowance, DailyTime};
use crate::bulletins::Bulletins;
use crate::catalog::Doors;
use crate::home::Home;
use crate::ids::Who;
use crate::locks::{NamedLocks, TimeLocks};
use crate::matches::Matches;
use crate::nodes::NodeTable;
use crate::settings::CurrentSettings;
use crate::shutdown::Shutdown;
use crate::store::Store;
use crate::store::values::Values;
use crate::talk::{Talk, Talker};
use crate::unsaved::Unsaved;
use guest::GuestValues;

/// What every [`DoorHost`] of a process works with.
#[derive(Clone)]
pub struct Services {
    pub store: Store,
    pub unsaved: Arc<Unsaved>,
    pub locks: Arc<NamedLocks>,
    pub bulletins: Arc<Bulletins>,
    pub daily_time: DailyTime,
    pub shutdown: Shutdown,
    pub nodes: NodeTable,
    pub talk: Talk,
    pub matches: Arc<Matches>,
}

/// A known caller, and what lasts from one door to the next during the call.
pub struct Caller {
    pub who: Who,
    /// `None` if the time is not limited.
    pub allowance: Option<Allowance>,
    /// `None` outside a call, as in `doorsrv play`.
    pub talker: Option<Talker>,
    /// How a newer call can end this one. `None` for a sysop's command that acts for a player.
    signals: Option<Signals>,
    guest_values: GuestValues,
}

impl Caller {
    pub fn new(who: Who, signals: Option<Signals>) -> Self {
        Self {
            who,
            allowance: None,
            talker: None,
            signals,
            guest_values: GuestValues::default(),
        }
    }
}

impl Services {
    /// Opens the database, making the home if need be.
    pub fn open(home: &Home, settings: &CurrentSettings) -> anyhow::Result<Self> {
        Self::with_store(home, settings, Store::open(home)?)
    }

    /// The same with a database that is already open.
    pub fn with_store(
        home: &Home,
        settings: &CurrentSettings,
        store: Store,
    ) -> anyhow::Result<Self> {
        let bulletins = Bulletins::new(home.clone(), settings.clone());
        let locks = NamedLocks::open(home)?;
        let nodes = NodeTable::open(home)?;
        let unsaved = Unsaved::new(
            home.clone(),
            settings.clone(),
            store.clone(),
            bulletins.clone(),
        );
        Ok(Self {
            talk: Talk::open(home, settings, &store, &nodes, &locks)?,
            matches: Matches::new(home, settings, &store, &unsaved),
            unsaved,
            daily_time: DailyTime::new(store.clone(), TimeLocks::open(home)?),
            shutdown: Shutdown::default(),
            store,
            nodes,
            locks,
            bulletins,
        })
    }

    /// Gives a caller who has just become a player what the doors stored for the guest. What
    /// the player already has stays as it is. Says whether everything could be given.
    pub async fn keep_guest_values(&self, caller: &Caller, doors: &Doors) -> bool {
        let Some(player) = caller.who.player() else {
            return true;
        };
        let mut is_whole = true;
        for (door, mut change) in caller.guest_values.take() {
            let Ok(info) = doors.find(&door).map(|door| &door.info) else {
                continue;
            };
            let values = Values {
                player: player.id,
                door,
            };
            let Ok(own) = self.store.read(move |db| values.list(db, "")).await else {
                is_whole = false;
                continue;
            };
            let waiting = self.unsaved.values(player.id, &info.name);
            let is_own =
                |key: &String| waiting.contains_key(key) || own.iter().any(|(own, ..)| own == key);
            is_whole &= !change.values.iter().any(|(key, _)| is_own(key));
            change.values.retain(|(key, _)| !is_own(key));
            // Or calling as a guest again and again would be a way round every quota.
            let own_bytes: usize = own.iter().map(|&(_, bytes, _)| bytes as usize).sum();
            if own_bytes < guest::MOST_BYTES {
                self.unsaved
                    .commit(player, info, change.must_last())
                    .await
                    .ok();
            } else {
                is_whole = false;
            }
        }
        is_whole
    }
}
