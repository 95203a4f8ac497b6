//! The files and devices that are open on the machine, whichever process has them.

use std::hash::{DefaultHasher, Hash, Hasher};

use chrono::NaiveDateTime;

use crate::files::{DosError, File, FileId, Mode, Path};
use crate::pc::Pc;

/// The index that stands for no open file, in a process's table of handles.
pub const CLOSED: u8 = 0xFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Console,
    Serial,
    Null,
}

pub enum Open {
    Device(Device),
    File(OpenFile),
}

pub struct OpenFile {
    pub file: Box<dyn File>,
    pub id: Option<FileId>,
    /// The path that the file had then. A pipe has none.
    pub opened_as: Option<Path>,
    pub mode: Mode,
    pub position: u32,
    /// Each write goes to the end of the file, wherever other nodes have moved that to.
    pub appends: bool,
    pub locks: usize,
    /// The time that the program gave it, which later writes must not change.
    pub stamp: Option<NaiveDateTime>,
}

pub struct Slot {
    pub open: Open,
    pub handles: u32,
    pub inherited: bool,
}

#[derive(Default)]
pub struct Table {
    pub slots: Vec<Option<Slot>>,
}

impl Open {
    pub fn file(file: Box<dyn File>, path: Option<Path>, mode: Mode) -> Self {
        Self::File(OpenFile {
            id: file.id(),
            file,
            opened_as: path,
            mode,
            position: 0,
            appends: false,
            locks: 0,
            stamp: None,
        })
    }
}

impl OpenFile {
    pub fn advance(&mut self, pc: &mut Pc, count: usize) {
        if count > 0 {
            let mut hasher = DefaultHasher::new();
            (&self.opened_as, self.position).hash(&mut hasher);
            pc.idle.transfer(hasher.finish());
        }
        self.position = self.position.wrapping_add(count as u32);
    }
}

impl Table {
    pub fn slot(&mut self, index: u8) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(index))?.as_mut()
    }

    pub fn add(&mut self, open: Open, inherited: bool) -> Result<u8, DosError> {
        let free = self.slots.iter().position(Option::is_none);
        let index = free.unwrap_or(self.slots.len());
        if index == usize::from(CLOSED) {
            return Err(DosError::TooManyFiles);
        }
        self.slots
            .resize_with(self.slots.len().max(index + 1), || None);
        self.slots[index] = Some(Slot {
            open,
            handles: 1,
            inherited,
        });
        Ok(index as u8)
    }

    /// This machine's own handles on a file.
    pub fn on(&mut self, id: Option<FileId>) -> impl Iterator<Item = &mut OpenFile> {
        (self.slots.iter_mut().flatten()).filter_map(move |slot| match &mut slot.open {
            Open::File(file) if id.is_some() && file.id == id => Some(file),
            _ => None,
        })
    }
}
