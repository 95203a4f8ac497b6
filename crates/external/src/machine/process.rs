//! The machine's own process. What it writes to standard error goes to the board's log.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use dos::{Driver, Ending, Machine};
use signal_hook::consts::{SIGHUP, SIGTERM};

use super::Job;
use crate::dos_screen;
use crate::relay::ESCAPE_HINT;

/// A door that has sent nothing for this long is probably asking something on its own screen.
const SILENCE: Duration = Duration::from_secs(15);
/// How long a door may go on after a signal, which leaves time for its clean-up.
const LAST_CHANCE: Duration = Duration::from_secs(1);

/// Does a job with these folders as drives C and D, and says whether it went well.
pub fn run_machine(door_folder: &Path, node_folder: &Path, job: &str) -> io::Result<bool> {
    let (job, drives): (Job, _) = (serde_json::from_str(job)?, [door_folder, node_folder]);
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGTERM] {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let mut machine = job.machine(drives, false)?;
    let went_well = match job.hangup_time {
        Some(grace) => with_caller(&mut machine, grace, &stop)?,
        None => without_caller(&mut machine, Duration::MAX, &stop)?,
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
        without_caller(
            &mut cleanup.machine(drives, false)?,
            limit,
            &AtomicBool::new(false),
        )?;
    }
    Ok(went_well)
}

fn with_caller(machine: &mut Machine, grace: Duration, stop: &AtomicBool) -> io::Result<bool> {
    let (mut has_shown, mut has_warned, mut noticed) = (false, false, 0);
    let ending = drive(machine, grace, stop, |machine| {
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
    let fault = fault(machine, &ending)
        .or_else(|| (!has_shown && has_caller).then(|| dos_screen::SHOWED_NOTHING.into()));
    Ok(fault.inspect(|why| log_screen(machine, why)).is_none())
}

/// With nobody to play, an errorlevel or a missing program is a failure.
fn without_caller(machine: &mut Machine, limit: Duration, stop: &AtomicBool) -> io::Result<bool> {
    machine.line().hang_up();
    let mut noticed = 0;
    let ending = drive(machine, limit, stop, |machine| {
        log_notices(machine, &mut noticed)
    })?;
    let fault = fault(machine, &ending).or(match ending {
        Ending::Ended(Ok(level @ 1..)) => Some(format!("it ended with errorlevel {level}")),
        _ => machine.missing_program().map(ToString::to_string),
    });
    Ok(fault.inspect(|why| log_screen(machine, why)).is_none())
}

/// Runs until the command ends or has outstayed its `grace`. Setting `stop` drops the carrier,
/// and cuts the grace short.
fn drive(
    machine: &mut Machine,
    grace: Duration,
    stop: &AtomicBool,
    mut look: impl FnMut(&mut Machine),
) -> io::Result<Ending> {
    let (input, output, mut left) = (io::stdin(), io::stdout(), grace);
    loop {
        let driver = Driver {
            input: input.as_fd(),
            output: output.as_fd(),
            grace: left.min(LAST_CHANCE),
        };
        let ending = driver.run_with(machine, |machine| {
            look(machine);
            if stop.load(Ordering::Relaxed) {
                machine.line().hang_up();
            }
        })?;
        left -= driver.grace;
        if ending != Ending::Overstayed || left.is_zero() || stop.load(Ordering::Relaxed) {
            return Ok(ending);
        }
    }
}

/// Doors report ordinary endings with errorlevels, so an errorlevel alone proves nothing.
fn fault(machine: &Machine, ending: &Ending) -> Option<String> {
    match ending {
        Ending::Overstayed => Some("it was still running when its time was up".into()),
        Ending::Ended(Err(failure)) => Some(failure.to_string()),
        Ending::Ended(Ok(_)) => dos_screen::fault(&machine.screen().text()).map(String::from),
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
    for line in dos_screen::report(why, &machine.screen().text()) {
        log(&line);
    }
}

/// The door has to be able to save even if nobody reads the log any more.
fn log(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}
