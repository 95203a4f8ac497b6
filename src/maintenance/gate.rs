//! Closing a door to the callers of every process, and emptying it.
//!
//! Each door has a file in `run/gates`. A caller inside holds a shared lock on it, and maintenance
//! that needs the door to itself takes the exclusive one. While a named lock says that the door is
//! closed, the file holds the notice for its callers. So a crash leaves no door closed.

use std::fs::{File, TryLockError};
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use external::{Program, Visit};
use serde::{Deserialize, Serialize};
use term::{Ended, Session, Signal, Signals};

use crate::clock::{self, Calendar};
use crate::home::{self, Home};
use crate::locks::{NamedLock, NamedLocks};

/// How often a caller in a door looks whether it has closed.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// A notice is padded to this, so that one write replaces it.
const NOTICE_BYTES: usize = 128;

/// What the callers of a closed door are told. Times are in Unix seconds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Notice {
    /// When the maintenance will have reached its time limit.
    pub back_by: i64,
    pub inside: Inside,
}

/// What happens to the callers who are in a door when it closes.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Inside {
    PlayOn,
    AreAskedToLeave,
    MustLeaveBy(i64),
}

/// One door's file. Dropping it lets go of its lock.
struct GateFile(File);

impl GateFile {
    fn open(home: &Home, door: &str) -> Result<Self> {
        let path = home.create("run/gates")?.join(door);
        let file = home::open_shared(&path);
        let file = file.with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self(file))
    }

    fn notice(&self) -> Option<Notice> {
        let mut bytes = [0; NOTICE_BYTES];
        self.0.read_exact_at(&mut bytes, 0).ok()?;
        serde_json::from_slice(&bytes).ok()
    }
}

impl Drop for GateFile {
    /// Closing is not enough while a child that is being started has a copy of the descriptor.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

fn closed_lock(door: &str) -> String {
    format!("closed/{door}")
}

/// Maintenance's hold on a door. Dropping it opens the door.
pub(super) struct Closure<'a> {
    file: GateFile,
    closed: Option<NamedLock>,
    locks: &'a Arc<NamedLocks>,
    program: &'a Program,
    /// The first release's callers hold only these.
    slots: Vec<NamedLock>,
}

impl<'a> Closure<'a> {
    /// The door stays open until [`Self::post`].
    pub fn new(home: &Home, locks: &'a Arc<NamedLocks>, program: &'a Program) -> Result<Self> {
        Ok(Self {
            file: GateFile::open(home, &program.name)?,
            closed: None,
            locks,
            program,
            slots: Vec::new(),
        })
    }

    /// Closes the door with this notice, or changes the notice.
    pub fn post(&mut self, notice: Notice) -> Result<()> {
        let padded = format!("{:NOTICE_BYTES$}", serde_json::to_string(&notice)?);
        let written = self.file.0.write_all_at(padded.as_bytes(), 0);
        written.context("cannot close the door")?;
        if self.closed.is_none() {
            self.closed = self.locks.try_lock(&closed_lock(&self.program.name))?;
        }
        Ok(())
    }

    /// Says whether the door is empty. From then on nobody can enter.
    pub fn try_empty(&mut self) -> io::Result<bool> {
        match self.file.0.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(false),
            outcome => outcome?,
        }
        let count = self.program.slots().unwrap_or(0);
        while self.slots.len() < count as usize {
            match self.locks.take_slot(&self.program.name, count) {
                Some((_, slot)) => self.slots.push(slot),
                None => return Ok(false),
            }
        }
        Ok(true)
    }
}

/// The callers' way into an external door.
pub struct Gate<'a> {
    home: &'a Home,
    locks: &'a NamedLocks,
    program: &'a Program,
    calendar: &'a Calendar,
}

impl<'a> Gate<'a> {
    pub fn new(
        home: &'a Home,
        locks: &'a NamedLocks,
        program: &'a Program,
        calendar: &'a Calendar,
    ) -> Self {
        Self {
            home,
            locks,
            program,
            calendar,
        }
    }

