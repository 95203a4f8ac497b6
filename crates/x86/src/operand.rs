//! Where instructions find their operands.
//!
//! Throughout the crate, `N` is the width of an operand in bytes, and its value is the low bits of
//! a `u32`. Widths and kinds of operand are generic, so a handler never has to ask what they are.

use crate::cpu::Cpu;
use crate::memory::linear;
use crate::op::{Addressing, Break, Flow, Op};
use crate::ram::Ram;
use crate::registers::SS;

#[inline(always)]
pub const fn bits<const N: usize>() -> u32 {
    8 * N as u32
}

#[inline(always)]
pub const fn mask<const N: usize>() -> u32 {
    u32::MAX >> (32 - bits::<N>())
}

#[inline(always)]
pub const fn signed<const N: usize>(value: u32) -> i32 {
    (value << (32 - bits::<N>())) as i32 >> (32 - bits::<N>())
}

#[inline(always)]
pub const fn top_bit<const N: usize>(value: u32) -> bool {
    signed::<N>(value) < 0
}

impl Cpu {
    /// The offset that the instruction's memory operand has within its segment.
    #[inline(always)]
    pub(crate) fn offset(&self, op: &Op) -> u32 {
        if op.addressing == Addressing::Narrow {
            let sum = self.registers.get::<2>(op.base) + self.registers.get::<2>(op.index);
            return sum.wrapping_add(op.displacement) & 0xFFFF;
        }
        std::hint::cold_path();
        let index = self
            .registers
            .get::<4>(op.index)
            .wrapping_mul(op.addressing as u32);
        self.registers
            .get::<4>(op.base)
            .wrapping_add(index)
            .wrapping_add(op.displacement)
    }

    /// The linear address of `length` bytes, which must all lie within their segment.
    #[inline(always)]
    pub(crate) fn locate(&self, segment: u8, offset: u32, length: usize) -> Flow<u32> {
        if offset > 0x1_0000 - length as u32 {
            std::hint::cold_path();
            return Err(if segment == SS {
                Break::StackOverrun
            } else {
                Break::Overrun
            });
        }
        Ok(linear(self.segment(segment), offset as u16))
    }

    #[inline(always)]
    pub(crate) fn load<const N: usize>(&self, ram: &Ram, segment: u8, offset: u32) -> Flow<u32> {
        Ok(ram.read::<N>(self.locate(segment, offset, N)?))
    }

    #[inline(always)]
    pub(crate) fn store<const N: usize>(
        &self,
        ram: &mut Ram,
        segment: u8,
        offset: u32,
        value: u32,
    ) -> Flow {
        ram.write::<N>(self.locate(segment, offset, N)?, value);
        Ok(())
    }

    /// Reads a memory operand that is `N` bytes followed by `M`, such as a far pointer.
    #[inline(always)]
    pub(crate) fn load_pair<const N: usize, const M: usize>(
        &self,
        ram: &Ram,
        op: &Op,
    ) -> Flow<(u32, u32)> {
        let offset = self.offset(op);
        let first = self.load::<N>(ram, op.segment, offset)?;
        let second = op.wrap(offset + N as u32);
        Ok((first, self.load::<M>(ram, op.segment, second)?))
    }

    /// Reads a register at the width of the instruction's addresses.
    #[inline(always)]
    pub(crate) fn pointer(&self, op: &Op, number: u8) -> u32 {
        match op.addressing {
            Addressing::Narrow => self.registers.get::<2>(number),
            _ => self.registers.get::<4>(number),
        }
    }

    /// Adds to a register at the width of the instruction's addresses.
    #[inline(always)]
    pub(crate) fn advance(&mut self, op: &Op, number: u8, step: i32) {
        let value = self.pointer(op, number).wrapping_add_signed(step);
        match op.addressing {
            Addressing::Narrow => self.registers.set::<2>(number, value),
            _ => self.registers.set::<4>(number, value),
        }
    }
}

impl Op {
    /// Cuts an offset to the width of the instruction's addresses.
    #[inline(always)]
    pub fn wrap(&self, offset: u32) -> u32 {
        match self.addressing {
            Addressing::Narrow => offset & 0xFFFF,
            _ => offset,
        }
    }
}

/// An operand that can be read.
pub trait Source {
    fn get<const N: usize>(cpu: &Cpu, ram: &Ram, op: &Op) -> Flow<u32>;
}

/// An operand that can also be written. A write cannot fail where a read has succeeded.
pub trait Place: Source {
    const IN_MEMORY: bool = false;

    fn set<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op, value: u32) -> Flow;
}

/// The immediate operand.
pub struct Imm;
/// The register that the opcode or the middle field of the ModR/M byte names.
pub struct Reg;
/// The ModR/M operand, when it is a register.
pub struct Rm;
/// The ModR/M operand, when it is in memory.
pub struct Mem;
/// CL, as the count of a shift.
pub struct Cl;

impl Source for Imm {
    #[inline(always)]
    fn get<const N: usize>(_: &Cpu, _: &Ram, op: &Op) -> Flow<u32> {
        Ok(op.immediate & mask::<N>())
    }
}

impl Source for Cl {
    #[inline(always)]
    fn get<const N: usize>(cpu: &Cpu, _: &Ram, _: &Op) -> Flow<u32> {
        Ok(cpu.cl().into())
    }
}

macro_rules! register_operand {
    ($type:ty, $field:ident) => {
        impl Source for $type {
            #[inline(always)]
            fn get<const N: usize>(cpu: &Cpu, _: &Ram, op: &Op) -> Flow<u32> {
                Ok(cpu.registers.get::<N>(op.$field))
            }
        }

        impl Place for $type {
            #[inline(always)]
            fn set<const N: usize>(cpu: &mut Cpu, _: &mut Ram, op: &Op, value: u32) -> Flow {
                cpu.registers.set::<N>(op.$field, value);
                Ok(())
            }
        }
    };
}
register_operand!(Reg, register);
register_operand!(Rm, base);

impl Source for Mem {
    #[inline(always)]
    fn get<const N: usize>(cpu: &Cpu, ram: &Ram, op: &Op) -> Flow<u32> {
        cpu.load::<N>(ram, op.segment, cpu.offset(op))
    }
}

impl Place for Mem {
    const IN_MEMORY: bool = true;

    #[inline(always)]
    fn set<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op, value: u32) -> Flow {
        cpu.store::<N>(ram, op.segment, cpu.offset(op), value)
    }
}
