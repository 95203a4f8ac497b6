//! Why a door cannot be installed.

use std::fmt::Display;
use std::path::Path;

/// A file, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct Error {
    path: String,
    cause: String,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        // Both may come from a stranger's files, and are shown on the sysop's terminal.
        let path = path.to_string_lossy().replace(char::is_control, "?");
        let cause = text::clean(&cause.to_string());
        Self { path, cause }
    }
}

/// For `map_err`: says which file a cause is about.
pub(crate) fn about<Cause: Display>(path: &Path) -> impl Fn(Cause) -> Error {
    move |cause| Error::new(path, cause)
}
