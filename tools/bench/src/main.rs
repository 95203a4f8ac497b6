//! The benchmark: drives the release binary over loopback, and prints each measure beside its
//! target. It reads `/proc`, so it needs Linux. See docs/performance.md.

mod board;
mod caller;
mod crowd;
mod figures;
mod floor;
mod process;
mod report;
mod scenarios;
mod seed;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, value_parser};
use nix::sys::resource::{Resource, getrlimit, setrlimit};

use scenarios::{DosDoor, Plan, Scenario, Story};

/// Descriptors that a process needs besides one for each caller.
const SPARE_FILES: u64 = 500;

/// Measures doorsrv over loopback, in a temporary home.
#[derive(Parser)]
struct Args {
    /// What to measure [default: everything]
    scenarios: Vec<Scenario>,
    /// The largest crowd. Every other size is in proportion to it
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u16).range(100..=20_000))]
    callers: u16,
    /// A crowd for `tt`, which may be given several times [default: a tenth, half and all]
    #[arg(long, value_name = "CALLERS", value_parser = value_parser!(u16).range(10..=20_000))]
    crowd: Vec<u16>,
    /// How long a steady load is measured
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u64).range(1..=240))]
    seconds: u64,
    /// A story to play, such as Zork I [default: the built-in one]
    #[arg(long, value_name = "FILE", requires = "commands")]
    story: Option<PathBuf>,
    /// The commands that win that story, one on each line
    #[arg(long, value_name = "FILE", requires = "story")]
    commands: Option<PathBuf>,
    /// The seed with which those commands win
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// A folder of stories for `speed`. Beside each NAME.z1 to NAME.z8, NAME.txt has its commands,
    /// and NAME.seed may have a seed
    #[arg(long, value_name = "FOLDER")]
    stories: Option<PathBuf>,
    /// The dfrotz to compare the Z-machine with, such as /usr/games/dfrotz
    #[arg(long, value_name = "FILE")]
    dfrotz: Option<PathBuf>,
    /// A home in which DOS doors are set up. Only copies of them are run
    #[arg(long, value_name = "FOLDER", requires = "dos_door")]
    dos_home: Option<PathBuf>,
    /// A door of that home, and words of a prompt to which Enter alone leads
    #[arg(long, value_name = "NAME=PROMPT", requires = "dos_home")]
    dos_door: Vec<DosDoor>,
    /// Measure DOS doors under DOSBox too
    #[arg(long)]
    dosbox: bool,
    /// The doorsrv to measure [default: build it]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Be the floor server
    #[arg(long, hide = true)]
    floor: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files.min(1 << 20), most_files)?;
    if args.floor {
        return floor::run();
    }
    let crowds = match args.crowd[..] {
        [] => vec![args.callers / 10, args.callers / 2, args.callers],
        _ => args.crowd,
    };
    let largest = crowds.iter().copied().fold(args.callers, u16::max);
    ensure!(
        u64::from(largest) + SPARE_FILES <= most_files,
        "a process may open only {most_files} files; raise `ulimit -Hn` or lower --callers"
    );
    let plan = Plan {
        story: match args.story.zip(args.commands) {
            Some((file, commands)) => Story::read(file, &commands, args.seed)?,
            None => Story::built_in(args.seed)?,
        },
        binary: args.binary.map_or_else(build, Ok)?,
        callers: args.callers.into(),
        crowds: crowds.into_iter().map(usize::from).collect(),
        window: Duration::from_secs(args.seconds),
        stories: args.stories,
        dfrotz: args.dfrotz,
        dos_home: args.dos_home,
        dos_doors: args.dos_door,
        dosbox: args.dosbox,
    };
    // The callers keep to one thread, which leaves the other cores to the server.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        tokio::select! {
            outcome = scenarios::run(&args.scenarios, &plan) => outcome,
            _ = tokio::signal::ctrl_c() => bail!("interrupted"),
        }
    })
}

/// A file of the repository.
fn source(path: &str) -> PathBuf {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).join(path)
}

/// Builds doorsrv by itself, so that no test's features get into it.
fn build() -> Result<PathBuf> {
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "doorsrv"])
        .current_dir(source(""))
        .status()
        .context("cannot run cargo; name a release binary with --binary")?;
    ensure!(status.success(), "doorsrv did not build");
    let binary = env::current_exe()?.with_file_name("../release/doorsrv");
    fs::canonicalize(&binary)
        .with_context(|| format!("{} is missing; name it with --binary", binary.display()))
}
