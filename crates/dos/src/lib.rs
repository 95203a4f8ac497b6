//! A PC on which DOS doors run: DOS 5 with SHARE and a shell, the BIOS, a FOSSIL and a UART.
//!
//! A [`Machine`] runs one command for one caller. It reaches the host only through the
//! [`Files`] and the [`Clock`] that it is given and through its [`Line`], and it never blocks:
//! [`Machine::run`] returns a [`Status`] that says when to call it again. A [`Driver`] does that
//! in real time for a caller on a socket or a pair of pipes.
//!
//! ```no_run
//! use std::os::fd::AsFd;
//! use std::{io, time::Duration};
//!
//! use dos::{Drive, Driver, Folders, Machine, Setup, SystemClock};
//!
//! let drives = Folders::new().mount(Drive::C, "doors/lord")?.mount(Drive::D, "nodes/1")?;
//! let setup = Setup { command: "START.BAT 1".into(), ..Setup::default() };
//! let mut machine = Machine::new(setup, drives, SystemClock::local());
//! let (input, output) = (io::stdin(), io::stdout());
//! let grace = Duration::from_secs(30);
//! let driver = Driver { input: input.as_fd(), output: output.as_fd(), grace };
//! eprintln!("{:?}\n{}", driver.run(&mut machine)?, machine.screen().text());
//! # Ok::<(), io::Error>(())
//! ```
//!
//! Each layer uses only those before it: the files, the line and the chips; the bare PC; the BIOS;
//! the kernel; the shell; the machine; the driver.

mod ansi;
mod bios;
mod chips;
mod clock;
mod delay;
mod driver;
pub mod files;
mod idle;
mod kernel;
mod key;
mod line;
mod machine;
mod outcome;
mod pc;
mod screen;
mod shell;
mod spin;

pub use clock::{Clock, SimulatedClock, SystemClock};
pub use driver::{Driver, Ending};
pub use files::{DosError, Drive, Files, Folders, Path};
pub use key::Key;
pub use line::Line;
pub use machine::{Machine, Setup};
pub use outcome::{Failure, Status};
pub use screen::{COLUMNS, Cell, Position, ROWS, Screen};
