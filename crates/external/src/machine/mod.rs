//! DOS doors on the built-in machine. Each caller's machine is a process of its own, started from
//! this same binary, with the caller's line on its standard input and output.

mod console;
mod job;
mod process;

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use console::run_console;
pub(crate) use job::Job;
pub use process::run_machine;

use crate::Program;

/// The hidden command by which the binary becomes a machine, with [`run_machine`].
pub const MACHINE_COMMAND: &str = "dos-machine";

/// The command that does `job`, with `node_folder` as drive D.
pub(crate) fn command(program: &Program, job: &Job, node_folder: &Path) -> io::Result<Command> {
    let mut command = Command::new(this_binary()?);
    command
        .arg0("doorsrv")
        .args([MACHINE_COMMAND, "--"])
        .args([&program.folder, node_folder])
        .arg(serde_json::to_string(job)?)
        .env_clear()
        .env("HOME", &program.folder)
        .current_dir(&program.folder);
    Ok(command)
}

/// Linux's link still works after an upgrade has replaced the file.
fn this_binary() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() {
        Ok(link)
    } else {
        std::env::current_exe()
    }
}
