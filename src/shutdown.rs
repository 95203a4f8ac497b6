//! Telling a process's tasks that it is about to end, and waiting for them.

use term::Prefetching;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[derive(Clone, Debug, Default)]
pub struct Shutdown {
    begun: CancellationToken,
    tasks: TaskTracker,
}

impl Shutdown {
    /// Starts a task that has to finish before the process ends.
    pub fn spawn<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) {
        // Nearly all such tasks are calls. `Prefetching` has to be outermost, so that it lies next to
        // tokio's own record of the task.
        tokio::spawn(Prefetching::new(self.tasks.track_future(task)));
    }

    /// How many such tasks are running. Nearly all are connections.
    pub fn running(&self) -> usize {
        self.tasks.len()
    }

    /// Runs `work`, or gives `None` if the shutdown begins first.
    pub fn unless_begun<F: Future>(&self, work: F) -> impl Future<Output = Option<F::Output>> {
        self.begun.run_until_cancelled(work)
    }

    pub fn has_begun(&self) -> bool {
        self.begun.is_cancelled()
    }

    pub fn begin(&self) {
        self.begun.cancel();
        self.tasks.close();
    }

    /// Waits until the shutdown has begun and every task has finished.
    pub async fn finished(&self) {
        self.tasks.wait().await;
    }
}
