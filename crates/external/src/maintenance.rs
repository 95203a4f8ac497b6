//! A door's own housekeeping command.

use std::io;
use std::process::Stdio;

use chrono::NaiveDateTime;
use tempfile::TempDir;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::machine::{self, Job};
use crate::process::Process;
use crate::record::Record;
use crate::{Channel, Failure, Program, confine, dosbox, placeholders};

/// Runs the door's maintenance command, if it has one, for at most its time limit.
/// What the command prints goes to the log. `now` is the board's local time.
pub async fn maintain(program: &Program, now: NaiveDateTime) -> Result<(), Failure> {
    if program.maintenance.is_empty() {
        return Ok(());
    }
    let door = program.name.as_str();
    let owned = program.clone();
    let started = async { spawn_blocking(move || start(&owned, now)).await? };
    let not_started = |error| Failure::not_started(door, &error);
    let (scratch, mut process) = started.await.map_err(not_started)?;

    let exit = timeout(program.maintenance_limit, process.exited()).await;
    process.end().await;
    process.finish().await;
    let dos_failed =
        program.channel == Channel::Dosbox && dosbox::has_failed(door, scratch.path(), false).await;
    spawn_blocking(move || drop(scratch)).await.ok();

    let Ok(exit) = exit else {
        tracing::warn!(
            door,
            "maintenance was stopped after {:?}",
            program.maintenance_limit
        );
        return Err(Failure::TimedOut);
    };
    let status = exit.map_err(not_started)?;
    if !status.success() {
        tracing::warn!(door, "maintenance failed with {status}");
    }
    if !status.success() || dos_failed {
        return Err(Failure::Crashed);
    }
    Ok(())
}

fn start(program: &Program, now: NaiveDateTime) -> io::Result<(TempDir, Process)> {
    program.check_for_maintenance()?;
    program.make_folder()?;
    let record = Record::create(program, None)?;
    let scratch = tempfile::tempdir()?;
    let words = &program.maintenance;
    let (complaints, output) = io::pipe()?;
    let mut command = match program.channel {
        Channel::Dos => {
            let job = Job::without_caller(program, words, now);
            machine::command(program, &job, scratch.path())?
        }
        Channel::Dosbox => dosbox::command(program, words, scratch.path(), None)?,
        _ => {
            let mut command = program.command_for(&words[0]);
            command.args(&words[1..]).stdout(output.try_clone()?);
            command
        }
    };
    if program.channel.is_dos() {
        command.stdout(Stdio::null());
    }
    command
        .env("TERM", "dumb")
        .envs(
            program
                .process_environment()
                .filter(|(_, value)| !placeholders::any_in(value)),
        )
        .stdin(Stdio::null())
        .stderr(output);
    confine::apply(program, &mut command, scratch.path(), None)?;
    let process = Process::start(program, command, Channel::Pipes, complaints, record)?;
    Ok((scratch, process))
}
