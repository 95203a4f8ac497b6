//! Keeping the bulletins up to date: two for each door and mode, and two of the daily news.

mod layout;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use kit::widgets::scores;
use kit::{DoorInfo, Line};
use rusqlite::Connection;
use tokio::sync::Notify;

use crate::chronicle;
use crate::config::{Bulletin, Config, DoorConfig};
use crate::home::{self, Home, Readers};
use crate::locks::wait_for;
use crate::settings::{CurrentSettings, Settings};
use crate::shutdown::Shutdown;
use crate::store::{self, SqlResult, standings};

pub use layout::paint;

/// Stands for the daily news among the doors' names.
pub const NEWS: &str = "_news";
/// How many sentences it has.
const NEWS_REPORTS: u32 = 30;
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
            let outcomes = doors.iter().map(|door| {
                write(&this.home, &settings.config, door)
                    .inspect_err(|_| this.mark(&door.info.name))
            });
            let of_doors = outcomes.fold(Ok(()), Result::and);
            // Any score may have made news.
            let of_news = (!stale.is_empty()).then(|| write_news(&this.home, &settings));
            of_doors.and(of_news.unwrap_or(Ok(())).inspect_err(|_| this.mark(NEWS)))
        });
        writing.await?
    }
}

/// Rewrites every door's bulletins now, and returns the first failure.
pub fn write_all(home: &Home, settings: &Settings) -> Result<()> {
    let doors = settings.catalog.open.ranked();
    let outcomes = doors.iter().map(|door| write(home, &settings.config, door));
    outcomes
        .fold(Ok(()), Result::and)
        .and(write_news(home, settings))
}

fn write(home: &Home, config: &Config, door: &DoorConfig) -> Result<()> {
    let outcomes = door.info.tables().map(|table| {
        let is_own = |bulletin: &&Bulletin| bulletin.mode.as_deref() == table.mode_name();
        write_files(
            home,
            config,
            table,
            door.bulletins.iter().filter(is_own),
            |db| {
                let today = config.calendar.now().date_naive();
                let (standings, winners) =
                    standings::weekly(db, table, today, door.top_scores, None)?;
                Ok(scores::weekly(table, today, &standings, &winners))
            },
        )
    });
    outcomes.fold(Ok(()), Result::and)
}

fn write_news(
    home: &Home,
    Settings {
        config, catalog, ..
    }: &Settings,
) -> Result<()> {
    let heading = DoorInfo::plain("news", "Daily news", String::new());
    write_files(
        home,
        config,
        &heading,
        config.community.bulletins.iter(),
        |db| {
            let reports =
                chronicle::latest(db, &catalog.open, &config.calendar, None, NEWS_REPORTS)?;
            Ok(chronicle::by_day(&reports, heading.theme, layout::WIDTH))
        },
    )
}

/// Writes what `read` gives, under the name and title of `heading`.
fn write_files<'a>(
    home: &Home,
    config: &Config,
    heading: &DoorInfo,
    bulletins: impl Iterator<Item = &'a Bulletin>,
    read: impl FnOnce(&Connection) -> SqlResult<Vec<Line>>,
) -> Result<()> {
    // Held from reading to writing, so that an older table never replaces a newer one.
    let turn = home.run_file("bulletins.lock")?;
    wait_for(|| turn.try_lock()).context("another doorsrv is still writing the bulletins")?;
    let lines = read(&store::connect_read_only(&home.database())?)?;
    let outcomes = bulletins.map(|bulletin| {
        let lay_out = if bulletin.in_color {
            layout::ansi
        } else {
            layout::plain
        };
        let (path, bytes) = (&bulletin.path, lay_out(&config.board, heading, &lines));
        if home::read_bounded(path, bytes.len() as u64).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        home::write_atomically(path, &bytes, Readers::Everyone)
            .with_context(|| format!("cannot write the bulletin {}", path.display()))
    });
    outcomes.fold(Ok(()), Result::and)
}
