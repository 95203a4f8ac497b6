//! What a machine tells its host.

use std::time::Duration;

use crate::files::DosError;

/// Why a run returned. Whichever it is, the line may hold output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// There is more to do: run again at once.
    Busy,
    /// Run again when the clock reads `until`, or sooner if the line or the keyboard changes.
    Waiting { until: Duration },
    /// The command is over, with the errorlevel of its last program.
    Ended(Result<u8, Failure>),
}

/// Why a machine could not go on. The screen often says more.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("{0} is not in the door's folder: check the command")]
    NotFound(String),
    #[error("{program} cannot be loaded: {error}")]
    CannotLoad { program: String, error: DosError },
    #[error("{0} needs protected mode: use its real-mode build, or run it under DOSBox")]
    NeedsProtectedMode(String),
    #[error("{program} crashed: {cause}")]
    Crashed { program: String, cause: String },
    #[error("{0} restarted the PC")]
    Restarted(String),
}
