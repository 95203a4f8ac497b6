//! COPY, MOVE and TYPE.

use super::Step;
use super::arguments::Arguments;
use super::error::{CommandError, Outcome};
use super::tasks::Task;
use crate::files::{Access, Disposition, DosError, File, Mode, Path};
use crate::kernel::Device;

/// The longest file that can be shown, or copied to a device.
const LONGEST_TEXT: u32 = 1024 * 1024;
const END_OF_FILE: u8 = 0x1A;

impl Step<'_> {
    pub(super) fn copy(&self, tail: &str) -> Outcome<Vec<Task>> {
        let arguments = Arguments::parse(tail, &["A", "B", "V", "Y"])?;
        let words = arguments
            .operands
            .join(" ")
            .replace(" +", "+")
            .replace("+ ", "+");
        let (sources, target) = match *words.split(' ').collect::<Vec<_>>() {
            [sources] => (sources, ""),
            [sources, target] => (sources, target),
            _ => return Err(CommandError::TooManyParameters),
        };
        let paths = self.sources(sources)?;
        if self.device_named(target).is_some() {
            let redirect = Task::RedirectOutput {
                name: target.to_owned(),
                append: false,
            };
            let show = |path| Task::Show {
                path,
                binary: !arguments.has("A"),
            };
            return Ok(std::iter::once(redirect)
                .chain(paths.into_iter().map(show))
                .collect());
        }
        let is_list = sources.contains('+');
        let one_target = !self.within(target).contains(['*', '?']);
        if !is_list && (!one_target || paths.len() == 1) {
            let copy = |from: Path| {
                Ok(Task::Copy {
                    to: self.other_file(target, &from)?,
                    from,
                })
            };
            return paths.into_iter().map(copy).collect();
        }
        let first = paths.first().filter(|_| target.is_empty()).cloned();
        let to = first.map_or_else(|| self.path(target), Ok)?;
        let mut sources = Vec::new();
        for path in paths {
            // Only the first can be the target too. A wildcard may match the last run's result.
            if sources.is_empty() || !self.kernel.is_same_file(&path, &to) {
                sources.push(path);
            } else if is_list {
                return Err(CommandError::SameFile);
            }
        }
        Ok(vec![Task::Join {
            sources,
            to,
            binary: arguments.has("B"),
        }])
    }

    /// The files in a list such as `A.TXT+*.LOG`.
    fn sources(&self, list: &str) -> Outcome<Vec<Path>> {
        if list.is_empty() || list.starts_with('+') {
            return Err(CommandError::TooFewParameters);
        }
        let mut paths = Vec::new();
        for source in list.split('+').filter(|source| !source.is_empty()) {
            match self.device_named(source) {
                // Copying from NUL is how a batch file makes an empty file.
                Some(Device::Null) => {}
                Some(_) => return Err(CommandError::Device),
                None => paths.extend(self.files(&self.within(source))?),
            }
        }
        Ok(paths)
    }

    pub(super) fn move_files(&self, tail: &str) -> Outcome<Vec<Task>> {
        let arguments = Arguments::parse(tail, &["Y"])?;
        let [from, target] = arguments.exactly()?;
        let mut taken = std::collections::HashSet::new();
        let plan = |from: Path| {
            let to = self.other_file(target, &from)?;
            if !taken.insert(to.clone()) {
                return Err(CommandError::SameTarget);
            }
            Ok(Task::Move { from, to })
        };
        self.files(from)?.into_iter().map(plan).collect()
    }

    /// Where a file is to be copied, which must not be the file itself by any path.
    fn other_file(&self, target: &str, source: &Path) -> Outcome<Path> {
        let path = self.target(target, source)?;
        if self.kernel.is_same_file(source, &path) {
            return Err(CommandError::SameFile);
        }
        Ok(path)
    }

    pub(super) fn copy_file(&self, from: &Path, to: &Path) -> Outcome {
        let mut from = self.open_source(from)?;
        let mut to = self.open_target(to, Disposition::Replace)?;
        copy_bytes(&mut *from, &mut *to, 0, true)?;
        // Only a file's owner may set its time, and the copy is good without it.
        let _ = to.set_modified(from.modified()?);
        Ok(())
    }

    /// Puts files end to end. As text, each stops at its Ctrl-Z.
    pub(super) fn join_files(&self, sources: &[Path], to: &Path, binary: bool) -> Outcome {
        sources
            .iter()
            .try_for_each(|path| self.open_source(path).map(drop))?;
        let appends = sources
            .first()
            .is_some_and(|first| self.kernel.is_same_file(first, to));
        let how = if appends {
            Disposition::Existing
        } else {
            Disposition::Replace
        };
        let mut to = self.open_target(to, how)?;
        let end = sources.iter().try_fold(0, |end, path| {
            copy_bytes(&mut *self.open_source(path)?, &mut *to, end, binary)
        });
        match end.and_then(|end| Ok(to.resize(end)?)) {
            // Trying again would add the same bytes twice.
            Err(error) if appends && error.is_conflict() => Err(CommandError::Incomplete),
            outcome => outcome,
        }
    }

    /// Opens a file that can be read to its end, which must be known before a target is emptied.
    fn open_source(&self, path: &Path) -> Result<Box<dyn File>, DosError> {
        let file =
            self.kernel
                .files
                .open(path, Mode::shared(Access::READ), Disposition::Existing)?;
        file.check_readable()?;
        Ok(file)
    }

    fn open_target(&self, path: &Path, how: Disposition) -> Result<Box<dyn File>, DosError> {
        self.kernel
            .files
            .open(path, Mode::shared(Access::WRITE), how)
    }

    pub(super) fn type_file(&self, tail: &str) -> Outcome<Vec<Task>> {
        let arguments = Arguments::parse(tail, &[])?;
        let [name] = arguments.exactly()?;
        match self.device_named(name) {
            Some(Device::Null) => Ok(Vec::new()),
            Some(_) => Err(CommandError::Device),
            None => Ok(vec![Task::Show {
                path: self.path(name)?,
                binary: false,
            }]),
        }
    }

    pub(super) fn show(&mut self, path: &Path, binary: bool) -> Outcome {
        let bytes = self.kernel.contents(path, LONGEST_TEXT)?;
        self.shell
            .unwritten
            .extend(if binary { &bytes } else { text_of(&bytes) });
        Ok(())
    }
}

fn text_of(bytes: &[u8]) -> &[u8] {
    bytes
        .split(|&byte| byte == END_OF_FILE)
        .next()
        .unwrap_or_default()
}

/// Copies a file to `start` in another, and returns where the copy ends.
fn copy_bytes(from: &mut dyn File, to: &mut dyn File, start: u32, binary: bool) -> Outcome<u32> {
    let (mut buffer, mut copied, size) = (vec![0; 32 * 1024], 0, from.size()?);
    while copied < size {
        // A lock may lie just past the end, so no more is asked for than is there.
        let wanted = buffer.len().min((size - copied) as usize);
        let count = from.read(copied, &mut buffer[..wanted])?;
        let bytes = if binary {
            &buffer[..count]
        } else {
            text_of(&buffer[..count])
        };
        if to.write(start.saturating_add(copied), bytes)? < bytes.len() {
            return Err(CommandError::DiskFull);
        }
        copied += bytes.len() as u32;
        if bytes.len() < buffer.len() {
            break;
        }
    }
    Ok(start.saturating_add(copied))
}
