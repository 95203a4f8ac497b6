//! The far end of a simulated call.
//!
//! Use it under `#[tokio::test(start_paused = true)]`, where waiting takes no real time.

mod caller;
mod emulator;
mod script;
mod window;

pub use caller::TestCaller;
pub use emulator::Emulator;
pub use script::{Script, drain};

use crate::Size;

/// The windows that every page has to fit: the smallest, a home computer's, phones held upright
/// and sideways with the keyboard up or down, the standard one and a large one.
pub const WINDOWS: [Size; 8] = [
    Size::SMALLEST,
    Size::new(40, 25),
    Size::new(48, 18),
    Size::new(48, 38),
    Size::new(70, 21),
    Size::new(106, 14),
    Size::STANDARD,
    Size::new(132, 50),
];
