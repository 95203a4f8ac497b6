//! The things that are measured, one to a file.

mod battles;
mod churn;
mod disturbed;
mod dos;
mod fiction;
mod first_screen;
mod growth;
mod history;
mod logins;
mod speed;
mod transports;
mod tt;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

pub use dos::DosDoor;

use crate::source;

/// A story that only computes.
const MIX: &str = "crates/zmachine/examples/benchmark/mix.z5";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scenario {
    /// CPU, key to screen and memory with a tenth, half and all of the callers playing tt
    Tt,
    /// Key to screen while games end together, the event runs, bans are added, callers hang up,
    /// and stories compute
    Disturbed,
    /// CPU, key to screen and memory with one tt battle for every twenty callers
    Battles,
    /// Time and memory for a rush of logins with the real password hash
    Logins,
    /// CPU and memory by telnet, SSH and the web, for one crowd after another
    Transports,
    /// Memory for each caller in a story
    Fiction,
    /// Connect to first screen
    FirstScreen,
    /// Leaderboards and the event on one year of scores, and on ten
    History,
    /// The fiction menu, a ban, node files, a rank and the hall of fame, at several sizes
    Growth,
    /// Memory after ten calls for each caller have come and gone
    Churn,
    /// The Z-machine beside dfrotz
    Speed,
    /// A DOS door that computes, and the cost of each --dos-door
    Dos,
}

/// What the command line asks for.
pub struct Plan {
    pub binary: PathBuf,
    pub callers: usize,
    /// The sizes at which tt is compared with the floor.
    pub crowds: Vec<usize>,
    /// How long a steady load is measured.
    pub window: Duration,
    pub story: Story,
    /// A folder of stories with their walkthroughs.
    pub stories: Option<PathBuf>,
    pub dfrotz: Option<PathBuf>,
    pub dos_home: Option<PathBuf>,
    pub dos_doors: Vec<DosDoor>,
    /// Whether DOS doors are also measured under DOSBox.
    pub dosbox: bool,
}

/// A story, and how to win it.
pub struct Story {
    file: PathBuf,
    commands: Vec<String>,
    seed: u32,
}

impl Story {
    pub fn read(file: PathBuf, commands: &Path, seed: u32) -> Result<Self> {
        ensure!(file.is_file(), "there is no story at {}", file.display());
        let name = commands.display();
        let text = fs::read_to_string(commands).with_context(|| format!("cannot read {name}"))?;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let commands: Vec<_> = lines.map(String::from).collect();
        ensure!(commands.len() > 1, "{name} needs at least two commands");
        Ok(Self {
            file,
            commands,
            seed,
        })
    }

    pub fn built_in(seed: u32) -> Result<Self> {
        let folder = source("doors/fiction/story");
        let commands = folder.join("walkthrough.txt");
        Self::read(folder.join("adventure.z5"), &commands, seed)
    }

    fn name(&self) -> String {
        let name = self.file.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// All the commands but the one that ends the story.
    fn all_but_the_end(&self) -> &[String] {
        &self.commands[..self.commands.len() - 1]
    }
}

/// Runs the `chosen` scenarios, or all if there are none. A missed target is no failure, but a
/// dropped caller or a lost score is.
pub async fn run(chosen: &[Scenario], plan: &Plan) -> Result<()> {
    let all = Scenario::value_variants();
    for scenario in if chosen.is_empty() { all } else { chosen } {
        match scenario {
            Scenario::Tt => tt::run(plan).await?,
            Scenario::Disturbed => disturbed::run(plan).await?,
            Scenario::Battles => battles::run(plan).await?,
            Scenario::Logins => logins::run(plan).await?,
            Scenario::Transports => transports::run(plan).await?,
            Scenario::Fiction => fiction::run(plan).await?,
            Scenario::FirstScreen => first_screen::run(plan).await?,
            Scenario::History => history::run(plan).await?,
            Scenario::Growth => growth::run(plan).await?,
            Scenario::Churn => churn::run(plan).await?,
            Scenario::Speed => speed::run(plan).await?,
            Scenario::Dos => dos::run(plan).await?,
        }
    }
    Ok(())
}
