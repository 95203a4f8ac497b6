//! What is open, and the table in each PSP that leads from a handle to it.

use std::hash::{DefaultHasher, Hash, Hasher};

use chrono::NaiveDateTime;
use x86::linear;

use super::{BLOCKED, Call, CallError, Kernel, arena};
use crate::files::{Access, Disposition, DosError, File, Mode, Name, Path};
use crate::pc::{Pc, far};

const CLOSED: u8 = 0xFF;
const USUAL_HANDLES: u16 = 20;
/// The places in a PSP of its own table, of the table's length and of the pointer to it.
const TABLE: u16 = 0x18;
const LENGTH: u16 = 0x32;
const POINTER: u16 = 0x34;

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
    /// A pipe has none.
    pub path: Option<Path>,
    pub mode: Mode,
    pub position: u32,
    pub locks: usize,
    /// The time that the program gave it, which later writes must not change.
    pub stamp: Option<NaiveDateTime>,
}

struct Slot {
    open: Open,
    handles: u32,
    inherited: bool,
}

#[derive(Default)]
pub struct Table {
    slots: Vec<Option<Slot>>,
    /// How much of a long write has gone to the line while the rest waits for room.
    sent: usize,
}

impl Open {
    pub fn file(file: Box<dyn File>, path: Option<Path>, mode: Mode) -> Self {
        Self::File(OpenFile {
            file,
            path,
            mode,
            position: 0,
            locks: 0,
            stamp: None,
        })
    }
}

impl OpenFile {
    fn advance(&mut self, pc: &mut Pc, count: usize) {
        if count > 0 {
            let mut hasher = DefaultHasher::new();
            (&self.path, self.position).hash(&mut hasher);
            pc.idle.transfer(hasher.finish());
        }
        self.position = self.position.wrapping_add(count as u32);
    }
}

impl Table {
    fn slot(&mut self, index: u8) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(index))?.as_mut()
    }

    fn add(&mut self, open: Open, inherited: bool) -> Result<u8, DosError> {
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
    pub fn on<'a>(&'a mut self, path: &'a Path) -> impl Iterator<Item = &'a mut OpenFile> {
        (self.slots.iter_mut().flatten()).filter_map(move |slot| match &mut slot.open {
            Open::File(file) if file.path.as_ref() == Some(path) => Some(file),
            _ => None,
        })
    }
}

impl Kernel {
    /// The address of a handle's byte in the running process's table.
    fn handle_address(&self, pc: &Pc, handle: u16) -> Result<u32, DosError> {
        let exists = handle < pc.memory.read_u16(linear(self.psp, LENGTH));
        let address = pc.follow(linear(self.psp, POINTER)) + u32::from(handle);
        exists.then_some(address).ok_or(DosError::InvalidHandle)
    }

    fn slot(&mut self, pc: &Pc, handle: u16) -> Result<(u8, &mut Slot), DosError> {
        let index = pc.memory.read_u8(self.handle_address(pc, handle)?);
        Ok((
            index,
            self.table.slot(index).ok_or(DosError::InvalidHandle)?,
        ))
    }

    pub fn opened(&mut self, pc: &Pc, handle: u16) -> Result<&mut Open, DosError> {
        Ok(&mut self.slot(pc, handle)?.1.open)
    }

    fn free_handle(&self, pc: &Pc) -> Result<u16, DosError> {
        let addresses = (0..=u16::MAX).map_while(|handle| self.handle_address(pc, handle).ok());
        let free = addresses
            .map(|at| pc.memory.read_u8(at))
            .position(|index| index == CLOSED);
        free.map(|handle| handle as u16)
            .ok_or(DosError::TooManyFiles)
    }

