//! The parts of a command, and waiting for another node or for the line between them.
//!
//! A command is first turned into tasks. A task that another node holds up may be tried again from
//! its start, so the shell waits as a program would, and does nothing twice.

use super::Step;
use super::error::{CommandError, Outcome};
use crate::files::{Path, Scratch};
use crate::kernel::{CallError, next_attempt};
use crate::outcome::Failure;
use crate::pc::NextStep;

pub enum Task {
    /// Points a standard handle at a pipe.
    UsePipe {
        standard: u16,
        pipe: Scratch,
    },
    RedirectInput(String),
    RedirectOutput {
        name: String,
        append: bool,
    },
    /// A command whose redirections are in place, and the commands that will read its output.
    Command {
        line: String,
        piped_to: Option<(String, Scratch)>,
    },
    /// A program or a batch file, with the name by which it was asked for.
    Start {
        path: Path,
        name: String,
        tail: String,
        called: bool,
    },
    Show {
        path: Path,
        binary: bool,
    },
    Delete(Path),
    Rename {
        from: Path,
        to: Path,
    },
    Copy {
        from: Path,
        to: Path,
    },
    Move {
        from: Path,
        to: Path,
    },
    Join {
        sources: Vec<Path>,
        to: Path,
        binary: bool,
    },
}

impl Step<'_> {
    pub(super) fn work_on(&mut self, task: Task) -> Result<(), NextStep> {
        let outcome = self.perform(&task);
        if let Some(wait) = self.wait_for_other_node(&outcome) {
            self.shell.tasks.push_front(task);
            return Err(wait);
        }
        let Err(error) = outcome else {
            return Ok(());
        };
        // One file that cannot be deleted does not save the rest.
        if !matches!(task, Task::Delete(_)) {
            self.shell.tasks.clear();
        }
        match (task, error) {
            (Task::Start { path, .. }, CommandError::Dos(error)) => {
                let program = path.to_string();
                self.complain(&error.to_string(), &program);
                self.fail(Failure::CannotLoad { program, error });
            }
            (_, error) => self.complain_of_line(&error),
        }
        Ok(())
    }

    fn perform(&mut self, task: &Task) -> Outcome {
        match task {
            Task::UsePipe { standard, pipe } => self.use_pipe(*standard, pipe.clone()),
            Task::RedirectInput(name) => self.redirect_input(name),
            Task::RedirectOutput { name, append } => self.redirect_output(name, *append),
            Task::Command { line, piped_to } => {
                self.run_command(line, piped_to.clone());
                Ok(())
            }
            Task::Start {
                path,
                name,
                tail,
                called,
            } => Ok(self.start(path, name, tail, *called)?),
            Task::Show { path, binary } => self.show(path, *binary),
            Task::Delete(path) => Ok(self.kernel.remove(path)?),
            Task::Rename { from, to } => Ok(self.kernel.rename(from, to)?),
            Task::Copy { from, to } => self.copy_file(from, to),
            Task::Move { from, to } => {
                self.copy_file(from, to)?;
                Ok(self.kernel.remove(from)?)
            }
            Task::Join {
                sources,
                to,
                binary,
            } => self.join_files(sources, to, *binary),
        }
    }

    /// Passes what the shell has printed to standard output, as far as there is room.
    pub(super) fn write_output(&mut self) -> Result<(), NextStep> {
        let outcome = match self.kernel.write_part(self.pc, 1, &self.shell.unwritten) {
            Ok(0) => Err(CommandError::DiskFull),
            Ok(count) => {
                self.shell.unwritten.drain(..count);
                Ok(())
            }
            Err(CallError::NotReturning(next)) => return Err(next),
            Err(error) => Err(error.into()),
        };
        if let Some(wait) = self.wait_for_other_node(&outcome) {
            return Err(wait);
        }
        if let Err(error) = outcome {
            self.shell.unwritten.clear();
            self.complain_of_line(&error);
        }
        self.shell.unwritten.shrink_to_fit();
        Ok(())
    }

    fn wait_for_other_node(&mut self, outcome: &Outcome) -> Option<NextStep> {
        let now = self.pc.now();
        let since = self.shell.waiting_since.take().unwrap_or(now);
        let is_held_up = outcome.as_ref().is_err_and(CommandError::is_conflict);
        let time = next_attempt(since, now).filter(|_| is_held_up)?;
        self.shell.waiting_since = Some(since);
        Some(NextStep::Until(time))
    }

    fn complain_of_line(&mut self, error: &CommandError) {
        self.complain(&error.to_string(), &self.shell.line.clone());
    }
}
