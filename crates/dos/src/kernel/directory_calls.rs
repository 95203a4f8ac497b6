//! The calls of INT 21 that act on drives, directories and names.

use chrono::NaiveDateTime;

use super::{COMMAND, Call, Kernel, unknown_subfunction};
use crate::files::{DosError, Drive, Entry, FileId, Files, Path};
use crate::pc::Pc;

/// Drives seem to have at most 1 GiB, as programs that multiply with signs go wrong above two.
const MOST_CLUSTERS: u16 = 0x7FFF;
const SECTORS_IN_CLUSTER: u16 = 64;
const SECTOR: u16 = 512;
const HIDDEN_OR_SYSTEM: u8 = 0x06;

impl Kernel {
    pub(super) fn directory_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        let path = |pc: &Pc| self.path_at(pc, pc.ds_dx());
        match function {
            0x0E => {
                if let Some(drive) = Drive::from_index(pc.cpu.dl()) {
                    // This call has no way to report a drive that is not there.
                    let _ = self.change_drive(drive);
                }
                pc.cpu.set_al(26);
            }
            0x19 => pc.cpu.set_al(self.directories.drive.index()),
            0x36 => self.free_space(pc),
            0x39 => self.files.make_directory(&path(pc)?)?,
            0x3A => self.remove_directory(&path(pc)?)?,
            0x3B => self.change_directory(path(pc).or(Err(DosError::PathNotFound))?)?,
            0x41 => self.remove(&path(pc)?)?,
            0x43 => match pc.cpu.al() {
                0 => {
                    let attributes = match path(pc)? {
                        root if root.names.is_empty() && self.is_directory(&root) => 0x10,
                        path => self.find(&path)?.attributes(),
                    };
                    pc.cpu.set_cx(attributes.into());
                    pc.cpu.set_ax(attributes.into());
                }
                1 => {
                    self.files.set_read_only(&path(pc)?, pc.cpu.cl() & 1 != 0)?;
                    if pc.cpu.cl() & HIDDEN_OR_SYSTEM != 0 {
                        pc.notice("hidden and system files are not implemented".into());
                    }
                }
                _ => return Err(unknown_subfunction(pc)),
            },
            0x47 => {
                let current = self.directories.current(self.numbered_drive(pc.cpu.dl())?);
                pc.put_string(pc.ds_si(), &current.to_bytes()[3..]);
                pc.cpu.set_ax(0x0100);
            }
            0x56 => self.rename(&path(pc)?, &self.path_at(pc, pc.es_di())?)?,
            0x60 => pc.put_string(pc.es_di(), &self.path_at(pc, pc.ds_si())?.to_bytes()),
            0x69 if pc.cpu.al() == 0 => {
                let serial = self.numbered_drive(pc.cpu.bl())?.letter();
                let label = [&[0, 0, serial, 0, 0, 0][..], b"NO NAME    FAT16   "];
                pc.memory.write(pc.ds_dx(), &label.concat());
            }
            _ => return Err(unknown_subfunction(pc)),
        }
        Ok(())
    }

    /// Describes a file or a directory. The shell is there for programs that look before they run.
    pub fn find(&self, path: &Path) -> Result<Entry, DosError> {
        match (self.files.entry(path), path.name()) {
            (Err(DosError::FileNotFound), Some(name))
                if path.names.len() == 1 && name.to_bytes() == COMMAND =>
            {
                Ok(Entry {
                    name,
                    id: None,
                    directory: false,
                    read_only: true,
                    size: 0,
                    modified: NaiveDateTime::default(),
                })
            }
            (found, _) => found,
        }
    }

    pub fn is_directory(&self, path: &Path) -> bool {
        match path.name() {
            Some(_) => self.files.entry(path).is_ok_and(|entry| entry.directory),
            None => self.files.has_drive(path.drive),
        }
    }

    pub fn change_drive(&mut self, drive: Drive) -> Result<(), DosError> {
        self.directories.drive = self.numbered_drive(drive.index() + 1)?;
        Ok(())
    }

    pub fn change_directory(&mut self, path: Path) -> Result<(), DosError> {
        if !self.is_directory(&path) {
            return Err(DosError::PathNotFound);
        }
        self.directories.change(path);
        Ok(())
    }

    pub fn remove_directory(&self, path: &Path) -> Result<(), DosError> {
        let current = self.directories.current(path.drive);
        if *path == current || self.is_same_file(path, &current) {
            return Err(DosError::CurrentDirectory);
        }
        self.files.remove_directory(path)
    }

    pub(super) fn id_of(&self, path: &Path) -> Option<FileId> {
        self.files.entry(path).ok()?.id
    }

    /// Whether both paths lead to one file, as they may through an alias or a hard link.
    pub fn is_same_file(&self, one: &Path, other: &Path) -> bool {
        self.id_of(one)
            .is_some_and(|id| self.id_of(other) == Some(id))
    }

    pub fn remove(&mut self, path: &Path) -> Result<(), DosError> {
        self.despite_own_handles(path, |files| files.remove(path))
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<(), DosError> {
        self.despite_own_handles(from, |files| files.rename(from, to))
    }

    /// Doors forget to close files, and DOS lets a program delete or rename one that only it
    /// has open.
    fn despite_own_handles<T>(&mut self, path: &Path, change: impl FnOnce(&dyn Files) -> T) -> T {
        let id = self.id_of(path);
        self.table.on(id).for_each(|own| own.file.suspend_mode());
        let outcome = change(&*self.files);
        self.table.on(id).for_each(|own| own.file.restore_mode());
        outcome
    }

    fn free_space(&self, pc: &mut Pc) {
        let drive = self.numbered_drive(pc.cpu.dl());
        let Ok(bytes) = drive.and_then(|drive| self.files.free_space(drive)) else {
            return pc.cpu.set_ax(0xFFFF);
        };
        let clusters = bytes / u64::from(SECTORS_IN_CLUSTER * SECTOR);
        pc.cpu.set_ax(SECTORS_IN_CLUSTER);
        pc.cpu.set_bx(clusters.min(MOST_CLUSTERS.into()) as u16);
        pc.cpu.set_cx(SECTOR);
        pc.cpu.set_dx(MOST_CLUSTERS);
    }
}
