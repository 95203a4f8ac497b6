//! Handing bonus minutes back to the BBS.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::Path;
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::disk::{folder_of, open, snapshot};
use crate::error::Problem;
use crate::fields::Lines;
use crate::formats::{door_sys, door32, pcboard};
use crate::{DropFile, Error, Format};

const GROUP_READ_WRITE: u32 = 0o060;

/// What became of a grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grant {
    /// The minutes are where the BBS looks for them.
    Written,
    /// This format, or the BBS that wrote it, takes no time back.
    NoWay,
    /// The file has been changed or removed, so it may be another caller's by now.
    FileChanged,
}

/// The bytes that carry a grant, and where they go.
enum WriteBack {
    DropFile(Vec<u8>),
    /// Synchronet's MODUSER.DAT, beside the drop file.
    ModUser(Vec<u8>),
}

impl DropFile {
    /// Whether there is a way to hand minutes back through this file.
    pub fn can_grant(&self) -> bool {
        self.write_back(0).is_some()
    }

    /// Adds `minutes` to the caller's time on the BBS. Call it once, with the call's total.
    ///
    /// The drop file keeps its modification time, so it never looks newly written.
    pub fn grant_minutes(&self, minutes: u16) -> Result<Grant, Error> {
        let Some(write_back) = self.write_back(minutes) else {
            return Ok(Grant::NoWay);
        };
        let rewrites = matches!(write_back, WriteBack::DropFile(_));
        let unchanged = self.open_unchanged(OpenOptions::new().read(true).write(rewrites));
        let written = match (unchanged, write_back) {
            (Ok(None), _) => return Ok(Grant::FileChanged),
            (Ok(Some(file)), WriteBack::DropFile(bytes)) => self.rewrite(&file, &bytes),
            (Ok(Some(file)), WriteBack::ModUser(bytes)) => self.write_moduser(&file, &bytes),
            (Err(error), _) => Err(error),
        };
        written.map_err(|error| Problem::Write(error).at(&self.path))?;
        Ok(Grant::Written)
    }

    fn write_back(&self, minutes: u16) -> Option<WriteBack> {
        match self.caller.format {
            Format::PcBoard => pcboard::with_credit(&self.bytes, minutes).map(WriteBack::DropFile),
            Format::DoorSys => door_sys_with_credit(&self.bytes, minutes).map(WriteBack::DropFile),
            Format::DorInfo => None,
            Format::Door32 if door32::takes_nothing_back(&Lines::new(&self.bytes)) => None,
            Format::Door32 | Format::Chain | Format::CallInfo => {
                let text = format!("{}{minutes}\r\n", "\r\n".repeat(8));
                Some(WriteBack::ModUser(text.into_bytes()))
            }
        }
    }

    fn open_unchanged(&self, options: &mut OpenOptions) -> io::Result<Option<File>> {
        let checked = open(&self.path, options).and_then(|file| {
            let (bytes, modified) = snapshot(&file)?;
            Ok((bytes == self.bytes && modified == self.modified).then_some(file))
        });
        match checked {
            Ok(file) => Ok(file),
            Err(Problem::Read(error)) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Swaps in a whole new file, so that nobody sees it half written or with a new time.
    /// Only where the folder forbids that is the file changed in place.
    fn rewrite(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        let target = fs::canonicalize(&self.path)?;
        replace(&target, bytes, &file.metadata()?, self.modified).or_else(|_| {
            // Only the owner may set the time. Find that out before changing anything.
            file.set_modified(self.modified)?;
            let written = file
                .write_all_at(bytes, 0)
                .and_then(|()| file.set_len(bytes.len() as u64));
            file.set_modified(self.modified).and(written)
        })
    }

    /// Any MODUSER.DAT already there was left by an earlier call, and is not added to.
    fn write_moduser(&self, drop_file: &File, bytes: &[u8]) -> io::Result<()> {
        let path = self.path.with_file_name("MODUSER.DAT");
        replace(&path, bytes, &drop_file.metadata()?, SystemTime::now())
    }
}

/// Puts `bytes` at `path` in one step, with the owner and mode of `like`.
fn replace(path: &Path, bytes: &[u8], like: &Metadata, modified: SystemTime) -> io::Result<()> {
    // The temporary file's error would name the folder, which callers are not to see.
    let mut temporary = NamedTempFile::new_in(folder_of(path)).map_err(|error| error.kind())?;
    temporary.as_file_mut().write_all(bytes)?;
    let file = temporary.as_file();
    fchown(file, Some(like.uid()), Some(like.gid())).or_else(|error| {
        // Only root can give a file away. The BBS loses nothing if it shares the group.
        match like.mode() & GROUP_READ_WRITE {
            GROUP_READ_WRITE => fchown(file, None, Some(like.gid())),
            _ => Err(error),
        }
    })?;
    file.set_permissions(like.permissions())?;
    file.set_modified(modified)?;
    temporary.persist(path)?;
    Ok(())
}

/// The same DOOR.SYS, byte for byte, but for a larger number on its credit line.
fn door_sys_with_credit(bytes: &[u8], minutes: u16) -> Option<Vec<u8>> {
    let old = door_sys::credit(&Lines::new(bytes))?;
    // More would overflow the next DOS door, but a bank that is already larger is kept.
    let limit = i64::from(i16::MAX);
    let sum = old.saturating_add(minutes.into());
    let new = if old > limit { sum } else { sum.min(limit) };
    let others = |bytes: &[u8]| {
        let lines = Lines::new(bytes);
        let numbers = (1..=lines.count()).filter(|&number| number != door_sys::CREDIT_LINE);
        Vec::from_iter(numbers.map(|number| lines.get(number).to_owned()))
    };
    // The file's encoding is the one in which the edit changes that line and no other.
    let encodings: [Encode; 3] = [|ch| vec![ch], |ch| vec![ch, 0], |ch| vec![0, ch]];
    encodings
        .into_iter()
        .filter_map(|encode| with_line(bytes, door_sys::CREDIT_LINE, &new.to_string(), encode))
        .find(|edited| {
            door_sys::credit(&Lines::new(edited)) == Some(new) && others(edited) == others(bytes)
        })
}

/// How an encoding spells an ASCII character.
type Encode = fn(u8) -> Vec<u8>;

/// `bytes` with `value` in place of a line, whose own line end is kept.
fn with_line(bytes: &[u8], number: usize, value: &str, encode: Encode) -> Option<Vec<u8>> {
    let spell = |text: &str| Vec::from_iter(text.bytes().flat_map(encode));
    let line_ends = ["\r\r\n", "\r\n", "\r", "\n", "\x1a"].map(spell);
    let end_of_line = |start: usize| {
        let mut offsets = (start..bytes.len()).step_by(spell("\n").len());
        offsets.find_map(|at| {
            let end = line_ends.iter().find(|end| bytes[at..].starts_with(end))?;
            Some(at..at + end.len())
        })
    };
    let start = (1..number).try_fold(0, |start, _| Some(end_of_line(start)?.end))?;
    let end = end_of_line(start).map_or(bytes.len(), |end| end.start);
    Some([&bytes[..start], &spell(value), &bytes[end..]].concat())
}
