//! What all the calls of one process share, whether it is the daemon or one local door.

mod settings;

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use anyhow::Result;
use kit::{Ended, Signal};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use settings::{Doorway, Settings};

use crate::bulletins::Bulletins;
use crate::guard::Guard;
use crate::home::Home;
use crate::locks::{NamedLock, NamedLocks};
use crate::node::NodeTable;
use crate::passwords::Passwords;
use crate::store::{self, Store, StoreError};
use crate::transport::ssh;

/// How long calls get to save their games when the process has to end.
const STOP_TIME: Duration = Duration::from_secs(20);

pub struct Server {
    pub home: Home,
    settings: RwLock<Arc<Settings>>,
    pub store: Store,
    pub nodes: NodeTable,
    pub locks: Arc<NamedLocks>,
    pub guard: Guard,
    pub passwords: Passwords,
    pub bulletins: Bulletins,
    pub ssh: ssh::State,
    /// Whatever has to finish before the process ends.
    pub tasks: TaskTracker,
    pub stopping: CancellationToken,
}

impl Server {
    /// Opens the database, making the home if need be.
    pub fn open(home: Home, settings: Settings) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            store: Store::open(&home)?,
            nodes: NodeTable::open(&home)?,
            locks: NamedLocks::new(home.run_file("players.lock")?),
            guard: Guard::default(),
            passwords: Passwords::start()?,
            bulletins: Bulletins::default(),
            ssh: ssh::State::default(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            settings: RwLock::new(Arc::new(settings)),
            home,
        }))
    }

    /// The settings now. A door keeps those that it began with.
    pub fn settings(&self) -> Arc<Settings> {
        self.settings
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn set_settings(&self, settings: Settings) {
        *self
            .settings
            .write()
            .unwrap_or_else(PoisonError::into_inner) = Arc::new(settings);
    }

    /// Takes the bans from the database, and ends the calls that they cover.
    pub async fn load_bans(&self) -> Result<(), StoreError> {
        self.guard
            .set_bans(self.store.read(store::bans::list).await?);
        for presence in self.nodes.here() {
            if presence
                .address
                .is_some_and(|address| self.guard.is_banned(address))
            {
                self.nodes.signal(presence.node, Signal::End(Ended::Kicked));
            }
        }
        Ok(())
    }

    /// One of the `max_callers` places in an external door, counted over every process.
    pub fn place_in(&self, program: &external::Program) -> Option<NamedLock> {
        let lock = |place| {
            self.locks
                .try_lock(&format!("external/{}/{place}", program.name))
        };
        (0..program.max_callers?).find_map(|place| lock(place).ok().flatten())
    }

    /// Tells every call to save and end.
    pub fn stop(&self, why: Ended) {
        self.stopping.cancel();
        self.nodes.signal_all(|| Signal::End(why));
    }

    /// Stops, and waits until all that calls left behind is on disk.
    pub async fn finish(self: &Arc<Self>) {
        self.stop(Ended::Shutdown);
        self.tasks.close();
        let saving = async {
            self.tasks.wait().await;
            self.store.settle().await;
            Bulletins::write_stale(self).await.ok();
        };
        if tokio::time::timeout(STOP_TIME, saving).await.is_err() {
            tracing::error!("gave up waiting for calls to save");
        }
    }
}
