//! Keeping each door's two bulletins up to date.

mod layout;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use kit::{Period, Query};
use tokio::sync::Notify;

use crate::config::{Config, DoorConfig};
use crate::home::{self, Home};
use crate::locks::wait_for;
use crate::server::Server;
use crate::store::{self, standings};

pub use layout::paint;

/// Games that end within this time of one another share a rewrite.
const REST: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(2);

/// The doors whose bulletins are out of date.
#[derive(Debug, Default)]
pub struct Bulletins {
    stale: Mutex<BTreeSet<&'static str>>,
    marked: Notify,
}

impl Bulletins {
    fn stale(&self) -> MutexGuard<'_, BTreeSet<&'static str>> {
        self.stale.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn mark(&self, door: &'static str) {
        self.stale().insert(door);
        self.marked.notify_one();
    }

    pub fn mark_all(&self) {
        crate::doors::ALL
            .iter()
            .for_each(|door| self.mark(door.name));
    }

    /// Rewrites bulletins as they go stale, until the server stops. A failure is logged once
    /// and tried again.
    pub async fn keep(server: Arc<Server>) {
        let mut trouble = None;
        let stopping = &server.stopping;
        while stopping
            .run_until_cancelled(server.bulletins.marked.notified())
            .await
            .is_some()
        {
            let failure = Self::write_stale(&server)
                .await
                .err()
                .map(|error| format!("{error:#}"));
            match &failure {
                Some(error) if failure != trouble => tracing::error!("{error}; still trying"),
                None if trouble.is_some() => tracing::info!("the bulletins can be written again"),
                _ => {}
            }
            let pause = if failure.is_some() { RETRY } else { REST };
            trouble = failure;
            stopping
                .run_until_cancelled(tokio::time::sleep(pause))
                .await;
        }
    }

    /// Rewrites those that are stale. Any that fail stay stale, and the first failure is returned.
    pub async fn write_stale(server: &Arc<Server>) -> Result<()> {
        let server = server.clone();
        let writing = tokio::task::spawn_blocking(move || {
            let stale = std::mem::take(&mut *server.bulletins.stale());
            let config = &server.settings().config;
            let doors = config
                .doors
                .iter()
                .filter(|door| door.enabled && stale.contains(door.info.name));
            let outcomes: Vec<Result<()>> = doors
                .map(|door| {
                    write(&server.home, config, door)
                        .inspect_err(|_| server.bulletins.mark(door.info.name))
                })
                .collect();
            outcomes.into_iter().collect()
        });
        writing.await?
    }
}

fn write(home: &Home, config: &Config, door: &DoorConfig) -> Result<()> {
    // Held from reading to writing, so that an older table never replaces a newer one.
    let turn = home.run_file("bulletins.lock")?;
    wait_for(|| turn.try_lock()).context("another doorsrv is still writing the bulletins")?;
    let week = config.calendar.week();
    let query = Query {
        period: Period::Week(week),
        board: None,
        top: door.top_scores,
    };
    let db = store::connect_read_only(&home.database())?;
    let table = standings::standings(&db, door.info, &query, None)?;
    let winners = standings::winners(&db, door.info, week.previous())?;
    let lines = kit::widgets::scores::weekly(door.info, week, &table, &winners);
    let bulletins = [
        (
            &door.bulletin_text,
            layout::plain(&config.board, door.info, &lines),
        ),
        (
            &door.bulletin_ansi,
            layout::ansi(&config.board, door.info, &lines),
        ),
    ];
    let outcomes = bulletins.map(|(path, bytes)| match path {
        Some(path)
            if home::read_bounded(path, bytes.len() as u64).ok().as_ref() != Some(&bytes) =>
        {
            home::write_atomically(path, &bytes)
                .with_context(|| format!("cannot write the bulletin {}", path.display()))
        }
        _ => Ok(()),
    });
    outcomes.into_iter().collect()
}
