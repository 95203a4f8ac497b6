//! Reading files and folders from the disk.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::error::{Error, about};
use crate::tree::{Budget, Content, Entry, Tree};

/// A folder to copy a door from. Links are not followed or copied, and are named in `notes`.
pub(crate) fn read_source(
    folder: &Path,
    budget: &mut Budget,
    notes: &mut Vec<String>,
) -> Result<Tree, Error> {
    let mut tree = Tree::default();
    walk(folder, "", budget, &mut |entry| {
        let path = entry.path.clone();
        if entry.content == Content::Other {
            notes.push(format!("Left out {path}, which is a link or a device."));
            tree.add(entry)?;
        } else if !tree.add(entry)? {
            notes.push(format!("Left out {path}, as another file has its name."));
        }
        Ok(())
    })?;
    Ok(tree)
}

/// What is already in the folder that the door is to have.
pub(crate) fn read_destination(folder: &Path) -> Result<Tree, Error> {
    let mut tree = Tree::default();
    if folder.try_exists().map_err(about(folder))? {
        walk(folder, "", &mut Budget::new(), &mut |mut entry| {
            entry.on_disk = true;
            let twice = format!("{} is there in two letter cases; remove one", entry.path);
            tree.add(entry)?.then_some(()).ok_or(twice)
        })?;
    }
    Ok(tree)
}

pub(crate) fn read_file(path: &Path, budget: &mut Budget) -> Result<Vec<u8>, Error> {
    let details = fs::metadata(path).map_err(about(path))?;
    // Opening a pipe would wait for ever.
    if !details.is_file() {
        return Err(Error::new(path, "it is not an ordinary file"));
    }
    let file = File::open(path).map_err(about(path))?;
    budget.read(file, details.len()).map_err(about(path))
}

fn walk(
    folder: &Path,
    prefix: &str,
    budget: &mut Budget,
    found: &mut dyn FnMut(Entry) -> Result<(), String>,
) -> Result<(), Error> {
    let listing = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut listing = listing.map_err(about(folder))?;
    listing.sort_by_key(fs::DirEntry::file_name);
    for item in listing {
        let (path, name) = (item.path(), item.file_name());
        budget.count().map_err(about(folder))?;
        let name = match name.to_str() {
            Some(name) => format!("{prefix}{name}"),
            None => format!("{prefix}{}", text::cp437::decode(name.as_bytes())),
        };
        let details = item.metadata().map_err(about(&path))?;
        let content = if details.is_dir() {
            Content::Folder
        } else if details.is_file() {
            Content::File(read_file(&path, budget)?)
        } else {
            Content::Other
        };
        let (entry, modified) = (Entry::new(&name, content), details.modified().ok());
        found(Entry { modified, ..entry }).map_err(about(folder))?;
        if details.is_dir() {
            walk(&path, &format!("{name}/"), budget, found)?;
        }
    }
    Ok(())
}
