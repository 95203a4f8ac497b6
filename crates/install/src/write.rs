//! Putting a tree on the disk, in a way that overwrites nothing and can be taken back.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, about};
use crate::tree::{Content, Tree};

/// How new files and folders get their owner and mode.
#[derive(Clone, Copy)]
pub struct Maker {
    /// Makes a folder.
    pub folder: fn(&Path) -> io::Result<()>,
    /// Adjusts a file that has just been made.
    pub share: fn(&File, &Path),
}

impl Default for Maker {
    fn default() -> Self {
        Self {
            folder: |path| fs::create_dir_all(path),
            share: |_, _| {},
        }
    }
}

enum Change {
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
    Moved { from: PathBuf, to: PathBuf },
}

/// What has been done to the disk. It is undone when this is dropped, unless it is kept.
#[must_use = "dropping this takes the files away again"]
pub struct Written(Vec<Change>);

impl Written {
    /// Lets the changes stand.
    pub fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Written {
    fn drop(&mut self) {
        for change in self.0.drain(..).rev() {
            let undone = match change {
                Change::MadeFolder(path) => fs::remove_dir(path),
                Change::MadeFile(path) => fs::remove_file(path),
                Change::Moved { from, to } => fs::rename(to, from),
            };
            // The failure that led here is the one to report.
            undone.ok();
        }
    }
}

pub(crate) fn write(tree: &Tree, folder: &Path, maker: Maker) -> Result<Written, Error> {
    let mut written = Written(Vec::new());
    let new = || tree.entries().filter(|entry| !entry.on_disk);
    let inner = new().filter(|entry| entry.content == Content::Folder);
    let inner = inner.map(|entry| folder.join(&entry.path));
    for path in std::iter::once(folder.to_owned()).chain(inner) {
        if !path.is_dir() {
            (maker.folder)(&path).map_err(about(&path))?;
            written.0.push(Change::MadeFolder(path));
        }
    }
    for (from, to) in tree.moves() {
        let (from, to) = (folder.join(from), folder.join(to));
        fs::rename(&from, &to).map_err(about(&from))?;
        written.0.push(Change::Moved { from, to });
    }
    for entry in new() {
        if let Content::File(bytes) = &entry.content {
            let path = folder.join(&entry.path);
            let mut file = File::create_new(&path).map_err(about(&path))?;
            written.0.push(Change::MadeFile(path.clone()));
            (maker.share)(&file, &path);
            file.write_all(bytes).map_err(about(&path))?;
            if let Some(time) = entry.modified {
                // Some file systems have no such times, and a door can do without them.
                file.set_modified(time).ok();
            }
        }
    }
    Ok(written)
}
