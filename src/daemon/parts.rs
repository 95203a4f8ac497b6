//! Making the parts of a process that takes calls, and stopping them in order.

use std::time::Duration;

use anyhow::{Result, ensure};
use term::{Ended, Signal};

use crate::accounts::Accounts;
use crate::call::Handler;
use crate::event::{self, WeekOpening};
use crate::guard::Guard;
use crate::home::Home;
use crate::inbox::{Calls, Inbox, Order};
use crate::nodes::NodeTable;
use crate::priority::Priority;
use crate::services::Services;
use crate::settings::{CurrentSettings, Settings};
use crate::store::{Store, StoreError};

/// How long the process may take to end, and how much of that its calls get to save their games.
const STOP_TIME: Duration = Duration::from_secs(20);
const CALLS_TIME: Duration = Duration::from_secs(18);
const RETRY_EVERY: Duration = Duration::from_secs(2);
const PUT_ASIDE_EVERY: Duration = Duration::from_secs(1);
/// A crash gives players back at most this much of their time.
const CHARGE_EVERY: Duration = Duration::from_secs(30);
/// A player who leaves one process and stays on in another gets at most this much for nothing.
const SEEK_DUTIES_EVERY: Duration = Duration::from_secs(2);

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
    /// `priority` is that of the threads that do slow work.
    pub fn open(home: &Home, settings: Settings, priority: Priority) -> Result<Self> {
        let (settings, guard) = (CurrentSettings::new(settings), Guard::default());
        let services = Services::with_store(home, &settings, Store::open_at(home, priority)?)?;
        Ok(Self {
            nodes: services.nodes.clone(),
            accounts: Accounts::new(services.store.clone(), guard.clone(), priority)?,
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
        if let WeekOpening::Opened(_) = event::open_week(&self.services.store, doors, week).await? {
            self.services.bulletins.mark_all();
        }
        Ok(())
    }

    /// Takes in what earlier processes put aside, and starts what goes on beside the calls.
    pub async fn start(&self, home: &Home) {
        let Services {
            unsaved,
            bulletins,
            shutdown,
            ..
        } = &self.services;
        unsaved.reserve_room();
        unsaved.take_in().await;
        shutdown.spawn(bulletins.clone().keep(shutdown.clone()));
        match Inbox::open(home) {
            Ok(inbox) => drop(tokio::spawn(self.clone().obey(inbox))),
            Err(error) => tracing::warn!("other processes cannot reach these calls: {error:#}"),
        }
        // Each has a task of its own, since a locked database holds some of them up.
        self.repeat(RETRY_EVERY, async |parts| {
            parts.services.unsaved.catch_up().await.ok();
        });
        self.repeat(PUT_ASIDE_EVERY, async |parts| {
            parts.services.unsaved.put_aside_slow().await
        });
        self.repeat(CHARGE_EVERY, async |parts| parts.charge_time().await);
        self.repeat(SEEK_DUTIES_EVERY, async |parts| {
            parts.services.daily_time.seek_duties()
        });
    }

    /// Runs `work` now, and again after each `pause`, for as long as the process lasts.
    pub(super) fn repeat<F: Future<Output = ()> + Send>(
        &self,
        pause: Duration,
        work: impl Fn(Self) -> F + Send + 'static,
    ) {
        let parts = self.clone();
        tokio::spawn(async move {
            loop {
                work(parts.clone()).await;
                tokio::time::sleep(pause).await;
            }
        });
    }

    async fn charge_time(&self) {
        let today = self.settings.get().config.calendar.now().date_naive();
        self.services.daily_time.charge_all(today).await;
    }

    /// Carries out, for this process's calls, the orders that any process gives.
    async fn obey(self, mut inbox: Inbox) {
        while let Some(order) = inbox.next().await {
            match order {
                Order::Notice(calls, text) => self
                    .nodes
                    .signal(calls, || Signal::Notice(text::clean(&text))),
                Order::End(calls, why) => self.nodes.signal(calls, || Signal::End(why)),
                Order::Release(lock) => self.services.locks.release(&lock),
                Order::Talk(speech) => self.services.talk.receive(speech),
            }
        }
    }

    /// Tells every call to save and end.
    pub fn stop(&self, why: Ended) {
        let Services {
            shutdown, matches, ..
        } = &self.services;
        // Matches stop first, or their callers would seem to have hung up on them.
        if why == Ended::Shutdown {
            shutdown.spawn(matches.close());
        }
        shutdown.begin();
        self.nodes.signal(Calls::All, || Signal::End(why));
    }

    /// Stops, and waits until all that calls left behind is on disk. Fails if anything is lost.
    pub async fn finish(&self) -> Result<()> {
        self.stop(Ended::Shutdown);
        let Services {
            store,
            unsaved,
            bulletins,
            shutdown,
            ..
        } = &self.services;
        let saving = async {
            if tokio::time::timeout(CALLS_TIME, shutdown.finished())
                .await
                .is_err()
            {
                tracing::error!("gave up waiting for calls to save");
            }
            if unsaved.catch_up().await.is_ok() {
                self.charge_time().await;
                store.settle().await;
            }
            bulletins.write_stale().await.ok();
        };
        if tokio::time::timeout(STOP_TIME, saving).await.is_err() {
            tracing::error!("gave up waiting for the database");
        }
        let lost = unsaved.close();
        ensure!(
            lost == 0,
            "games that could be neither stored nor put aside: {lost}; the log has their scores"
        );
        Ok(())
    }
}