    /// Gives a new process its parent's handles, or the first process the standard five.
    pub(super) fn bequeath_handles(&mut self, pc: &mut Pc, child: u16) {
        use Device::{Console, Null, Serial};
        let mut table = [CLOSED; USUAL_HANDLES as usize];
        if self.psp == 0 {
            for (index, device) in table
                .iter_mut()
                .zip([Console, Console, Console, Serial, Null])
            {
                *index = self.table.add(Open::Device(device), true).unwrap_or(CLOSED);
            }
        } else {
            for (handle, entry) in (0..).zip(&mut table) {
                if let Ok((index, slot)) = self.slot(pc, handle)
                    && slot.inherited
                {
                    slot.handles = slot.handles.saturating_add(1);
                    *entry = index;
                }
            }
        }
        pc.memory.write(linear(child, TABLE), &table);
        pc.memory.write_u16(linear(child, LENGTH), USUAL_HANDLES);
        pc.memory
            .write_u32(linear(child, POINTER), far(child, TABLE));
    }

    pub(super) fn widen_table(&mut self, pc: &mut Pc, length: u16) -> Result<(), DosError> {
        let old = pc.memory.read_u16(linear(self.psp, LENGTH));
        if length > old {
            let mut table = pc.bytes(pc.follow(linear(self.psp, POINTER)), old.into());
            table.resize(length.into(), CLOSED);
            let segment = arena::allocate(&mut pc.memory, length.div_ceil(16), self.psp, 2)?;
            pc.memory.write(linear(segment, 0), &table);
            pc.memory.write_u16(linear(self.psp, LENGTH), length);
            pc.memory
                .write_u32(linear(self.psp, POINTER), far(segment, 0));
        }
        Ok(())
    }

    /// The device that a name stands for in every directory and with any extension.
    pub fn device(&self, name: Name) -> Option<Device> {
        match name.stem() {
            b"CON" => Some(Device::Console),
            b"AUX" | b"COM1" | b"COM2" | b"COM3" | b"COM4" => Some(Device::Serial),
            b"NUL" | b"PRN" | b"LPT1" | b"LPT2" | b"LPT3" => Some(Device::Null),
            _ => None,
        }
    }

    /// Opens a file or a device, and returns its handle.
    pub fn open(&mut self, pc: &mut Pc, text: &[u8], bits: u8, how: Disposition) -> Call<u16> {
        let mode = Mode::from_bits(bits)?;
        self.free_handle(pc)?;
        // A device's name may end in a colon.
        let bare = text.strip_suffix(b":").filter(|bare| bare.len() > 1);
        let path = self.directories.resolve(bare.unwrap_or(text))?;
        let open = match path.name().and_then(|name| self.device(name)) {
            Some(_) if !self.is_directory(&path.parent()) => Err(DosError::PathNotFound)?,
            Some(device) => Open::Device(device),
            None if text.is_empty() => Err(DosError::FileNotFound)?,
            None => match self.files.open(&path, mode, how) {
                Ok(file) => Open::file(file, Some(path), mode),
                // Waiting cannot help when the handle in the way is the program's own.
                Err(error) if self.table.on(&path).any(|own| own.mode.clashes_with(mode)) => {
                    return Err(CallError::Failed(error));
                }
                Err(error) => return Err(error.into()),
            },
        };
        Ok(self.adopt(pc, open, bits & 0x80 == 0)?)
    }

    /// Gives the running process a handle on something.
    pub fn adopt(&mut self, pc: &mut Pc, open: Open, inherited: bool) -> Result<u16, DosError> {
        let handle = self.free_handle(pc)?;
        let address = self.handle_address(pc, handle)?;
        pc.memory
            .write_u8(address, self.table.add(open, inherited)?);
        Ok(handle)
    }

    pub fn close(&mut self, pc: &mut Pc, handle: u16) -> Result<(), DosError> {
        let (index, slot) = self.slot(pc, handle)?;
        slot.handles -= 1;
        if slot.handles == 0 {
            self.table.slots[usize::from(index)] = None;
        }
        pc.memory.write_u8(self.handle_address(pc, handle)?, CLOSED);
        Ok(())
    }

    pub(super) fn close_all(&mut self, pc: &mut Pc) {
        for handle in 0..pc.memory.read_u16(linear(self.psp, LENGTH)) {
            // Most of them are not open.
            let _ = self.close(pc, handle);
        }
    }

