//! Copying the database out while callers play, and putting a copy back.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::open::{IN_USE_LOCK, check, connect_read_only};
use crate::clock;
use crate::home::{self, Home};

/// The endings of the files that make up a database.
const PARTS: [&str; 3] = ["", "-wal", "-shm"];

/// Writes one consistent, checked, self-contained copy. `to` appears only when it is whole.
pub fn backup(from: &Path, to: &Path) -> Result<()> {
    let to = destination(from, to)?;
    let partial = tempfile::NamedTempFile::new_in(to.parent().unwrap_or(&to))?;
    let name = partial
        .path()
        .to_str()
        .context("the path is not valid UTF-8")?;
    connect_read_only(from)?.execute("VACUUM INTO ?", [name])?;
    check(partial.path())?;
    partial.as_file().sync_all()?;
    partial.persist(&to).map_err(|failure| failure.error)?;
    Ok(())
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
    let (copy, staged) = (
        suffixed(&database, ".copy"),
        suffixed(&database, ".restoring"),
    );
    backup(from, &copy)?;
    // A second copy, so that the new database has the owner and mode of one that we make.
    fs::remove_file(&staged).ok();
    let mut file = home::open_shared(&staged)?;
    std::io::copy(&mut File::open(&copy)?, &mut file)?;
    file.sync_all()?;
    fs::remove_file(&copy)?;

    let old = suffixed(
        &database,
        &clock::now().format(".before-%Y%m%d-%H%M%S%.3f").to_string(),
    );
    for ending in PARTS {
        let part = suffixed(&database, ending);
        if part.exists() {
            fs::rename(part, suffixed(&old, ending))?;
        }
    }
    fs::rename(staged, database)?;
    File::open(home.path())?.sync_all()?;
    Ok(old.exists().then_some(old))
}

pub(super) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
