//! A board in a temporary home, its daemon, and callers with emulated terminals.

mod board;
mod caller;
mod daemon;

use std::time::{Duration, Instant};

pub use board::{Board, PUZZLE, door_sys};
pub use caller::{Caller, PASSWORD};
pub use daemon::Daemon;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !happened() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
