//! Pushes, pops and stack frames. In real mode the stack pointer is always SP, never ESP.

use crate::cpu::{Cpu, Model};
use crate::op::{Break, Flow, Op};
use crate::operand::{Place, Source};
use crate::ram::Ram;
use crate::registers::{BP, SP, SS};

/// A stack pointer that is not put back in SP until the instruction can no longer fault.
pub struct Top(pub u16);

impl Top {
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, cpu: &Cpu, ram: &mut Ram, value: u32) -> Flow {
        self.0 = self.0.wrapping_sub(N as u16);
        cpu.store::<N>(ram, SS, self.0.into(), value)
    }

    #[inline(always)]
    pub fn pop<const N: usize>(&mut self, cpu: &Cpu, ram: &Ram) -> Flow<u32> {
        let value = cpu.load::<N>(ram, SS, self.0.into())?;
        self.0 = self.0.wrapping_add(N as u16);
        Ok(value)
    }
}

impl Cpu {
    #[inline(always)]
    pub(crate) fn push_value<const N: usize>(&mut self, ram: &mut Ram, value: u32) -> Flow {
        let mut top = Top(self.sp());
        top.push::<N>(self, ram, value)?;
        self.set_sp(top.0);
        Ok(())
    }

    #[inline(always)]
    fn pop_value<const N: usize>(&mut self, ram: &Ram) -> Flow<u32> {
        let mut top = Top(self.sp());
        let value = top.pop::<N>(self, ram)?;
        self.set_sp(top.0);
        Ok(value)
    }
}

#[inline(always)]
pub fn push<const N: usize, S: Source>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = S::get::<N>(cpu, ram, op)?;
    cpu.push_value::<N>(ram, value)
}

/// The destination's address is worked out after the pop, which matters if it is based on ESP.
#[inline(always)]
pub fn pop<const N: usize, D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let before = cpu.sp();
    let value = cpu.pop_value::<N>(ram)?;
    D::set::<N>(cpu, ram, op, value).inspect_err(|_| {
        // A 286 does not undo the pop.
        if cpu.model == Model::I386 {
            cpu.set_sp(before);
        }
    })
}

#[inline(always)]
pub fn push_segment<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    cpu.push_value::<N>(ram, cpu.segment(op.register).into())
}

#[inline(always)]
pub fn pop_segment<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = cpu.pop_value::<N>(ram)?;
    cpu.set_segment(op.register, value as u16);
    if op.register == SS {
        Err(Break::StackSegmentLoaded)
    } else {
        Ok(())
    }
}

pub fn pushf<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, _: &Op) -> Flow {
    cpu.push_value::<N>(ram, cpu.flags().into())
}

/// No bit of the upper half can be set, which is how programs tell a 386 from a 486.
pub fn popf<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let word = cpu.pop_value::<N>(ram)?;
    cpu.set_flags(word as u16);
    cpu.ip = op.next;
    Err(Break::NewFlags)
}

pub fn pusha<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, _: &Op) -> Flow {
    // Nothing is written unless all eight fit.
    for slot in 1..=8 {
        cpu.locate(SS, cpu.sp().wrapping_sub(slot * N as u16).into(), N)?;
    }
    let mut top = Top(cpu.sp());
    for number in 0..8 {
        top.push::<N>(cpu, ram, cpu.registers.get::<N>(number))?;
    }
    cpu.set_sp(top.0);
    Ok(())
}

pub fn popa<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, _: &Op) -> Flow {
    let mut top = Top(cpu.sp());
    let mut registers = cpu.registers.clone();
    for number in (0..8).rev() {
        let value = top.pop::<N>(cpu, ram)?;
        if number != SP {
            registers.set::<N>(number, value);
        }
    }
    cpu.registers = registers;
    cpu.set_sp(top.0);
    Ok(())
}

/// The immediate operand is the size of the locals, and the displacement is the nesting level.
#[inline(always)]
pub fn enter<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let mut top = Top(cpu.sp());
    top.push::<N>(cpu, ram, cpu.registers.get::<N>(BP))?;
    let frame = cpu.esp() & 0xFFFF_0000 | u32::from(top.0);
    let level = op.displacement as u16 % 32;
    if level > 0 {
        for outer in 1..level {
            let link = cpu.load::<N>(ram, SS, cpu.bp().wrapping_sub(outer * N as u16).into())?;
            top.push::<N>(cpu, ram, link)?;
        }
        top.push::<N>(cpu, ram, frame)?;
    }
    cpu.registers.set::<N>(BP, frame);
    cpu.set_sp(top.0.wrapping_sub(op.immediate as u16));
    Ok(())
}

#[inline(always)]
pub fn leave<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, _: &Op) -> Flow {
    let mut top = Top(cpu.bp());
    let frame = top.pop::<N>(cpu, ram)?;
    cpu.registers.set::<N>(BP, frame);
    cpu.set_sp(top.0);
    Ok(())
}
