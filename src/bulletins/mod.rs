//! Keeping the bulletins up to date: two for each door and mode, and two of the daily news.

mod layout;
mod writer;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::Notify;

use crate::home::Home;
use crate::settings::{CurrentSettings, Settings};
use crate::shutdown::Shutdown;
use writer::Writer;

pub use layout::paint;

/// Stands for the daily news among the doors' names.
pub const NEWS: &str = "_news";
/// Games that end within this time of one another share a rewrite.
const REST: Duration = Duration::from_millis(200);
/// While games end in every rest, each rest is twice the last, up to this.
const LONGEST_REST: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(2);

/// Knows which doors' bulletins are out of date, and rewrites them.
pub struct Bulletins {
    home: Home,
    settings: CurrentSettings,
    stale: Mutex<BTreeSet<String>>,
    marked: Notify,
}

impl Bulletins {
    pub fn new(home: Home, settings: CurrentSettings) -> Arc<Self> {
        Arc::new(Self {
            home,
            settings,
            stale: Mutex::default(),
            marked: Notify::new(),
        })
    }

    fn stale(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.stale.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn mark(&self, door: &str) {
        self.stale().insert(door.to_owned());
        self.marked.notify_one();
    }

    pub fn mark_all(&self) {
        self.mark(NEWS);
        let doors = self.settings.get().catalog.open.ranked();
        doors.iter().for_each(|door| self.mark(&door.info.name));
    }

    /// Rewrites bulletins as they go stale, until the shutdown. A failure is logged once and
    /// tried again.
    pub async fn keep(self: Arc<Self>, shutdown: Shutdown) {
        let (mut trouble, mut rest) = (None, REST);
        while shutdown
            .unless_begun(self.marked.notified())
            .await
            .is_some()
        {
            let failure = self
                .write_stale()
                .await
                .err()
                .map(|error| format!("{error:#}"));
            match &failure {
                Some(error) if failure != trouble => tracing::error!("{error}; still trying"),
                None if trouble.is_some() => tracing::info!("the bulletins can be written again"),
                _ => {}
            }
            let pause = if failure.is_some() { RETRY } else { rest };
            trouble = failure;
            shutdown.unless_begun(tokio::time::sleep(pause)).await;
            rest = match self.stale().is_empty() {
                true => REST,
                false => LONGEST_REST.min(2 * rest),
            };
        }
    }

    /// Rewrites those that are stale. Any that fail stay stale, and the first failure is returned.
    pub async fn write_stale(self: &Arc<Self>) -> Result<()> {
        let this = self.clone();
        let writing = tokio::task::spawn_blocking(move || {
            let (stale, settings) = (std::mem::take(&mut *this.stale()), this.settings.get());
            let doors = settings
                .catalog
                .open
                .only(|door| stale.contains(&*door.info.name));
            let mut writer = Writer::new(&this.home, &settings);
            let outcomes = (doors.iter())
                .map(|door| (writer.write(door)).inspect_err(|_| this.mark(&door.info.name)));
            let of_doors = outcomes.fold(Ok(()), Result::and);
            // Any score may have made news.
            let of_news = (!stale.is_empty()).then(|| writer.write_news());
            of_doors.and(of_news.unwrap_or(Ok(())).inspect_err(|_| this.mark(NEWS)))
        });
        writing.await?
    }
}

/// Rewrites every door's bulletins now, and returns the first failure.
pub fn write_all(home: &Home, settings: &Settings) -> Result<()> {
    let (doors, mut writer) = (settings.catalog.open.ranked(), Writer::new(home, settings));
    let outcomes = doors.iter().map(|door| writer.write(door));
    outcomes.fold(Ok(()), Result::and).and(writer.write_news())
}
