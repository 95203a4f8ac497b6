//! What can go wrong with a door, in words fit for a caller.

use std::io;

/// Why a door or its maintenance did not end well. The details are in the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// It is set up wrongly, or the system would not run it.
    #[error("The door could not be started.")]
    NotStarted,
    /// It crashed or reported an error.
    #[error("The door stopped with an error.")]
    Crashed,
    /// Its maintenance ran past the time limit.
    #[error("The door took too long and was stopped.")]
    TimedOut,
    /// Its server is down, or cannot be found.
    #[error("The door's server does not answer. Please try again later.")]
    Unreachable,
    /// Its server is up, but did not let the caller in.
    #[error("The door's server turned the call away. The sysop's log says why.")]
    Refused,
}

impl Failure {
    pub(crate) fn not_started(door: &str, error: &io::Error) -> Self {
        tracing::error!(door, "could not start: {error}");
        Self::NotStarted
    }
}

/// Adds what was being handled to an error, which otherwise names no file.
pub(crate) fn about(subject: impl std::fmt::Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{subject}: {error}"))
}
