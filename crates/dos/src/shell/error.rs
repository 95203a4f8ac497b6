//! Why a command of the shell failed.

use crate::files::DosError;
use crate::kernel::CallError;

pub type Outcome<T = ()> = Result<T, CommandError>;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Dos(#[from] DosError),
    #[error("Invalid switch /{0}")]
    InvalidSwitch(String),
    #[error("Required parameter missing")]
    TooFewParameters,
    #[error("Too many parameters")]
    TooManyParameters,
    #[error("File cannot be copied onto itself")]
    SameFile,
    #[error("Several files cannot take one name")]
    SameTarget,
    #[error("A device cannot be used here")]
    Device,
    #[error("Nobody is there to confirm deleting all files: add /Q")]
    Unconfirmed,
    #[error("Insufficient disk space")]
    DiskFull,
    #[error("Another node locked a file, so the copy is incomplete")]
    Incomplete,
}

impl CommandError {
    /// Whether another node is in the way, so that trying again may succeed.
    pub fn is_conflict(&self) -> bool {
        matches!(self, Self::Dos(error) if error.is_conflict())
    }
}

impl From<CallError> for CommandError {
    fn from(error: CallError) -> Self {
        Self::Dos(match error {
            CallError::Failed(error) | CallError::Conflict(error) => error,
            CallError::NotReturning(_) => DosError::GeneralFailure,
        })
    }
}
