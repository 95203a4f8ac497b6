//! What a DOS door costs on the built-in machine, and under DOSBox.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tokio::time::timeout;
use toml::{Table, Value, toml};

use super::Plan;
use crate::board::Board;
use crate::caller::{Caller, LOBBY, Screen};
use crate::figures::Timings;
use crate::process::Server;
use crate::report::{Target, heading, judged, row};
use crate::source;

const CALLS: usize = 5;
/// How long the caller looks at each screen on the way to the prompt.
const PAUSE: Duration = Duration::from_secs(2);
const MOST_ENTERS: usize = 20;
/// This many rows of text make a screen, where a line or two may only say that it is loading.
const SCREENFUL: usize = 5;
/// A program that only computes, in the manner of compiled Pascal.
const SORT: &str = "crates/x86/examples/speed/pascal.asm";
/// It never ends, because the CPU time of a process can be read only while it is there.
const SORT_BATCH: &str = "ECHO begun> COM1\r\nSORT\r\nECHO ended> COM1\r\nWAIT\r\n";
/// Waits for a key on the PC's own keyboard.
const WAIT_COM: &[u8] = &[0xb4, 0x00, 0xcd, 0x16, 0xc3];
/// The end of the board's own line, which it shows before it starts a door.
const OPENING: &str = "three times.";

/// One of the user's doors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DosDoor {
    name: String,
    /// Words of a prompt to which Enter alone leads.
    prompt: String,
}

impl FromStr for DosDoor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, prompt) = text.split_once('=').ok_or("write NAME=PROMPT")?;
        Ok(Self {
            name: name.to_owned(),
            prompt: prompt.to_owned(),
        })
    }
}

/// A door's section of the config, and the folder of which each call gets a fresh copy.
struct Setup {
    section: Table,
    folder: PathBuf,
}

/// The figures of one call.
struct Cost {
    first_text: Duration,
    first_screen: Duration,
    idle_percent: f64,
    memory_kib: u64,
}

pub async fn run(plan: &Plan) -> Result<()> {
    for door in &plan.dos_doors {
        let home = plan.dos_home.as_deref().context("no --dos-home")?;
        let setup = Setup::read(home, &door.name)?;
        heading(&format!("{}, built in", door.name));
        report(&call_often(plan, &setup, "dos", door).await?, true);
        if plan.dosbox {
            heading(&format!("{}, under DOSBox", door.name));
            report(&call_often(plan, &setup, "dosbox", door).await?, false);
        }
    }
    compute(plan).await
}

impl Setup {
    fn read(home: &Path, name: &str) -> Result<Self> {
        let path = home.join("config/doorsrv.toml");
        let file = path.display();
        let config = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        let config: Table = config.parse().with_context(|| format!("in {file}"))?;
        let section = config.get("external").and_then(|doors| doors.get(name));
        let section = section.and_then(Value::as_table);
        let section = section.with_context(|| format!("{file} has no [external.{name}]"))?;
        let usual = format!("doors/{name}");
        let folder = section.get("folder").and_then(Value::as_str);
        // The other keys are for the lobby and for upkeep, and some are not for DOSBox.
        let kept = ["command", "drop_file", "environment"];
        let section = section.clone().into_iter();
        Ok(Self {
            folder: home.join(folder.unwrap_or(&usual)),
            section: section.filter(|(key, _)| kept.contains(&&**key)).collect(),
        })
    }

    /// A board with only this door.
    async fn board<'a>(&self, plan: &'a Plan, channel: &str) -> Result<Board<'a>> {
        let mut section = self.section.clone();
        section.insert("channel".into(), channel.into());
        let board = Board::new(&plan.binary, 1).await?;
        board.add_door(&self.folder, &section)?;
        Ok(board)
    }
}

async fn call_often(
    plan: &Plan,
    setup: &Setup,
    channel: &str,
    door: &DosDoor,
) -> Result<Vec<Cost>> {
    let mut costs = Vec::new();
    for _ in 0..CALLS {
        let board = setup.board(plan, channel).await?;
        let server = board.serve().await?;
        costs.push(call(&server, door, plan.window / CALLS as u32).await?);
        server.end_with_doors()?;
    }
    Ok(costs)
}

async fn call(server: &Server, door: &DosDoor, window: Duration) -> Result<Cost> {
    let mut caller = Caller::log_in(server.address, 0).await?;
    let memory_before = server.memory_with_doors()?;
    let began = Instant::now();
    caller.send("1").await?;
    caller.wait_until(|screen| door_rows(screen) > 0).await?;
    let first_text = began.elapsed();
    let is_full = |screen: &Screen| door_rows(screen) >= SCREENFUL;
    caller.wait_until(is_full).await?;
    let first_screen = began.elapsed();
    go_to_prompt(&mut caller, &door.prompt).await?;
    let (cpu_before, since) = (server.cpu_with_doors()?, Instant::now());
    stay(&mut caller, window).await?;
    let cpu = server.cpu_with_doors()?.saturating_sub(cpu_before);
    Ok(Cost {
        first_text,
        first_screen,
        idle_percent: 100.0 * cpu.div_duration_f64(since.elapsed()),
        memory_kib: server.memory_with_doors()?.saturating_sub(memory_before),
    })
}

