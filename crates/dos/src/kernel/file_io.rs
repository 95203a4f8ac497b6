//! Opening, reading and writing files and devices.

use super::{BLOCKED, Call, CallError, Device, Kernel, Open};
use crate::files::{Access, Disposition, DosError, Mode, Name, Path};
use crate::pc::Pc;

/// An interrupt handler may write while the program that it interrupted is waiting to.
const MOST_WAITING_WRITES: usize = 8;

impl Kernel {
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
        // Access 4 is reserved. LORD uses it to read, and its set-up program to write as well.
        if bits & 7 == 4 {
            let both = self.open(pc, text, bits & !7 | 2, how);
            return both.or_else(|_| self.open(pc, text, bits & !7, how));
        }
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
                Err(error)
                    if self.table.on(self.id_of(&path)).any(|own| {
                        own.mode.clashes_with(mode)
                            || (error == DosError::LockViolation && own.locks > 0)
                    }) =>
                {
                    return Err(CallError::Failed(error));
                }
                Err(error) => return Err(error.into()),
            },
        };
        Ok(self.adopt(pc, open, bits & 0x80 == 0)?)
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

    /// Writes for a program. While the line is full the call waits, and later goes on.
    pub(super) fn write(&mut self, pc: &mut Pc, handle: u16, bytes: &[u8]) -> Call<usize> {
        if !matches!(self.opened(pc, handle)?, Open::Device(Device::Serial)) {
            return self.write_part(pc, handle, bytes);
        }
        let frame = pc.frame();
        let earlier = self.partly_sent.iter().position(|write| write.0 == frame);
        let mut sent = earlier.map_or(0, |at| self.partly_sent.remove(at).1);
        sent += pc.chips.line.send(bytes.get(sent..).unwrap_or_default());
        if sent < bytes.len() {
            self.partly_sent.insert(0, (frame, sent));
            self.partly_sent.truncate(MOST_WAITING_WRITES);
            return Err(BLOCKED);
        }
        Ok(bytes.len())
    }

    /// Writes as much as there is room for, and waits only if the line has none at all.
    /// Writing nothing to a file makes it end at the present position.
    pub fn write_part(&mut self, pc: &mut Pc, handle: u16, bytes: &[u8]) -> Call<usize> {
        match self.opened(pc, handle)? {
            Open::Device(Device::Console) => pc.print(bytes),
            Open::Device(Device::Serial) if pc.chips.line.send_room() == 0 => return Err(BLOCKED),
            Open::Device(Device::Serial) => return Ok(pc.chips.line.send(bytes)),
            Open::Device(_) => {}
            Open::File(open) => {
                permit(open.mode.access.write)?;
                let written = match bytes {
                    _ if open.appends => open.file.append(bytes),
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
            && let (id, locks) = (open.id, open.locks)
            && self.table.on(id).map(|own| own.locks).sum::<usize>() > locks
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
