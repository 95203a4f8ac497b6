//! External doors' maintenance: when it is due, closing the door, and running it.
//!
//! A door is owed a run by its schedule, or without one by the Monday event. The daemon and cron
//! run what is owed. Local doors leave it to them, since a caller would have to wait.

mod due;
mod gate;
mod run;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use external::Program;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::sync::Semaphore;
use tokio::task::{AbortHandle, JoinSet};

pub use due::note_due;
pub use gate::Gate;

use crate::catalog::{Door, Doors};
use crate::clock::Calendar;
use crate::home::Home;
use crate::locks::NamedLocks;
use crate::store::{Store, StoreError, maintenance};
use run::IfInUse;

/// How many doors are maintained at once, by all processes together.
const AT_ONCE: u32 = 4;
/// Maintenance that finds a door never empty closes it this often.
const INSIST_EVERY: Duration = Duration::from_secs(3600);

/// Runs doors' maintenance. Its clones share one queue.
#[derive(Clone)]
pub struct Maintenance {
    home: Home,
    store: Store,
    locks: Arc<NamedLocks>,
    /// Doors wait here in order, so that only a few at a time look for a free place.
    queue: Arc<Semaphore>,
}

/// One door's maintenance.
pub struct Job {
    program: Program,
    has_schedule: bool,
    calendar: Calendar,
}

impl Job {
    /// `None` if the door has no maintenance.
    pub fn of(door: &Door, calendar: &Calendar) -> Option<Self> {
        Some(Self {
            program: door.maintenance()?.clone(),
            has_schedule: door.schedule().is_some(),
            calendar: calendar.clone(),
        })
    }

    pub fn door(&self) -> &str {
        &self.program.name
    }

    /// A door that counts its callers cannot share its files with its own maintenance.
    fn needs_empty_door(&self) -> bool {
        self.has_schedule || self.program.slots().is_some()
    }

    fn failed(&self) -> String {
        format!("the maintenance of {} failed", self.door())
    }
}

impl Maintenance {
    pub fn new(home: Home, store: Store, locks: Arc<NamedLocks>) -> Self {
        Self {
            home,
            store,
            locks,
            queue: Arc::new(Semaphore::new(AT_ONCE as usize)),
        }
    }

    /// The runs that are owed by now.
    pub async fn due(&self, doors: &Doors, calendar: &Calendar) -> Result<Vec<Job>, StoreError> {
        note_due(&self.store, &self.locks, doors, calendar).await?;
        let owed = self.store.read(maintenance::owed).await?;
        let doors = doors.only(|door| owed.iter().any(|name| *name == door.info.name));
        let jobs = doors.iter().filter_map(|door| Job::of(door, calendar));
        Ok(jobs.collect())
    }

    /// Runs what is owed, and tells `report` of each run as it ends.
    pub async fn run_all(&self, jobs: &[Job], mut report: impl FnMut(&Job, Result<()>)) {
        let run = async |job| (job, self.run_and_log(job, IfInUse::Wait).await);
        let mut runs: FuturesUnordered<_> = jobs.iter().map(run).collect();
        while let Some((job, outcome)) = runs.next().await {
            if !matches!(outcome, Ok(false)) {
                report(job, outcome.map(drop));
            }
        }
    }

    /// Runs one now, which settles a run that is owed. `tell` is told what it has to wait for.
    pub async fn run_now(&self, job: &Job, tell: impl Fn(&str)) -> Result<()> {
        let outcome = self.run_on_demand(job, tell).await;
        outcome.with_context(|| job.failed())
    }

    async fn run_and_log(&self, job: &Job, in_use: IfInUse) -> Result<bool> {
        let outcome = self.run_owed(job, in_use).await;
        let outcome = outcome.with_context(|| job.failed());
        match &outcome {
            Ok(true) => tracing::info!("ran the maintenance of {}", job.door()),
            Ok(false) => {}
            Err(failure) => tracing::error!("{failure:#}"),
        }
        outcome
    }
}

/// The daemon's runs, each in a task of its own. Dropping this ends them, and they stay owed.
pub struct Background {
    maintenance: Maintenance,
    tasks: JoinSet<()>,
    under_way: HashMap<String, AbortHandle>,
    /// When each door that is still owed a run was last made to wait for its callers.
    insisted: HashMap<String, Instant>,
}

impl Background {
    pub fn new(maintenance: Maintenance) -> Self {
        Self {
            maintenance,
            tasks: JoinSet::new(),
            under_way: HashMap::new(),
            insisted: HashMap::new(),
        }
    }

    /// Starts what is due and not yet under way.
    pub async fn start_due(&mut self, doors: &Doors, calendar: &Calendar) {
        let jobs = match self.maintenance.due(doors, calendar).await {
            Ok(jobs) => jobs,
            Err(error) => return tracing::error!("cannot start maintenance: {error}"),
        };
        self.under_way.retain(|_, task| !task.is_finished());
        while self.tasks.try_join_next().is_some() {}
        let is_owed = |door: &str| jobs.iter().any(|job| job.door() == door);
        self.insisted
            .retain(|door, time| is_owed(door) && time.elapsed() < INSIST_EVERY);
        for job in jobs {
            let door = job.door().to_owned();
            if self.under_way.contains_key(&door) {
                continue;
            }
            // Callers cannot hold out against a door with a schedule, so it need not hold back.
            let mut in_use = IfInUse::Skip;
            if job.has_schedule || !self.insisted.contains_key(&door) {
                self.insisted.insert(door.clone(), Instant::now());
                in_use = IfInUse::Wait;
            }
            let maintenance = self.maintenance.clone();
            let run = async move { drop(maintenance.run_and_log(&job, in_use).await) };
            self.under_way.insert(door, self.tasks.spawn(run));
        }
    }
}
