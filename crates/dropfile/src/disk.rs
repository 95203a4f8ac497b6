//! Finding a drop file on disk, and reading it within bounds.

use std::cmp::Reverse;
use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::error::Problem;
use crate::{Caller, Error, Format, parse};

/// Room for the longest real file: a DOOR.SYS that lists 65,535 conferences.
const LARGEST_FILE: u64 = 512 * 1024;

/// Files this close in age were written for one call. FAT keeps time in such steps.
const SAME_CALL: Duration = Duration::from_secs(2);

/// A drop file as it was when it was read.
#[derive(Clone)]
pub struct DropFile {
    /// The file that was chosen, spelled as it is on disk.
    pub path: PathBuf,
    /// Its whole content, which may hold the caller's password: never log or store it.
    pub bytes: Vec<u8>,
    /// When the BBS wrote it.
    pub modified: SystemTime,
    /// What it says.
    pub caller: Caller,
}

impl fmt::Debug for DropFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DropFile")
            .field("path", &self.path)
            .field("modified", &self.modified)
            .field("caller", &self.caller)
            .finish_non_exhaustive()
    }
}

/// Reads the drop file at `path`, whose name may be in any case, or the newest one in
/// the folder at `path`. If that file is damaged, no older one is tried: it would name
/// an earlier caller.
pub fn read(path: &Path) -> Result<DropFile, Error> {
    let path = find(path).map_err(|problem| problem.at(path))?;
    let (bytes, modified) = open(&path, OpenOptions::new().read(true))
        .and_then(|file| snapshot(&file))
        .map_err(|problem| problem.at(&path))?;
    let caller = parse(&path, &bytes)?;
    Ok(DropFile {
        path,
        bytes,
        modified,
        caller,
    })
}

struct Candidate {
    path: PathBuf,
    format: Format,
    modified: SystemTime,
}

fn find(path: &Path) -> Result<PathBuf, Problem> {
    if path.is_dir() {
        return choose(candidates(path).map_err(unreadable)?).ok_or(Problem::Missing);
    }
    let folder = folder_of(path);
    // A folder that cannot be listed may still let the exact name be opened.
    let mut spellings = candidates(folder).unwrap_or_default();
    let wanted = path.file_name().unwrap_or_default();
    spellings.retain(|found| {
        let name = found.path.file_name().unwrap_or_default();
        name.eq_ignore_ascii_case(wanted)
    });
    let newest = choose(spellings);
    let name = newest.as_deref().and_then(Path::file_name);
    Ok(name.map_or_else(|| path.to_owned(), |name| path.with_file_name(name)))
}

/// The folder that holds `path`, even if `path` is a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn candidates(folder: &Path) -> io::Result<Vec<Candidate>> {
    let candidate = |entry: io::Result<fs::DirEntry>| {
        let path = entry.ok()?.path();
        let format = Format::of(&path)?;
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(Candidate {
            path,
            format,
            modified: metadata.modified().ok()?,
        })
    };
    Ok(fs::read_dir(folder)?.filter_map(candidate).collect())
}

fn choose(candidates: Vec<Candidate>) -> Option<PathBuf> {
    let newest = candidates.iter().map(|found| found.modified).max()?;
    candidates
        .into_iter()
        .filter(|found| newest.duration_since(found.modified).unwrap_or_default() <= SAME_CALL)
        .map(|found| (found.format, Reverse(found.modified), found.path))
        .min()
        .map(|(_, _, path)| path)
}

fn unreadable(error: io::Error) -> Problem {
    match error.kind() {
        ErrorKind::NotFound => Problem::Missing,
        _ => Problem::Read(error),
    }
}

/// Opens a regular file and nothing else.
pub(crate) fn open(path: &Path, options: &mut OpenOptions) -> Result<File, Problem> {
    // Merely opening a serial device can hang up its line, so look first.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Problem::NotAFile);
    }
    // The flags keep us from waiting if a pipe has taken the file's place since.
    options
        .custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY)
        .open(path)
        .map_err(unreadable)
}

/// A newly opened file's bytes, and the time at which those very bytes were written.
pub(crate) fn snapshot(file: &File) -> Result<(Vec<u8>, SystemTime), Problem> {
    let modified = || file.metadata()?.modified();
    let before = modified().map_err(unreadable)?;
    let mut bytes = Vec::new();
    let mut bounded = file.take(LARGEST_FILE + 1);
    bounded.read_to_end(&mut bytes).map_err(unreadable)?;
    if bounded.limit() == 0 {
        return Err(Problem::TooLarge);
    }
    if modified().map_err(unreadable)? != before {
        return Err(Problem::BeingWritten);
    }
    Ok((bytes, before))
}
