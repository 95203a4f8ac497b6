//! String instructions. Those that use ports are run with the other port instructions.

use crate::cpu::{Cpu, Model};
use crate::op::{Break, Flow, Op};
use crate::ram::Ram;
use crate::registers::{AX, CX, DI, ES, SI};

// Each is the opcode of the form that works on bytes.
pub const INS: u8 = 0x6C;
pub const OUTS: u8 = 0x6E;
pub const MOVS: u8 = 0xA4;
pub const CMPS: u8 = 0xA6;
pub const STOS: u8 = 0xAA;
pub const LODS: u8 = 0xAC;
pub const SCAS: u8 = 0xAE;

/// The prefix that repeats while ZF is set. A repeated instruction's immediate is its prefix.
pub const REPE: u8 = 0xF3;

impl Cpu {
    /// How far SI and DI move for an element of `size` bytes.
    #[inline(always)]
    pub(crate) fn stride(&self, size: usize) -> i32 {
        if self.flags.direction {
            -(size as i32)
        } else {
            size as i32
        }
    }
}

/// Leaves the registers as a 286 does when a string instruction meets a word at offset FFFF. It has
/// already moved the pointers that it has used, and counted the round, or two if it was writing.
#[cold]
pub fn note_overrun(cpu: &mut Cpu, op: &Op, kind: u8, repeated: bool) {
    if cpu.model != Model::I286 {
        return;
    }
    let (pointers, rounds): (&[u8], i32) = match kind {
        LODS | OUTS => (&[SI], 1),
        MOVS if cpu.si() == 0xFFFF => (&[SI], 1),
        MOVS => (&[SI, DI], 2),
        STOS | INS => (&[DI], 2),
        CMPS if cpu.di() == 0xFFFF => (&[DI], 0),
        CMPS => (&[SI, DI], 1),
        _ => (&[DI], 1),
    };
    for &pointer in pointers {
        cpu.advance(op, pointer, cpu.stride(2));
    }
    if repeated {
        cpu.advance(op, CX, -rounds);
    }
}

#[inline(always)]
pub fn single<const KIND: u8, const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    once::<KIND, N>(cpu, ram, op).inspect_err(|_| {
        if N == 2 {
            note_overrun(cpu, op, KIND, false)
        }
    })
}

#[inline(always)]
fn once<const KIND: u8, const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let reads_source = matches!(KIND, MOVS | CMPS | LODS);
    let value = if reads_source {
        cpu.load::<N>(ram, op.segment, cpu.pointer(op, SI))?
    } else {
        cpu.registers.get::<N>(AX)
    };
    match KIND {
        LODS => cpu.registers.set::<N>(AX, value),
        MOVS | STOS => cpu.store::<N>(ram, ES, cpu.pointer(op, DI), value)?,
        _ => {
            let other = cpu.load::<N>(ram, ES, cpu.pointer(op, DI))?;
            cpu.flags.subtract::<N>(value, other, false);
        }
    }
    if reads_source {
        cpu.advance(op, SI, cpu.stride(N));
    }
    if KIND != LODS {
        cpu.advance(op, DI, cpu.stride(N));
    }
    Ok(())
}

/// Repeats until the count or the run's budget is spent. In the second case IP stays at the
/// instruction, so an interrupt can come between two rounds. It is alone in its trace, so the
/// count of instructions is up to date when it starts.
pub fn repeat<const KIND: u8, const N: usize>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let count = cpu.pointer(op, CX);
    let rounds = u64::from(count).min(cpu.deadline - cpu.instructions) as u32;
    if rounds == 0 {
        return Ok(());
    }
    // The loop that runs traces counts the first round.
    if matches!(KIND, MOVS | STOS) && all_at_once::<KIND, N>(cpu, ram, op, rounds).is_some() {
        cpu.instructions += u64::from(rounds - 1);
    } else {
        for round in 0..rounds {
            cpu.instructions += u64::from(round > 0);
            once::<KIND, N>(cpu, ram, op).inspect_err(|_| note_overrun(cpu, op, KIND, true))?;
            cpu.advance(op, CX, -1);
            if matches!(KIND, CMPS | SCAS) && cpu.flags.zero() != (op.immediate == REPE.into()) {
                return Ok(());
            }
        }
    }
    if rounds == count {
        return Ok(());
    }
    cpu.ip = op.start();
    Err(Break::Jump)
}

/// Copies or fills as one block, unless that could differ from going element by element.
fn all_at_once<const KIND: u8, const N: usize>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
    rounds: u32,
) -> Option<()> {
    let rounds = i32::from(u16::try_from(rounds).ok()?);
    let length = rounds as usize * N;
    if length > 0x1_0000 {
        return None;
    }
    let backward = cpu.flags.direction;
    let lowest = |segment: u8, pointer: u8| {
        let below = if backward { length - N } else { 0 };
        let offset = cpu.pointer(op, pointer).checked_sub(below as u32)?;
        cpu.locate(segment, offset, length).ok()
    };
    let to = lowest(ES, DI)?;
    if KIND == MOVS {
        let from = lowest(op.segment, SI)?;
        // A copy that writes just ahead of where it reads repeats a pattern, as unpackers intend.
        let lead = if backward {
            from.wrapping_sub(to)
        } else {
            to.wrapping_sub(from)
        };
        if (1..length as u32).contains(&lead) {
            return None;
        }
        ram.copy(from, to, length)?;
        cpu.advance(op, SI, cpu.stride(N) * rounds);
    } else {
        let value = cpu.eax().to_le_bytes();
        let (elements, _) = ram.span_mut(to, length)?.as_chunks_mut::<N>();
        elements.fill(std::array::from_fn(|index| value[index]));
    }
    cpu.advance(op, DI, cpu.stride(N) * rounds);
    cpu.advance(op, CX, -rounds);
    Some(())
}
