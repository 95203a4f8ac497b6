//! The thread that writes. Whatever is waiting shares one commit, and so one sync.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::task_tracker::{TaskTracker, TaskTrackerToken};

use super::{SqlResult, StoreError};
use crate::crash_test;
use crate::priority::Priority;

const QUEUE: usize = 4096;
const BATCH: usize = 512;
/// The least time between two commits of writes that are all [`Pace::Gathered`]. It has to stay well
/// under a quarter of a second, since keys that are pressed in a longer wait for a result are dropped.
const GATHERING: Duration = Duration::from_millis(150);

/// How soon a write is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    AtOnce,
    /// It may wait a moment for others, since a commit costs more than several writes.
    Gathered,
}

type Queued = (Pace, Box<dyn Job>);

/// One write, and whoever waits for it.
trait Job: Send {
    fn run(&mut self, db: &Connection) -> SqlResult<()>;
    fn finish(self: Box<Self>, outcome: Result<(), StoreError>);
}

struct Write<F, T> {
    work: Option<F>,
    value: Option<T>,
    reply: oneshot::Sender<Result<T, StoreError>>,
    _unfinished: TaskTrackerToken,
}

impl<F: FnOnce(&Connection) -> SqlResult<T> + Send, T: Send> Job for Write<F, T> {
    fn run(&mut self, db: &Connection) -> SqlResult<()> {
        let work = self.work.take();
        let outcome = catch_unwind(AssertUnwindSafe(|| work.map(|work| work(db)).transpose()));
        self.value = outcome.unwrap_or(Err(rusqlite::Error::UnwindingPanic))?;
        Ok(())
    }

    fn finish(self: Box<Self>, outcome: Result<(), StoreError>) {
        let value = outcome.and(self.value.ok_or_else(StoreError::interrupted));
        self.reply.send(value).ok();
    }
}

#[derive(Clone, Debug)]
pub(super) struct Writer {
    jobs: mpsc::Sender<Queued>,
    unfinished: TaskTracker,
    thread: Thread,
}

impl Writer {
    pub(super) fn start(db: Connection, priority: Priority) -> io::Result<Self> {
        let (jobs, waiting) = mpsc::channel(QUEUE);
        let writing = priority.spawn("writer", || write_batches(db, waiting))?;
        let unfinished = TaskTracker::new();
        unfinished.close();
        Ok(Self {
            jobs,
            unfinished,
            thread: writing.thread().clone(),
        })
    }

    /// Waits until no write is queued or under way.
    pub(super) async fn settle(&self) {
        self.unfinished.wait().await;
    }

    /// Once queued, the write happens even if nobody waits for it any more.
    pub(super) async fn write<T: Send + 'static>(
        &self,
        pace: Pace,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (job, answer) = self.job(work);
        self.jobs.send((pace, job)).await.ok();
        if pace == Pace::AtOnce || self.jobs.capacity() <= QUEUE - BATCH {
            self.thread.unpark();
        }
        answer
            .await
            .unwrap_or_else(|_| Err(StoreError::interrupted()))
    }

    /// Queues a write, and does not wait for it.
    pub(super) fn post(&self, work: impl FnOnce(&Connection) -> SqlResult<()> + Send + 'static) {
        let job = (Pace::AtOnce, self.job(work).0);
        if let Err(mpsc::error::TrySendError::Full(job)) = self.jobs.try_send(job) {
            let jobs = self.jobs.clone();
            tokio::spawn(async move { jobs.send(job).await.ok() });
        }
        self.thread.unpark();
    }

    fn job<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> SqlResult<T> + Send + 'static,
    ) -> (Box<dyn Job>, oneshot::Receiver<Result<T, StoreError>>) {
        let (reply, answer) = oneshot::channel();
        let job = Write {
            work: Some(work),
            value: None,
            reply,
            _unfinished: self.unfinished.token(),
        };
        (Box::new(job), answer)
    }
}

