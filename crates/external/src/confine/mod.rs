//! Keeping a door from all files but its own, its node's and the system's.
//!
//! `reach` works out which paths those are, `kernel` has Landlock enforce them, and `filter`
//! refuses the system calls that would get round Landlock.

#[cfg(target_os = "linux")]
mod filter;
#[cfg_attr(not(target_os = "linux"), path = "no_kernel.rs")]
mod kernel;
mod off_limits;
mod reach;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub use off_limits::OffLimits;

use crate::{Channel, Program, dosbox};
use off_limits::real;
use reach::{Grant, Reach, Right};

/// What a confined door may reach beyond the usual, and what it may not. Paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Confinement {
    /// Files and folders that it may read and run.
    pub readable: Vec<PathBuf>,
    /// Files and folders that it may also change.
    pub writable: Vec<PathBuf>,
    /// The same for all of a board's doors.
    pub off_limits: Arc<OffLimits>,
}

impl Program {
    /// The built-in PC has no way to name a file outside its drives, so it needs no help.
    fn is_confined_by_kernel(&self) -> bool {
        self.confine && self.channel != Channel::Dos
    }

    /// Whether a search for a program should look in `folder`.
    pub(crate) fn may_search(&self, folder: &Path) -> bool {
        !self.is_confined_by_kernel() || reach::is_offered(self, folder)
    }

    /// Why the door cannot be confined as its settings ask, with the key at fault.
    pub(crate) fn confinement_problems(&self) -> Vec<(&'static str, String)> {
        if !self.is_confined_by_kernel() {
            return self.problems_without_kernel();
        }
        let reach = Reach::of(self);
        let mut problems = Vec::from_iter(kernel::obstacle().map(|why| {
            let fault = format!("{why}; or set confine = false if you trust the door");
            ("confine", fault)
        }));
        for (key, word) in self.programs_to_start() {
            if let Some(path) = self.locate(word).map(|path| real(&path))
                && reach.problems.is_empty()
                && !reach.covers(&path)
            {
                let path = path.display();
                let fault = format!("a confined door cannot run {path}; list it in readable");
                problems.push((key, fault));
            }
        }
        [problems, reach.problems].concat()
    }

    fn problems_without_kernel(&self) -> Vec<(&'static str, String)> {
        let mut problems = Vec::new();
        let mut fault = "it needs confine = true";
        if self.channel == Channel::Dos {
            fault = "the built-in PC has only drives C and D; remove it";
            let off_limits = self.confinement.off_limits.resolve();
            let folder = off_limits.fault_in_writing(&real(&self.folder));
            problems.extend(folder.map(|fault| ("folder", fault)));
        }
        let lists = self.confinement.lists().into_iter();
        let in_use = lists.filter(|(_, paths, _)| !paths.is_empty());
        problems.extend(in_use.map(|(key, ..)| (key, fault.to_owned())));
        problems
    }

    fn programs_to_start(&self) -> Vec<(&'static str, &str)> {
        if self.channel == Channel::Dosbox {
            return Vec::from_iter(dosbox::emulator(self).map(|(name, _)| ("channel", name)));
        }
        [
            ("command", &self.command),
            ("maintenance", &self.maintenance),
        ]
        .into_iter()
        .filter_map(|(key, words)| Some((key, words.first()?.as_str())))
        .collect()
    }
}

impl Confinement {
    fn lists(&self) -> [(&'static str, &[PathBuf], Right); 2] {
        [
            ("readable", &self.readable, Right::Read),
            ("writable", &self.writable, Right::Write),
        ]
    }
}

/// Confines `command`, if the door's settings ask for that. It may use `scratch`, which also takes
/// its temporary files, and the `terminal` that it is on.
pub(crate) fn apply(
    program: &Program,
    command: &mut Command,
    scratch: &Path,
    terminal: Option<&Path>,
) -> io::Result<()> {
    if !program.is_confined_by_kernel() {
        return Ok(());
    }
    let Reach {
        mut grants,
        problems,
    } = Reach::of(program);
    if let Some((key, fault)) = problems.first() {
        return Err(io::Error::other(format!("{key}: {fault}")));
    }
    grants.push(Grant::new(scratch, Right::Write));
    grants.extend(terminal.map(|path| Grant::new(path, Right::Device)));
    if !program.environment.contains_key("TMPDIR") {
        command.env("TMPDIR", scratch);
    }
    kernel::enforce(&grants, command)
}
