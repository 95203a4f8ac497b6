//! Threads that do slow work, off the runtime's threads.

use std::io;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::runtime::{Builder, Handle};
use tokio::sync::{mpsc, oneshot};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use crate::priority::Priority;

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// A thread that does one job at a time. It owns a state, such as a connection, and ends when the
/// last clone of this is dropped.
#[derive(Debug)]
pub struct Worker<S>(mpsc::Sender<Job<S>>);

impl<S> Clone for Worker<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Send + 'static> Worker<S> {
    /// At most `queue` jobs wait in memory.
    pub fn start(name: &str, priority: Priority, queue: usize, mut state: S) -> io::Result<Self> {
        let (jobs, mut waiting) = mpsc::channel::<Job<S>>(queue);
        priority.spawn(name, move || {
            while let Some(job) = waiting.blocking_recv() {
                catch_unwind(AssertUnwindSafe(|| job(&mut state))).ok();
            }
        })?;
        Ok(Self(jobs))
    }

    /// Runs `job` in its turn, unless nobody waits for it by then. `None` if it panicked.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut S) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        let job = move |state: &mut S| {
            if !reply.is_closed() {
                reply.send(job(state)).ok();
            }
        };
        self.0.send(Box::new(job)).await.ok()?;
        answer.await.ok()
    }
}

/// A thread for futures that both wait and compute for long. It never stops, because a future's
/// result may contain a timer that this thread drives.
#[derive(Debug)]
pub struct AsyncWorker(Handle);

impl AsyncWorker {
    pub fn start(name: &str, priority: Priority) -> io::Result<Self> {
        let runtime = Builder::new_current_thread().enable_time().build()?;
        let handle = runtime.handle().clone();
        // Otherwise a failure to start the thread would drop it in async code, which panics.
        let runtime = ManuallyDrop::new(runtime);
        priority.spawn(name, move || runtime.block_on(std::future::pending()))?;
        Ok(Self(handle))
    }

    /// Runs `work` beside the thread's other futures, until it ends or nobody waits for it any more.
    /// `None` if it panicked.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let task = self.0.spawn(work.in_current_span());
        AbortOnDropHandle::new(task).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use futures_util::FutureExt;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[tokio::test]
    async fn a_future_that_computes_for_long_holds_up_no_task_of_the_runtime() {
        let worker = AsyncWorker::start("test", Priority::Equal).unwrap();
        let (finish, finished) = std::sync::mpsc::channel();
        let computing = worker.run(async move { finished.recv_timeout(PATIENCE) });
        let (outcome, _) = tokio::join!(biased; computing, async { finish.send(()) });
        assert_eq!(outcome, Some(Ok(())));
    }

    #[tokio::test]
    async fn a_future_that_nobody_waits_for_is_dropped() {
        let worker = AsyncWorker::start("test", Priority::Equal).unwrap();
        let (held, released) = oneshot::channel::<()>();
        let endless = worker.run(async move {
            let _held = held;
            std::future::pending::<()>().await;
        });
        assert_eq!(endless.now_or_never(), None);
        let released = tokio::time::timeout(PATIENCE, released).await;
        assert!(released.unwrap().is_err());
    }
}
