//! Running a machine in real time, with its line on file descriptors.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, ppoll};
use nix::unistd;

use crate::line::{BUFFER, Line};
use crate::machine::Machine;
use crate::outcome::{Failure, Status};

/// A pipe or a socket that is ready takes this much without blocking.
const CHUNK: usize = 2048;
/// How long the door's last words may take to leave.
const FAREWELL: Duration = Duration::from_secs(5);

/// How a call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The command ended by itself, as in [`Status::Ended`].
    Ended(Result<u8, Failure>),
    /// The carrier dropped, and the door was still running when its time was up.
    Overstayed,
}

/// Joins a machine to a caller. The machine's clock must be a real one.
///
/// The end of the input, or a failure to read or write, drops the carrier. The process must
/// ignore SIGPIPE, as a Rust program does unless it is told otherwise.
pub struct Driver<'a> {
    pub input: BorrowedFd<'a>,
    /// This may be the same socket as the input.
    pub output: BorrowedFd<'a>,
    /// How long the door may go on after the carrier drops, to save and to do its maintenance.
    pub grace: Duration,
}

impl Driver<'_> {
    /// Runs the machine to its end, blocking the thread.
    pub fn run(&self, machine: &mut Machine) -> io::Result<Ending> {
        self.run_with(machine, |_| {})
    }

    /// The same, but calls `visit` after each run of the machine, which is at least once in each
    /// tick of 55 ms. It may look at the screen, press keys or hang up, as on a signal.
    pub fn run_with(
        &self,
        machine: &mut Machine,
        mut visit: impl FnMut(&mut Machine),
    ) -> io::Result<Ending> {
        let mut dropped = None;
        loop {
            let status = machine.run();
            visit(machine);
            let now = machine.now();
            let wait = match status {
                Status::Busy => Duration::ZERO,
                Status::Waiting { until } => until.saturating_sub(now),
                Status::Ended(outcome) => {
                    while !machine.line().output().is_empty() && machine.now() < now + FAREWELL {
                        self.exchange(machine.line(), FAREWELL / 10)?;
                    }
                    return Ok(Ending::Ended(outcome));
                }
            };
            if !machine.line().has_carrier() && now - *dropped.get_or_insert(now) >= self.grace {
                return Ok(Ending::Overstayed);
            }
            self.exchange(machine.line(), wait)?;
        }
    }

    /// Waits until the line can move or the time is up, and moves what it can.
    fn exchange(&self, line: &mut Line, wait: Duration) -> io::Result<()> {
        let wanted = |flag, wanted| if wanted { flag } else { PollFlags::empty() };
        let mut ends = [
            PollFd::new(self.input, wanted(PollFlags::POLLIN, line.room() > 0)),
            PollFd::new(
                self.output,
                wanted(PollFlags::POLLOUT, !line.output().is_empty()),
            ),
        ];
        let watched = if line.has_carrier() { ends.len() } else { 0 };
        match ppoll(&mut ends[..watched], Some(wait.into()), None) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(errno) => return Err(errno.into()),
        }
        let [input, output] = ends.map(|end| end.revents().unwrap_or(PollFlags::POLLERR));
        let mut gone = !(input.is_empty() || input.contains(PollFlags::POLLIN))
            || !(output.is_empty() || output.contains(PollFlags::POLLOUT));
        if output.contains(PollFlags::POLLOUT) {
            let bytes = line.output();
            match unistd::write(self.output, &bytes[..bytes.len().min(CHUNK)]) {
                Ok(count) => line.consume(count),
                Err(errno) => gone |= is_final(errno),
            }
        }
        if input.contains(PollFlags::POLLIN) {
            let mut buffer = [0; BUFFER];
            match unistd::read(self.input, &mut buffer[..line.room()]) {
                Ok(0) => gone = true,
                Ok(count) => drop(line.receive(&buffer[..count])),
                Err(errno) => gone |= is_final(errno),
            }
        }
        if gone {
            line.hang_up();
        }
        Ok(())
    }
}

fn is_final(errno: Errno) -> bool {
    !matches!(errno, Errno::EINTR | Errno::EAGAIN)
}
