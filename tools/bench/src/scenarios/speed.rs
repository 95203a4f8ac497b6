//! `doorsrv play fiction` beside dfrotz: whole processes, with the same flags, story and input.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use tokio::process::Command;
use tokio::time::timeout;

use super::{MIX, Plan, Story};
use crate::figures::Timings;
use crate::report::{Target, heading, judged, row};
use crate::source;

const MIX_RESULT: &str = "mix checksum 801F1710";
/// A story that rewrites 4 KB of its memory and calls `save_undo` in every turn.
const UNDO: &str = "crates/zmachine/examples/benchmark/undo.z5";
/// What it prints after 5,000 commands, of which every 50th is an undo.
const UNDO_RESULT: &str = "undo checksum -6144";
const ROUNDS: usize = 5;
/// Real play is repeated up to about this many commands, so that starting up is a small part.
const COMMANDS: usize = 10_000;
const PATIENCE: Duration = Duration::from_secs(120);

/// What both interpreters are given.
struct Work<'a> {
    name: String,
    story: &'a Path,
    input: String,
    seed: u32,
    /// Words that the output has to hold.
    expected: &'a str,
}

/// Milliseconds of CPU.
#[derive(Clone, Copy)]
struct Costs {
    ours: f64,
    dfrotz: Option<f64>,
}

pub async fn run(plan: &Plan) -> Result<()> {
    heading("The Z-machine, in CPU time");
    let (story, mix, undo) = (&plan.story, source(MIX), source(UNDO));
    let game = story.all_but_the_end().join("\n") + "\nrestart\ny\n";
    let games = COMMANDS.div_ceil(story.commands.len());
    let works = [
        Work {
            name: "mix".into(),
            story: &mix,
            input: String::new(),
            seed: 1,
            expected: MIX_RESULT,
        },
        Work {
            name: "undo".into(),
            story: &undo,
            input: ("wait\n".repeat(49) + "undo\n").repeat(100) + "quit\n",
            seed: 1,
            expected: UNDO_RESULT,
        },
        Work {
            name: format!("{}, played once", story.name()),
            ..Work::of(story)
        },
        Work {
            name: format!("{}, played {games} times", story.name()),
            input: game.repeat(games),
            ..Work::of(story)
        },
    ];
    for work in works {
        compare(plan, &work).await?.judge(&work.name, 2.0);
    }
    match &plan.stories {
        Some(folder) => walk_through(plan, folder).await,
        None => Ok(()),
    }
}

/// Plays every story in `folder` once, and judges the sum of their times.
async fn walk_through(plan: &Plan, folder: &Path) -> Result<()> {
    let stories = stories_in(folder).with_context(|| format!("in {}", folder.display()))?;
    heading(&format!("{} walkthroughs, in CPU time", stories.len()));
    let (mut ours, mut ratios) = (0.0, Vec::new());
    let mut dfrotz = Some(0.0);
    for story in &stories {
        let costs = compare(plan, &Work::of(story)).await?;
        let ratio = costs.ratio().map(|ratio| format!(": {ratio:.2}"));
        row(&story.name(), costs.words() + &ratio.unwrap_or_default());
        ours += costs.ours;
        dfrotz = dfrotz.zip(costs.dfrotz).map(|(sum, more)| sum + more);
        ratios.extend(costs.ratio().map(|ratio| (ratio, story.name())));
    }
    Costs { ours, dfrotz }.judge("All together", 3.0);
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let (Some(worst), Some(best)) = (ratios.first(), ratios.last()) {
        let middle = &ratios[(ratios.len() - 1) / 2];
        for (which, (ratio, name)) in [("worst", worst), ("middle", middle), ("best", best)] {
            let figure = format!("{ratio:.2} times as fast, {name}");
            row(&format!("The {which} story"), figure);
        }
    }
    Ok(())
}

