//! A door's processes, from their start to the end of the last one.

use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use nix::libc;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use term::Signals;
use tokio::net::unix::pipe;
use tokio::process::Child;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tracing::Instrument;

use crate::failure::about;
use crate::record::Record;
use crate::watchdog::Watchdog;
use crate::{Channel, Program, log, placeholders};

/// How long a door has to save after its caller has gone.
const SAVE_TIME: Duration = Duration::from_secs(3);
/// The most that it is left alone when doorsrv itself is stopping.
const SHUTDOWN_TIME: Duration = Duration::from_secs(10);
/// How long each harder signal is given to work.
const SIGNAL_TIME: Duration = Duration::from_secs(1);
/// The signals that end a group, and how long each is given.
const ENDING: [(Signal, Duration); 3] = [
    (Signal::SIGHUP, SAVE_TIME),
    (Signal::SIGTERM, SIGNAL_TIME),
    (Signal::SIGKILL, SIGNAL_TIME),
];
const CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// A program and all that it starts. Dropping it kills them.
pub(crate) struct Process {
    leader: Child,
    /// `None` once the group is gone, when its number may be given to another.
    group: Option<Pid>,
    /// It goes with the group, for the same reason.
    watchdog: Option<Watchdog>,
    closing_time: Option<Duration>,
    log: JoinHandle<()>,
    _record: Record,
}

impl Process {
    /// Starts `command` in a session of its own, and logs what comes out of `complaints`.
    /// This blocks until the program is loaded.
    pub(crate) fn start(
        program: &Program,
        mut command: Command,
        channel: Channel,
        complaints: PipeReader,
        record: Record,
    ) -> io::Result<Self> {
        let complaints = pipe::Receiver::from_owned_fd(complaints.into())?;
        let closing_time = program.closing_time();
        let carrier_loss = closing_time.map(|time| (None, time));
        let signals = ENDING.map(|(signal, patience)| (Some(signal), patience));
        let watchdog = Watchdog::start(carrier_loss.into_iter().chain(signals), &record)?;
        isolate(&mut command, channel);
        watchdog.watch(&mut command)?;
        let path = command.get_program().to_owned();
        let leader = tokio::process::Command::from(command)
            .spawn()
            .map_err(about(path.display()))?;
        Ok(Self {
            group: leader.id().map(|id| Pid::from_raw(id.cast_signed())),
            leader,
            watchdog: Some(watchdog),
            closing_time,
            log: tokio::spawn(
                log::copy(program.name.clone(), program.channel, complaints).in_current_span(),
            ),
            _record: record,
        })
    }

    /// Waits for the program itself to exit. Cancel safe.
    pub(crate) async fn exited(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }

    /// Lets a door whose line has just closed notice that, save and exit.
    pub(crate) async fn await_carrier_loss(&mut self, call: &Signals) {
        let out_of_time = async {
            while !call.is_shutting_down() {
                sleep(CHECK_INTERVAL).await;
            }
            sleep(SHUTDOWN_TIME).await;
        };
        if let Some(time) = self.closing_time {
            tokio::select! {
                _ = timeout(time, self.exited()) => {}
                () = out_of_time => {}
            }
        }
    }

    /// Ends every process in the group, gently at first.
    pub(crate) async fn end(&mut self) {
        for (signal, patience) in ENDING {
            self.signal(signal);
            self.signal(Signal::SIGCONT);
            if timeout(patience, self.gone()).await.is_ok() {
                break;
            }
        }
        (self.group, self.watchdog) = (None, None);
    }

    /// Gives the log a moment to take the door's last words.
    pub(crate) async fn finish(mut self) {
        timeout(SIGNAL_TIME, &mut self.log).await.ok();
    }

    async fn gone(&mut self) {
        self.leader.wait().await.ok();
        // The others are not our children, so there is nothing to wait on.
        while self.group.is_some_and(|group| killpg(group, None).is_ok()) {
            sleep(CHECK_INTERVAL).await;
        }
    }

    fn signal(&self, signal: Signal) {
        if let Some(group) = self.group {
            killpg(group, signal).ok();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(Signal::SIGKILL);
        self.log.abort();
    }
}

/// Gives the child its own session and none of our descriptors. Those that we opened
/// close by themselves, but not those that a BBS or a service manager handed to us.
#[allow(unsafe_code)]
pub(crate) fn isolate(command: &mut Command, channel: Channel) {
    let first_unwanted = match channel {
        Channel::Socket => placeholders::SOCKET + 1,
        _ => libc::STDERR_FILENO + 1,
    };
    let in_child = move || {
        rustix::process::setsid()?;
        if channel == Channel::Pty {
            rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?;
        }
        close_fds::set_fds_cloexec(first_unwanted, &[]);
        Ok(())
    };
    // SAFETY: between fork and exec the closure makes only system calls. It neither
    // allocates nor takes a lock, and close_fds documents the same of itself.
    unsafe { command.pre_exec(in_child) };
}
