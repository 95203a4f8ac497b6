//! Why a door cannot be installed.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// A file, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: String,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        // A cause may quote a stranger's file, and is shown on the sysop's terminal.
        let (path, cause) = (path.to_owned(), text::clean(&cause.to_string()));
        Self { path, cause }
    }
}

/// For `map_err`: says which file a cause is about.
pub(crate) fn about<Cause: Display>(path: &Path) -> impl Fn(Cause) -> Error {
    move |cause| Error::new(path, cause)
}
