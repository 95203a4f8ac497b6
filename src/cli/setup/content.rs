//! Putting files in the doors' folders, never over a sysop's own.

use std::path::PathBuf;

use anyhow::{Context, Result};
use kit::DoorInfo;

use crate::catalog::BUILT_IN;
use crate::cli::output;
use crate::home::{self, Home, Readers};

/// The original's name for Wheel's puzzle list.
pub const OLD_PUZZLES: &str = "WOF.DAT";
const PUZZLE_LISTS: [&str; 2] = ["puzzles.txt", OLD_PUZZLES];

/// Writes out every door's built-in files.
pub fn write_built_in(home: &Home) -> Result<()> {
    for door in BUILT_IN {
        for (name, bytes) in door.content {
            add(home, door.info, name, bytes)?;
        }
    }
    Ok(())
}

/// Adds a file to a door's folder, unless it would replace or hide one that is there.
pub fn add(home: &Home, door: &DoorInfo, name: &str, bytes: &[u8]) -> Result<()> {
    let report = if let Some(path) = rival(home, door, name) {
        format!("Kept your {}, and did not write {name}", path.display())
    } else {
        let path = home.create(&format!("doors/{}", door.name))?.join(name);
        home::write_atomically(&path, bytes, Readers::Everyone)
            .with_context(|| format!("cannot write {}", path.display()))?;
        format!("Wrote {}", path.display())
    };
    output::say(report).ok();
    Ok(())
}

fn rival(home: &Home, door: &DoorInfo, name: &str) -> Option<PathBuf> {
    let names = if PUZZLE_LISTS.contains(&name) {
        &PUZZLE_LISTS[..]
    } else {
        &[name]
    };
    let folder = home.door_folder(&door.name);
    let mut paths = names.iter().map(|name| home::any_case(&folder, name));
    paths.find(|path| path.symlink_metadata().is_ok())
}
