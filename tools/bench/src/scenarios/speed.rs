//! `doorsrv play fiction` beside dfrotz: whole processes, with the same flags, story and input.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;
use tokio::time::timeout;

use super::{MIX, Plan};
use crate::figures::Timings;
use crate::report::{Target, heading, judged, row};
use crate::source;

const MIX_RESULT: &str = "mix checksum 801F1710";
const ROUNDS: usize = 5;
/// Real play is repeated up to about this many commands, so that starting up is a small part.
const COMMANDS: usize = 10_000;
const PATIENCE: Duration = Duration::from_secs(120);

/// What both interpreters are given.
struct Work<'a> {
    name: String,
    story: &'a Path,
    input: String,
    /// Words that the output has to hold.
    expected: &'a str,
}

pub async fn run(plan: &Plan) -> Result<()> {
    heading("The Z-machine, by the clock");
    let (story, mix) = (&plan.story, source(MIX));
    let game = story.all_but_the_end().join("\n") + "\nrestart\ny\n";
    let games = COMMANDS.div_ceil(story.commands.len());
    let works = [
        Work {
            name: "mix".into(),
            story: &mix,
            input: String::new(),
            expected: MIX_RESULT,
        },
        Work {
            name: format!("{}, played once", story.name()),
            story: &story.file,
            input: story.commands.join("\n") + "\n",
            expected: ">",
        },
        Work {
            name: format!("{}, played {games} times", story.name()),
            story: &story.file,
            input: game.repeat(games),
            expected: ">",
        },
    ];
    for work in works {
        compare(plan, &work).await?;
    }
    Ok(())
}

async fn compare(plan: &Plan, work: &Work<'_>) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let mut doorsrv = Command::new(&plan.binary);
        let (time, lines) = play(doorsrv.args(["play", "fiction"]), plan, work).await?;
        ours.push(time);
        if let Some(dfrotz) = &plan.dfrotz {
            let (time, their_lines) = play(&mut Command::new(dfrotz), plan, work).await?;
            theirs.push(time);
            // They wrap a little differently. More than that is another game.
            ensure!(
                lines.abs_diff(their_lines) <= lines / 10,
                "{}: doorsrv printed {lines} lines, and dfrotz {their_lines}",
                work.name
            );
        }
    }
    let (ours, theirs) = (Timings::new(ours).median(), Timings::new(theirs).median());
    if plan.dfrotz.is_some() {
        row(&work.name, format!("{ours:.1} ms, dfrotz {theirs:.1} ms"));
        judged("", theirs / ours, "times as fast", Target::AtLeast(2.0));
    } else {
        row(&work.name, format!("{ours:.1} ms; --dfrotz compares it"));
    }
    Ok(())
}

/// Returns how long the interpreter ran, and how many lines it printed.
async fn play(command: &mut Command, plan: &Plan, work: &Work<'_>) -> Result<(Duration, usize)> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("input"), folder.path().join("output"));
    fs::write(&input, &work.input)?;
    command
        .args(["-m", "-q", "-Z", "0", "-w", "80", "-s"])
        .arg(plan.story.seed.to_string())
        .arg(work.story)
        .env("DOORSRV_HOME", folder.path())
        .stdin(File::open(input)?)
        .stdout(File::create(&output)?)
        .stderr(Stdio::null())
        .kill_on_drop(true);
    let program = command.as_std().get_program().display().to_string();
    let began = Instant::now();
    let ran = timeout(PATIENCE, command.status()).await?;
    let time = began.elapsed();
    ran.with_context(|| format!("cannot run {program}"))?;
    let output = fs::read(output)?;
    let output = String::from_utf8_lossy(&output);
    let name = &work.name;
    ensure!(output.contains(work.expected), "{program} failed at {name}");
    Ok((time, output.lines().count()))
}
