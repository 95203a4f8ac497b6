//! A door's folder, in memory.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use crate::{FileInfo, Folder};

#[derive(Debug, Default)]
pub struct MemoryFolder(Mutex<BTreeMap<String, (Vec<u8>, SystemTime)>>);

impl MemoryFolder {
    pub fn with(files: &[(&str, &[u8])]) -> Arc<Self> {
        let folder = Arc::new(Self::default());
        files
            .iter()
            .for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let file = (bytes.to_vec(), SystemTime::now());
        self.0.lock().unwrap().insert(name.to_owned(), file);
    }
}

impl Folder for MemoryFolder {
    fn list(&self) -> Vec<FileInfo> {
        let files = self.0.lock().unwrap();
        let info = files.iter().map(|(name, (bytes, modified))| FileInfo {
            name: name.clone(),
            bytes: bytes.len() as u64,
            modified: *modified,
        });
        info.collect()
    }

    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.0.lock().unwrap().get(name) {
            None => Err(io::ErrorKind::NotFound.into()),
            Some((bytes, _)) if bytes.len() as u64 > limit => {
                Err(io::ErrorKind::FileTooLarge.into())
            }
            Some((bytes, _)) => Ok(bytes.clone()),
        }
    }
}
