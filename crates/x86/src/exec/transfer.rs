//! Moves and conversions.

use crate::cpu::Cpu;
use crate::op::{Break, Flow, Op};
use crate::operand::{Place, Reg, Source, signed};
use crate::ram::Ram;
use crate::registers::{AX, BX, DX, SS};

#[inline(always)]
pub fn nop(_: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    Ok(())
}

#[inline(always)]
pub fn mov<const N: usize, D: Place, S: Source>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = S::get::<N>(cpu, ram, op)?;
    D::set::<N>(cpu, ram, op, value)
}

/// MOVSX or MOVZX, from `M` bytes to `N`.
#[inline(always)]
pub fn extend<const SIGNED: bool, const M: usize, const N: usize, S: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let value = S::get::<M>(cpu, ram, op)?;
    Reg::set::<N>(
        cpu,
        ram,
        op,
        if SIGNED {
            signed::<M>(value) as u32
        } else {
            value
        },
    )
}

#[inline(always)]
pub fn xchg<const N: usize, D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let (first, second) = (D::get::<N>(cpu, ram, op)?, Reg::get::<N>(cpu, ram, op)?);
    D::set::<N>(cpu, ram, op, second)?;
    Reg::set::<N>(cpu, ram, op, first)
}

#[inline(always)]
pub fn lea<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let offset = cpu.offset(op);
    Reg::set::<N>(cpu, ram, op, offset)
}

#[inline(always)]
pub fn store_segment<const N: usize, D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = cpu.segment(op.register);
    D::set::<N>(cpu, ram, op, value.into())
}

#[inline(always)]
pub fn load_segment<S: Source>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = S::get::<2>(cpu, ram, op)?;
    cpu.set_segment(op.register, value as u16);
    if op.register == SS {
        Err(Break::StackSegmentLoaded)
    } else {
        Ok(())
    }
}

/// LDS and its kind. The immediate operand is the number of the segment register.
#[inline(always)]
pub fn load_pointer<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let (offset, segment) = cpu.load_pair::<N, 2>(ram, op)?;
    cpu.set_segment(op.immediate as u8, segment as u16);
    Reg::set::<N>(cpu, ram, op, offset)
}

/// CWD or CDQ.
#[inline(always)]
pub fn spread_sign<const N: usize>(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    let sign = signed::<N>(cpu.registers.get::<N>(AX)) >> 31;
    cpu.registers.set::<N>(DX, sign as u32);
    Ok(())
}

#[inline(always)]
pub fn xlat(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let offset = op.wrap(cpu.pointer(op, BX).wrapping_add(cpu.al().into()));
    let value = cpu.load::<1>(ram, op.segment, offset)?;
    cpu.set_al(value as u8);
    Ok(())
}

pub fn lahf(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    cpu.set_ah(cpu.flags() as u8);
    Ok(())
}

pub fn sahf(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    cpu.flags.set_low_byte(cpu.ah());
    Ok(())
}

/// An undocumented instruction that fills AL with the carry.
pub fn salc(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    cpu.set_al(if cpu.flags.carry { 0xFF } else { 0 });
    Ok(())
}

/// One of the instructions from CMC to STD, by its opcode.
#[inline(always)]
pub fn change_flag<const OPCODE: u8>(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    let flags = &mut cpu.flags;
    match OPCODE {
        0xF5 => flags.carry = !flags.carry,
        0xF8 | 0xF9 => flags.carry = OPCODE == 0xF9,
        0xFA => flags.interrupt = false,
        0xFB if flags.interrupt => {}
        0xFB => {
            flags.interrupt = true;
            return Err(Break::InterruptsEnabled);
        }
        _ => flags.direction = OPCODE == 0xFD,
    }
    Ok(())
}
