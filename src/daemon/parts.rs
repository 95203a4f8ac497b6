//! Making the parts of a process that takes calls, and stopping them in order.

use std::time::Duration;

use anyhow::Result;
use term::{Ended, Signal};

use crate::accounts::Accounts;
use crate::call::Handler;
use crate::event::{self, Roll};
use crate::guard::Guard;
use crate::home::Home;
use crate::nodes::NodeTable;
use crate::services::Services;
use crate::settings::{CurrentSettings, Settings};
use crate::store::StoreError;

/// How long calls get to save their games when the process has to end.
const STOP_TIME: Duration = Duration::from_secs(20);

/// Only the top of a process has this: the daemon, or one local door.
#[derive(Clone)]
pub struct Parts {
    pub settings: CurrentSettings,
    pub services: Services,
    pub nodes: NodeTable,
    pub(super) guard: Guard,
    pub(super) accounts: Accounts,
}

impl Parts {
    pub fn open(home: &Home, settings: Settings) -> Result<Self> {
        let (settings, guard) = (CurrentSettings::new(settings), Guard::default());
        let services = Services::open(home, &settings)?;
        Ok(Self {
            nodes: NodeTable::open(home)?,
            accounts: Accounts::new(services.store.clone(), guard.clone())?,
            settings,
            services,
            guard,
        })
    }

    pub fn handler(&self, home: Home) -> Handler {
        let Self {
            settings,
            services,
            nodes,
            guard,
            accounts,
        } = self.clone();
        Handler::new(home, settings, services, nodes, guard, accounts)
    }

    /// Opens this week if nobody has.
    pub async fn open_week(&self) -> Result<(), StoreError> {
        let settings = self.settings.get();
        let (doors, week) = (&settings.catalog.open, settings.config.calendar.week());
        if let Roll::Opened(_) = event::open_week(&self.services.store, doors, week).await? {
            self.services.bulletins.mark_all();
        }
        Ok(())
    }

    /// Starts what has to go on beside the calls.
    pub fn start(&self) {
        let Services {
            bulletins,
            shutdown,
            ..
        } = &self.services;
        shutdown.spawn(bulletins.clone().keep(shutdown.clone()));
    }

    /// Tells every call to save and end.
    pub fn stop(&self, why: Ended) {
        self.services.shutdown.begin();
        self.nodes.signal_all(|| Signal::End(why));
    }

    /// Stops, and waits until all that calls left behind is on disk.
    pub async fn finish(&self) {
        self.stop(Ended::Shutdown);
        let saving = async {
            self.services.shutdown.finished().await;
            self.services.store.settle().await;
            self.services.bulletins.write_stale().await.ok();
        };
        if tokio::time::timeout(STOP_TIME, saving).await.is_err() {
            tracing::error!("gave up waiting for calls to save");
        }
    }
}
