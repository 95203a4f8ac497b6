//! A simulated caller and host, for the tests of doors.
//!
//! Use them under `#[tokio::test(start_paused = true)]`, where waiting takes no real time.

pub mod contract;
mod host;

use std::sync::Arc;

use tokio::task::JoinHandle;

pub use host::{MemoryHost, MemoryState};
pub use term::testing::{Emulator, Script, TestCaller};
pub use term::{Session, Signal, View, Watcher, link};

use crate::{Door, Ended, Host, Look};

/// A caller in `door`, and the task that runs it.
pub fn enter(
    door: Arc<dyn Door>,
    host: Arc<dyn Host>,
    look: Look,
) -> (TestCaller, JoinHandle<Result<(), Ended>>) {
    let (caller, mut session) = TestCaller::connect(look);
    let visit = tokio::spawn(async move {
        let outcome = door.play(&mut session, &*host).await;
        session.close().await;
        outcome
    });
    (caller, visit)
}
