//! Putting files in the doors' folders, never over a sysop's own.

use std::path::PathBuf;

use anyhow::{Context, Result};
use kit::DoorInfo;

use crate::catalog::BUILT_IN;
use crate::cli::output;
use crate::home::{self, Home, Readers};

/// The original's name for Wheel's puzzle list.
pub const OLD_PUZZLES: &str = "WOF.DAT";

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
    let folder = home.door_folder(&door.name);
    if door.name == wheel::DOOR.name && wheel::is_list(name) {
        let mut files = std::fs::read_dir(folder).ok()?.flatten();
        let list = files.find(|file| wheel::is_list(&file.file_name().to_string_lossy()));
        return list.map(|file| file.path());
    }
    Some(home::any_case(&folder, name)).filter(|path| path.symlink_metadata().is_ok())
}
