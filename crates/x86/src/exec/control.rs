//! Jumps, calls and returns.

use super::stack::Top;
use crate::cpu::Cpu;
use crate::op::{Break, Flow, Op};
use crate::operand::{Reg, Source, signed};
use crate::ram::Ram;
use crate::registers::CX;

/// Only a 32-bit operand can point past the end of the code segment.
#[inline(always)]
fn within_segment(target: u32) -> Flow<u16> {
    u16::try_from(target).map_err(|_| Break::Overrun)
}

#[inline(always)]
fn go(cpu: &mut Cpu, ip: u16) -> Flow {
    cpu.ip = ip;
    Err(Break::Jump)
}

#[inline(always)]
pub fn jump<const N: usize, S: Source>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let target = within_segment(S::get::<N>(cpu, ram, op)?)?;
    go(cpu, target)
}

#[inline(always)]
pub fn jump_if<const CONDITION: u8>(cpu: &mut Cpu, _: &mut Ram, op: &Op) -> Flow {
    if cpu.flags.meet(CONDITION) {
        go(cpu, within_segment(op.immediate)?)
    } else {
        Ok(())
    }
}

/// LOOPNE, LOOPE, LOOP or JCXZ, by its opcode.
#[inline(always)]
pub fn jump_on_count<const OPCODE: u8>(cpu: &mut Cpu, _: &mut Ram, op: &Op) -> Flow {
    let count = cpu.pointer(op, CX);
    let taken = match OPCODE {
        0xE0 => count != 1 && !cpu.flags.zero(),
        0xE1 => count != 1 && cpu.flags.zero(),
        0xE2 => count != 1,
        _ => count == 0,
    };
    let target = if taken {
        Some(within_segment(op.immediate)?)
    } else {
        None
    };
    if OPCODE != 0xE3 {
        cpu.advance(op, CX, -1);
    }
    target.map_or(Ok(()), |target| go(cpu, target))
}

#[inline(always)]
pub fn call<const N: usize, S: Source>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let target = within_segment(S::get::<N>(cpu, ram, op)?)?;
    cpu.push_value::<N>(ram, op.next.into())?;
    go(cpu, target)
}

/// A far jump or call. A direct one keeps its segment in the displacement.
#[inline(always)]
pub fn far<const CALL: bool, const DIRECT: bool, const N: usize>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let (offset, segment) = if DIRECT {
        (op.immediate, op.displacement)
    } else {
        cpu.load_pair::<N, 2>(ram, op)?
    };
    let target = within_segment(offset)?;
    if CALL {
        let mut top = Top(cpu.sp());
        top.push::<N>(cpu, ram, cpu.cs().into())?;
        top.push::<N>(cpu, ram, op.next.into())?;
        cpu.set_sp(top.0);
    }
    cpu.set_cs(segment as u16);
    go(cpu, target)
}

/// The immediate operand is the number of bytes of arguments to drop.
#[inline(always)]
pub fn ret<const FAR: bool, const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let mut top = Top(cpu.sp());
    let target = within_segment(top.pop::<N>(cpu, ram)?)?;
    if FAR {
        let segment = top.pop::<N>(cpu, ram)?;
        cpu.set_cs(segment as u16);
    }
    cpu.set_sp(top.0.wrapping_add(op.immediate as u16));
    go(cpu, target)
}

pub fn iret<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, _: &Op) -> Flow {
    let mut top = Top(cpu.sp());
    let target = within_segment(top.pop::<N>(cpu, ram)?)?;
    let segment = top.pop::<N>(cpu, ram)?;
    let flags = top.pop::<N>(cpu, ram)?;
    cpu.set_sp(top.0);
    cpu.set_flags(flags as u16);
    cpu.set_cs(segment as u16);
    cpu.ip = target;
    Err(Break::NewFlags)
}

pub fn interrupt_on_overflow(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    if cpu.flags.overflow {
        Err(Break::Interrupt)
    } else {
        Ok(())
    }
}

pub fn bound<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let (lowest, highest) = cpu.load_pair::<N, N>(ram, op)?;
    let index = signed::<N>(Reg::get::<N>(cpu, ram, op)?);
    if (signed::<N>(lowest)..=signed::<N>(highest)).contains(&index) {
        Ok(())
    } else {
        Err(Break::OutOfBounds)
    }
}
