//! The table in each PSP that leads from a handle to an open file.

use x86::linear;

use super::open_files::{CLOSED, Slot};
use super::{Device, Kernel, Open, arena};
use crate::files::DosError;
use crate::pc::{Pc, far};

const USUAL_HANDLES: u16 = 20;
/// The places in a PSP of its own table, of the table's length and of the pointer to it.
const TABLE: u16 = 0x18;
const LENGTH: u16 = 0x32;
const POINTER: u16 = 0x34;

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

    pub(super) fn free_handle(&self, pc: &Pc) -> Result<u16, DosError> {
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
}