    /// What to tell a caller, if the door is closed.
    pub fn refusal(&self) -> Option<String> {
        self.is_closed().then(|| self.come_back())
    }

    /// Runs the door as [`external::run`] does, unless or until it is closed. The inner error is
    /// for the caller to read.
    pub async fn run<F: Future<Output = ()>>(
        &self,
        visit: &Visit,
        term: &mut Session,
        keep_score: impl FnOnce(i64) -> F,
    ) -> Result<Result<(), String>, Ended> {
        let file = match GateFile::open(self.home, &self.program.name) {
            Ok(file) => file,
            Err(error) => {
                tracing::error!(door = self.program.name, "could not start: {error:#}");
                return Ok(Err(external::Failure::NotStarted.to_string()));
            }
        };
        if !self.try_enter(&file) {
            return Ok(Err(self.come_back()));
        }
        let (call, mut was_put_out) = (term.signals(), false);
        let closing = async {
            self.closing_time(&file, &call).await;
            tracing::info!(door = self.program.name, "was closed for its maintenance");
            was_put_out = true;
        };
        let outcome = external::run(self.program, visit, term, closing, keep_score).await?;
        if was_put_out {
            return Ok(Err(self.come_back()));
        }
        Ok(outcome.map_err(|failure| failure.to_string()))
    }

    /// Lets the sysop in at the console. Until the result is dropped, maintenance that needs the
    /// door to itself waits, and never puts the sysop out.
    pub fn admit_sysop(&self) -> Result<impl Sized + use<>> {
        let file = GateFile::open(self.home, &self.program.name)?;
        ensure!(self.try_enter(&file), self.come_back().replace('\n', " "));
        Ok(file)
    }

    fn try_enter(&self, file: &GateFile) -> bool {
        // In this order, either we see that the door is closed or maintenance sees us in it.
        !matches!(file.0.try_lock_shared(), Err(TryLockError::WouldBlock)) && !self.is_closed()
    }

    fn is_closed(&self) -> bool {
        self.locks.is_held(&closed_lock(&self.program.name))
    }

    /// Passes each new notice on to a caller who is inside, and returns when they have to leave.
    async fn closing_time(&self, file: &GateFile, call: &Signals) {
        let (title, mut told) = (&self.program.title, Inside::PlayOn);
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let notice = self.is_closed().then(|| file.notice()).flatten();
            let inside = notice.map_or(Inside::PlayOn, |notice| notice.inside);
            let warning = match inside {
                Inside::MustLeaveBy(time) if time <= clock::now().timestamp() => return,
                _ if inside == std::mem::replace(&mut told, inside) => continue,
                Inside::PlayOn => continue,
                Inside::AreAskedToLeave => {
                    format!("{title} is waiting to run its maintenance. Please finish soon.")
                }
                Inside::MustLeaveBy(time) => format!(
                    "{title} closes for maintenance in {}. Please save and leave.",
                    minutes_until(time)
                ),
            };
            call.send(Signal::Notice(warning));
        }
    }

    fn come_back(&self) -> String {
        let file = GateFile::open(self.home, &self.program.name).ok();
        let notice = file.filter(|_| self.is_closed()).and_then(|it| it.notice());
        let back_by = notice.map(|notice| notice.back_by);
        let when = match back_by.filter(|&time| time > clock::now().timestamp()) {
            // The caller's own clock may be in another zone.
            Some(time) => format!(
                "in {}, at {}. It may open sooner",
                minutes_until(time),
                self.calendar.at_second(time).format("%H:%M")
            ),
            None => "in a few minutes".to_owned(),
        };
        let title = &self.program.title;
        format!("{title} is closed for maintenance.\nCome back {when}.")
    }
}

/// Rounded up.
fn minutes_until(time: i64) -> String {
    let seconds = time.saturating_sub(clock::now().timestamp());
    match seconds.unsigned_abs().div_ceil(60) {
        ..=1 => "a minute".to_owned(),
        minutes => format!("{minutes} minutes"),
    }
}