/// The rows that hold text other than the board's own.
fn door_rows(screen: &Screen) -> usize {
    if screen.shows(LOBBY) {
        return 0;
    }
    let text = screen.to_string();
    let rest = text.split_once(OPENING).map_or(&*text, |(_, rest)| rest);
    rest.lines().filter(|row| !row.is_empty()).count()
}

async fn go_to_prompt(caller: &mut Caller, prompt: &str) -> Result<()> {
    for _ in 0..MOST_ENTERS {
        stay(caller, PAUSE).await?;
        if caller.screen.shows(prompt) {
            // A door is still busy for a moment after it shows a prompt.
            return stay(caller, PAUSE / 2).await;
        }
        caller.send("\r").await?;
    }
    bail!(
        "Enter did not lead to {prompt:?}, but to:\n{}",
        caller.screen
    )
}

/// Reads and answers for this long, and fails if the door ends.
async fn stay(caller: &mut Caller, time: Duration) -> Result<()> {
    let ended = timeout(time, caller.wait_for(LOBBY)).await.is_ok();
    ensure!(!ended, "the door or the call ended too soon");
    Ok(())
}

/// Every figure is that of the worst call.
fn report(costs: &[Cost], has_targets: bool) {
    let worst = |figure: fn(&Cost) -> f64| costs.iter().map(figure).fold(0.0, f64::max);
    let show = |measure, figure: f64, unit, bound: Option<f64>| match bound {
        Some(bound) if has_targets => judged(measure, figure, unit, Target::AtMost(bound)),
        _ => row(measure, format!("{figure:.2} {unit}")),
    };
    let text = worst(|cost| cost.first_text.as_secs_f64());
    show("Key to first text", text, "s", Some(0.3));
    let screen = worst(|cost| cost.first_screen.as_secs_f64());
    show("Key to first screen, with its pauses", screen, "s", None);
    let idle = worst(|cost| cost.idle_percent);
    show("CPU at a prompt", idle, "% of a core", Some(1.0));
    let memory = worst(|cost| cost.memory_kib as f64 / 1024.0);
    show("Memory (PSS) for the caller", memory, "MiB", Some(5.0));
}

async fn compute(plan: &Plan) -> Result<()> {
    heading("A DOS door that computes");
    let folder = tempfile::tempdir()?;
    let mut nasm = Command::new("nasm");
    nasm.arg(source(SORT)).arg("-o");
    let Ok(status) = nasm.arg(folder.path().join("SORT.COM")).status() else {
        row("Not measured", "install nasm");
        return Ok(());
    };
    ensure!(status.success(), "{SORT} did not assemble");
    fs::write(folder.path().join("GO.BAT"), SORT_BATCH)?;
    fs::write(folder.path().join("WAIT.COM"), WAIT_COM)?;
    let setup = Setup {
        section: toml! {
            command = ["GO.BAT"]
            environment = { DOSBOX_CYCLES = "max" }
        },
        folder: folder.path().to_owned(),
    };
    let [clock, cpu] = time_sorting(plan, &setup, "dos").await?;
    row("Built in, by the clock", spread(&clock));
    row("Built in, CPU", spread(&cpu));
    if plan.dosbox {
        let [their_clock, their_cpu] = time_sorting(plan, &setup, "dosbox").await?;
        row("DOSBox at cycles=max, by the clock", spread(&their_clock));
        row("DOSBox at cycles=max, CPU", spread(&their_cpu));
        // DOSBox holds back on a busy host, so the clock would flatter us.
        let ratio = their_cpu.percentile(0) / cpu.percentile(100);
        judged(
            "Its least CPU over our most",
            ratio,
            "",
            Target::AtLeast(1.0),
        );
    }
    Ok(())
}

/// By the clock, and in CPU time.
async fn time_sorting(plan: &Plan, setup: &Setup, channel: &str) -> Result<[Timings; 2]> {
    let (mut clock, mut cpu) = (Vec::new(), Vec::new());
    for _ in 0..CALLS {
        let board = setup.board(plan, channel).await?;
        let server = board.serve().await?;
        let mut caller = Caller::log_in(server.address, 0).await?;
        caller.ask("1", "begun").await?;
        let (cpu_before, began) = (server.cpu_with_doors()?, Instant::now());
        caller.wait_for("ended").await?;
        clock.push(began.elapsed());
        cpu.push(server.cpu_with_doors()?.saturating_sub(cpu_before));
        server.end_with_doors()?;
    }
    Ok([clock, cpu].map(Timings::new))
}

fn spread(timings: &Timings) -> String {
    let [least, most] = [0, 100].map(|percent| timings.percentile(percent) / 1000.0);
    format!("{least:.2} to {most:.2} s")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_door_is_named_with_its_prompt() {
        let door: DosDoor = "lord=[TL=".parse().unwrap();
        assert_eq!((&*door.name, &*door.prompt), ("lord", "[TL="));
        assert!("lord".parse::<DosDoor>().is_err());
    }

    #[test]
    fn the_board_s_own_words_are_not_the_door_s_first_text() {
        let after = |output: &str| {
            let mut screen = Screen::default();
            vte::Parser::new().advance(&mut screen, output.as_bytes());
            door_rows(&screen)
        };
        let opening = "Press Ctrl-X three times.\r\n";
        assert_eq!([LOBBY, "", opening].map(after), [0; 3]);
        assert_eq!(after(&format!("{opening}Hello")), 1);
        assert_eq!(after("Hello\r\n\nagain"), 2);
    }
}
