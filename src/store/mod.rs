//! The SQLite database. One thread writes, batching commits. Three read, so that no long read
//! holds up the short ones.
//!
//! The other files here are plain functions over a connection, one subject each.

pub mod backup;
pub mod badges;
pub mod bans;
pub mod calls;
pub mod cards;
pub mod careers;
pub mod door_names;
pub mod drop_files;
pub mod greetings;
pub mod happenings;
pub mod lobby_keys;
pub mod maintenance;
pub mod moderation;
pub mod news;
mod open;
pub mod players;
mod ranks;
pub mod ratings;
mod reader;
pub mod replays;
pub mod scores;
pub mod seen_cards;
pub mod standings;
pub mod talk;
pub mod values;
pub mod visits;
pub mod wall;
pub mod weeks;
mod writer;

use std::fs::File;
use std::sync::Arc;

use anyhow::bail;
use kit::HostError;
use rusqlite::{Connection, ErrorCode};

pub use open::{check, connect_current, connect_read_only};
pub use rusqlite::Result as SqlResult;

use crate::home::Home;
use crate::priority::Priority;
use reader::Reader;
use writer::{Pace, Writer};

/// A failed read or write. Its text suits both the sysop and a caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("the disk is full")]
    Full,
    #[error("another program is holding the database")]
    Locked,
    #[error("the sysop has removed or changed this player")]
    Conflict,
    #[error("the database failed ({0})")]
    Other(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::ConstraintViolation) => Self::Conflict,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<StoreError> for HostError {
    fn from(error: StoreError) -> Self {
        Self(error.to_string())
    }
}

impl StoreError {
    fn interrupted() -> Self {
        Self::Other("the request was interrupted".into())
    }
}

/// A handle to the threads. Its clones share them.
#[derive(Clone)]
pub struct Store {
    writer: Writer,
    lookups: Reader,
    ranks: Reader,
    pages: Reader,
    /// A shared lock, which keeps a restore from replacing the file under us.
    _in_use: Arc<File>,
}

impl Store {
    /// Opens the home's database, making or upgrading it as needed.
    pub fn open(home: &Home) -> anyhow::Result<Self> {
        Self::open_at(home, Priority::Equal)
    }

    /// The same, with a `priority` for the threads that write and that make long reads. The quick
    /// lookups are never lowered, since nearly every page waits for one.
    pub fn open_at(home: &Home, priority: Priority) -> anyhow::Result<Self> {
        let (writing, in_use) = open::open(home)?;
        Ok(Self {
            lookups: Reader::start("lookups", Priority::Equal, &home.database())?,
            ranks: Reader::start("ranks", priority, &home.database())?,
            pages: Reader::start("pages", priority, &home.database())?,
            writer: Writer::start(writing, priority)?,
            _in_use: Arc::new(in_use),
        })
    }

    /// Fails, making nothing, if the home has no database. It finishes an interrupted restore.
    pub fn require(home: &Home) -> anyhow::Result<()> {
        if backup::is_restoring(&home.database()) {
            open::open(home)?;
        }
        if !home.database().try_exists().unwrap_or(true) {
            bail!(
                "there is no database at {}. Run the daemon once to make it, or name its home with --home",
                home.database().display()
            );
        }
        Ok(())
    }

    /// Runs `work` as a transaction, and returns once that is safe on disk.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.writer.write(Pace::AtOnce, work).await
    }

    /// The same for what a crowd does often and each caller seldom, such as ending a game. One
    /// that comes alone is made at once, and those that follow it within a moment share a commit.
    pub async fn write_gathered<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.writer.write(Pace::Gathered, work).await
    }

    /// Queues `work` without waiting, for what no caller should be held up by. A failure is
    /// only logged.
    pub fn post(&self, work: impl FnOnce(&Connection) -> SqlResult<()> + Send + 'static) {
        self.writer.post(work);
    }

    /// Waits for the writes that nobody else is waiting for.
    pub async fn settle(&self) {
        self.writer.settle().await;
    }

    /// Runs `work`, which must be a few lookups, on one consistent state of the database.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.lookups.read(work).await
    }

    /// The same for work that grows with the number of players, such as finding a rank.
    pub async fn read_long<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.ranks.read(work).await
    }

    /// The same for a page that is alike for everyone who asks with this `key`.
    pub async fn read_shared<T: Send + Sync + 'static>(
        &self,
        key: String,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<Arc<T>, StoreError> {
        self.pages.read_shared(key, work).await
    }
}

/// All the rows of a query.
fn rows<T>(
    db: &Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> SqlResult<T>,
) -> SqlResult<Vec<T>> {
    db.prepare_cached(sql)?
        .query_map(parameters, read)?
        .collect()
}

/// The first column of a query's first row, if it has one.
fn value<T: rusqlite::types::FromSql>(
    db: &Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
) -> SqlResult<Option<T>> {
    use rusqlite::OptionalExtension;
    db.prepare_cached(sql)?
        .query_row(parameters, |row| row.get(0))
        .optional()
}

/// A game's figures, from the column that holds them as JSON. Damaged ones count as none.
fn details(row: &rusqlite::Row, column: usize) -> SqlResult<Vec<i64>> {
    Ok(serde_json::from_str(&row.get::<_, String>(column)?).unwrap_or_default())
}

/// Runs a statement, and says whether it changed any row.
fn run(db: &Connection, sql: &str, parameters: impl rusqlite::Params) -> SqlResult<bool> {
    Ok(db.prepare_cached(sql)?.execute(parameters)? > 0)
}

#[cfg(test)]
mod growth_tests;
#[cfg(test)]
mod mode_tests;
#[cfg(test)]
mod replay_tests;
#[cfg(test)]
mod talk_tests;
#[cfg(test)]
mod tests;
