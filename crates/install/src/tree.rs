//! A door's files in memory. Names match in any letter case, and no path leads out of the tree.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::SystemTime;

/// The folder that keeps the earlier version of each file that the set-up replaces.
pub const REPLACED: &str = "REPLACED";

pub(crate) const MOST_BYTES: u64 = 256 * 1024 * 1024;
pub(crate) const MOST_FILES: usize = 20_000;
const DEEPEST: usize = 16;
const LONGEST_PATH: usize = 255;

/// How much more may be read. An archive and those inside it share one budget.
pub(crate) struct Budget {
    bytes: u64,
    files: usize,
}

impl Budget {
    pub(crate) fn new() -> Self {
        let (bytes, files) = (MOST_BYTES, MOST_FILES);
        Self { bytes, files }
    }

    /// Counts one more file or folder.
    pub(crate) fn count(&mut self) -> Result<(), String> {
        let left = self.files.checked_sub(1);
        self.files = left.ok_or_else(too_many_files)?;
        Ok(())
    }

    /// Reads a file that claims to have `size` bytes.
    pub(crate) fn read(&mut self, file: impl Read, size: u64) -> Result<Vec<u8>, String> {
        let too_large = || format!("a door may have {} MiB at most", MOST_BYTES >> 20);
        if size > self.bytes {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        let outcome = file.take(self.bytes + 1).read_to_end(&mut bytes);
        let left = self.bytes.checked_sub(bytes.len() as u64);
        self.bytes = left.unwrap_or(0);
        outcome.map_err(|error| error.to_string())?;
        left.map(|_| bytes).ok_or_else(too_large)
    }
}

fn too_many_files() -> String {
    format!("a door may have {MOST_FILES} files at most")
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Content {
    Folder,
    File(Vec<u8>),
    /// A link or a device. It only holds its name, and is never written.
    Other,
}

#[derive(Clone)]
pub(crate) struct Entry {
    /// From the top of the tree, with `/` between names.
    pub path: String,
    pub content: Content,
    pub modified: Option<SystemTime>,
    /// Whether it is in the door's folder already, and so is not to be written.
    pub on_disk: bool,
}

impl Entry {
    pub(crate) fn new(path: &str, content: Content) -> Self {
        Self {
            path: path.to_owned(),
            content,
            modified: None,
            on_disk: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    /// By path in upper case, so that a folder comes before what is in it.
    entries: BTreeMap<String, Entry>,
    /// Files on the disk that have to be renamed, from and to.
    moves: Vec<(String, String)>,
}

impl Tree {
    /// Adds an entry and the folders above it. If its name is taken, what has the name stays and
    /// the answer is `false`.
    pub(crate) fn add(&mut self, mut entry: Entry) -> Result<bool, String> {
        let given = std::mem::take(&mut entry.path);
        let names = names_in(&given)?;
        let Some((name, folders)) = names.split_last() else {
            return Ok(true);
        };
        if self.entries.len() > 2 * MOST_FILES {
            return Err(too_many_files());
        }
        for folder in folders {
            let path = format!("{}{folder}", entry.path);
            let slot = self.entries.entry(path.to_ascii_uppercase());
            let found = slot.or_insert_with(|| Entry::new(&path, Content::Folder));
            if found.content != Content::Folder {
                return Ok(false);
            }
            entry.path = format!("{}/", found.path);
        }
        entry.path += name;
        if let Some(old) = self.get(&entry.path) {
            return Ok(old.content == entry.content);
        }
        self.entries.insert(entry.path.to_ascii_uppercase(), entry);
        Ok(true)
    }

    /// Adds another tree within `folder`, and gives the paths that were taken by something else.
    pub(crate) fn merge(&mut self, other: Tree, folder: &str) -> Result<Vec<String>, String> {
        let mut taken = Vec::new();
        for mut entry in other.entries.into_values() {
            if !folder.is_empty() {
                entry.path = format!("{folder}/{}", entry.path);
            }
            let path = entry.path.clone();
            if !self.add(entry)? {
                taken.push(path);
            }
        }
        Ok(taken)
    }

    /// Takes out a folder at the top, as a tree of its own.
    pub(crate) fn split_off(&mut self, folder: &str) -> Tree {
        let key = folder.to_ascii_uppercase();
        self.entries.remove(&key);
        let prefix = format!("{key}/");
        let inside = (self.entries).extract_if(.., |key, _| key.starts_with(&prefix));
        let mut tree = Tree::default();
        for (mut key, mut entry) in inside {
            entry.path = entry.path.split_off(prefix.len());
            tree.entries.insert(key.split_off(prefix.len()), entry);
        }
        tree
    }

    /// Writes a set-up file. A different one of that name is set aside.
    pub(crate) fn put(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), String> {
        if self.file(name) == Some(&bytes) {
            return Ok(());
        }
        self.set_aside(name)?;
        self.add(Entry::new(name, Content::File(bytes))).map(drop)
    }

    /// Moves a file at the top into [`REPLACED`], or a numbered folder there if that has one.
    pub(crate) fn set_aside(&mut self, name: &str) -> Result<(), String> {
        let Some(entry) = self.entries.remove(&name.to_ascii_uppercase()) else {
            return Ok(());
        };
        if entry.content == Content::Folder {
            return Err(format!("{name} is a folder, where a file has to go"));
        }
        let numbered = (2..1000).map(|number| format!("{REPLACED}/{number}"));
        for folder in std::iter::once(REPLACED.to_owned()).chain(numbered) {
            let path = format!("{folder}/{}", entry.path);
            // A rename would overwrite even a file that is the same.
            if entry.on_disk && self.has(&path) {
                continue;
            }
            let mut moved = entry.clone();
            moved.path.clone_from(&path);
            if self.add(moved)? {
                let to = self.get(&path).filter(|_| entry.on_disk);
                self.moves
                    .extend(to.map(|to| (entry.path, to.path.clone())));
                return Ok(());
            }
        }
        Err(format!("there is no room for {name} in {REPLACED}"))
    }

    fn get(&self, path: &str) -> Option<&Entry> {
        self.entries.get(&path.to_ascii_uppercase())
    }

    /// Whether the door's folder will have it. A link that came with the door is left out.
    pub(crate) fn has(&self, path: &str) -> bool {
        (self.get(path)).is_some_and(|entry| entry.on_disk || entry.content != Content::Other)
    }

    /// The link that is at this path, or that the path leads through.
    pub(crate) fn link_on(&self, path: &str) -> Option<&str> {
        let ends = path.match_indices('/').map(|(end, _)| end);
        let mut entries = (ends.chain([path.len()])).filter_map(|end| self.get(&path[..end]));
        let link = entries.find(|entry| entry.content == Content::Other)?;
        Some(&link.path)
    }

    pub(crate) fn file(&self, path: &str) -> Option<&[u8]> {
        match &self.get(path)?.content {
            Content::File(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(crate) fn text(&self, path: &str) -> Option<String> {
        self.file(path).map(read_dos_text)
    }

    /// The files at the top, with their names in upper case.
    pub(crate) fn top_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let names = self.entries.keys().filter(|key| !key.contains('/'));
        names.filter_map(|name| Some((name.as_str(), self.file(name)?)))
    }

    pub(crate) fn top_folders(&self) -> impl Iterator<Item = &str> {
        let folders = self.entries().filter(|it| it.content == Content::Folder);
        let paths = folders.map(|entry| entry.path.as_str());
        paths.filter(|path| !path.contains('/'))
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    pub(crate) fn moves(&self) -> &[(String, String)] {
        &self.moves
    }
}

/// The names along a path, with either kind of slash between them.
fn names_in(path: &str) -> Result<Vec<&str>, String> {
    let names = path.split(['/', '\\']);
    let names: Vec<_> = names.filter(|name| !matches!(*name, "" | ".")).collect();
    let has_drive = matches!(path.as_bytes(), [_, b':', ..]);
    let fault = if path.starts_with(['/', '\\']) || has_drive || names.contains(&"..") {
        "leads out of the door's folder"
    } else if path.contains(char::is_control) {
        "has a control character in its name"
    } else if names.len() > DEEPEST || path.len() > LONGEST_PATH {
        "is too long a path"
    } else {
        return Ok(names);
    };
    Err(format!("{} {fault}", text::fit(path, LONGEST_PATH)))
}

/// A DOS text file, up to its Ctrl-Z or its padding. It is CP437 even if it could be UTF-8, so that
/// the lines which are written back keep their bytes.
pub(crate) fn read_dos_text(bytes: &[u8]) -> String {
    let body = bytes.split(|&byte| byte == 0x1a).next().unwrap_or_default();
    text::cp437::decode(body).trim_end_matches('\0').to_owned()
}

/// A file's name before its last dot, and after it.
pub(crate) fn stem_and_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}
