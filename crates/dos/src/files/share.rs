//! An open host file that obeys SHARE: deny modes and record locks between processes.
//!
//! Both are Linux's open-file-description locks, so they belong to one handle, and the
//! kernel ends them when the process dies. A record lock covers its own bytes. A deny mode
//! is a shared lock on marker bytes at the far end of the range of offsets.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::Duration;

use chrono::NaiveDateTime;
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc::{self, c_int, c_short, off_t};

use super::zone::Zone;
use super::{DosError, File, FileId, Mode};

const READING: off_t = off_t::MAX - 8;
const WRITING: off_t = READING + 1;
const DENYING_READ: off_t = READING + 2;
const DENYING_WRITE: off_t = READING + 3;
/// The handle has emptied the file, and has yet to write to it.
const REWRITING: off_t = READING + 4;
/// A file that has been empty for this long is meant to be.
const LONGEST_REWRITE: Duration = Duration::from_secs(1);

/// The size at which a FAT file is full.
const LARGEST: u32 = i32::MAX as u32;
const MOST_LOCKS: usize = 1024;

pub struct SharedFile {
    file: fs::File,
    mode: Mode,
    zone: Zone,
    is_rewriting: bool,
    locks: Vec<(u32, u32)>,
}

impl SharedFile {
    /// Takes `mode` on a file that is open for reading at least.
    pub fn claim(file: fs::File, mode: Mode, zone: Zone) -> Result<Self, DosError> {
        let locks = Vec::new();
        let this = Self {
            file,
            mode,
            zone,
            is_rewriting: false,
            locks,
        };
        let marks = [
            (mode.access.read, READING, DENYING_READ),
            (mode.access.write, WRITING, DENYING_WRITE),
            (mode.deny.read, DENYING_READ, READING),
            (mode.deny.write, DENYING_WRITE, WRITING),
        ];
        // Marking comes before looking, so that of two rivals at least one sees the other.
        for (_, own, rival) in marks.into_iter().filter(|mark| mark.0) {
            if this.set(libc::F_RDLCK, (own, 1)).is_err() || this.is_held((rival, 1)) {
                return Err(DosError::SharingViolation);
            }
        }
        // Another node may have deleted the file since it was opened.
        if this.metadata()?.nlink() == 0 {
            return Err(DosError::SharingViolation);
        }
        Ok(this)
    }

    /// Empties the file. Doors save by doing this and then writing, with no lock, so a node that
    /// reads in between is made to wait.
    pub fn begin_rewrite(&mut self) -> Result<(), DosError> {
        self.is_rewriting = self.set(libc::F_RDLCK, (REWRITING, 1)).is_ok();
        self.resize(0)
    }

    /// Whether a read that found nothing at `offset` only came in the middle of a rewrite.
    fn was_too_early(&self, offset: u32) -> Result<bool, DosError> {
        let is_marked = self.is_held((REWRITING, 1));
        let metadata = self.metadata()?;
        let age = metadata
            .modified()
            .ok()
            .and_then(|time| time.elapsed().ok());
        let is_recent = age.is_some_and(|age| age < LONGEST_REWRITE);
        Ok((is_marked && is_recent) || metadata.len() > offset.into())
    }

    fn metadata(&self) -> Result<fs::Metadata, DosError> {
        self.file.metadata().or(Err(DosError::GeneralFailure))
    }

    fn set(&self, kind: c_int, range: (off_t, off_t)) -> nix::Result<c_int> {
        fcntl(&self.file, FcntlArg::F_OFD_SETLK(&request(kind, range)))
    }

    fn set_markers(&self, markers: [(off_t, bool); 4]) {
        for (marker, on) in markers {
            // Markers are shared locks, so no other handle can make this fail.
            let _ = self.set(if on { libc::F_RDLCK } else { libc::F_UNLCK }, (marker, 1));
        }
    }

    /// Whether another handle has a lock on any of the range.
    fn is_held(&self, range: (off_t, off_t)) -> bool {
        let mut lock = request(libc::F_WRLCK, range);
        fcntl(&self.file, FcntlArg::F_OFD_GETLK(&mut lock)).is_ok()
            && c_int::from(lock.l_type) != libc::F_UNLCK
    }

    fn check_unlocked(&self, offset: u32, length: usize) -> Result<(), DosError> {
        match records(offset, length as u64) {
            Some(range) if self.is_held(range) => Err(DosError::LockViolation),
            _ => Ok(()),
        }
    }

    fn take(&self, range: (off_t, off_t)) -> Result<(), DosError> {
        match self.set(libc::F_WRLCK, range) {
            Ok(_) => Ok(()),
            // A file that cannot be written takes only shared locks, so look for a rival.
            Err(Errno::EBADF) => {
                if self.set(libc::F_RDLCK, range).is_ok() && !self.is_held(range) {
                    return Ok(());
                }
                self.release(range)?;
                Err(DosError::LockViolation)
            }
            Err(_) => Err(DosError::LockViolation),
        }
    }

    fn release(&self, range: (off_t, off_t)) -> Result<(), DosError> {
        let released = self.set(libc::F_UNLCK, range);
        released.map(drop).or(Err(DosError::GeneralFailure))
    }
}

