//! Copying the database out while callers play, and putting a copy back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use tempfile::NamedTempFile;

use super::open::{IN_USE_LOCK, check, connect_read_only};
use crate::home::{self, Home};
use crate::{crash_test, temporary};

/// The endings of the files that make up a database.
const PARTS: [&str; 3] = ["", "-wal", "-shm"];
/// The ending of a whole copy that is to replace the database.
const RESTORED: &str = ".restored";

/// Writes one consistent, checked, self-contained copy. `to` appears only when it is whole.
pub fn backup(from: &Path, to: &Path) -> Result<()> {
    let to = destination(from, to)?;
    let owner = temporary::create_in(to.parent().unwrap_or(&to))?;
    copy_beside(&owner, from)?.persist(&to)?;
    Ok(())
}

fn copy_beside(owner: &NamedTempFile, from: &Path) -> Result<NamedTempFile> {
    let copy = temporary::create_beside(owner)?;
    let name = copy.path().to_str();
    let name = name.context("the path is not valid UTF-8")?;
    connect_read_only(from)?.execute("VACUUM INTO ?", [name])?;
    check(copy.path())?;
    copy.as_file().sync_all()?;
    crash_test::point("before renaming");
    Ok(copy)
}

/// The real path of `to`, if a copy of the database at `from` can go there.
fn destination(from: &Path, to: &Path) -> Result<PathBuf> {
    ensure!(!to.is_dir(), "that is a folder; name a file in it");
    let to = std::path::absolute(to)?;
    let (folder, name) = to.parent().zip(to.file_name()).context("name a file")?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let to = to
        .canonicalize()
        .unwrap_or(folder.canonicalize()?.join(name));
    let from = from.canonicalize()?;
    ensure!(
        PARTS.iter().all(|part| suffixed(&from, part) != to),
        "that is the database itself; name another file"
    );
    Ok(to)
}

/// Replaces the home's database with a backup. Returns where the old one was moved to.
pub fn restore(home: &Home, from: &Path) -> Result<Option<PathBuf>> {
    ensure!(from.is_file(), "there is no such file");
    check(from)?;
    let in_use = home.run_file(IN_USE_LOCK)?;
    ensure!(
        in_use.try_lock().is_ok(),
        "the database is in use; stop the daemon and all local doors first"
    );

    let database = home.database();
    finish_restore(&database)?;
    let owner = temporary::create_in(home.path())?;
    let copy = copy_beside(&owner, from)?;
    home::share(copy.as_file(), &database);
    copy.persist(suffixed(&database, RESTORED))?;
    Ok(finish_restore(&database)?)
}

/// Whether a restore was interrupted after its copy was whole.
pub fn is_restoring(database: &Path) -> bool {
    suffixed(database, RESTORED).exists()
}

/// Moves the old database aside, part by part, and the restored copy into its place. After a crash
/// at any step, running this again does the rest. Returns where the old database went.
pub(super) fn finish_restore(database: &Path) -> io::Result<Option<PathBuf>> {
    let restored = suffixed(database, RESTORED);
    let Ok(made) = restored.metadata().and_then(|file| file.modified()) else {
        return Ok(None);
    };
    // The name must come out the same each time, or the old file and its log would be parted.
    let ending = DateTime::<Utc>::from(made).format(".before-%Y%m%d-%H%M%S%.3f");
    let old = suffixed(database, &ending.to_string());
    let sync = || File::open(database.parent().unwrap_or(database))?.sync_all();
    sync()?;
    for ending in PARTS {
        crash_test::point(&format!("before moving doorsrv.db{ending}"));
        let part = suffixed(database, ending);
        if part.exists() {
            fs::rename(part, suffixed(&old, ending))?;
        }
    }
    sync()?;
    crash_test::point("before moving the restored copy");
    fs::rename(restored, database)?;
    sync()?;
    Ok(old.exists().then_some(old))
}

pub(super) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
