//! A simulated caller and host, for the tests of doors.
//!
//! Use them under `#[tokio::test(start_paused = true)]`, where waiting takes no real time.

mod club;
pub mod contract;
mod host;

use std::sync::Arc;

use tokio::task::JoinHandle;

pub use club::Club;
pub use host::{MemoryHost, MemoryState};
pub use term::testing::{Emulator, Script, TestCaller, WINDOWS};
pub use term::{Session, SharedTimer, Signal, View, Watcher, link};

use crate::{Door, Ended, Host, Look, Size, Theme};

/// A caller in `door`, and the task that runs it.
pub fn enter(
    door: Arc<dyn Door>,
    host: Arc<dyn Host>,
    look: Look,
) -> (TestCaller, JoinHandle<Result<(), Ended>>) {
    enter_with_window(door, host, look, Size::STANDARD, Theme::BOARD)
}

/// The same with a window of any size, and in any colours.
pub fn enter_with_window(
    door: Arc<dyn Door>,
    host: Arc<dyn Host>,
    look: Look,
    window: Size,
    theme: Theme,
) -> (TestCaller, JoinHandle<Result<(), Ended>>) {
    let (caller, mut session) = TestCaller::with_window(look, window);
    session.set_theme(theme);
    let visit = tokio::spawn(async move {
        let outcome = door.play(&mut session, &*host).await;
        session.close().await;
        outcome
    });
    (caller, visit)
}
