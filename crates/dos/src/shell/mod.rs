//! COMMAND.COM: batch files, and a prompt for the sysop.
//!
//! A shell is a real process, whose program only asks for the next command again and again.
//! Each step does one thing, so the host keeps control even of a batch file that never ends.

mod arguments;
mod builtins;
mod copy;
mod error;
mod file_commands;
mod parse;
mod programs;
mod redirect;
mod sources;
mod tasks;

use std::collections::VecDeque;
use std::time::Duration;

use text::cp437;

pub use parse::{Environment, encode_environment};

use crate::files::Scratch;
use crate::kernel::{CallError, Device, Kernel, Open};
use crate::outcome::Failure;
use crate::pc::{NextStep, Pc};
use parse::{Condition, Statement};
use sources::{Batch, Source};
use tasks::Task;

/// What the shell is waiting for.
enum Pending {
    Program,
    Key,
    /// The key for CHOICE, and when to take the default.
    Choice(Vec<u8>, Option<(u8, Duration)>),
    Line,
    /// The answer to DEL's question, without which its tasks are dropped.
    Confirmation,
}

pub struct Shell {
    pub psp: u16,
    /// Why the shell could not start the first program that it was asked to, if it started none.
    pub failure: Option<Failure>,
    /// The first program that it could not find or load, whatever else it ran.
    pub missing_program: Option<Failure>,
    environment: Environment,
    sources: Vec<Source>,
    parents_memory: usize,
    pending: Option<Pending>,
    /// The command that is running, and what is left to do of it.
    line: String,
    tasks: VecDeque<Task>,
    /// When another node began to hold that up.
    waiting_since: Option<Duration>,
    /// What has been printed, and has yet to reach standard output.
    unwritten: Vec<u8>,
    /// Each standard handle that was replaced, with a spare handle on what it was.
    redirected: Vec<(u16, u16)>,
    errorlevel: u8,
    has_run: bool,
    echoes: bool,
    /// It prompts for more when it has nothing left to do.
    stays: bool,
    /// Someone is at the keyboard.
    attended: bool,
    first: bool,
}

/// A shell at work on the machine.
struct Step<'a> {
    shell: &'a mut Shell,
    kernel: &'a mut Kernel,
    pc: &'a mut Pc,
}

impl Shell {
    /// Starts as the running process. The first shell is given its command, which may be longer
    /// than a PSP allows. The others find theirs after /C or /K.
    pub fn start(
        kernel: &Kernel,
        pc: &Pc,
        first: Option<String>,
        attended: bool,
        parent: Option<&Self>,
    ) -> Self {
        let tail = cp437::decode(&kernel.tail(pc));
        let after = |switch| Some(tail[tail.to_ascii_uppercase().find(switch)? + 2..].to_owned());
        let once = first.clone().filter(|command| !command.trim().is_empty());
        let once = once.or_else(|| after("/C"));
        let environment = kernel.environment(pc, 0).unwrap_or_default();
        Self {
            psp: kernel.psp,
            failure: None,
            missing_program: None,
            environment: parse::decode_environment(&environment),
            stays: once.is_none(),
            sources: Vec::from_iter(once.or_else(|| after("/K")).map(Source::Line)),
            parents_memory: parent.map_or(0, Self::memory),
            pending: None,
            line: String::new(),
            tasks: VecDeque::new(),
            waiting_since: None,
            unwritten: Vec::new(),
            redirected: Vec::new(),
            errorlevel: 0,
            has_run: false,
            echoes: true,
            attended,
            first: first.is_some(),
        }
    }

    pub fn step(&mut self, kernel: &mut Kernel, pc: &mut Pc) -> NextStep {
        let shell = self;
        match (Step { shell, kernel, pc }).take() {
            Ok(()) => NextStep::Continue,
            Err(next) => next,
        }
    }
}

