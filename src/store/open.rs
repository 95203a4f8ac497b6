//! Opening, making and upgrading the database file.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::backup::{finish_restore, suffixed};
use crate::home::{self, Home};
use crate::locks::wait_for;
use crate::temporary;

/// In order. A released migration is never edited.
pub(super) const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/0001_initial.sql"),
    include_str!("../../migrations/0002_tokens_and_user_numbers.sql"),
    include_str!("../../migrations/0003_maintenance_times.sql"),
    include_str!("../../migrations/0004_levels_visits_and_keys.sql"),
    include_str!("../../migrations/0005_tiebreaks.sql"),
    include_str!("../../migrations/0006_seen_cards.sql"),
    include_str!("../../migrations/0007_greetings_news_and_wall.sql"),
    include_str!("../../migrations/0008_replays.sql"),
    include_str!("../../migrations/0009_talk.sql"),
    include_str!("../../migrations/0010_ratings.sql"),
    include_str!("../../migrations/0011_rank_marks.sql"),
    include_str!("../../migrations/0012_quicker_rank_triggers.sql"),
    include_str!("../../migrations/0013_rating_marks.sql"),
];
/// "DOOR" in ASCII.
const APPLICATION_ID: i32 = 0x444f_4f52;
pub(super) const IN_USE_LOCK: &str = "in-use.lock";

/// SQLite's own waiting backs off so far that one of many busy processes can starve.
const BUSY_STEP: Duration = Duration::from_millis(4);
const BUSY_TRIES: i32 = 2000;

/// The writing connection, and the lock that says that the file is in use.
pub(super) fn open(home: &Home) -> Result<(Connection, File)> {
    let path = home.database();
    let open = || {
        let in_use = home.run_file(IN_USE_LOCK)?;
        wait_for(|| in_use.try_lock_shared()).context("it is being restored")?;
        // Many doors may start at once on a new home, and only one should make the tables.
        let opening = home.run_file("opening.lock")?;
        wait_for(|| opening.try_lock()).context("another doorsrv is still opening it")?;
        finish_restore(&path).context("an interrupted restore cannot be finished")?;
        temporary::sweep(home.path());
        if path.exists() {
            version(&connect_read_only(&path)?)?;
        } else {
            // SQLite gives its own files beside it the same mode.
            home::open_shared(&path)?;
        }
        let mut db = connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        ensure!(
            !db.is_readonly(rusqlite::MAIN_DB)?,
            "this user may not write it; join the group that owns it"
        );
        prepare(&mut db)?;
        share_side_files(&path);
        Ok((db, in_use))
    };
    open().with_context(|| format!("cannot open {}", path.display()))
}

/// A connection for reading, which needs no right to write unless an upgrade is due.
pub fn connect_current(home: &Home) -> Result<Connection> {
    let path = home.database();
    let connect = || {
        let db = connect_read_only(&path)?;
        if version(&db)? == MIGRATIONS.len() {
            Ok(db)
        } else {
            open(home).map(|(db, _)| db)
        }
    };
    connect().with_context(|| format!("cannot read {}", path.display()))
}

/// A connection that can change nothing.
pub fn connect_read_only(path: &Path) -> rusqlite::Result<Connection> {
    connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn connect(path: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let mut db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.set_prepared_statement_cache_capacity(64);
    // Otherwise SQLite plans a statement again each time that its LIMIT is bound.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.busy_handler(Some(|tries| {
        std::thread::sleep(BUSY_STEP);
        tries < BUSY_TRIES
    }))?;
    // The first read makes the side files. Whatever is wrong with it shows again in the next.
    db.execute_batch("PRAGMA schema_version").ok();
    share_side_files(path);
    Ok(db)
}

/// SQLite's files beside the database get their maker's own group, which would lock out the
/// other users of the home. They are never opened here: closing one would drop its locks.
fn share_side_files(path: &Path) {
    let Ok(database) = fs::metadata(path) else {
        return;
    };
    for ending in ["-wal", "-shm"] {
        let side = suffixed(path, ending);
        if fs::symlink_metadata(&side).is_ok_and(|side| side.gid() != database.gid()) {
            lchown(side, None, Some(database.gid())).ok();
        }
    }
}

pub(super) fn prepare(db: &mut Connection) -> Result<()> {
    db.execute_batch(
        "PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA foreign_keys = ON;
         PRAGMA temp_store = MEMORY;
         PRAGMA journal_size_limit = 16777216;",
    )?;
    if version(db)? < MIGRATIONS.len() {
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        Migrations::new(MIGRATIONS.iter().copied().map(M::up).collect()).to_latest(db)?;
    }
    Ok(())
}

/// How many migrations it has had. Fails on a database that this release must not touch.
fn version(db: &Connection) -> Result<usize> {
    let number = |sql| db.query_row(sql, [], |row| row.get::<_, i32>(0));
    let empty = number("SELECT count(*) FROM sqlite_schema")? == 0;
    let version = number("PRAGMA user_version")?.unsigned_abs() as usize;
    if version > MIGRATIONS.len() {
        bail!(
            "it was written by a newer doorsrv (format {version}; this one reads up to {}). Upgrade doorsrv",
            MIGRATIONS.len()
        );
    }
    ensure!(
        empty || number("PRAGMA application_id")? == APPLICATION_ID,
        "it is not a doorsrv database"
    );
    Ok(version)
}

/// Reads a whole database, changing nothing, and fails unless it is ours and sound.
pub fn check(path: &Path) -> Result<()> {
    let db = connect_read_only(path)?;
    ensure!(version(&db)? > 0, "it is empty");
    let verdict: String = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    ensure!(verdict == "ok", "it is damaged ({})", text::clean(&verdict));
    Ok(())
}
