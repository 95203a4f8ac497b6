//! `doorsrv drop`: what a drop file says.

use std::path::PathBuf;

use anyhow::Result;
use kit::{Line, Style};
use serde::Serialize;

use super::output::{self, Format, or_dash};

#[derive(clap::Args)]
pub struct Args {
    /// A drop file, or its folder
    path: PathBuf,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    caller: &'a dropfile::Caller,
    /// The name that scores are kept under.
    player: &'a str,
}

/// A drop file seldom says which BBS wrote it, and most read nothing back.
fn bonus_minutes(file: &dropfile::DropFile) -> &'static str {
    match file.caller.format {
        _ if !file.can_grant() => "no",
        dropfile::Format::PcBoard => "only on PCBoard",
        dropfile::Format::DoorSys => "only on Synchronet or GAP",
        _ => "only on Synchronet",
    }
}

pub fn run(args: &Args) -> Result<()> {
    let file = dropfile::read(&args.path)?;
    let (caller, player) = (&file.caller, file.caller.player_name());
    if args.format.json {
        return output::json(&Report { caller, player });
    }
    let yes_no = |yes| if yes { "yes" } else { "no" }.to_owned();
    let facts = [
        ("File", file.path.display().to_string()),
        ("Format", caller.format.to_string()),
        ("Name", caller.name.clone()),
        ("Alias", or_dash(caller.alias.as_ref())),
        ("Plays as", player.to_owned()),
        ("Node", or_dash(caller.node)),
        ("Minutes left", or_dash(caller.minutes_left)),
        ("Level", or_dash(caller.level)),
        ("ANSI", yes_no(caller.ansi)),
        ("Rows", or_dash(caller.rows)),
        ("Speed", or_dash(caller.speed)),
        ("Bonus minutes", bonus_minutes(&file).to_owned()),
    ];
    let line =
        |(label, value)| Line::new(Style::NORMAL, format!("{label:15}")).then(Style::BOLD, value);
    facts
        .into_iter()
        .try_for_each(|fact| output::line(&line(fact)))
}