    /// Makes `to`, or else a free handle, lead where `handle` does.
    pub fn duplicate(
        &mut self,
        pc: &mut Pc,
        handle: u16,
        to: Option<u16>,
    ) -> Result<u16, DosError> {
        let to = to.map_or_else(|| self.free_handle(pc), Ok)?;
        let address = self.handle_address(pc, to)?;
        let (index, slot) = self.slot(pc, handle)?;
        slot.handles = slot.handles.saturating_add(1);
        // It need not have been open.
        let _ = self.close(pc, to);
        pc.memory.write_u8(address, index);
        Ok(to)
    }

    pub fn read(&mut self, pc: &mut Pc, handle: u16, most: usize) -> Call<Vec<u8>> {
        match self.opened(pc, handle)? {
            Open::Device(_) if most == 0 => Ok(Vec::new()),
            Open::Device(Device::Console) => self.read_typed(pc, most),
            Open::Device(Device::Serial) => {
                let line = &mut pc.chips.line;
                if line.waiting() == 0 && line.has_carrier() {
                    return Err(BLOCKED);
                }
                pc.poll();
                Ok((0..most).map_while(|_| pc.chips.line.take()).collect())
            }
            Open::Device(_) => Ok(Vec::new()),
            Open::File(open) => {
                permit(open.mode.access.read)?;
                let mut bytes = vec![0; most];
                match open.file.read(open.position, &mut bytes) {
                    Ok(count) => bytes.truncate(count),
                    Err(error) => return Err(self.classify_refusal(pc, handle, error)),
                }
                open.advance(pc, bytes.len());
                Ok(bytes)
            }
        }
    }

    /// Writing nothing to a file makes it end at the present position.
    pub fn write(&mut self, pc: &mut Pc, handle: u16, bytes: &[u8]) -> Call<usize> {
        match self.opened(pc, handle)? {
            Open::Device(Device::Console) => pc.print(bytes),
            Open::Device(Device::Serial) => {
                let rest = bytes.get(self.table.sent..).unwrap_or_default();
                let sent = pc.chips.line.send(rest);
                if sent < rest.len() {
                    self.table.sent += sent;
                    return Err(BLOCKED);
                }
                self.table.sent = 0;
            }
            Open::Device(_) => {}
            Open::File(open) => {
                permit(open.mode.access.write)?;
                let written = match bytes {
                    [] => open.file.resize(open.position).map(|()| 0),
                    _ => open.file.write(open.position, bytes),
                };
                let count = match written {
                    Ok(count) => count,
                    Err(error) => return Err(self.classify_refusal(pc, handle, error)),
                };
                open.advance(pc, count);
                if let Some(stamp) = open.stamp {
                    open.file.set_modified(stamp)?;
                }
                return Ok(count);
            }
        }
        Ok(bytes.len())
    }

    /// A lock that another of this machine's handles holds will not go away by waiting.
    fn classify_refusal(&mut self, pc: &Pc, handle: u16, error: DosError) -> CallError {
        if let Ok(Open::File(open)) = self.opened(pc, handle)
            && let (Some(path), locks) = (open.path.clone(), open.locks)
            && self.table.on(&path).map(|own| own.locks).sum::<usize>() > locks
        {
            return CallError::Failed(error);
        }
        error.into()
    }

    /// The whole of a file, if it is no longer than `most`.
    pub fn contents(&self, path: &Path, most: u32) -> Result<Vec<u8>, DosError> {
        let mut file =
            (self.files).open(path, Mode::shared(Access::READ), Disposition::Existing)?;
        let size = Some(file.size()?).filter(|&size| size <= most);
        let mut bytes = vec![0; size.ok_or(DosError::NoMemory)? as usize];
        let count = file.read(0, &mut bytes)?;
        bytes.truncate(count);
        Ok(bytes)
    }
}

fn permit(allowed: bool) -> Result<(), DosError> {
    allowed.then_some(()).ok_or(DosError::AccessDenied)
}