impl Step<'_> {
    fn take(&mut self) -> Result<(), NextStep> {
        if !self.shell.unwritten.is_empty() {
            return self.write_output();
        }
        if self.shell.pending.is_some() {
            return self.finish_pending();
        }
        if let Some(task) = self.shell.tasks.pop_front() {
            return self.work_on(task);
        }
        self.undo_redirections();
        // A batch file that loops until a file appears is waiting like any other program.
        self.pc.idle.file_call();
        self.pc.poll();
        match self.shell.sources.pop() {
            Some(source) => {
                self.run_from(source);
                Ok(())
            }
            None if self.shell.stays && self.can_read() => {
                self.shell.echoes = true;
                self.print(&format!("\r\n{}", self.prompt()));
                self.shell.pending = Some(Pending::Line);
                Ok(())
            }
            None => self.exit(),
        }
    }

    /// Completes what the last command began. At the prompt, that gives the next command.
    fn finish_pending(&mut self) -> Result<(), NextStep> {
        let blocked = |error| {
            if let CallError::NotReturning(next) = error {
                next
            } else {
                NextStep::Blocked
            }
        };

        match &self.shell.pending {
            None => {}
            Some(Pending::Program) => self.shell.errorlevel = self.kernel.result as u8,
            Some(Pending::Key) => drop(self.kernel.character(self.pc, 0).map_err(blocked)?),
            Some(Pending::Choice(keys, default)) => {
                let key = match (self.kernel.character(self.pc, 0), default) {
                    (Ok(0x1A), _) => keys.first().copied().unwrap_or(0),
                    (Ok(key), _) => key.to_ascii_uppercase(),
                    (Err(_), Some((key, due))) if self.pc.now() >= *due => *key,
                    (Err(error), _) => return Err(blocked(error)),
                };
                let chosen = keys.iter().position(|&other| other == key);
                self.shell.errorlevel = chosen.ok_or(NextStep::Blocked)? as u8 + 1;
                self.shell.unwritten.extend([key, b'\r', b'\n']);
            }
            Some(Pending::Line) => {
                let line = self.kernel.read_line(self.pc, 127).map_err(blocked)?;
                self.print("\n");
                let line = if line == [0x1A] {
                    "EXIT".into()
                } else {
                    cp437::decode(&line)
                };
                self.run(&line, None);
            }
            Some(Pending::Confirmation) => {
                let answer = self.kernel.read_line(self.pc, 127).map_err(blocked)?;
                self.print("\n");
                if !matches!(answer.trim_ascii_start(), [b'Y' | b'y', ..]) {
                    self.shell.tasks.clear();
                }
            }
        }
        self.shell.pending = None;
        Ok(())
    }

    /// Whether anything can come from standard input.
    fn can_read(&mut self) -> bool {
        let keyboard = matches!(
            self.kernel.opened(self.pc, 0),
            Ok(Open::Device(Device::Console))
        );
        self.shell.attended || !keyboard
    }

    fn exit(&mut self) -> Result<(), NextStep> {
        // Under DOS 5 a program that starts a shell never learns how the command went.
        let code = if self.shell.first {
            self.shell.errorlevel
        } else {
            0
        };
        Err(self.kernel.terminate(self.pc, code))
    }

    /// Turns a line into tasks.
    fn run(&mut self, line: &str, piped: Option<Scratch>) {
        let mut line = line.to_owned();
        // Redirections wait until the conditions have passed, so a false one empties no file.
        loop {
            match parse::statement(&line) {
                Statement::Nothing if parse::is_redirected_remark(&line) => break,
                Statement::Nothing => return,
                Statement::If {
                    negated,
                    condition,
                    then,
                } if self.holds(&condition) != negated => line = then,
                Statement::If { .. } => return,
                Statement::For {
                    variable,
                    items,
                    body,
                } => {
                    self.start_loop(variable, &items, body);
                    return;
                }
                Statement::SyntaxError => {
                    self.complain("Syntax error", &line);
                    return;
                }
                Statement::Command { .. } => break,
            }
        }
        let (command, redirections) = parse::redirections(&line);
        let piped_to = redirections.piped_to.map(|rest| (rest, Scratch::default()));
        let append = redirections.append;
        let tasks = [
            piped.map(|pipe| Task::UsePipe { standard: 0, pipe }),
            piped_to
                .clone()
                .map(|(_, pipe)| Task::UsePipe { standard: 1, pipe }),
            redirections.input.map(Task::RedirectInput),
            redirections
                .output
                .map(|name| Task::RedirectOutput { name, append }),
            Some(Task::Command {
                line: command,
                piped_to,
            }),
        ];
        self.shell.tasks = tasks.into_iter().flatten().collect();
        self.shell.line = line;
    }

    fn run_command(&mut self, line: &str, piped_to: Option<(String, Scratch)>) {
        if let Some((rest, pipe)) = piped_to {
            self.push(Source::Pipe(rest, pipe));
        }
        if let Statement::Command { name, tail } = parse::statement(line) {
            self.command(&name, &tail);
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Errorlevel(least) => u32::from(self.shell.errorlevel) >= *least,
            Condition::Equal(left, right) => left == right,
            Condition::Exists(text) => {
                // A device is in every directory, which is how a batch file tests for one.
                let path = self.kernel.directories.resolve(&cp437::encode(text));
                match path
                    .ok()
                    .filter(|p| p.name().and_then(|n| self.kernel.device(n)).is_some())
                {
                    Some(device) => self.kernel.is_directory(&device.parent()),
                    None => self.files(text).is_ok(),
                }
            }
        }
    }

    fn prompt(&self) -> String {
        let directories = &self.kernel.directories;
        format!("{}>", directories.current(directories.drive))
    }

    fn print(&mut self, text: &str) {
        self.shell.unwritten.extend(cp437::encode(text));
    }

    fn say(&mut self, line: &str) {
        self.print(&format!("{line}\r\n"));
    }

    /// Shows an error on the screen, and logs it since nobody may be watching.
    fn complain(&mut self, error: &str, subject: &str) {
        let message = format!("{error} - {}", subject.trim());
        self.pc.print(&cp437::encode(&format!("{message}\r\n")));
        self.pc.notice(message);
    }
}