impl File for SharedFile {
    fn read(&mut self, offset: u32, buffer: &mut [u8]) -> Result<usize, DosError> {
        self.check_unlocked(offset, buffer.len())?;
        let count = self
            .file
            .read_at(buffer, offset.into())
            .or(Err(DosError::GeneralFailure))?;
        if count == 0 && !buffer.is_empty() && self.was_too_early(offset)? {
            return Err(DosError::LockViolation);
        }
        Ok(count)
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<usize, DosError> {
        self.check_unlocked(offset, bytes.len())?;
        let room = bytes.len().min(LARGEST.saturating_sub(offset) as usize);
        let written = self.file.write_at(&bytes[..room], offset.into());
        if std::mem::take(&mut self.is_rewriting) {
            self.release((REWRITING, 1))?;
        }
        match written {
            Ok(count) => Ok(count),
            Err(error) => match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                    Ok(0)
                }
                _ => Err(DosError::GeneralFailure),
            },
        }
    }

    fn append(&mut self, bytes: &[u8]) -> Result<usize, DosError> {
        let set_flags = |file: &fs::File, flags| {
            fcntl(file, FcntlArg::F_SETFL(flags)).or(Err(DosError::GeneralFailure))
        };
        // With this flag Linux ignores the offset, which then serves only to look for locks.
        set_flags(&self.file, OFlag::O_APPEND)?;
        let written = self.size().and_then(|end| self.write(end, bytes));
        set_flags(&self.file, OFlag::empty())?;
        written
    }

    fn commit(&mut self) -> Result<(), DosError> {
        self.file.sync_all().or(Err(DosError::GeneralFailure))
    }

    fn size(&self) -> Result<u32, DosError> {
        Ok(self.metadata()?.len().min(LARGEST.into()) as u32)
    }

    fn resize(&mut self, size: u32) -> Result<(), DosError> {
        if size > LARGEST {
            return Err(DosError::AccessDenied);
        }
        let old = self.size()?;
        self.check_unlocked(old.min(size), old.abs_diff(size) as usize)?;
        (self.file.set_len(size.into())).or(Err(DosError::AccessDenied))
    }

    fn modified(&self) -> Result<NaiveDateTime, DosError> {
        Ok(self.zone.local_time(self.metadata()?.mtime()))
    }

    fn set_modified(&mut self, time: NaiveDateTime) -> Result<(), DosError> {
        let time = self.zone.host_time(time).ok_or(DosError::AccessDenied)?;
        (self.file.set_modified(time)).or(Err(DosError::AccessDenied))
    }

    fn lock(&mut self, offset: u32, length: u32) -> Result<(), DosError> {
        let end = |offset: u32, length: u32| u64::from(offset) + u64::from(length);
        let overlaps = |&(start, size): &(u32, u32)| {
            u64::from(start) < end(offset, length) && u64::from(offset) < end(start, size)
        };
        if self.locks.iter().any(overlaps) {
            return Err(DosError::LockViolation);
        }
        if self.locks.len() == MOST_LOCKS {
            return Err(DosError::TooManyLocks);
        }
        if let Some(range) = records(offset, length.into()) {
            self.take(range)?;
        }
        self.locks.push((offset, length));
        Ok(())
    }

    fn unlock(&mut self, offset: u32, length: u32) -> Result<(), DosError> {
        let at = self.locks.iter().position(|&lock| lock == (offset, length));
        self.locks.swap_remove(at.ok_or(DosError::LockViolation)?);
        records(offset, length.into()).map_or(Ok(()), |range| self.release(range))
    }

    fn check_readable(&self) -> Result<(), DosError> {
        self.check_unlocked(0, self.size()? as usize)
    }

    fn id(&self) -> Option<FileId> {
        let metadata = self.metadata().ok()?;
        Some(FileId {
            volume: metadata.dev(),
            number: metadata.ino(),
        })
    }

    fn suspend_mode(&mut self) {
        // Denying comes first, so there is no moment at which another node could get in.
        self.set_markers([
            (DENYING_READ, true),
            (DENYING_WRITE, true),
            (READING, false),
            (WRITING, false),
        ]);
    }

    fn restore_mode(&mut self) {
        let Mode { access, deny } = self.mode;
        self.set_markers([
            (READING, access.read),
            (WRITING, access.write),
            (DENYING_READ, deny.read),
            (DENYING_WRITE, deny.write),
        ]);
    }
}

/// The host's start and length for a range of a file, unless it is empty. Where offsets
/// have 32 bits, all that lies beyond the largest file counts as one byte below the markers.
fn records(offset: u32, length: u64) -> Option<(off_t, off_t)> {
    let fit = |at: u64| off_t::try_from(at).map_or(READING - 1, |at| at.min(READING - 1));
    let first = fit(offset.into());
    let last = fit(u64::from(offset) + length.checked_sub(1)?);
    Some((first, last - first + 1))
}

fn request(kind: c_int, (start, length): (off_t, off_t)) -> libc::flock {
    libc::flock {
        l_type: kind as c_short,
        l_whence: libc::SEEK_SET as c_short,
        l_start: start,
        l_len: length,
        l_pid: 0,
    }
}
