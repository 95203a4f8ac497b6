//! `doorsrv saves`: a player's saved fiction, as Quetzal files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use fiction::saves::{self, Quota};
use kit::Moment;
use serde::Serialize;

use super::output::{self, Format};
use super::players;
use crate::home::{self, Home};
use crate::ids::Who;
use crate::services::{Caller, DoorHost, Services};
use crate::settings::{CurrentSettings, Settings};
use crate::store::Store;

const MAX_SAVE: u64 = 4 << 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List a player's saves
    List {
        /// A name, or id:7
        player: String,
        #[command(flatten)]
        format: Format,
    },
    /// Write a save to a file that any interpreter can restore
    Export(Transfer),
    /// Fill a slot from a file; a game restored from it is unranked
    Import(Transfer),
}

#[derive(clap::Args)]
struct Transfer {
    /// A name, or id:7
    player: String,
    /// The story's title or file name
    story: String,
    /// The name of the save
    slot: String,
    /// The Quetzal file
    file: PathBuf,
}

#[derive(Serialize)]
struct Row {
    story: String,
    slot: String,
    bytes: usize,
    saved: Moment,
}

pub async fn run(home: &Home, args: Args) -> Result<()> {
    Store::require(home)?;
    let settings = CurrentSettings::new(Settings::load(home)?);
    let (services, settings) = (Services::open(home, &settings)?, settings.get());
    let (Action::List { player, .. }
    | Action::Export(Transfer { player, .. })
    | Action::Import(Transfer { player, .. })) = &args.action;
    let caller = Caller::new(
        Who::Player(players::find(&services.store, player).await?),
        None,
    );
    let door = settings.catalog.all.find(&fiction::DOOR.name)?;
    let host = &DoorHost::new(&services, &settings, door, &caller);
    let (folder, quota) = (door.setup().folder, Quota::from_setup(&door.setup()));
    match args.action {
        Action::List { format, .. } => {
            let rows = saves::list(host, folder)
                .await?
                .into_iter()
                .map(|save| Row {
                    story: save.story,
                    slot: save.slot,
                    bytes: save.bytes,
                    saved: save.saved,
                });
            output::list(
                format,
                rows,
                "This player has no saves.",
                ["Story", "Slot", "Bytes", "Saved"],
                |row| {
                    [
                        row.story,
                        row.slot,
                        row.bytes.to_string(),
                        output::time(row.saved),
                    ]
                },
            )
        }
        Action::Export(Transfer {
            story, slot, file, ..
        }) => {
            let bytes = saves::export(host, folder, &story, &slot).await?;
            std::fs::write(&file, bytes)
                .with_context(|| format!("cannot write {}", file.display()))?;
            output::say(format!("Wrote {}.", file.display()))
        }
        Action::Import(Transfer {
            story, slot, file, ..
        }) => {
            let bytes = home::read_bounded(&file, MAX_SAVE)
                .with_context(|| format!("cannot read {}", file.display()))?;
            saves::import(host, folder, quota, &story, &slot, bytes).await?;
            output::say(format!("Imported {} as {slot:?}.", file.display()))
        }
    }
}
