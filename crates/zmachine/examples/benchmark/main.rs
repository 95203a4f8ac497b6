//! Times the machine beside dfrotz, if that is installed. `--memory` measures a player's memory.
//!
//!     cargo run --release -p doorsrv-zmachine --example benchmark -- \
//!         [--memory] [STORY COMMANDS [SEED]]
//!
//! With no story it runs `mix.z5`, which is `mix.inf` compiled by `inform6 -v5`.

use std::error::Error;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, hint};

use doorsrv_zmachine::{Flow, Key, Machine, Op, Options, Printed, Request, Screen, Seed, Story};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MIX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/benchmark/mix.z5");
const MIX_RESULT: &str = "mix checksum 801F1710\n";
const ROUNDS: usize = 5;
const PLAYERS: usize = 200;

/// The text since the last command.
#[derive(Default)]
struct Page(String);

impl Screen for Page {
    fn print(&mut self, text: &str) -> Printed {
        self.0.push_str(text);
        Printed::All
    }

    fn apply(&mut self, _: &Op) -> Flow {
        Flow::Continue
    }
}

struct Job {
    story: String,
    commands: String,
    seed: u32,
}

impl Job {
    fn load(&self) -> Result<Arc<Story>> {
        Ok(Story::parse(fs::read(&self.story)?)?.into())
    }

    fn play(&self, story: Arc<Story>) -> Result<Machine> {
        let options = Options {
            seed: Seed::Fixed(self.seed),
            ..Options::default()
        };
        let (mut machine, mut page) = (Machine::new(story, options), Page::default());
        let commands = fs::read_to_string(&self.commands)?;
        let mut commands = commands.lines();
        loop {
            match machine.run(100_000, &mut page) {
                Request::Fault(fault) => return Err(fault.to_string().into()),
                Request::Quit => break,
                Request::Line(_) | Request::Key(_) => {
                    let Some(line) = commands.next() else { break };
                    page.0.clear();
                    // The machine ignores the answer that it did not ask for.
                    machine.enter_line(line, Key::Enter);
                    machine.press_key(line.chars().next().map_or(Key::Enter, Key::Char));
                }
                _ => machine.cancel(),
            }
        }
        if self.story == MIX && !page.0.ends_with(MIX_RESULT) {
            return Err("mix came to the wrong checksum".into());
        }
        Ok(machine)
    }

    fn dfrotz(&self) -> Result<()> {
        Command::new("dfrotz")
            .env("PATH", env::var("PATH")? + ":/usr/games")
            .args(["-m", "-q", "-Z", "0", "-s"])
            .args([&self.seed.to_string(), &self.story])
            .stdin(File::open(&self.commands)?)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?;
        Ok(())
    }
}

/// The user CPU time of some work, in seconds. Other load on the machine changes it little.
fn time<T>(who: UsageWho, work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let before = getrusage(who)?.user_time();
    hint::black_box(work()?);
    Ok((getrusage(who)?.user_time() - before).num_microseconds() as f64 / 1e6)
}

fn median(mut times: Vec<f64>) -> Option<f64> {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied()
}

/// This process's own memory in KiB, on Linux.
fn resident() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("RssAnon:")?;
    rest.split_whitespace().next()?.parse().ok()
}

fn measure_memory(job: &Job) -> Result<()> {
    let (story, start) = (job.load()?, resident());
    let mut machines = Vec::with_capacity(PLAYERS + 1);
    machines.push(job.play(story.clone())?);
    let first = resident();
    for _ in 0..PLAYERS {
        machines.push(job.play(story.clone())?);
    }
    if let (Some(start), Some(first), Some(all)) = (start, first, resident()) {
        println!("memory   {:.0} KiB for the first player", first - start);
        let each = (all - first) / PLAYERS as f64;
        println!("         {each:.1} KiB for each of {PLAYERS} more");
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).peekable();
    let memory = arguments.next_if_eq("--memory").is_some();
    let job = Job {
        story: arguments.next().unwrap_or(MIX.into()),
        commands: arguments.next().unwrap_or("/dev/null".into()),
        seed: arguments.next().map_or(Ok(1), |seed| seed.parse())?,
    };
    if memory {
        return measure_memory(&job);
    }
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(time(UsageWho::RUSAGE_SELF, || job.play(job.load()?))?);
        theirs.extend(time(UsageWho::RUSAGE_CHILDREN, || job.dfrotz()));
    }
    let ours = median(ours).unwrap_or_default();
    println!("doorsrv  {ours:.3} s");
    match median(theirs) {
        Some(theirs) => println!("dfrotz   {theirs:.3} s, {:.1} times as long", theirs / ours),
        None => println!("dfrotz   is not installed"),
    }
    Ok(())
}
