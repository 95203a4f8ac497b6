//! The registers that prepare for protected mode, as far as real mode can reach them.

use crate::cpu::{Cpu, Model};
use crate::op::{Break, Flow, Op};
use crate::operand::{Place, Rm, Source};
use crate::ram::Ram;

const PROTECTION: u32 = 1;
const MONITOR_COPROCESSOR: u32 = 2;
const EMULATE_COPROCESSOR: u32 = 4;
const TASK_SWITCHED: u32 = 8;
/// The coprocessor, if there is one, is a 387.
const EXTENSION_TYPE: u32 = 0x10;
const PAGING: u32 = 1 << 31;

const INTERRUPT_TABLE: usize = 1;

#[derive(Clone, Copy, Debug)]
struct Table {
    limit: u16,
    base: u32,
}

#[derive(Clone, Debug)]
pub struct SystemRegisters {
    /// The control, debug and test registers. Apart from CR0 they only keep what they are given.
    special: [[u32; 8]; 3],
    /// The global descriptor table and the interrupt table.
    tables: [Table; 2],
}

impl SystemRegisters {
    pub fn new() -> Self {
        let mut special = [[0; 8]; 3];
        special[0][0] = EXTENSION_TYPE;
        Self {
            special,
            tables: [
                Table {
                    limit: 0xFFFF,
                    base: 0,
                },
                Table {
                    limit: 0x3FF,
                    base: 0,
                },
            ],
        }
    }

    #[inline(always)]
    fn cr0(&self) -> u32 {
        self.special[0][0]
    }

    fn set_cr0(&mut self, value: u32) -> Flow {
        if value & (PROTECTION | PAGING) != 0 {
            return Err(Break::ProtectedMode);
        }
        self.special[0][0] = value & 0x1F;
        Ok(())
    }

    pub fn vector_address(&self, vector: u8) -> u32 {
        self.tables[INTERRUPT_TABLE]
            .base
            .wrapping_add(u32::from(vector) * 4)
    }

    /// Fails if the program has asked to serve the coprocessor's instructions itself.
    #[inline(always)]
    pub fn allow_coprocessor(&self) -> Flow {
        if self.cr0() & (EMULATE_COPROCESSOR | TASK_SWITCHED) == 0 {
            Ok(())
        } else {
            Err(Break::NoCoprocessor)
        }
    }
}

#[inline(always)]
pub fn wait(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    let both = MONITOR_COPROCESSOR | TASK_SWITCHED;
    if cpu.system.cr0() & both == both {
        Err(Break::NoCoprocessor)
    } else {
        Ok(())
    }
}

pub fn smsw<const N: usize, D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let unused = if cpu.model == Model::I286 { 0xFFF0 } else { 0 };
    let word = cpu.system.cr0() | unused;
    D::set::<N>(cpu, ram, op, word)
}

pub fn lmsw<S: Source>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let word = S::get::<2>(cpu, ram, op)?;
    cpu.system.set_cr0(cpu.system.cr0() & !15 | word & 15)
}

pub fn clts(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    cpu.system.set_cr0(cpu.system.cr0() & !TASK_SWITCHED)
}

/// SGDT or SIDT. The last byte is another way in which programs tell the two models apart.
pub fn store_table(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let table = cpu.system.tables[usize::from(op.register & 1)];
    let unused = if cpu.model == Model::I286 {
        0xFF00_0000
    } else {
        0
    };
    let address = cpu.locate(op.segment, cpu.offset(op), 6)?;
    ram.write::<2>(address, table.limit.into());
    ram.write::<4>(address + 2, table.base | unused);
    Ok(())
}

/// LGDT or LIDT.
pub fn load_table<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let (limit, base) = cpu.load_pair::<2, 4>(ram, op)?;
    let base = if N == 2 { base & 0xFF_FFFF } else { base };
    cpu.system.tables[usize::from(op.register & 1)] = Table {
        limit: limit as u16,
        base,
    };
    Ok(())
}

/// A move to or from a control, debug or test register. The immediate operand is the opcode.
pub fn move_special(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let (bank, number) = match (op.immediate & 5, usize::from(op.register)) {
        (0, number @ (0 | 2 | 3)) => (0, number),
        (1, number) => (1, number),
        (4, number @ (6 | 7)) => (2, number),
        _ => return Err(Break::InvalidOpcode),
    };
    if op.immediate & 2 == 0 {
        let value = cpu.system.special[bank][number];
        return Rm::set::<4>(cpu, ram, op, value);
    }
    let value = Rm::get::<4>(cpu, ram, op)?;
    if (bank, number) == (0, 0) {
        return cpu.system.set_cr0(value);
    }
    cpu.system.special[bank][number] = value;
    Ok(())
}
