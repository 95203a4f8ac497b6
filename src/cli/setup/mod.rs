//! `doorsrv setup`: writing or changing the config, by questions or by flags.

mod content;
mod document;
mod dos_path;
mod draft;
mod old_wheel;
mod questions;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::BoolishValueParser;
use toml_edit::Value;

use super::output;
use crate::config::{Config, Service};
use crate::home::Home;
use crate::ids::NodeId;
pub(super) use draft::{Change, Draft, Target};

#[derive(clap::Args)]
#[command(after_help = "With any flag but --node and --dry-run, no questions are asked.")]
pub struct Args {
    /// Set up this node in place of the board
    #[arg(long, value_name = "N")]
    node: Option<NodeId>,
    /// Ask nothing, and write the commented config if there is none
    #[arg(long)]
    defaults: bool,
    /// Write out the built-in puzzles and words for editing, keeping any that you have
    #[arg(long, conflicts_with = "node")]
    content: bool,
    /// Take over an old Wheel install, from its folder or one of its config files
    #[arg(long, value_name = "PATH", conflicts_with = "node")]
    import: Option<PathBuf>,
    /// Try everything, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    settings: Flags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings")]
struct Flags {
    /// The board's name
    #[arg(long, conflicts_with = "node")]
    name: Option<String>,
    /// The sysop's name
    #[arg(long, value_name = "NAME", conflicts_with = "node")]
    sysop: Option<String>,
    /// The board's time zone, such as America/New_York
    #[arg(long, value_name = "ZONE", conflicts_with = "node")]
    timezone: Option<String>,
    /// The telnet address, such as 0.0.0.0:2323; with --node, its own, or none
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The SSH address, such as 0.0.0.0:2222, or none
    #[arg(long, value_name = "ADDR", conflicts_with = "node")]
    ssh: Option<String>,
    /// The browser's address, such as 0.0.0.0:8023, or none
    #[arg(long, value_name = "ADDR", conflicts_with = "node")]
    web: Option<String>,
    /// The node's drop file or its folder, or none; a relative path starts at the home
    #[arg(long, value_name = "PATH", requires = "node")]
    drop: Option<String>,
    /// The node's door, or lobby
    #[arg(long, requires = "node")]
    door: Option<String>,
    /// Wheel: CHANCES at the start of each puzzle
    #[arg(long, value_name = "N")]
    chances: Option<i64>,
    /// Wheel: puzzles that a player may play each day
    #[arg(long, value_name = "N")]
    rounds_per_day: Option<i64>,
    /// Wheel: minutes won by earning TIME and solving the puzzle
    #[arg(long, value_name = "N")]
    time_minutes: Option<i64>,
    /// Wheel: a bonus round for a player who solves all of the day's puzzles
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    bonus_round: Option<bool>,
    /// Wheel: whether each player has a draw of their own, or all get the same puzzles
    #[arg(long, value_name = "own|shared")]
    puzzles: Option<String>,
    /// Wheel: scores on its board and bulletins
    #[arg(long, value_name = "N")]
    top_scores: Option<i64>,
    /// Wheel: where the plain bulletin goes, or NONE
    #[arg(long, value_name = "PATH", conflicts_with = "node")]
    bulletin_text: Option<String>,
    /// Wheel: where the colour bulletin goes, or NONE
    #[arg(long, value_name = "PATH", conflicts_with = "node")]
    bulletin_ansi: Option<String>,
}

impl Flags {
    fn changes(self, target: Target) -> Vec<Change> {
        let set = |key: &str, text: Option<String>| Some((key.to_owned(), Some(text?.into())));
        let set_or_remove = |key: &str, text: Option<String>, none| {
            Some((key.to_owned(), text_or_none(&text?, none)))
        };
        let service = |section: &str, address: Option<String>| {
            Some(match text_or_none(&address?, "none") {
                None => (section.to_owned(), None),
                address => (format!("{section}.listen"), address),
            })
        };
        let number = |key, number: Option<i64>| Some((wheel_key(key), Some(number?.into())));
        let changes = [
            set("board.name", self.name),
            set("board.sysop", self.sysop),
            set("board.timezone", self.timezone),
            match target {
                Target::Board => set("telnet.listen", self.listen),
                Target::Node(_) => set_or_remove("listen", self.listen, "none"),
            },
            service("ssh", self.ssh),
            service("web", self.web),
            set_or_remove("drop_file", self.drop, "none"),
            set_or_remove("door", self.door, "lobby"),
            number("chances", self.chances),
            number("rounds_per_day", self.rounds_per_day),
            number("time_minutes", self.time_minutes),
            (self.bonus_round).map(|on| (wheel_key(wheel::BONUS_ROUND.key), Some(on.into()))),
            set(&wheel_key("puzzles"), self.puzzles),
            number("top_scores", self.top_scores),
            set(&wheel_key("bulletin_text"), self.bulletin_text),
            set(&wheel_key("bulletin_ansi"), self.bulletin_ansi),
        ];
        changes.into_iter().flatten().collect()
    }
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let target = args.node.map_or(Target::Board, Target::Node);
    let opens_telnet = target == Target::Board && args.settings.listen.is_some();
    let mut changes = args.settings.changes(target);
    let has_flags = args.defaults || args.content || args.import.is_some() || !changes.is_empty();
    let mut draft = Draft::new(home)?;
    draft.open(target)?;
    if opens_telnet && draft.config.telnet.is_none() {
        changes.push(("telnet.enabled".into(), Some(true.into())));
    }
    if !has_flags {
        interview(home, &mut draft, target)?;
    }
    let puzzles = match &args.import {
        Some(path) => old_wheel::import(&mut draft, path).map_err(unchanged)?,
        None => None,
    };
    draft.change_all(target, &changes).map_err(unchanged)?;
    output::warn(&draft.problems);
    output::warn(
        crate::transport::web::server(&draft.config)
            .err()
            .as_slice(),
    );
    if args.dry_run {
        return output::say("This was a dry run, so nothing was written.");
    }
    draft.save()?;
    if let Some(bytes) = puzzles {
        content::add(home, &wheel::DOOR, content::OLD_PUZZLES, &bytes)?;
    }
    if args.content {
        content::write_built_in(home)?;
    }
    output::say(next_step(&draft.config, target))
}

/// Stopping short is a failure even if the cause is only that nobody reads the output.
fn unchanged(error: anyhow::Error) -> anyhow::Error {
    anyhow!("{error:#}. Nothing was changed")
}

fn interview(home: &Home, draft: &mut Draft, target: Target) -> Result<()> {
    let mut ask = || {
        output::say(format!("Setting up {}", home.path().display()))?;
        output::say("Enter keeps the answer in brackets. Nothing is written until the end.")?;
        match target {
            Target::Board => questions::about_board(draft)?,
            Target::Node(id) => questions::about_node(draft, id)?,
        }
        output::say("")
    };
    ask().map_err(unchanged)
}

fn next_step(config: &Config, target: Target) -> String {
    match target {
        Target::Node(id) if config.port(Service::Node(id)).is_none() => {
            format!("Next: `doorsrv check`, then have the BBS run `doorsrv door --node {id}`.")
        }
        _ => {
            "Next: `doorsrv check`, then start `doorsrv`, or run `doorsrv reload` if it is running."
                .to_owned()
        }
    }
}

/// The text as a value, unless it is the word that stands for no value.
fn text_or_none(text: &str, none: &str) -> Option<Value> {
    (!text.eq_ignore_ascii_case(none)).then(|| text.into())
}

fn wheel_key(key: &str) -> String {
    format!("doors.{}.{key}", wheel::DOOR.name)
}

/// Each of the numbers that the original Wheel had: its key, what it means, and its value on the board.
fn wheel_values(draft: &Draft) -> Result<Vec<(&'static str, &'static str, i64)>> {
    let door = draft.catalog().all.find(&wheel::DOOR.name)?.clone();
    let (setup, settings) = (door.setup(), wheel::ORIGINAL_SETTINGS.iter());
    let own = settings.map(|setting| (setting.key, setting.help, setup.value(setting)));
    let top = ("top_scores", "Top scores to show", door.top_scores as i64);
    Ok(own.chain([top]).collect())
}
