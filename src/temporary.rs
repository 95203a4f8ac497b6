//! Files that get their real name only when they are whole.
//!
//! Each is locked while it is being written. So one that is not locked was left by a crash, and
//! the next to be made in its folder clears it away.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use nix::libc::{O_NOFOLLOW, O_NONBLOCK};
use tempfile::NamedTempFile;

const PREFIX: &str = ".doorsrv-partial-";

/// A new file in `folder` that only its owner can read.
pub fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    sweep(folder);
    loop {
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .tempfile_in(folder)?;
        // Some file systems have no locks, and there nothing is ever swept.
        file.as_file().lock().ok();
        // Another process may have swept it in the moment before the lock.
        if file.as_file().metadata()?.nlink() > 0 {
            return Ok(file);
        }
    }
}

/// A second file that lasts as long as `owner`, for a writer that takes locks of its own. On NFS,
/// those would clash with ours.
pub fn create_beside(owner: &NamedTempFile) -> io::Result<NamedTempFile> {
    let path = owner.path();
    tempfile::Builder::new()
        .prefix(path.file_name().unwrap_or_default())
        .suffix("-copy")
        .rand_bytes(0)
        .tempfile_in(path.parent().unwrap_or(path))
}

/// Removes what crashes have left in `folder`.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(name) = name.to_str().filter(|name| name.starts_with(PREFIX)) else {
            continue;
        };
        // SQLite puts a journal beside the copy that it writes.
        let owner = folder.join(name.trim_end_matches("-journal").trim_end_matches("-copy"));
        let opened = File::options()
            .read(true)
            .custom_flags(O_NOFOLLOW | O_NONBLOCK)
            .open(owner);
        let is_abandoned = match &opened {
            Ok(file) => file.try_lock().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if is_abandoned {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_crash_left_is_cleared_away_and_what_is_being_written_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let live = create_in(folder.path()).unwrap();
        let copy = create_beside(&live).unwrap();
        let journal = format!("{}-journal", copy.path().display());
        let left = [".doorsrv-partial-a", ".doorsrv-partial-a-journal"]
            .map(|name| folder.path().join(name));
        let kept = [journal.into(), folder.path().join(".other")];
        left.iter()
            .chain(&kept)
            .for_each(|path| fs::write(path, "").unwrap());
        create_in(folder.path()).unwrap();
        assert!(left.iter().all(|path| !path.exists()));
        assert!(
            live.path().exists() && copy.path().exists() && kept.iter().all(|path| path.exists())
        );
    }
}
