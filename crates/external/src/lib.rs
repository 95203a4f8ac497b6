//! Other people's doors: programs that doorsrv starts for a caller.
//!
//! A [`Program`] is what the sysop configured. [`run`] writes its drop file, starts it
//! in a process group of its own and passes bytes between it and the caller until either
//! is done. [`maintain`] runs its housekeeping. A watchdog ends either if doorsrv dies.
//! A door with a [`Remote`] is on another server, which [`run`] calls instead.

mod confine;
mod convert;
mod dos_screen;
mod dosbox;
mod failure;
mod folder;
mod launch;
mod line;
mod log;
mod machine;
mod maintenance;
mod own_files;
mod placeholders;
mod problems;
mod process;
mod program;
mod record;
mod relay;
mod remote;
mod score;
mod visit;
mod watchdog;

pub use confine::{Confinement, OffLimits};
pub use failure::Failure;
pub use machine::{MACHINE_COMMAND, run_console, run_machine};
pub use maintenance::maintain;
pub use program::{Channel, Program};
pub use record::has_orphan;
pub use remote::Remote;
pub use visit::{Visit, run};
