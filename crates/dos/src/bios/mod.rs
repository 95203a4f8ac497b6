//! The BIOS, and the FOSSIL driver that a BBS would have loaded.

mod fossil;
pub mod keyboard;
mod rom;
mod system;
mod video;

pub use rom::{DELAY, FAR_RETURN, RESTART, ROM, SHELL_NEXT, SHELL_START};
pub use system::TICKS;

use crate::pc::{NextStep, Pc};
use fossil::Fossil;
use system::System;

pub struct Bios {
    system: System,
    fossil: Fossil,
}

impl Bios {
    /// Fills in the vectors, the ROM and the BIOS's data.
    pub fn install(pc: &mut Pc) -> Self {
        rom::install(&mut pc.memory);
        video::install(&mut pc.memory);
        keyboard::install(&mut pc.memory);
        Self {
            system: System::install(pc),
            fossil: Fossil::default(),
        }
    }

    pub fn serve(&mut self, pc: &mut Pc, vector: u8) -> NextStep {
        match vector {
            0x00 => return crash(pc, "a division overflowed"),
            0x06 => return crash(pc, "an instruction is invalid"),
            0x0C | 0x0D => return crash(pc, "an access ran past the end of a segment"),
            0x08 => self.system.tick(pc),
            0x09 => keyboard::interrupt(pc),
            0x10 => video::serve(pc),
            0x11 => pc.cpu.set_ax(pc.memory.read_u16(system::EQUIPMENT)),
            0x12 => pc.cpu.set_ax(pc.memory.read_u16(system::KILOBYTES)),
            0x14 => return self.fossil.serve(pc),
            0x15 => return self.system.serve(pc),
            0x16 => return keyboard::serve(pc),
            // There is no printer, so it times out.
            0x17 => pc.cpu.set_ah(0x01),
            0x18 | RESTART => return NextStep::Restart,
            0x1A => system::time(pc),
            // A reset that leaves AX zero says that there is no mouse.
            0x33 if pc.cpu.ax() == 0x21 => pc.cpu.set_ax(0),
            0x33 => {}
            // There is no expanded memory, so none of its functions is defined.
            0x67 => pc.cpu.set_ah(0x84),
            0x13 | 0x25 | 0x26 => {
                pc.log_missing_function(vector);
                pc.cpu.set_ah(0x01);
                pc.cpu.set_carry(true);
                if vector == 0x13 {
                    pc.return_carry(true);
                }
            }
            _ => pc.log_missing_function(vector),
        }
        NextStep::Continue
    }
}

fn crash(pc: &Pc, cause: &str) -> NextStep {
    let at = pc.memory.read_u32(pc.frame());
    NextStep::Crash(format!("{cause} at {:04X}:{:04X}", at >> 16, at & 0xFFFF))
}
