//! The machine's own process. What it writes to standard error goes to the board's log.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use dos::{Driver, Ending, Machine};

use super::Job;
use crate::relay::ESCAPE_HINT;

/// A door that has sent nothing for this long is probably asking something on its own screen.
const SILENCE: Duration = Duration::from_secs(15);
/// What the Pascal, C and BASIC libraries leave on the screen when they stop a program.
const LAST_WORDS: [&str; 4] = [
    "Runtime error ",
    "Abnormal program termination",
    "run-time error R6",
    "Hit any key to return to system",
];

/// Does a job with these folders as drives C and D, and says whether it went well.
pub fn run_machine(door_folder: &Path, node_folder: &Path, job: &str) -> io::Result<bool> {
    let (job, drives): (Job, _) = (serde_json::from_str(job)?, [door_folder, node_folder]);
    let mut machine = job.machine(drives, false)?;
    let went_well = match job.hangup_time {
        Some(grace) => with_caller(&mut machine, grace)?,
        None => without_caller(&mut machine, Duration::MAX)?,
    };
    let cleanup = Job {
        command: job.cleanup.clone(),
        now: job.now + machine.now(),
        ..job
    };
    // The door's files must be closed, and their locks gone, before anything tidies them.
    drop(machine);
    if !cleanup.command.is_empty() {
        let limit = cleanup.hangup_time.unwrap_or_default();
        without_caller(&mut cleanup.machine(drives, false)?, limit)?;
    }
    Ok(went_well)
}

fn with_caller(machine: &mut Machine, grace: Duration) -> io::Result<bool> {
    let (mut has_shown, mut has_warned, mut noticed) = (false, false, 0);
    let ending = drive(machine, grace, |machine| {
        log_notices(machine, &mut noticed);
        has_shown |= !machine.line().output().is_empty();
        if !has_shown && !has_warned && machine.now() >= SILENCE {
            has_warned = true;
            log_screen(machine, "it has shown the caller nothing so far");
            let warning =
                format!("The door has shown nothing yet. To give up, press {ESCAPE_HINT}.\r\n");
            io::stdout().write_all(warning.as_bytes()).ok();
        }
    })?;
    let has_caller = machine.line().has_carrier();
    let fault = fault(machine, &ending).or_else(|| {
        (!has_shown && has_caller).then(|| "it ended without showing the caller anything".into())
    });
    Ok(fault.inspect(|why| log_screen(machine, why)).is_none())
}

/// With nobody to play, an errorlevel is a failure.
fn without_caller(machine: &mut Machine, limit: Duration) -> io::Result<bool> {
    machine.line().hang_up();
    let mut noticed = 0;
    let ending = drive(machine, limit, |machine| log_notices(machine, &mut noticed))?;
    let fault = fault(machine, &ending).or(match ending {
        Ending::Ended(Ok(level @ 1..)) => Some(format!("it ended with errorlevel {level}")),
        _ => None,
    });
    Ok(fault.inspect(|why| log_screen(machine, why)).is_none())
}

fn drive(
    machine: &mut Machine,
    grace: Duration,
    look: impl FnMut(&mut Machine),
) -> io::Result<Ending> {
    let (input, output) = (io::stdin(), io::stdout());
    let driver = Driver {
        input: input.as_fd(),
        output: output.as_fd(),
        grace,
    };
    driver.run_with(machine, look)
}

/// Doors report ordinary endings with errorlevels, so an errorlevel alone proves nothing.
fn fault(machine: &Machine, ending: &Ending) -> Option<String> {
    match ending {
        Ending::Overstayed => Some("it was still running when hangup_seconds were up".into()),
        Ending::Ended(Err(failure)) => Some(failure.to_string()),
        Ending::Ended(Ok(_)) => {
            let screen = machine.screen().text();
            let has_crashed = LAST_WORDS.iter().any(|words| screen.contains(words));
            has_crashed.then(|| "it stopped with a run-time error".into())
        }
    }
}

fn log_notices(machine: &Machine, logged: &mut usize) {
    machine
        .notices()
        .iter()
        .skip(*logged)
        .for_each(|notice| log(notice));
    *logged = machine.notices().len();
}

fn log_screen(machine: &Machine, why: &str) {
    let screen = machine.screen().text();
    if screen.is_empty() {
        return log(&format!("{why}; its DOS screen is blank"));
    }
    log(&format!("{why}; this is its DOS screen:"));
    for line in screen.lines().filter(|line| !line.is_empty()) {
        log(&format!("| {line}"));
    }
}

/// The door has to be able to save even if nobody reads the log any more.
fn log(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}
