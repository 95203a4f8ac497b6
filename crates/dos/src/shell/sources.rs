//! Where a shell's commands come from, and the bounds on how much that may hold.

use super::{Shell, Step, parse};
use crate::files::{DosError, Scratch};

const DEEPEST: usize = 16;
/// The bytes that all of a machine's shells may hold for commands that have yet to run.
const MOST_MEMORY: usize = 4 * 1024 * 1024;

/// The last of a shell's sources is read first.
pub enum Source {
    /// The command that the shell was started with.
    Line(String),
    Batch(Batch),
    /// A FOR command, and the values that its variable has yet to take, last first.
    Loop {
        variable: char,
        body: String,
        values: Vec<String>,
    },
    /// A command that reads what the one before it wrote.
    Pipe(String, Scratch),
}

pub struct Batch {
    pub lines: Vec<String>,
    pub next: usize,
    pub arguments: Vec<String>,
}

impl Source {
    fn memory(&self) -> usize {
        let total = |texts: &[String]| texts.iter().map(|text| memory_of(text)).sum::<usize>();
        match self {
            Self::Line(line) => memory_of(line),
            Self::Batch(batch) => total(&batch.lines) + total(&batch.arguments),
            Self::Loop { body, values, .. } => memory_of(body) + total(values),
            Self::Pipe(line, _) => memory_of(line) + Scratch::LARGEST,
        }
    }
}

/// About what a string takes, with the allocator's own share.
fn memory_of(text: &str) -> usize {
    text.len() + 2 * size_of::<String>()
}

impl Shell {
    /// The bytes that this shell's sources hold, with those of the shells that it runs under.
    pub fn memory(&self) -> usize {
        self.parents_memory + self.sources.iter().map(Source::memory).sum::<usize>()
    }
}

impl Step<'_> {
    /// Adds a source, or gives up all of them if there is no room for it.
    pub(super) fn push(&mut self, source: Source) {
        self.shell.sources.push(source);
        if self.shell.sources.len() > DEEPEST || self.shell.memory() > MOST_MEMORY {
            self.shell.sources.clear();
            self.complain(
                &DosError::NoMemory.to_string(),
                "batch files are too large or nested too deeply",
            );
        }
    }

    pub(super) fn start_loop(&mut self, variable: char, items: &[String], body: String) {
        let (mut values, mut memory) = (Vec::new(), 0);
        for value in items.iter().flat_map(|item| self.values_of(item)) {
            memory += memory_of(&value);
            values.push(value);
            // This is already enough for the loop to be refused.
            if memory > MOST_MEMORY {
                break;
            }
        }
        values.reverse();
        self.push(Source::Loop {
            variable,
            body,
            values,
        });
    }

    /// An item of FOR stands for itself, or for the files that its wildcards match.
    fn values_of(&self, item: &str) -> impl Iterator<Item = String> {
        let is_pattern = item.contains(['*', '?']);
        let paths = is_pattern.then(|| self.files(item).unwrap_or_default());
        let folder = &item[..item.rfind(['\\', ':']).map_or(0, |at| at + 1)];
        let names = paths.into_iter().flatten().filter_map(|path| path.name());
        names
            .map(move |name| format!("{folder}{name}"))
            .chain((!is_pattern).then(|| item.to_owned()))
    }

    /// Runs the next line of a source that was taken off the top, and puts it back if it has more.
    pub(super) fn run_from(&mut self, source: Source) {
        match source {
            Source::Line(line) => self.run(&line, None),
            Source::Pipe(line, input) => self.run(&line, Some(input)),
            Source::Batch(mut batch) => {
                let Some(line) = batch.lines.get(batch.next) else {
                    return;
                };
                let line = parse::expand(line, &batch.arguments, &self.shell.environment);
                batch.next += 1;
                self.shell.sources.push(Source::Batch(batch));
                let shown = line.trim();
                if self.shell.echoes && !shown.is_empty() && !shown.starts_with(['@', ':']) {
                    self.say(&format!("{}{shown}", self.prompt()));
                }
                self.run(&line, None);
            }
            Source::Loop {
                variable,
                body,
                mut values,
            } => {
                let Some(value) = values.pop() else {
                    return;
                };
                let line = parse::shorten(&body.replace(&format!("%{variable}"), &value));
                self.shell.sources.push(Source::Loop {
                    variable,
                    body,
                    values,
                });
                self.run(&line, None);
            }
        }
    }
}
