//! The calls of INT 21 that open and use handles.

use super::{Call, CallError, Device, Kernel, Open, stamp, unknown_subfunction};
use crate::files::{Disposition, DosError};
use crate::pc::Pc;

const READ_AND_WRITE: u8 = 2;
/// The bit by which a device passes bytes on as they come.
const RAW: u8 = 0x20;

impl Kernel {
    pub(super) fn handle_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        let (handle, count) = (pc.cpu.bx(), usize::from(pc.cpu.cx()));
        let name = |pc: &Pc| pc.string(pc.ds_dx(), 0, 128);
        let answer = match function {
            0x3C => self.open(pc, &name(pc), READ_AND_WRITE, Disposition::Replace)?,
            0x3D => self.open(pc, &name(pc), pc.cpu.al(), Disposition::Existing)?,
            0x5B => self.open(pc, &name(pc), READ_AND_WRITE, Disposition::New)?,
            0x5A => self.create_temporary(pc, name(pc))?,
            0x6C => self.open_extended(pc)?,
            0x3E => return Ok(self.close(pc, handle)?),
            0x3F => {
                let bytes = self.read(pc, handle, count)?;
                pc.memory.write(pc.ds_dx(), &bytes);
                bytes.len() as u16
            }
            0x40 => self.write(pc, handle, &pc.bytes(pc.ds_dx(), count))? as u16,
            0x42 => return self.seek(pc),
            0x44 => return self.control(pc),
            0x45 => self.duplicate(pc, handle, None)?,
            0x46 => self.duplicate(pc, handle, Some(pc.cpu.cx()))?,
            0x57 => return self.time_of_file(pc),
            0x5C => return self.lock(pc),
            0x67 => return Ok(self.widen_table(pc, handle)?),
            _ => return self.commit(pc),
        };
        pc.cpu.set_ax(answer);
        Ok(())
    }

    fn commit(&mut self, pc: &Pc) -> Call {
        if let Open::File(open) = self.opened(pc, pc.cpu.bx())? {
            open.file.commit()?;
        }
        Ok(())
    }

    fn create_temporary(&mut self, pc: &mut Pc, mut folder: Vec<u8>) -> Call<u16> {
        if !matches!(folder.last(), None | Some(b'\\' | b'/' | b':')) {
            folder.push(b'\\');
        }
        let first = pc.date_and_time().and_utc().timestamp_millis() as u32;
        for number in (0..256).map(|step| first.wrapping_add(step)) {
            let path = [&folder, format!("{number:08X}").as_bytes()].concat();
            let opened = self.open(pc, &path, READ_AND_WRITE, Disposition::New);
            if opened != Err(DosError::FileExists.into()) {
                return opened.inspect(|_| pc.put_string(pc.ds_dx(), &path));
            }
        }
        Err(DosError::AccessDenied.into())
    }

    fn open_extended(&mut self, pc: &mut Pc) -> Call<u16> {
        let text = pc.string(pc.ds_si(), 0, 128);
        let exists = self.find(&self.directories.resolve(&text)?).is_ok();
        let (how, action) = match (pc.cpu.dl(), exists) {
            (0x01, _) | (0x02, false) => (Disposition::Existing, 1),
            (0x11, true) => (Disposition::Either, 1),
            (0x11, false) => (Disposition::Either, 2),
            (0x10, _) => (Disposition::New, 2),
            (0x12, false) => (Disposition::Replace, 2),
            (0x02 | 0x12, true) => (Disposition::Replace, 3),
            _ => return Err(DosError::InvalidFunction.into()),
        };
        let handle = self.open(pc, &text, pc.cpu.bl(), how)?;
        pc.cpu.set_cx(action);
        Ok(handle)
    }

    fn seek(&mut self, pc: &mut Pc) -> Call {
        let mut position = 0;
        if let Open::File(open) = self.opened(pc, pc.cpu.bx())? {
            let origin = match pc.cpu.al() {
                0 => 0,
                1 => open.position,
                2 => open.file.size()?,
                _ => return Err(DosError::InvalidFunction.into()),
            };
            position = origin.wrapping_add(pc.cx_dx());
            open.position = position;
        }
        pc.set_dx_ax(position);
        Ok(())
    }

    fn time_of_file(&mut self, pc: &mut Pc) -> Call {
        let time = match (self.opened(pc, pc.cpu.bx())?, pc.cpu.al()) {
            (Open::File(open), 0) => open.file.modified()?,
            (Open::Device(_), 0) => pc.date_and_time(),
            (Open::File(open), 1) => {
                // DOS takes any bits at all, so a time that the host cannot keep is no error.
                let time = stamp::unpack(pc.cpu.dx(), pc.cpu.cx());
                open.stamp = time.filter(|&time| open.file.set_modified(time).is_ok());
                return Ok(());
            }
            (Open::Device(_), 1) => return Ok(()),
            _ => return Err(unknown_subfunction(pc)),
        };
        let (date, time) = stamp::pack(time);
        pc.cpu.set_dx(date);
        pc.cpu.set_cx(time);
        Ok(())
    }

    /// A refusal comes at once, since a program that locks also knows how to try again.
    fn lock(&mut self, pc: &mut Pc) -> Call {
        let Open::File(open) = self.opened(pc, pc.cpu.bx())? else {
            return Err(DosError::InvalidFunction.into());
        };
        let length = u32::from(pc.cpu.si()) << 16 | u32::from(pc.cpu.di());
        let changed = match pc.cpu.al() {
            0 => open.file.lock(pc.cx_dx(), length).map(|()| open.locks += 1),
            1 => open
                .file
                .unlock(pc.cx_dx(), length)
                .map(|()| open.locks -= 1),
            _ => Err(DosError::InvalidFunction),
        };
        changed
            .inspect_err(|_| pc.give_way())
            .map_err(CallError::Failed)
    }

    /// Whether a read would return something at once.
    pub(super) fn is_ready(&mut self, pc: &mut Pc, handle: u16) -> Result<bool, DosError> {
        pc.poll();
        Ok(match self.opened(pc, handle)? {
            Open::Device(Device::Console) => self.console.is_ready(pc),
            Open::Device(Device::Serial) => pc.chips.line.waiting() > 0,
            Open::Device(_) => false,
            Open::File(open) => open.position < open.file.size()?,
        })
    }

    fn control(&mut self, pc: &mut Pc) -> Call {
        let handle = pc.cpu.bx();
        match pc.cpu.al() {
            0x00 | 0x0A => {
                let word = match self.opened(pc, handle)? {
                    Open::Device(Device::Console) => 0x80D3,
                    Open::Device(Device::Null) => 0x8084,
                    Open::Device(_) => 0x80C0,
                    Open::File(open) => open
                        .opened_as
                        .as_ref()
                        .map_or(2, |p| p.drive.index().into()),
                };
                // The top bit of the second call's answer would say that the file is remote.
                let word = if pc.cpu.al() == 0 {
                    word
                } else {
                    word & 0x7FFF
                };
                pc.cpu.set_ax(word);
                pc.cpu.set_dx(word);
            }
            // The serial port is always raw, and the console always reads by lines.
            0x01 => match self.opened(pc, handle)? {
                Open::Device(Device::Console) if pc.cpu.dl() & RAW != 0 => {
                    pc.log_missing_subfunction(0x21)
                }
                Open::Device(_) => {}
                Open::File(_) => return Err(DosError::InvalidFunction.into()),
            },
            0x06 => {
                let ready = self.is_ready(pc, handle)?;
                pc.cpu.set_al(if ready { 0xFF } else { 0 });
            }
            0x07 => pc.cpu.set_al(self.opened(pc, handle).map(|_| 0xFF)?),
            0x08 => pc.cpu.set_ax(self.numbered_drive(pc.cpu.bl()).map(|_| 1)?),
            0x09 => pc
                .cpu
                .set_dx(self.numbered_drive(pc.cpu.bl()).map(|_| 0x0802)?),
            // This would set how often SHARE tries again, which is a matter of time here.
            0x0B => {}
            0x0E | 0x0F => pc.cpu.set_al(self.numbered_drive(pc.cpu.bl()).map(|_| 0)?),
            _ => return Err(unknown_subfunction(pc)),
        }
        Ok(())
    }
}
