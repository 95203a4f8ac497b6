//! The error codes of DOS.

/// An error as DOS numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DosError {
    #[error("Invalid function")]
    InvalidFunction = 1,
    #[error("File not found")]
    FileNotFound = 2,
    #[error("Path not found")]
    PathNotFound = 3,
    #[error("Too many open files")]
    TooManyFiles = 4,
    #[error("Access denied")]
    AccessDenied = 5,
    #[error("Invalid handle")]
    InvalidHandle = 6,
    #[error("Memory control blocks destroyed")]
    ArenaDestroyed = 7,
    #[error("Insufficient memory")]
    NoMemory = 8,
    #[error("Invalid memory block address")]
    InvalidBlock = 9,
    #[error("Invalid environment")]
    InvalidEnvironment = 10,
    #[error("Invalid format")]
    InvalidFormat = 11,
    #[error("Invalid access code")]
    InvalidAccess = 12,
    #[error("Invalid drive specification")]
    InvalidDrive = 15,
    #[error("Attempt to remove current directory")]
    CurrentDirectory = 16,
    #[error("Not same device")]
    NotSameDevice = 17,
    #[error("No more files")]
    NoMoreFiles = 18,
    #[error("General failure")]
    GeneralFailure = 31,
    #[error("Sharing violation")]
    SharingViolation = 32,
    #[error("Lock violation")]
    LockViolation = 33,
    #[error("Sharing buffer overflow")]
    TooManyLocks = 36,
    #[error("File exists")]
    FileExists = 80,
}

impl DosError {
    /// Whether another handle stands in the way, so that trying again may succeed.
    pub fn is_conflict(self) -> bool {
        matches!(self, Self::SharingViolation | Self::LockViolation)
    }
}
