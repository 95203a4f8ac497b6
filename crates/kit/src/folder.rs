//! A door's own files.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// A file in a door's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileInfo {
    pub name: String,
    pub bytes: u64,
    pub modified: SystemTime,
}

/// The door's own folder under the home. These calls block: during a call, make them
/// through `tokio::task::spawn_blocking`.
pub trait Folder: Send + Sync {
    /// Its files and links to files, by name. A missing folder is empty.
    fn list(&self) -> Vec<FileInfo>;

    /// Reads a file that [`Folder::list`] named. One over `limit` bytes is an error.
    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>>;
}

/// A folder in memory, for trying a file out and for tests.
#[derive(Debug, Default)]
pub struct MemoryFolder(Mutex<Files>);

type Files = BTreeMap<String, (Vec<u8>, SystemTime)>;

impl MemoryFolder {
    pub fn with(files: &[(&str, &[u8])]) -> Arc<Self> {
        let folder = Arc::new(Self::default());
        files
            .iter()
            .for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let file = (bytes.to_vec(), SystemTime::now());
        self.files().insert(name.to_owned(), file);
    }
}

impl Folder for MemoryFolder {
    fn list(&self) -> Vec<FileInfo> {
        let files = self.files();
        let info = files.iter().map(|(name, (bytes, modified))| FileInfo {
            name: name.clone(),
            bytes: bytes.len() as u64,
            modified: *modified,
        });
        info.collect()
    }

    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.files().get(name) {
            None => Err(io::ErrorKind::NotFound.into()),
            Some((bytes, _)) if bytes.len() as u64 > limit => {
                Err(io::ErrorKind::FileTooLarge.into())
            }
            Some((bytes, _)) => Ok(bytes.clone()),
        }
    }
}
