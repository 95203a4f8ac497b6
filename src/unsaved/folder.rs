//! The folder in which changes wait when they cannot be stored. All of this blocks.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Entry;
use crate::home::{self, Home, Readers};

const FOLDER: &str = "unsaved";
/// Holds room on the disk, which is given up bit by bit to put changes aside on a full one.
const RESERVE: &str = "run/reserve";
const RESERVE_BYTES: usize = 1 << 20;
const BLOCK: u64 = 4096;
const MAX_FILE: u64 = 1 << 30;

/// Makes the reserve if it is missing, or if there was no room for all of it last time.
pub fn reserve_room(home: &Home) -> io::Result<()> {
    let mut file = home::open_shared(&home.join(RESERVE))?;
    if file.metadata()?.len() < RESERVE_BYTES as u64 {
        // A file system that compresses would keep no room for zeros.
        let mut noise = vec![0; RESERVE_BYTES];
        rand::fill(&mut noise[..]);
        file.write_all(&noise)?;
    }
    Ok(())
}

/// Gives the disk back room for `bytes`, and says whether there was any to give. Half of the
/// reserve is only for scores.
fn release_room(home: &Home, bytes: usize, has_score: bool) -> io::Result<bool> {
    let file = fs::File::options().write(true).open(home.join(RESERVE))?;
    let length = file.metadata()?.len();
    let least = if has_score {
        0
    } else {
        length.min(RESERVE_BYTES as u64 / 2)
    };
    let left = length.saturating_sub((bytes as u64).next_multiple_of(BLOCK));
    file.set_len(left.max(least))?;
    Ok(length > least)
}

/// Writes a new file of entries, and returns its path.
pub fn write(home: &Home, entries: &[Entry]) -> io::Result<PathBuf> {
    let now = chrono::Utc::now().format("%Y%m%d-%H%M%S%.6f");
    let path = home
        .join(FOLDER)
        .join(format!("{now}-{:08x}.json", rand::random::<u32>()));
    let json = serde_json::to_vec(entries)?;
    let has_score = entries.iter().any(|entry| entry.score.is_some());
    let make_room = || release_room(home, json.len(), has_score).unwrap_or(false);
    loop {
        match home::write_atomically(&path, &json, Readers::Group) {
            Err(error) if is_full(&error) && make_room() => {}
            // A score matters more than its replay.
            Err(error) if is_full(&error) && entries.iter().any(Entry::has_replay) => {
                let bare = entries.iter().map(Entry::without_replays);
                return write(home, &Vec::from_iter(bare));
            }
            outcome => return outcome.map(|()| path),
        }
    }
}

fn is_full(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
    )
}

/// The files of entries, oldest first.
pub fn list(home: &Home) -> Vec<PathBuf> {
    let entries = fs::read_dir(home.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
    paths.sort();
    paths
}

/// A damaged file is renamed, so that it is reported once and kept for the sysop.
pub fn read(path: &Path) -> Option<Vec<Entry>> {
    let bytes = home::read_bounded(path, MAX_FILE).ok()?;
    let entries = serde_json::from_slice(&bytes).inspect_err(|error| {
        tracing::error!("cannot take in {}: {error}", path.display());
        fs::rename(path, path.with_extension("damaged")).ok();
    });
    entries.ok()
}
