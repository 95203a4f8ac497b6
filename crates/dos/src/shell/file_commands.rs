//! The shell's commands that act on files and directories.

use text::cp437;

use super::redirect::plain;
use super::{Step, parse};
use crate::files::{Access, Disposition, DosError, File, Mode, Path, Pattern, split_last};

/// The longest file that TYPE shows.
const LONGEST_TEXT: u32 = 1024 * 1024;
const END_OF_FILE: u8 = 0x1A;

type Outcome = Result<(), DosError>;

impl Step<'_> {
    /// Runs the command, if it is one of these.
    pub(super) fn file_command(&mut self, name: &str, tail: &str) -> Option<Outcome> {
        let first = operands(tail).into_iter().next().unwrap_or_default();
        let path = self.path(&first);
        Some(match name {
            "CD" | "CHDIR" if first.is_empty() => path.map(|path| self.say(&path.to_string())),
            "CD" | "CHDIR" => path.and_then(|path| self.kernel.change_directory(path)),
            "MD" | "MKDIR" => path.and_then(|path| self.kernel.files.make_directory(&path)),
            "RD" | "RMDIR" => path.and_then(|path| self.kernel.remove_directory(&path)),
            "COPY" => self.copy(tail),
            "DEL" | "ERASE" => self.delete(&first),
            "DIR" => self.list(&first),
            "REN" | "RENAME" => self.rename(tail),
            "TYPE" => path.and_then(|path| self.show(&path)),
            _ => return None,
        })
    }

    fn path(&self, text: &str) -> Result<Path, DosError> {
        self.kernel.directories.resolve(&cp437::encode(text))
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
    fn within(&self, text: &str) -> String {
        match self.path(text) {
            Ok(path) if self.kernel.is_directory(&path) => format!("{path}\\*.*"),
            _ => text.to_owned(),
        }
    }

    /// Where a file goes when the target is a directory, a name or a name with wildcards.
    fn target(&self, text: &str, source: &Path) -> Result<Path, DosError> {
        let text = cp437::encode(&self.within(text));
        let (folder, last) = split_last(&text);
        let pattern = Pattern::parse(last).zip(source.name());
        let name = pattern.map(|(pattern, name)| pattern.apply(&name));
        Ok((self.kernel.directories.resolve(folder)?).join(name.ok_or(DosError::PathNotFound)?))
    }

    fn delete(&mut self, text: &str) -> Outcome {
        if text.is_empty() {
            return Err(DosError::FileNotFound);
        }
        match self.files(&self.within(text)) {
            // Batch files delete what may be left over, so this is not worth a line in the log.
            Err(error @ DosError::FileNotFound) => {
                self.say(&error.to_string());
                Ok(())
            }
            // One file that cannot be deleted does not save the rest.
            files => (files?.iter().map(|path| self.kernel.remove(path))).fold(Ok(()), Result::and),
        }
    }

    fn rename(&mut self, tail: &str) -> Outcome {
        let [from, to] = &*operands(tail) else {
            return Err(DosError::FileNotFound);
        };
        self.files(from)?.iter().try_for_each(|path| {
            let name = self
                .target(to, path)?
                .name()
                .ok_or(DosError::PathNotFound)?;
            self.kernel.rename(path, &path.parent().join(name))
        })
    }

    pub(super) fn move_files(&mut self, tail: &str) -> Outcome {
        let [from, to] = &*operands(tail) else {
            return Err(DosError::FileNotFound);
        };
        let paths = self.files(from)?;
        // Several files cannot all take one name.
        if paths.len() > 1 && !self.within(to).contains(['*', '?']) {
            return Err(DosError::PathNotFound);
        }
        self.copy(tail)?;
        paths.iter().try_for_each(|path| self.kernel.remove(path))
    }

    fn copy(&mut self, tail: &str) -> Outcome {
        let words = operands(tail)
            .join(" ")
            .replace(" +", "+")
            .replace("+ ", "+");
        let (sources, target) = words.split_once(' ').unwrap_or((&words, ""));
        let is_device = |path: &Path| {
            path.name()
                .and_then(|name| self.kernel.device(name))
                .is_some()
        };
        let mut paths = Vec::new();
        for source in sources.split('+').filter(|source| !source.is_empty()) {
            // Copying from NUL is how a batch file makes an empty file.
            if !self.path(source).is_ok_and(|path| is_device(&path)) {
                paths.extend(self.files(&self.within(source))?);
            }
        }
        if let Some(device) = self.path(target).ok().filter(is_device) {
            let opened = self
                .kernel
                .open(self.pc, &device.to_bytes(), 1, Disposition::Existing);
            let handle = plain(opened)?;
            let sent = paths.iter().try_for_each(|path| {
                let bytes = self.kernel.contents(path, LONGEST_TEXT)?;
                plain(self.kernel.write(self.pc, handle, &bytes)).map(drop)
            });
            return sent.and(self.kernel.close(self.pc, handle));
        }
        let one_target = !self.within(target).contains(['*', '?']);
        if sources.contains('+') || (one_target && paths.len() != 1) {
            let first = paths.first().filter(|_| target.is_empty()).cloned();
            let target = first.map_or_else(|| self.path(target), Ok)?;
            return self.join(&paths, &target, tail.to_ascii_uppercase().contains("/B"));
        }
        paths.iter().try_for_each(|path| {
            let target = Some(self.target(target, path)?).filter(|target| target != path);
            let target = target.ok_or(DosError::AccessDenied)?;
            let mut from = self.open(path, Access::READ, Disposition::Existing)?;
            let mut to = self.open(&target, Access::WRITE, Disposition::Replace)?;
            copy_bytes(&mut *from, &mut *to, 0, true)?;
            // Only a file's owner may set its time, and the copy is good without it.
            let _ = to.set_modified(from.modified()?);
            Ok(())
        })
    }

    /// Puts files end to end. As text, each stops at its Ctrl-Z.
    fn join(&self, paths: &[Path], target: &Path, binary: bool) -> Outcome {
        let appends = paths.first() == Some(target);
        let how = if appends {
            Disposition::Existing
        } else {
            Disposition::Replace
        };
        let mut to = self.open(target, Access::WRITE, how)?;
        let mut end = 0;
        for (index, path) in paths.iter().enumerate() {
            if index == 0 || path != target {
                let mut from = self.open(path, Access::READ, Disposition::Existing)?;
                end = copy_bytes(&mut *from, &mut *to, end, binary)?;
            }
        }
        to.resize(end)
    }

    fn open(
        &self,
        path: &Path,
        access: Access,
        how: Disposition,
    ) -> Result<Box<dyn File>, DosError> {
        self.kernel.files.open(path, Mode::shared(access), how)
    }

    fn show(&mut self, path: &Path) -> Outcome {
        if path
            .name()
            .and_then(|name| self.kernel.device(name))
            .is_none()
        {
            let bytes = self.kernel.contents(path, LONGEST_TEXT)?;
            self.kernel.echo(self.pc, text_of(&bytes));
        }
        Ok(())
    }

    fn list(&mut self, text: &str) -> Outcome {
        let (_, entries) = self.kernel.matches(&cp437::encode(&self.within(text)))?;
        for entry in entries {
            let size = if entry.directory {
                "<DIR>".into()
            } else {
                entry.size.to_string()
            };
            let time = entry.modified.format("%m-%d-%y %H:%M");
            self.say(&format!("{:12} {size:>10} {time}", entry.name));
        }
        Ok(())
    }

    /// Of the attributes, the host keeps only read-only.
    pub(super) fn attrib(&mut self, tail: &str) -> Outcome {
        let words = operands(&tail.to_ascii_uppercase());
        let name = words.iter().find(|word| !word.starts_with(['+', '-']));
        let paths = self.files(name.map_or("*.*", String::as_str))?;
        for switch in words
            .iter()
            .filter(|word| matches!(word.as_str(), "+R" | "-R"))
        {
            (paths.iter())
                .try_for_each(|path| self.kernel.files.set_read_only(path, switch == "+R"))?;
        }
        Ok(())
    }
}

/// The words of a command, without its switches.
fn operands(tail: &str) -> Vec<String> {
    let bare = |word: &String| word.split('/').next().unwrap_or_default().replace('"', "");
    (parse::words(tail)
        .iter()
        .map(bare)
        .filter(|word| !word.is_empty()))
    .collect()
}

fn text_of(bytes: &[u8]) -> &[u8] {
    bytes
        .split(|&byte| byte == END_OF_FILE)
        .next()
        .unwrap_or_default()
}

/// Copies a file to `start` in another, and returns where the copy ends.
fn copy_bytes(
    from: &mut dyn File,
    to: &mut dyn File,
    start: u32,
    binary: bool,
) -> Result<u32, DosError> {
    let (mut buffer, mut copied, size) = (vec![0; 32 * 1024], 0, from.size()?);
    while copied < size {
        let count = from.read(copied, &mut buffer)?;
        let bytes = if binary {
            &buffer[..count]
        } else {
            text_of(&buffer[..count])
        };
        if to.write(start.saturating_add(copied), bytes)? < bytes.len() {
            return Err(DosError::GeneralFailure);
        }
        copied += bytes.len() as u32;
        if bytes.len() < buffer.len() {
            break;
        }
    }
    Ok(start.saturating_add(copied))
}
