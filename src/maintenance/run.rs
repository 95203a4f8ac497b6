//! One run of one door's maintenance: take a turn, close the door, run the command, record it.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use external::Program;
use rusqlite::Connection;
use tokio::sync::SemaphorePermit;
use tokio::time::{sleep, timeout};

use super::gate::{Closure, Inside, Notice};
use super::{AT_ONCE, Job, Maintenance};
use crate::clock;
use crate::locks::NamedLock;
use crate::store::{Store, StoreError, maintenance};

/// How long the callers in a door with a schedule have to leave it by themselves.
const WARNING_TIME: Duration = Duration::from_secs(120);
/// What ending a door takes beyond the time that it is given to save.
const ENDING_TIME: Duration = Duration::from_secs(60);
/// Places for doors that have waited for their callers. These are closed already, so they do not
/// queue behind doors that are still open.
const RESERVED_PLACES: u32 = 2;
/// The places are slots, as a door's are. No door can have this name.
const PLACES: &str = "(maintenance)";
const LOOK_EVERY: Duration = Duration::from_millis(200);
const RETRY_EVERY: Duration = Duration::from_secs(2);

/// What owed maintenance does about callers whom it cannot run beside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfInUse {
    /// Closes the door, and waits for them.
    Wait,
    /// Stays owed.
    Skip,
}

/// The right to be one of the few doors that are being maintained.
struct Place<'a> {
    _slot: NamedLock,
    _in_queue: SemaphorePermit<'a>,
}

impl Maintenance {
    /// Says whether it ran. It does not if another process has it in hand, or has done it.
    /// A run that is cut short stays owed.
    pub(super) async fn run_owed(&self, job: &Job, in_use: IfInUse) -> Result<bool> {
        let place = Place {
            _in_queue: self.queue.acquire().await?,
            _slot: self.take_place(AT_ONCE).await,
        };
        let Some(turn) = self.try_turn(&job.program)? else {
            return Ok(false);
        };
        if !self.is_owed(&job.program).await? {
            return Ok(false);
        }
        let mut closure = Closure::new(&self.home, &self.locks, &job.program)?;
        if job.needs_empty_door() && !closure.try_empty()? {
            if in_use == IfInUse::Skip {
                return Ok(false);
            }
            drop(place);
            let emptied = empty(&mut closure, job).await;
            emptied.map_err(|error| anyhow!("{error:#}; it will be tried again"))?;
            let _place = self.take_place(AT_ONCE + RESERVED_PLACES).await;
            return self.run_and_record(job, closure, turn).await.map(|()| true);
        }
        self.run_and_record(job, closure, turn).await.map(|()| true)
    }

    /// Runs it whether or not it is owed, and ahead of those that queue. `tell` is told why it
    /// has to wait.
    pub(super) async fn run_on_demand(&self, job: &Job, tell: impl Fn(&str)) -> Result<()> {
        let program = &job.program;
        let mut turn = self.try_turn(program)?;
        if turn.is_none() {
            tell("another run of it to finish");
            let patience = 2 * program.maintenance_limit + WARNING_TIME + ending_time(program);
            let take = || {
                turn = self.try_turn(program)?;
                Ok(turn.is_some())
            };
            until(patience, take).await?;
        }
        let turn = turn.context("another run of it did not finish")?;
        let mut closure = Closure::new(&self.home, &self.locks, program)?;
        if job.needs_empty_door() && !closure.try_empty()? {
            tell("its callers to leave");
            empty(&mut closure, job).await?;
        }
        if self.is_owed(program).await? {
            return self.run_and_record(job, closure, turn).await;
        }
        run_command(job, closure).await
    }

    fn try_turn(&self, program: &Program) -> Result<Option<NamedLock>> {
        Ok(self.locks.try_lock(&turn_lock(&program.name))?)
    }

    /// Waits for one of the first `count` places. Time limits see that they come free.
    async fn take_place(&self, count: u32) -> NamedLock {
        loop {
            match self.locks.take_slot(PLACES, count) {
                Some((_, place)) => return place,
                None => sleep(LOOK_EVERY).await,
            }
        }
    }

    async fn is_owed(&self, program: &Program) -> Result<bool, StoreError> {
        let door = program.name.clone();
        (self.store.read(move |db| maintenance::is_owed(db, &door))).await
    }

    async fn run_and_record(&self, job: &Job, closure: Closure<'_>, turn: NamedLock) -> Result<()> {
        // It must not run if that cannot be recorded, or it would run again and again. Clearing the
        // debt and owing it anew shows that the database can be written.
        let door = job.program.name.clone();
        let rewrite =
            move |db: &Connection| maintenance::settle(db, &door).and(maintenance::owe(db, &door));
        self.store.write(rewrite).await?;
        let outcome = run_command(job, closure).await;
        if let Err(error) = record(&self.store, &job.program.name).await {
            let (store, door) = (self.store.clone(), job.program.name.clone());
            tokio::spawn(async move {
                while record(&store, &door).await.is_err() {
                    sleep(RETRY_EVERY).await;
                }
                drop(turn);
            });
            return Err(error).context("it ran, but that is not yet recorded");
        }
        outcome
    }
}

/// The lock that whoever maintains a door holds throughout.
pub(super) fn turn_lock(door: &str) -> String {
    format!("maintenance/{door}")
}

async fn record(store: &Store, door: &str) -> Result<(), StoreError> {
    let door = door.to_owned();
    store.write(move |db| maintenance::settle(db, &door)).await
}

async fn run_command(job: &Job, mut closure: Closure<'_>) -> Result<()> {
    closure.post(Notice {
        back_by: time_after(job.program.maintenance_limit),
        inside: Inside::PlayOn,
    })?;
    Ok(external::maintain(&job.program, job.calendar.now().naive_local()).await?)
}

/// Closes a door that has callers, and waits until they have left.
async fn empty(closure: &mut Closure<'_>, job: &Job) -> Result<()> {
    let limit = job.program.maintenance_limit;
    let (wait, inside) = match job.has_schedule {
        true => (WARNING_TIME, Inside::MustLeaveBy(time_after(WARNING_TIME))),
        false => (limit, Inside::AreAskedToLeave),
    };
    let back_by = time_after(wait + limit);
    closure.post(Notice { back_by, inside })?;
    if until(wait, || Ok(closure.try_empty()?)).await? {
        return Ok(());
    }
    if job.has_schedule {
        // The wall clock may have been set back since they were warned.
        let inside = Inside::MustLeaveBy(i64::MIN);
        closure.post(Notice { back_by, inside })?;
        if until(ending_time(&job.program), || Ok(closure.try_empty()?)).await? {
            return Ok(());
        }
    }
    bail!("callers stayed in the door")
}

/// The most that a door takes to save, clean up and end after a hang-up.
fn ending_time(program: &Program) -> Duration {
    2 * program.hangup_time + ENDING_TIME
}

/// In Unix seconds.
fn time_after(time: Duration) -> i64 {
    clock::now().timestamp() + time.as_secs().cast_signed()
}

/// Says whether `is_done` came true within `patience`.
async fn until(patience: Duration, mut is_done: impl FnMut() -> Result<bool>) -> Result<bool> {
    let waiting = async {
        while !is_done()? {
            sleep(LOOK_EVERY).await;
        }
        Ok(true)
    };
    timeout(patience, waiting).await.unwrap_or(Ok(false))
}
