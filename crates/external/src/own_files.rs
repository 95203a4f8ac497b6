//! Reading a file that a door has written.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path};

use nix::fcntl::{OFlag, openat};
use nix::sys::stat::Mode;

use crate::Program;

impl Program {
    /// Reads one of the door's files, of at most `limit` bytes. A relative `path` starts in its
    /// folder. Names match in any letter case.
    pub fn read_file(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.read_under(&self.folder, path, limit)
    }

    /// A confined door could make a link to what it may not read, so none of its are followed.
    pub(crate) fn read_under(&self, folder: &Path, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        // Opening a pipe would otherwise wait for ever.
        let mut flags = OFlag::O_RDONLY | OFlag::O_CLOEXEC | OFlag::O_NONBLOCK;
        flags.set(OFlag::O_NOFOLLOW, self.confine);
        let mut place = Path::new("/").join(if path.is_absolute() {
            Path::new("")
        } else {
            folder
        });
        let mut file = File::open(&place)?;
        for part in path.components().filter(|part| *part != Component::RootDir) {
            let name = spelling_in(&place, part.as_os_str());
            file = match openat(&file, name.as_os_str(), flags, Mode::empty()) {
                Err(nix::Error::ELOOP) => return Err(io::Error::other("it is reached by a link")),
                opened => opened?.into(),
            };
            place.push(name);
        }
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let mut bytes = Vec::new();
        file.take(limit + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit {
            return Err(io::Error::other(format!("it is larger than {limit} bytes")));
        }
        Ok(bytes)
    }
}

/// The entry of `folder` that is called `name` in any letter case, or else that very name.
fn spelling_in(folder: &Path, name: &OsStr) -> OsString {
    if folder.join(name).symlink_metadata().is_ok() {
        return name.to_owned();
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let spellings = entries.map(|entry| entry.file_name());
    let found = spellings.filter(|own| own.eq_ignore_ascii_case(name)).min();
    found.unwrap_or_else(|| name.to_owned())
}
