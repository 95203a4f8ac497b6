//! A record of each running door, by which a later doorsrv knows of an earlier one's orphans.
//!
//! A record is a folder with two locked files. One lock lasts as long as the doorsrv that started
//! the door, and the other as long as the door's watchdog. If only the second is held, the door
//! is an orphan that is still being ended.

use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::Program;
use crate::failure::about;

const PREFIX: &str = "running";
const OWNER: &str = "owner";
const WATCHDOG: &str = "watchdog";
/// Well over the time that a watchdog takes to end a door, once the door has had time to save.
const ORPHAN_TIME: Duration = Duration::from_secs(15);
const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Dropping it removes the record, and only then lets go of the locks.
pub(crate) struct Record {
    _folder: TempDir,
    _owner: File,
    watchdog: File,
}

impl Record {
    /// Records that `program` is about to run on `node`, or on none for its maintenance.
    ///
    /// This first blocks until no orphan is left of the same door or on the same node. The host's
    /// locks died with the orphan's doorsrv, but it still uses a slot and the node's folder.
    pub(crate) fn create(program: &Program, node: Option<u32>) -> io::Result<Self> {
        let (folder, door) = (&program.run_folder, program.name.as_str());
        let node = node.map(|node| node.to_string());
        let create = || {
            fs::create_dir_all(folder)?;
            await_orphans(folder, Some(door), node.as_deref(), patience(program))?;
            let node = node.as_deref().unwrap_or("maintenance");
            let record = tempfile::Builder::new()
                .prefix(&format!("{PREFIX}.{door}.{node}."))
                .permissions(Permissions::from_mode(0o770))
                .tempdir_in(folder)?;
            // In this order, whoever finds the second file finds the first one locked.
            let owner = create_locked(&record.path().join(OWNER))?;
            let watchdog = create_locked(&record.path().join(WATCHDOG))?;
            Ok(Self {
                _folder: record,
                _owner: owner,
                watchdog,
            })
        };
        create().map_err(about(folder.display()))
    }

    /// The file for the watchdog to keep open.
    pub(crate) fn watchdog_lock(&self) -> io::Result<File> {
        self.watchdog.try_clone()
    }
}

impl Program {
    /// Blocks until no door of a doorsrv that has died is still using `node`.
    pub fn await_orphans(&self, node: u32) -> io::Result<()> {
        let node = node.to_string();
        await_orphans(&self.run_folder, None, Some(&node), patience(self))
    }
}

/// Whether the door of a doorsrv that has died may still be using `node`.
pub fn has_orphan(run_folder: &Path, node: u32) -> bool {
    await_orphans(run_folder, None, Some(&node.to_string()), Duration::ZERO).is_err()
}

fn patience(program: &Program) -> Duration {
    ORPHAN_TIME + program.closing_time().unwrap_or_default()
}

fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    file.try_lock()?;
    Ok(file)
}

/// Waits for the orphans that are in the way, and clears away the records of those that are gone.
fn await_orphans(
    folder: &Path,
    door: Option<&str>,
    node: Option<&str>,
    patience: Duration,
) -> io::Result<()> {
    let deadline = Instant::now() + patience;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, record) = (entry.file_name(), entry.path());
        let parts: Vec<&str> = name.to_str().unwrap_or_default().split('.').collect();
        let [PREFIX, its_door, its_node, _] = parts[..] else {
            continue;
        };
        if Some(its_door) != door && Some(its_node) != node {
            continue;
        }
        if !record.join(WATCHDOG).exists() || is_locked(&record.join(OWNER)) {
            continue;
        }
        while is_locked(&record.join(WATCHDOG)) {
            if Instant::now() >= deadline {
                let message = format!("{its_door} still runs for a doorsrv that has died");
                return Err(io::Error::other(message));
            }
            std::thread::sleep(CHECK_INTERVAL);
        }
        // Another call may be clearing it too, and a record that stays does no harm.
        fs::remove_dir_all(record).ok();
    }
    Ok(())
}

fn is_locked(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
