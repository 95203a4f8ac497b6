//! `doorsrv play fiction` beside dfrotz: whole processes, with the same flags, story and input.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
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
/// dfrotz prints this where doorsrv rings the bell.
const BEEP: &str = "[HIGH-PITCHED BEEP]";
/// So many words may follow the last that dfrotz printed, for a status line or a title.
const MOST_TRAILING: usize = 40;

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
    for round in 0..ROUNDS {
        let (time, text) = play(&plan.binary, &["play", "fiction"], work).await?;
        ours.push(time);
        if let Some(dfrotz) = &plan.dfrotz {
            let (time, their_text) = play(dfrotz, &[], work).await?;
            theirs.push(time);
            if round == 0 {
                check_same_game(&text, &their_text)
                    .with_context(|| format!("{}: they played different games", work.name))?;
            }
        }
    }
    Ok(Costs {
        ours: Timings::new(ours).median(),
        dfrotz: plan.dfrotz.as_ref().map(|_| Timings::new(theirs).median()),
    })
}

/// Checks that doorsrv printed the words that dfrotz did, in their order and to their end.
///
/// doorsrv prints more, since dfrotz leaves out styled text such as status lines and the names of
/// rooms. And a few of dfrotz's words are strays: it prints some rows twice, and what is left of
/// a word or a row whose other part is styled.
fn check_same_game(ours: &str, dfrotz: &str) -> Result<()> {
    let dfrotz = dfrotz.replace(BEEP, "");
    let (ours, theirs) = (words(ours), words(&dfrotz));
    let most_strays = (20 + theirs.len() / 200).min(100).min(theirs.len() / 4);
    let mut places = HashMap::<&str, Vec<usize>>::new();
    for (place, word) in ours.iter().enumerate() {
        places.entry(word).or_default().push(place);
    }
    // For each number of strays, the fewest of our words that hold all the rest of theirs so far.
    let mut needed = vec![Some(0); most_strays + 1];
    for (index, word) in theirs.iter().enumerate() {
        let places = places.get(word).map_or(&[][..], Vec::as_slice);
        let find = |from| Some(places.get(places.partition_point(|&place| place < from))? + 1);
        let mut if_stray = None;
        for count in &mut needed {
            let ways = [
                count.and_then(find),
                std::mem::replace(&mut if_stray, *count),
            ];
            *count = ways.into_iter().flatten().min();
        }
        if needed[most_strays].is_none() {
            let near = theirs[index.saturating_sub(most_strays)..=index].join(" ");
            bail!("doorsrv lacks more than {most_strays} of dfrotz's words, up to \"{near}\"");
        }
    }
    let trailing = &ours[needed.into_iter().flatten().next().unwrap_or(0)..];
    ensure!(
        trailing.len() <= MOST_TRAILING,
        "dfrotz ended before \"{}\"",
        trailing[..MOST_TRAILING].join(" ")
    );
    Ok(())
}

/// Without spaces and marks, so that neither the wrapping nor the prompts matter. A run of equal
/// lines counts once, since dfrotz leaves some of a long run out.
fn words(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines().map(|line| {
        let pieces = line.split(|ch: char| !ch.is_ascii_alphanumeric());
        Vec::from_iter(pieces.filter(|piece| !piece.is_empty()))
    }));
    lines.dedup();
    lines.concat()
}

/// The user and system time of all the children that have ended.
fn childrens_cpu() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let time = usage.user_time() + usage.system_time();
    Ok(Duration::from_micros(time.num_microseconds().try_into()?))
}

/// Returns the CPU time that the interpreter took, and what it printed.
async fn play(program: &Path, args: &[&str], work: &Work<'_>) -> Result<(Duration, String)> {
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
    Ok((time, output.into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(numbers: std::ops::Range<usize>, text: impl Fn(usize) -> String) -> String {
        numbers.map(text).collect()
    }

    fn ours(turn: usize) -> String {
        format!("> Cellar  Moves: {turn}\n  You find a well-worn\n  coin{turn}.\n")
    }

    fn theirs(turn: usize) -> String {
        format!(">{BEEP}\nYou find a well-\nworn coin{turn}.\n")
    }

    #[test]
    fn wrapping_styled_text_and_repeated_rows_do_not_make_another_game() {
        let repeating = turns(0..50, theirs) + &turns(49..100, theirs);
        check_same_game(&turns(0..100, ours), &repeating).unwrap();
        check_same_game(&"Quit or undo?\n".repeat(99), &"Quit or undo?\n".repeat(50)).unwrap();
    }

    #[test]
    fn other_words_another_order_or_an_early_end_make_another_game() {
        let (our_game, their_game) = (turns(0..100, ours), turns(0..100, theirs));
        for (ours, theirs) in [
            (&our_game, &their_game.replace("find", "lose")),
            (&our_game, &(turns(50..100, theirs) + &turns(0..50, theirs))),
            (&our_game, &turns(0..90, theirs)),
            (&turns(0..90, ours), &their_game),
        ] {
            assert!(check_same_game(ours, theirs).is_err());
        }
    }
}
