//! The shell's commands that act on files and directories.

use text::cp437;

use super::arguments::Arguments;
use super::error::{CommandError, Outcome};
use super::tasks::Task;
use super::{Pending, Step, parse};
use crate::files::{DosError, Path, Pattern, split_last};
use crate::kernel::Device;

impl Step<'_> {
    /// Runs the command or gives its tasks, if it is one of these.
    pub(super) fn file_command(&mut self, name: &str, tail: &str) -> Option<Outcome<Vec<Task>>> {
        Some(match name {
            "CD" | "CHDIR" | "MD" | "MKDIR" | "RD" | "RMDIR" => {
                self.directory_command(name, tail).map(|()| Vec::new())
            }
            "COPY" => self.copy(tail),
            "DEL" | "ERASE" => self.delete(tail),
            "DIR" => self.list(tail).map(|()| Vec::new()),
            "REN" | "RENAME" => self.rename(tail),
            "TYPE" => self.type_file(tail),
            _ => return None,
        })
    }

    fn directory_command(&mut self, name: &str, tail: &str) -> Outcome {
        let arguments = Arguments::parse(tail, &[])?;
        let text = arguments.optional()?;
        let path = self.path(text)?;
        match name {
            "CD" | "CHDIR" if text.is_empty() => self.say(&path.to_string()),
            "CD" | "CHDIR" => self.kernel.change_directory(path)?,
            "MD" | "MKDIR" => self.kernel.files.make_directory(&path)?,
            _ => self.kernel.remove_directory(&path)?,
        }
        Ok(())
    }

    pub(super) fn path(&self, text: &str) -> Result<Path, DosError> {
        self.kernel.directories.resolve(&cp437::encode(text))
    }

    /// The device that an operand names, with or without a colon.
    pub(super) fn device_named(&self, text: &str) -> Option<Device> {
        let bare = text.strip_suffix(':').filter(|bare| bare.len() > 1);
        self.kernel
            .device(self.path(bare.unwrap_or(text)).ok()?.name()?)
    }

    /// The files that match, of which there is at least one.
    pub(super) fn files(&self, text: &str) -> Result<Vec<Path>, DosError> {
        let (folder, entries) = self.kernel.matches(&cp437::encode(text))?;
        let files = entries.iter().filter(|entry| !entry.directory);
        let paths: Vec<Path> = files.map(|entry| folder.join(entry.name)).collect();
        if paths.is_empty() {
            Err(DosError::FileNotFound)
        } else {
            Ok(paths)
        }
    }

    /// A directory stands for everything in it.
    pub(super) fn within(&self, text: &str) -> String {
        match self.path(text) {
            Ok(path) if self.kernel.is_directory(&path) => format!("{path}\\*.*"),
            _ => text.to_owned(),
        }
    }

    /// Where a file goes when the target is a directory, a name or a name with wildcards.
    pub(super) fn target(&self, text: &str, source: &Path) -> Outcome<Path> {
        let text = cp437::encode(&self.within(text));
        let (folder, last) = split_last(&text);
        let (pattern, name) = Pattern::parse(last)
            .zip(source.name())
            .ok_or(DosError::PathNotFound)?;
        let name = pattern.apply(&name);
        if self.kernel.device(name).is_some() {
            return Err(CommandError::Device);
        }
        Ok(self.kernel.directories.resolve(folder)?.join(name))
    }

    fn delete(&mut self, tail: &str) -> Outcome<Vec<Task>> {
        let arguments = Arguments::parse(tail, &["Q"])?;
        let [text] = arguments.exactly()?;
        let text = self.within(text);
        let paths = match self.files(&text) {
            // Batch files delete what may be left over, so this is not worth a line in the log.
            Err(error @ DosError::FileNotFound) => {
                self.say(&error.to_string());
                return Ok(Vec::new());
            }
            paths => paths?,
        };
        let is_everything =
            Pattern::parse(split_last(&cp437::encode(&text)).1) == Some(Pattern::ALL);
        // The switch must be a word of its own, since DATA/Q may be meant as a path.
        let is_confirmed = parse::words(tail)
            .iter()
            .any(|word| word.eq_ignore_ascii_case("/Q"));
        if is_everything && !is_confirmed {
            if !self.can_read() {
                return Err(CommandError::Unconfirmed);
            }
            self.print("All files in directory will be deleted!\r\nAre you sure (Y/N)?");
            self.shell.pending = Some(Pending::Confirmation);
        }
        Ok(paths.into_iter().map(Task::Delete).collect())
    }

    fn rename(&self, tail: &str) -> Outcome<Vec<Task>> {
        let arguments = Arguments::parse(tail, &[])?;
        let [from, to] = arguments.exactly()?;
        let plan = |from: Path| {
            let name = self
                .target(to, &from)?
                .name()
                .ok_or(DosError::PathNotFound)?;
            Ok(Task::Rename {
                to: from.parent().join(name),
                from,
            })
        };
        self.files(from)?.into_iter().map(plan).collect()
    }

    fn list(&mut self, tail: &str) -> Outcome {
        let arguments = Arguments::parse(tail, &["B", "P", "W"])?;
        let text = self.within(arguments.optional()?);
        for entry in self.kernel.matches(&cp437::encode(&text))?.1 {
            let size = if entry.directory {
                "<DIR>".into()
            } else {
                entry.size.to_string()
            };
            let time = entry.modified.format("%m-%d-%y %H:%M");
            self.say(&if arguments.has("B") {
                entry.name.to_string()
            } else {
                format!("{:12} {size:>10} {time}", entry.name)
            });
        }
        Ok(())
    }

    /// Of the attributes, the host keeps only read-only.
    pub(super) fn attrib(&mut self, tail: &str) -> Outcome {
        let words = Arguments::parse(&tail.to_ascii_uppercase(), &[])?.operands;
        let (changes, names): (Vec<_>, Vec<_>) =
            words.iter().partition(|word| word.starts_with(['+', '-']));
        let paths = self.files(names.first().map_or("*.*", |name| name))?;
        for change in changes {
            match change.as_str() {
                "+R" | "-R" => paths
                    .iter()
                    .try_for_each(|path| self.kernel.files.set_read_only(path, change == "+R"))?,
                // Every file is like this already.
                "+A" | "-H" | "-S" => {}
                _ => self
                    .pc
                    .notice(format!("ATTRIB {change} is not implemented")),
            }
        }
        Ok(())
    }
}
