//! The drives that DOS sees: the interface, and its implementation over host folders.

mod aliases;
mod error;
mod folders;
mod name;
mod path;
mod scratch;
mod share;
mod zone;

use chrono::NaiveDateTime;

pub use error::DosError;
pub use folders::Folders;
pub use name::{Name, Pattern};
pub use path::{Drive, Path};

pub(crate) use path::{Directories, split_last};
pub(crate) use scratch::Scratch;

/// What a program may do through a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub read: bool,
    pub write: bool,
}

impl Access {
    pub const NONE: Self = Self::new(false, false);
    pub const READ: Self = Self::new(true, false);
    pub const WRITE: Self = Self::new(false, true);
    pub const BOTH: Self = Self::new(true, true);

    const fn new(read: bool, write: bool) -> Self {
        Self { read, write }
    }
}

/// How a file is opened: what this handle does, and what it denies to all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub access: Access,
    pub deny: Access,
}

impl Mode {
    /// A mode that denies nothing.
    pub const fn shared(access: Access) -> Self {
        let deny = Access::NONE;
        Self { access, deny }
    }

    /// Whether two handles in these modes may not be open on one file.
    pub fn clashes_with(self, other: Self) -> bool {
        let meet = |a: Access, b: Access| (a.read && b.read) || (a.write && b.write);
        meet(self.access, other.deny) || meet(self.deny, other.access)
    }

    /// Reads the mode byte of an open call.
    ///
    /// Only the low two bits give the access, since the third is reserved.
    /// Compatibility mode denies nothing, as between tasks on one multitasking PC.
    pub fn from_bits(bits: u8) -> Result<Self, DosError> {
        let access = match bits & 3 {
            0 => Access::READ,
            1 => Access::WRITE,
            2 => Access::BOTH,
            _ => return Err(DosError::InvalidAccess),
        };
        let deny = match bits >> 4 & 7 {
            0 | 4 => Access::NONE,
            1 => Access::BOTH,
            2 => Access::WRITE,
            3 => Access::READ,
            _ => return Err(DosError::InvalidAccess),
        };
        Ok(Self { access, deny })
    }
}

/// What to do about a file that is there, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disposition {
    /// Open it, and fail if it is missing.
    Existing,
    /// Create it, and fail if it is there.
    New,
    /// Create it or empty it.
    Replace,
    /// Create it or open it as it is.
    Either,
}

/// What tells one file from another. A file may have several paths, and may change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId {
    pub volume: u64,
    pub number: u64,
}

/// A file or directory, as a search finds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: Name,
    /// What is not on the host, such as the shell, has none.
    pub id: Option<FileId>,
    pub directory: bool,
    pub read_only: bool,
    pub size: u32,
    /// In local time.
    pub modified: NaiveDateTime,
}

impl Entry {
    /// The attribute byte. Every file counts as changed since its last backup.
    pub fn attributes(&self) -> u8 {
        if self.directory {
            0x10
        } else {
            0x20 | u8::from(self.read_only)
        }
    }
}

/// A set of drives. No call waits: a conflict with another handle is reported at once.
pub trait Files {
    fn has_drive(&self, drive: Drive) -> bool;
    /// Describes a file or directory, whoever has it open and in whatever mode.
    fn entry(&self, path: &Path) -> Result<Entry, DosError>;
    /// The entries of a directory that match, in order of name.
    fn list(&self, directory: &Path, pattern: &Pattern) -> Result<Vec<Entry>, DosError>;
    fn open(&self, path: &Path, mode: Mode, how: Disposition) -> Result<Box<dyn File>, DosError>;
    fn remove(&self, path: &Path) -> Result<(), DosError>;
    fn rename(&self, from: &Path, to: &Path) -> Result<(), DosError>;
    fn make_directory(&self, path: &Path) -> Result<(), DosError>;
    fn remove_directory(&self, path: &Path) -> Result<(), DosError>;
    fn set_read_only(&self, path: &Path, read_only: bool) -> Result<(), DosError>;
    /// The bytes that are free on a drive.
    fn free_space(&self, drive: Drive) -> Result<u64, DosError>;
}

/// An open file. Dropping it ends its deny mode and its locks.
pub trait File {
    /// What is not on the host, such as a pipe, has none.
    fn id(&self) -> Option<FileId>;
    /// Fills as much of `buffer` as the file has from `offset` on.
    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<usize, DosError>;
    /// Returns how much was written, which is less than all on a full disk.
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<usize, DosError>;
    /// Writes at the end, in one step that no other node can come between.
    fn append(&mut self, bytes: &[u8]) -> Result<usize, DosError> {
        self.write(self.size()?, bytes)
    }
    /// Returns when all that was written would survive a loss of power.
    fn commit(&mut self) -> Result<(), DosError> {
        Ok(())
    }
    fn size(&self) -> Result<u32, DosError>;
    /// Fails if another handle has locked any of the bytes that would come or go.
    fn resize(&mut self, size: u32) -> Result<(), DosError>;
    fn modified(&self) -> Result<NaiveDateTime, DosError>;
    fn set_modified(&mut self, time: NaiveDateTime) -> Result<(), DosError>;
    /// Keeps every other handle from reading, writing or locking a range.
    fn lock(&mut self, offset: u32, length: u32) -> Result<(), DosError>;
    /// Fails if another handle has locked any of the file's bytes.
    fn check_readable(&self) -> Result<(), DosError> {
        Ok(())
    }
    /// Ends a lock, which must be given exactly as it was taken.
    fn unlock(&mut self, offset: u32, length: u32) -> Result<(), DosError>;
    /// Lets the handle's owner delete or rename the file, and keeps all others from opening it.
    fn suspend_mode(&mut self) {}
    /// Goes back to the mode in which the file was opened.
    fn restore_mode(&mut self) {}
}
