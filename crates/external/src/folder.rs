//! The node's own folder, which exists only while a door runs.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use crate::failure::about;

/// An empty, private folder. Dropping it removes all that is in it.
pub(crate) struct NodeFolder(PathBuf);

impl NodeFolder {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let create = || {
            let path = std::path::absolute(path)?;
            // What a crash left behind must not pass for this caller's.
            remove(&path)?;
            if let Some(parent) = path.parent() {
                fs::create_dir_all(parent)?;
            }
            DirBuilder::new().mode(0o770).create(&path)?;
            Ok(Self(path))
        };
        create().map_err(about(path.display()))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.0.join(name);
        fs::write(&path, bytes).map_err(about(path.display()))
    }

    /// Gives a file its name in both upper and lower case, since doors look for either.
    pub(crate) fn add_spellings(&self, name: &str) -> io::Result<()> {
        for spelling in [name.to_uppercase(), name.to_lowercase()] {
            let path = self.0.join(spelling);
            if !path.exists() {
                fs::copy(self.0.join(name), &path).map_err(about(path.display()))?;
            }
        }
        Ok(())
    }
}

impl Drop for NodeFolder {
    fn drop(&mut self) {
        if let Err(error) = remove(&self.0) {
            tracing::warn!("could not remove {}: {error}", self.0.display());
        }
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
