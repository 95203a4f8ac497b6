//! The machine, driven by small programs under simulated time.

mod batch;
mod code;
mod confinement;
mod console;
mod file_commands;
mod files;
mod processes;
mod rig;
mod serial;
mod sharing;
mod time;
