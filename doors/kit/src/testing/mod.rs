//! A simulated caller and host, for the tests of doors.
//!
//! Use them under `#[tokio::test(start_paused = true)]`, where waiting takes no real time.

mod caller;
mod emulator;
mod folder;
mod host;
mod script;

pub use caller::TestCaller;
pub use emulator::Emulator;
pub use folder::MemoryFolder;
pub use host::{MemoryHost, MemoryState};
pub use script::{Script, drain};
