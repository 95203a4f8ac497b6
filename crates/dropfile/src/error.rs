//! Why a drop file could not be used.
//!
//! No error quotes the file. When lines have slipped, any of them may be the password.

use std::io;
use std::path::{Path, PathBuf};

use crate::Format;
use crate::format::CHOICES;

/// A drop file that is absent, unreadable or damaged.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct Error {
    path: PathBuf,
    problem: Problem,
}

impl Error {
    /// The file or folder that could not be read.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether there was simply no drop file, as on a node that nobody is calling.
    pub fn is_missing(&self) -> bool {
        matches!(self.problem, Problem::Missing)
    }

    /// The message without the host's folders, fit to show to a caller.
    pub fn reason(&self) -> String {
        match (Format::of(&self.path), self.path.file_name()) {
            (Some(_), Some(name)) => format!("{}: {}", name.display(), self.problem),
            _ => self.problem.to_string(),
        }
    }
}

/// What went wrong, apart from where.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("no drop file is there; have the BBS write one before it opens the door")]
    Missing,
    #[error("that is not the name of a drop file; have the BBS write {CHOICES}")]
    UnknownName,
    #[error("that is a pipe, device or folder; give the path of the file that the BBS writes")]
    NotAFile,
    #[error("too large for a drop file; give the path of the file that the BBS writes")]
    TooLarge,
    #[error("the BBS is still writing the drop file; try again")]
    BeingWritten,
    #[error("cannot read the drop file: {0}; check the path and its permissions")]
    Read(io::Error),
    #[error("cannot add the bonus minutes: {0}; let this user write the drop file and its folder")]
    Write(io::Error),
    #[error("{0} {1}; check which kind of drop file the BBS is set to write")]
    Damaged(Field, Fault),
}

impl Problem {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error {
            path: path.to_owned(),
            problem: self,
        }
    }
}

/// A place in a drop file, and what belongs there.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Field {
    /// Counted from 1.
    #[error("line {0} ({1})")]
    Line(usize, &'static str),
    /// Counted from 0.
    #[error("offset {0} ({1})")]
    Offset(usize, &'static str),
}

/// What is wrong with a field.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("is missing because the file is cut short")]
    CutShort,
    #[error("is blank")]
    Blank,
    #[error("should be {0}")]
    Expected(&'static str),
}
