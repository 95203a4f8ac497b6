//! Finding and starting programs and batch files.

use text::cp437;

use super::tasks::Task;
use super::{Batch, Pending, Source, Step, parse};
use crate::files::{DosError, Name, Path, split_last};
use crate::kernel::Launch;
use crate::outcome::Failure;

const LARGEST_BATCH: u32 = 64 * 1024;
const EXTENSIONS: [&str; 3] = ["COM", "EXE", "BAT"];

/// Drivers whose work the machine does itself. They succeed without being run, since a real one
/// would only put a slower driver in front of the machine's.
const DRIVERS: [&[u8]; 10] = [
    b"ADF",
    b"ANSI",
    b"BNU",
    b"FAKESHAR",
    b"NETFOSS",
    b"NFU",
    b"SHARE",
    b"VFOS_IBM",
    b"X00",
    b"XU",
];

impl Step<'_> {
    /// Runs a program or a batch file. A batch file that is not called takes the place of the
    /// one that named it. Returns false if there is no such file.
    pub(super) fn launch(&mut self, name: &str, tail: &str, called: bool) -> bool {
        let bare = Name::parse(split_last(&cp437::encode(name)).1);
        if bare.is_some_and(|bare| DRIVERS.contains(&bare.stem()) && bare.extension() != b"BAT") {
            self.shell.errorlevel = 0;
            return true;
        }
        let Some(path) = self.locate(name) else {
            return false;
        };
        let (name, tail) = (name.to_owned(), tail.to_owned());
        self.shell.tasks.push_back(Task::Start {
            path,
            name,
            tail,
            called,
        });
        true
    }

    pub(super) fn start(
        &mut self,
        path: &Path,
        name: &str,
        tail: &str,
        called: bool,
    ) -> Result<(), DosError> {
        if path.to_string().ends_with(".BAT") {
            self.start_batch(path, &format!("{name} {tail}"), called)
        } else {
            self.start_program(path.clone(), tail)
        }
    }

    pub(super) fn fail(&mut self, failure: Failure) {
        self.shell.missing_program.get_or_insert(failure.clone());
        if !self.shell.has_run && !self.shell.stays {
            self.shell.failure.get_or_insert(failure);
        }
    }

    fn locate(&self, name: &str) -> Option<Path> {
        let last = name.rsplit(['\\', ':']).next()?;
        let names = match last.split_once('.') {
            Some((_, extension)) => EXTENSIONS
                .contains(&extension)
                .then(|| vec![name.to_owned()])?,
            None => EXTENSIONS
                .map(|extension| format!("{name}.{extension}"))
                .into(),
        };
        let path = self.shell.environment.get("PATH").filter(|_| last == name);
        let folders = path.into_iter().flat_map(|path| path.split(';'));
        let folders = folders.map(|folder| format!("{}\\", folder.trim_end_matches('\\')));
        (std::iter::once(String::new()).chain(folders))
            .flat_map(|folder| names.iter().map(move |name| format!("{folder}{name}")))
            .filter_map(|text| self.kernel.directories.resolve(&cp437::encode(&text)).ok())
            .find(|path| self.kernel.find(path).is_ok_and(|entry| !entry.directory))
    }

    fn start_batch(&mut self, path: &Path, line: &str, called: bool) -> Result<(), DosError> {
        let batch = Batch {
            lines: parse::lines(&self.kernel.contents(path, LARGEST_BATCH)?),
            next: 0,
            arguments: parse::words(line),
        };
        let sources = &mut self.shell.sources;
        if !called && let Some(at) = sources.iter().rposition(|s| matches!(s, Source::Batch(_))) {
            sources.truncate(at);
        }
        self.push(Source::Batch(batch));
        Ok(())
    }

    fn start_program(&mut self, path: Path, tail: &str) -> Result<(), DosError> {
        let launch = Launch {
            path,
            environment: parse::encode_environment(&self.shell.environment),
            tail: cp437::encode(tail.trim_end()),
        };
        self.kernel.execute(self.pc, &launch)?;
        self.shell.pending = Some(Pending::Program);
        (self.shell.has_run, self.shell.failure) = (true, None);
        Ok(())
    }
}
