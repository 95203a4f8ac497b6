//! The host's services to doors: [`kit::Host`] over the database.

mod guest;
mod host;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use kit::{DoorInfo, Score};
use tokio::sync::Semaphore;

pub use host::DoorHost;

use crate::allowance::Allowance;
use crate::bulletins::Bulletins;
use crate::home::Home;
use crate::ids::{Player, Who};
use crate::locks::NamedLocks;
use crate::settings::CurrentSettings;
use crate::shutdown::Shutdown;
use crate::store::{Store, StoreError, scores};
use guest::GuestValues;

const RETRY: Duration = Duration::from_secs(2);
/// Bounds the scores that wait for the database to come back.
static UNSAVED: Semaphore = Semaphore::const_new(50_000);

/// What every [`DoorHost`] of a process works with.
#[derive(Clone)]
pub struct Services {
    pub store: Store,
    pub locks: Arc<NamedLocks>,
    pub bulletins: Arc<Bulletins>,
    pub shutdown: Shutdown,
}

/// A known caller, and what lasts from one door to the next during the call.
#[derive(Debug)]
pub struct Caller {
    pub who: Who,
    /// `None` if the time is not limited.
    pub allowance: Option<Allowance>,
    guest_values: GuestValues,
}

impl Caller {
    pub fn new(who: Who) -> Self {
        Self {
            who,
            allowance: None,
            guest_values: GuestValues::default(),
        }
    }
}

impl Services {
    /// Opens the database, making the home if need be.
    pub fn open(home: &Home, settings: &CurrentSettings) -> anyhow::Result<Self> {
        Ok(Self {
            store: Store::open(home)?,
            locks: NamedLocks::open(home)?,
            bulletins: Bulletins::new(home.clone(), settings.clone()),
            shutdown: Shutdown::default(),
        })
    }

    /// Saves a finished game's score once the database is back. Failing that, it is logged.
    async fn keep_trying(self, door: Arc<DoorInfo>, player: Player, score: Score) {
        if let Ok(_place) = UNSAVED.try_acquire() {
            loop {
                let stopping = self
                    .shutdown
                    .interrupts(tokio::time::sleep(RETRY))
                    .await
                    .is_none();
                let (info, score) = (door.clone(), score.clone());
                let adding = self
                    .store
                    .write(move |db| scores::add(db, &info, player.id, &score));
                match adding.await {
                    Ok(()) => return self.bulletins.mark(&door.name),
                    Err(error) if stopping || error == StoreError::Conflict => break,
                    Err(_) => {}
                }
            }
        }
        let (door, name, origin) = (&door.name, player.name, player.origin);
        tracing::error!("a {door} score was never saved: {name} ({origin}), {score:?}");
    }
}
