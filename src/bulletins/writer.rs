//! Writing the bulletins' files from what the database holds now.

use anyhow::{Context, Result};
use kit::widgets::scores;
use kit::{DoorInfo, Line};
use rusqlite::Connection;

use super::layout;
use crate::chronicle;
use crate::config::{Bulletin, DoorConfig};
use crate::home::{self, Home, Readers};
use crate::locks::wait_for;
use crate::settings::Settings;
use crate::store::{self, SqlResult, standings};

/// How many sentences the daily news has.
const NEWS_REPORTS: u32 = 30;

/// Writes one round of bulletins, over one connection to the database.
pub(super) struct Writer<'a> {
    home: &'a Home,
    settings: &'a Settings,
    /// Opened when it is first needed, and kept, since opening costs more than reading a table.
    db: Option<Connection>,
}

impl<'a> Writer<'a> {
    pub fn new(home: &'a Home, settings: &'a Settings) -> Self {
        let db = None;
        Self { home, settings, db }
    }

    /// Writes the bulletins of a door and its modes, and returns the first failure.
    pub fn write(&mut self, door: &DoorConfig) -> Result<()> {
        let calendar = &self.settings.config.calendar;
        let outcomes = door.info.tables().map(|table| {
            let is_own = |bulletin: &&Bulletin| bulletin.mode.as_deref() == table.mode_name();
            self.write_files(table, door.bulletins.iter().filter(is_own), |db| {
                let today = calendar.now().date_naive();
                let (standings, winners) =
                    standings::weekly(db, table, today, door.top_scores, None)?;
                Ok(scores::weekly(table, today, &standings, &winners))
            })
        });
        outcomes.fold(Ok(()), Result::and)
    }

    pub fn write_news(&mut self) -> Result<()> {
        let (config, doors) = (&self.settings.config, &self.settings.catalog.open);
        let heading = DoorInfo::plain("news", "Daily news", String::new());
        self.write_files(&heading, config.community.bulletins.iter(), |db| {
            let reports = chronicle::latest(db, doors, &config.calendar, None, NEWS_REPORTS)?;
            Ok(chronicle::by_day(&reports, heading.theme, layout::WIDTH))
        })
    }

    /// Writes what `read` gives, under the name and title of `heading`.
    fn write_files<'b>(
        &mut self,
        heading: &DoorInfo,
        bulletins: impl Iterator<Item = &'b Bulletin>,
        read: impl FnOnce(&Connection) -> SqlResult<Vec<Line>>,
    ) -> Result<()> {
        // Held from reading to writing, so that an older table never replaces a newer one.
        let turn = self.home.run_file("bulletins.lock")?;
        wait_for(|| turn.try_lock()).context("another doorsrv is still writing the bulletins")?;
        let lines = read(self.db()?)?;
        let outcomes = bulletins.map(|bulletin| {
            let lay_out = if bulletin.in_color {
                layout::ansi
            } else {
                layout::plain
            };
            let bytes = lay_out(&self.settings.config.board, heading, &lines);
            let path = &bulletin.path;
            if home::read_bounded(path, bytes.len() as u64).is_ok_and(|old| old == bytes) {
                return Ok(());
            }
            home::write_atomically(path, &bytes, Readers::Everyone)
                .with_context(|| format!("cannot write the bulletin {}", path.display()))
        });
        outcomes.fold(Ok(()), Result::and)
    }

    fn db(&mut self) -> SqlResult<&Connection> {
        let db = match self.db.take() {
            Some(db) => db,
            None => store::connect_read_only(&self.home.database())?,
        };
        Ok(self.db.insert(db))
    }
}
