//! The processor, tried with small programs of our own and against the one that runs the tests.

mod changing_code;
mod coprocessor;
#[cfg(target_arch = "x86_64")]
mod host;
mod interrupts;
mod memory;
mod models;
mod ports;
mod random;
mod rig;
mod stack;
mod strings;
