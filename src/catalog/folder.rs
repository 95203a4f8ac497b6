//! A built-in door's folder under the home.

use std::fs;
use std::io;
use std::path::PathBuf;

use kit::{FileInfo, Folder};

use crate::home;

pub(super) struct DiskFolder(pub PathBuf);

impl Folder for DiskFolder {
    fn list(&self) -> Vec<FileInfo> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let described = entries.filter_map(|entry| {
            let metadata = fs::metadata(entry.path())
                .ok()
                .filter(fs::Metadata::is_file)?;
            Some(FileInfo {
                name: entry
                    .file_name()
                    .into_string()
                    .ok()
                    .filter(|name| !name.starts_with('.'))?,
                bytes: metadata.len(),
                modified: metadata.modified().ok()?,
            })
        });
        let mut files: Vec<FileInfo> = described.collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files
    }

    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>> {
        if name.contains('/') {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        home::read_bounded(&self.0.join(name), limit)
    }
}
