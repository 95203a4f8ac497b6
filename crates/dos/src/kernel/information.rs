//! The calls that ask DOS about itself, and the answer to those that it does not have.

use x86::linear;

use super::{Call, Kernel, arena, unknown_subfunction};
use crate::files::{DosError, Drive};
use crate::pc::{Pc, far};

/// The segment of DOS's own data, and the places of what programs may look at there.
const DATA: u16 = 0x0070;
const LISTS: u16 = 0x0026;
const IN_DOS: u16 = 0x0101;
const NO_DOUBLE_BYTES: u16 = 0x0110;
const VERSION: u16 = 0x0005;

pub fn install(pc: &mut Pc) {
    pc.memory.write_u16(linear(DATA, LISTS - 2), arena::FIRST);
    // The chains of drives, files and devices are empty, as they are not kept in this memory.
    pc.memory.write(linear(DATA, LISTS), &[0xFF; 0x26]);
    pc.memory.write(linear(DATA, LISTS + 0x20), &[4, 26]);
    pc.memory
        .write(linear(DATA, LISTS + 0x26), b"\x04\x80\0\0\0\0NUL     ");
}

impl Kernel {
    pub(super) fn information_call(&mut self, pc: &mut Pc, function: u8) -> Call {
        let vector = u32::from(pc.cpu.al()) * 4;
        let cpu = &mut pc.cpu;
        match (function, cpu.al()) {
            // Nothing is buffered, so there is nothing to flush.
            (0x0D, _) => {}
            (0x25, _) => pc.memory.write_u32(vector, far(cpu.ds(), cpu.dx())),
            (0x35, _) => pc.set_es_bx(pc.memory.read_u16(vector + 2), pc.memory.read_u16(vector)),
            (0x2E, on) => self.verifies = on & 1 != 0,
            (0x54, _) => cpu.set_al(self.verifies.into()),
            (0x30, _) => {
                cpu.set_ax(VERSION);
                cpu.set_bx(0xFF00);
                cpu.set_cx(0);
            }
            (0x33, 0) => cpu.set_dl(self.checks_break.into()),
            (0x33, 1) => self.checks_break = cpu.dl() & 1 != 0,
            (0x33, 5) => cpu.set_dl(Drive::C.index() + 1),
            (0x33, 6) => {
                cpu.set_bx(VERSION);
                cpu.set_dx(0);
            }
            (0x34, _) => pc.set_es_bx(DATA, IN_DOS),
            (0x37, 0) => {
                cpu.set_al(0);
                cpu.set_dl(b'/');
            }
            (0x52, _) => pc.set_es_bx(DATA, LISTS),
            (0x59, _) => self.last_error(pc),
            (0x5D, 6) => {
                cpu.set_ds(DATA);
                cpu.set_si(IN_DOS - 1);
                cpu.set_cx(2);
                cpu.set_dx(2);
            }
            (0x63, 0) => {
                cpu.set_ds(DATA);
                cpu.set_si(NO_DOUBLE_BYTES);
            }
            // Doors look for DoubleDOS and NetWare here, and DOS's own answer denies both.
            (0xDC | 0xE4 | 0xF4, _) => cpu.set_al(0),
            (0xEE, _) => pc.give_way(),
            (0x33 | 0x37 | 0x1B | 0x1C | 0x1F | 0x32, _) => {
                pc.log_missing_subfunction(0x21);
                pc.cpu.set_al(0xFF);
            }
            (0x38..=0x6C, _) => return Err(unknown_subfunction(pc)),
            _ => {
                pc.log_missing_function(0x21);
                pc.cpu.set_al(0);
                // Programs that ask for long names need not set the carry flag first.
                if function == 0x71 {
                    pc.return_carry(true);
                }
            }
        }
        Ok(())
    }

    fn last_error(&self, pc: &mut Pc) {
        // The class of the error, what to do about it, and where it lies.
        let (class, action, place) = match self.error {
            None => (0, 0, 0),
            Some(error) if error.is_conflict() => (10, 2, 2),
            Some(DosError::FileNotFound | DosError::PathNotFound | DosError::NoMoreFiles) => {
                (8, 3, 2)
            }
            Some(DosError::FileExists) => (12, 3, 2),
            Some(DosError::AccessDenied) => (3, 3, 2),
            Some(DosError::NoMemory | DosError::TooManyFiles) => (1, 4, 1),
            Some(_) => (7, 4, 1),
        };
        pc.cpu.set_ax(self.error.map_or(0, |error| error as u16));
        pc.cpu.set_bx(u16::from_be_bytes([class, action]));
        pc.cpu.set_ch(place);
    }
}
