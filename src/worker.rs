//! A thread that does slow work, one job at a time, off the runtime's threads.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::sync::{mpsc, oneshot};

use crate::priority::Priority;

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// The thread owns a state, such as a connection, and ends when the last clone of this is dropped.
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
