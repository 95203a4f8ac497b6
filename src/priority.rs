//! Keeping slow work from delaying callers' keys when there are too few cores for both.

use std::io;
use std::thread::{self, JoinHandle};

/// How a thread that does slow work ranks against those that serve callers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Equal,
    /// When one of those wants the same core, it still gets about a tenth. Only Linux gives each
    /// thread a niceness of its own, so elsewhere this is the same as `Equal`.
    Lower,
}

impl Priority {
    /// Starts a thread that runs `work` at this priority.
    pub fn spawn(
        self,
        name: &str,
        work: impl FnOnce() + Send + 'static,
    ) -> io::Result<JoinHandle<()>> {
        thread::Builder::new().name(name.into()).spawn(move || {
            if self == Self::Lower {
                #[cfg(target_os = "linux")]
                rustix::process::nice(10).ok();
            }
            work();
        })
    }
}
