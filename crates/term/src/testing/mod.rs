//! The far end of a simulated call.
//!
//! Use it under `#[tokio::test(start_paused = true)]`, where waiting takes no real time.

mod caller;
mod emulator;
mod script;

pub use caller::TestCaller;
pub use emulator::Emulator;
pub use script::{Script, drain};
