//! The shell's own commands, other than those that act on files.

use std::time::Duration;

use text::cp437;

use super::error::Outcome;
use super::parse::{self, Statement};
use super::{Batch, Pending, Source, Step};
use crate::files::{Disposition, DosError, Drive};
use crate::outcome::Failure;

use crate::screen;

const LARGEST_ENVIRONMENT: usize = 8 * 1024;

impl Step<'_> {
    pub(super) fn command(&mut self, name: &str, tail: &str) {
        let (mut name, mut tail, mut called) = (name.to_owned(), tail.to_owned(), false);
        // There is no upper memory, so LOADHIGH loads low.
        while matches!(&*name, "CALL" | "LH" | "LOADHIGH" | "LOADFIX") {
            called |= name == "CALL";
            match parse::statement(&tail) {
                Statement::Command { name: a, tail: b } => (name, tail) = (a, b),
                _ => return,
            }
        }
        match &*name {
            "EXIT" => {
                self.shell.sources.clear();
                self.shell.stays = false;
            }
            "CLS" => screen::clear(&mut self.pc.memory, 7),
            "ECHO" => self.echo(&tail),
            "GOTO" => self.go_to(&tail),
            "PATH" if tail.trim().is_empty() => self.show_variables("PATH="),
            "PAUSE" => self.pause(),
            "SET" if !tail.contains('=') => self.show_variables(""),
            "SHIFT" => self.shift(),
            "VER" => self.say("doorsrv DOS version 5.00"),
            // Ctrl-Break never interrupts a program, and the host checks its own writes.
            "BREAK" | "VERIFY" => {}
            _ => {
                if let Err(error) = self.attempt(&name, &tail, called) {
                    self.complain(&error.to_string(), &format!("{name}{tail}"));
                }
            }
        }
    }

    /// Runs one of the commands that can fail, or else a program.
    fn attempt(&mut self, name: &str, tail: &str, called: bool) -> Outcome {
        if let [letter, b':'] | [letter, b':', b'\\'] = name.as_bytes() {
            let drive = Drive::from_letter(*letter).ok_or(DosError::InvalidDrive)?;
            return Ok(self.kernel.change_drive(drive)?);
        }
        match name {
            "CTTY" => self.change_terminal(tail.trim()),
            "PATH" | "PROMPT" => self.set(name, tail.trim().trim_start_matches(['=', ';'])),
            "SET" => {
                let (variable, value) = tail.trim_start().split_once('=').unwrap_or_default();
                self.set(variable, value)
            }
            _ => match self.file_command(name, tail) {
                Some(tasks) => tasks.map(|tasks| self.shell.tasks.extend(tasks)),
                None if self.launch(name, tail, called) => Ok(()),
                None => self.stand_in(name, tail),
            },
        }
    }

    /// Does the work of the programs that came with DOS, when no file has the name.
    fn stand_in(&mut self, name: &str, tail: &str) -> Outcome {
        match name.trim_end_matches(".COM").trim_end_matches(".EXE") {
            "ATTRIB" => self.attrib(tail)?,
            "CHOICE" => self.choice(tail),
            "MOVE" => {
                let tasks = self.move_files(tail)?;
                self.shell.tasks.extend(tasks);
            }
            "MODE" => self.mode(tail),
            _ => {
                self.complain("Bad command or file name", name);
                self.fail(Failure::NotFound(name.to_owned()));
            }
        }
        Ok(())
    }

    /// The line has no speed to set, and the screen has one mode.
    fn mode(&mut self, tail: &str) {
        let words = parse::words(&tail.to_ascii_uppercase());
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [port, ..] if port.starts_with("COM") => {}
            ["80" | "BW80" | "CO80"] | ["80" | "BW80" | "CO80", "25"] => {
                screen::clear(&mut self.pc.memory, 7)
            }
            _ => self
                .pc
                .notice(format!("MODE {} is not implemented", words.join(" "))),
        }
    }

    fn echo(&mut self, tail: &str) {
        match &*tail.trim().to_ascii_uppercase() {
            "ON" => self.shell.echoes = true,
            "OFF" => self.shell.echoes = false,
            "" => self.say(if self.shell.echoes {
                "ECHO is on"
            } else {
                "ECHO is off"
            }),
            _ => self.say(&tail.chars().skip(1).collect::<String>()),
        }
    }

    /// The batch file that is running. Any FOR that it is in the middle of is given up.
    fn batch(&mut self) -> Option<&mut Batch> {
        let sources = &mut self.shell.sources;
        let at = sources
            .iter()
            .rposition(|source| matches!(source, Source::Batch(_)))?;
        sources.truncate(at + 1);
        match sources.last_mut()? {
            Source::Batch(batch) => Some(batch),
            _ => None,
        }
    }

    fn go_to(&mut self, label: &str) {
        let Some(batch) = self.batch() else {
            return;
        };
        let found = parse::find_label(&batch.lines, label);
        batch.next = found.unwrap_or(usize::MAX);
        if found.is_none() {
            self.complain("Label not found", label);
        }
    }

    fn shift(&mut self) {
        if let Some(batch) = self.batch().filter(|batch| !batch.arguments.is_empty()) {
            batch.arguments.remove(0);
        }
    }

    fn set(&mut self, name: &str, value: &str) -> Outcome {
        let (environment, name) = (&mut self.shell.environment, name.to_ascii_uppercase());
        environment.remove(&name);
        if parse::encode_environment(environment).len() + value.len() > LARGEST_ENVIRONMENT {
            return Err(DosError::NoMemory.into());
        }
        if !name.is_empty() && !value.is_empty() {
            environment.insert(name, value.to_owned());
        }
        Ok(())
    }

    fn show_variables(&mut self, prefix: &str) {
        let lines =
            (self.shell.environment.iter()).map(|(name, value)| format!("{name}={value}\r\n"));
        self.print(
            &lines
                .filter(|line| line.starts_with(prefix))
                .collect::<String>(),
        );
    }

    /// With nobody at the keyboard, a pause would hold the caller for ever.
    fn pause(&mut self) {
        if self.can_read() {
            self.say("Press any key to continue . . .");
            self.shell.pending = Some(Pending::Key);
        }
    }

    fn choice(&mut self, tail: &str) {
        let (mut keys, mut default, mut text) = (b"YN".to_vec(), None, Vec::new());
        for word in tail.split_whitespace() {
            let value = |rest: &[u8]| rest.strip_prefix(b":").unwrap_or(rest).to_vec();
            match &*cp437::encode(&word.to_ascii_uppercase()) {
                [b'/', b'C', rest @ ..] if !value(rest).is_empty() => keys = value(rest),
                [b'/', b'T', rest @ ..] => {
                    let seconds = word.split_once(',').and_then(|(_, n)| n.parse::<u8>().ok());
                    let due = seconds.map(|n| self.pc.now() + Duration::from_secs(n.into()));
                    default = value(rest).first().copied().zip(due);
                }
                [b'/', ..] => {}
                _ => text.push(word),
            }
        }
        keys.truncate(64);
        default = default.filter(|(key, _)| keys.contains(key));
        if !self.can_read() {
            default = default.or(Some((keys[0], self.pc.now())));
        }
        self.print(&format!("{}[{}]?", text.join(" "), cp437::decode(&keys)));
        self.shell.pending = Some(Pending::Choice(keys, default));
    }

    /// Makes a device the shell's console, for doors that only read and write as DOS does.
    fn change_terminal(&mut self, name: &str) -> Outcome {
        let opened = self
            .kernel
            .open(self.pc, &cp437::encode(name), 2, Disposition::Existing);
        let handle = opened?;
        for standard in 0..3 {
            self.kernel.duplicate(self.pc, handle, Some(standard))?;
        }
        Ok(self.kernel.close(self.pc, handle)?)
    }
}