/// Each `NAME.z1` to `NAME.z8`, with the commands in `NAME.txt` and any seed in `NAME.seed`.
fn stories_in(folder: &Path) -> Result<Vec<Story>> {
    let is_story = |file: &PathBuf| {
        let kind = file.extension().unwrap_or_default().as_encoded_bytes();
        matches!(kind, [b'z', b'1'..=b'8'])
    };
    let entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    let mut files = Vec::from_iter(entries.iter().map(|entry| entry.path()).filter(is_story));
    files.sort();
    ensure!(!files.is_empty(), "no file's name ends in .z1 to .z8");
    let read = |file: PathBuf| {
        let (commands, seed) = (file.with_extension("txt"), file.with_extension("seed"));
        let seed = match seed.exists() {
            true => (fs::read_to_string(&seed)?.trim().parse())
                .with_context(|| format!("{} has to hold a number", seed.display()))?,
            false => 1,
        };
        Story::read(file, &commands, seed)
    };
    files.into_iter().map(read).collect()
}

impl<'a> Work<'a> {
    fn of(story: &'a Story) -> Self {
        Self {
            name: story.name(),
            story: &story.file,
            input: story.commands.join("\n") + "\n",
            seed: story.seed,
            expected: ">",
        }
    }
}

impl Costs {
    fn ratio(self) -> Option<f64> {
        Some(self.dfrotz? / self.ours)
    }

    fn words(self) -> String {
        match self.dfrotz {
            Some(dfrotz) => format!("{:.1} ms, dfrotz {dfrotz:.1} ms", self.ours),
            None => format!("{:.1} ms; --dfrotz compares it", self.ours),
        }
    }

    fn judge(self, name: &str, target: f64) {
        row(name, self.words());
        if let Some(ratio) = self.ratio() {
            judged("", ratio, "times as fast", Target::AtLeast(target));
        }
    }
}

async fn compare(plan: &Plan, work: &Work<'_>) -> Result<Costs> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (time, lines) = play(&plan.binary, &["play", "fiction"], work).await?;
        ours.push(time);
        if let Some(dfrotz) = &plan.dfrotz {
            let (time, their_lines) = play(dfrotz, &[], work).await?;
            theirs.push(time);
            // They wrap a little differently. More than that is another game.
            ensure!(
                lines.abs_diff(their_lines) <= lines / 10,
                "{}: doorsrv printed {lines} lines, and dfrotz {their_lines}",
                work.name
            );
        }
    }
    Ok(Costs {
        ours: Timings::new(ours).median(),
        dfrotz: plan.dfrotz.as_ref().map(|_| Timings::new(theirs).median()),
    })
}

/// The user and system time of all the children that have ended.
fn childrens_cpu() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let time = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(time.num_microseconds().try_into()?))
}

/// Returns the CPU time that the interpreter took, and how many lines it printed.
async fn play(program: &Path, args: &[&str], work: &Work<'_>) -> Result<(Duration, usize)> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("input"), folder.path().join("output"));
    fs::write(&input, &work.input)?;
    // A walkthrough may save, so it runs in the temporary folder.
    let mut command = Command::new(fs::canonicalize(program).unwrap_or(program.to_owned()));
    command
        .args(args)
        .args(["-m", "-q", "-Z", "0", "-w", "80", "-s"])
        .arg(work.seed.to_string())
        .arg(fs::canonicalize(work.story)?)
        .current_dir(folder.path())
        .env("DOORSRV_HOME", folder.path())
        .stdin(File::open(input)?)
        .stdout(File::create(&output)?)
        .stderr(Stdio::null())
        .kill_on_drop(true);
    let (program, before) = (program.display(), childrens_cpu()?);
    let ran = timeout(PATIENCE, command.status()).await?;
    let time = childrens_cpu()? - before;
    ran.with_context(|| format!("cannot run {program}"))?;
    let output = fs::read(output)?;
    let output = String::from_utf8_lossy(&output);
    let name = &work.name;
    ensure!(output.contains(work.expected), "{program} failed at {name}");
    Ok((time, output.lines().count()))
}
