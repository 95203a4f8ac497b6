//! `doorsrv backup` and `restore`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::output;
use crate::home::Home;
use crate::store::{self, Store};
use crate::unsaved;

#[derive(clap::Args)]
pub struct Args {
    /// The backup, which is one SQLite file
    file: PathBuf,
}

pub fn backup(home: &Home, Args { file }: &Args) -> Result<()> {
    Store::require(home)?;
    store::backup::backup(&home.database(), file).with_context(|| {
        format!(
            "cannot back up {} to {}",
            home.database().display(),
            file.display()
        )
    })?;
    if unsaved::any_in(home) {
        let lacking = "it lacks the games that wait in unsaved/; `doorsrv event` stores them";
        output::complain("warning", lacking);
    }
    output::say(format!("Backed up to {}.", file.display()))
}

pub fn restore(home: &Home, Args { file }: &Args) -> Result<()> {
    let old = store::backup::restore(home, file)
        .with_context(|| format!("cannot restore {}", file.display()))?;
    output::say(format!("Restored {}.", file.display()))?;
    old.map_or(Ok(()), |old| {
        output::say(format!(
            "The database that it replaced is now {}.",
            old.display()
        ))
    })
}
