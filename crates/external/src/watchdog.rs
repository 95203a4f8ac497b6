//! A small process beside each door, which ends the door if doorsrv dies without doing so.
//!
//! It is a shell script because it has to outlive this program, however that ends. The kernel's
//! own parent-death signal would reach only the door's first process, and give it no time to save.

use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use command_fds::CommandFdExt;
use nix::sys::signal::Signal;
use tokio::process::Child;

use crate::failure::about;
use crate::process::isolate;
use crate::record::Record;
use crate::{Channel, placeholders};

const SHELL: &str = "/bin/sh";
const SCRIPT: &str = include_str!("watchdog.sh");

/// Dropping it calls the watch off. The process is killed before its pipe closes.
pub(crate) struct Watchdog {
    _process: Child,
    /// The pipe whose closing tells the watchdog that we have died.
    lifeline: PipeWriter,
}

impl Watchdog {
    /// Each step is a signal, or none, and how long to wait after it for the door to go.
    pub(crate) fn start(
        steps: impl Iterator<Item = (Option<Signal>, Duration)>,
        record: &Record,
    ) -> io::Result<Self> {
        let (input, lifeline) = io::pipe()?;
        let mut command = Command::new(SHELL);
        command.args(["-c", SCRIPT, "door-watchdog"]);
        for (signal, patience) in steps {
            command.arg(signal.map_or("0", |signal| signal.as_str().trim_start_matches("SIG")));
            command.arg(patience.as_secs().to_string());
        }
        command
            .current_dir("/")
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(input)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        isolate(&mut command, Channel::Pipes);
        command.preserved_fds(vec![record.watchdog_lock()?.into()]);
        let process = tokio::process::Command::from(command)
            .kill_on_drop(true)
            .spawn()
            .map_err(about(SHELL))?;
        Ok(Self {
            _process: process,
            lifeline,
        })
    }

    /// Has the door give the watchdog its group. It does so itself, before its program is
    /// loaded, so that there is no moment at which our death would leave it unwatched.
    #[allow(unsafe_code)]
    pub(crate) fn watch(&self, door: &mut Command) -> io::Result<()> {
        // By then the door's socket has replaced whatever had its number.
        let lifeline = rustix::io::fcntl_dupfd_cloexec(&self.lifeline, placeholders::SOCKET + 1)?;
        let mut lifeline = PipeWriter::from(lifeline);
        let in_child = move || writeln!(lifeline, "{}", std::process::id());
        // SAFETY: between fork and exec the closure formats a number on the stack and makes
        // system calls. It neither allocates nor takes a lock.
        unsafe { door.pre_exec(in_child) };
        Ok(())
    }
}