fn write_batches(mut db: Connection, mut waiting: mpsc::Receiver<Queued>) {
    let mut batch = Vec::new();
    let (mut trouble, mut gathered_until) = (None, Instant::now());
    while waiting.blocking_recv_many(&mut batch, BATCH) > 0 {
        if can_wait(&batch) {
            gather(&mut batch, &mut waiting, gathered_until);
            gathered_until = Instant::now() + GATHERING;
        }
        let changes = db.total_changes();
        let outcomes =
            commit(&mut db, &mut batch).unwrap_or_else(|error| vec![Err(error); batch.len()]);
        let failure = outcomes.iter().find_map(|outcome| outcome.clone().err());
        // A full disk fails every write, and the log needs to say so only once.
        match &failure {
            Some(error) if failure != trouble => {
                tracing::error!("cannot write the database: {error}")
            }
            None if trouble.is_some() && db.total_changes() > changes => {
                tracing::info!("the database can be written again");
            }
            _ => {}
        }
        if failure.is_some() || db.total_changes() > changes {
            trouble = failure;
        }
        for ((_, job), outcome) in batch.drain(..).zip(outcomes) {
            job.finish(outcome);
        }
    }
}

fn can_wait(batch: &[Queued]) -> bool {
    batch.len() < BATCH && batch.iter().all(|(pace, _)| *pace == Pace::Gathered)
}

/// Adds the writes that come by `until`, for as long as the batch can wait. Whoever queues one that
/// cannot wait unparks this thread, and so does whoever finds a whole batch in the queue.
fn gather(batch: &mut Vec<Queued>, waiting: &mut mpsc::Receiver<Queued>, until: Instant) {
    loop {
        let more = std::iter::from_fn(|| waiting.try_recv().ok());
        batch.extend(more.take(BATCH - batch.len()));
        match until.checked_duration_since(Instant::now()) {
            Some(left) if can_wait(batch) => thread::park_timeout(left),
            _ => return,
        }
    }
}

/// Runs each job in a savepoint, so that one that fails takes no other with it.
fn commit(
    db: &mut Connection,
    batch: &mut [Queued],
) -> Result<Vec<Result<(), StoreError>>, StoreError> {
    let mut transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (mut outcomes, changes) = (Vec::with_capacity(batch.len()), transaction.total_changes());
    for (_, job) in batch {
        let savepoint = transaction.savepoint()?;
        let outcome = job.run(&savepoint).and_then(|()| savepoint.commit());
        // Some errors make SQLite give up the whole transaction.
        if transaction.is_autocommit() {
            return Err(outcome.map_or_else(StoreError::from, |()| StoreError::interrupted()));
        }
        outcomes.push(outcome.map_err(StoreError::from));
    }
    if transaction.total_changes() > changes && crash_test::is_armed("in a transaction") {
        // Half-made changes reach the log, as those of a large transaction do.
        transaction.cache_flush()?;
        crash_test::point("in a transaction");
    }
    transaction.commit()?;
    Ok(outcomes)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::*;

    #[test]
    fn gathering_goes_on_until_a_write_cannot_wait() {
        let (jobs, mut waiting) = mpsc::channel(QUEUE);
        let gathering = thread::spawn(move || {
            let (mut batch, until) = (Vec::new(), Instant::now() + Duration::from_mins(1));
            gather(&mut batch, &mut waiting, until);
            (batch.len(), Instant::now() < until)
        });
        let writer = Writer {
            jobs,
            unfinished: TaskTracker::new(),
            thread: gathering.thread().clone(),
        };
        for _ in 0..2 {
            writer.write(Pace::Gathered, |_| Ok(())).now_or_never();
        }
        while writer.jobs.capacity() < QUEUE {
            writer.thread.unpark();
            thread::yield_now();
        }
        writer.write(Pace::AtOnce, |_| Ok(())).now_or_never();
        assert_eq!(gathering.join().unwrap(), (3, true));
    }

    #[tokio::test]
    async fn more_gathered_writes_than_one_commit_takes_are_all_made_in_order() {
        let db = Connection::open_in_memory().unwrap();
        db.execute_batch("CREATE TABLE games (number)").unwrap();
        let writer = Writer::start(db, Priority::Equal).unwrap();
        let numbers = 1..=BATCH as i64 + 10;
        let writes = numbers.clone().map(|number| {
            let pace = match number {
                ..=5 => Pace::AtOnce,
                _ => Pace::Gathered,
            };
            tokio::task::unconstrained(writer.write(pace, move |db| {
                db.execute("INSERT INTO games VALUES (?)", [number])?;
                Ok(db.last_insert_rowid())
            }))
        });
        assert_eq!(join_all(writes).await, Vec::from_iter(numbers.map(Ok)));
    }
}
