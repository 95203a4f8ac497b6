//! The 386's instructions on single bits.

use crate::cpu::Cpu;
use crate::op::{Flow, Op};
use crate::operand::{Place, Reg, Source, bits, signed};
use crate::ram::Ram;

// These are numbered as both their opcodes and their ModR/M bytes number them.
pub const BT: u8 = 0;
pub const BTS: u8 = 1;
pub const BTR: u8 = 2;
pub const BTC: u8 = 3;

/// Tests, and perhaps changes, a bit within the operand.
#[inline(always)]
pub fn test_bit<const KIND: u8, const N: usize, D: Place, S: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let value = D::get::<N>(cpu, ram, op)?;
    let bit = 1 << (S::get::<N>(cpu, ram, op)? % bits::<N>());
    cpu.flags.carry = value & bit != 0;
    match KIND {
        BT => Ok(()),
        BTS => D::set::<N>(cpu, ram, op, value | bit),
        BTR => D::set::<N>(cpu, ram, op, value & !bit),
        _ => D::set::<N>(cpu, ram, op, value ^ bit),
    }
}

/// A bit number in a register is signed, and reaches memory on either side of the operand.
#[inline(always)]
pub fn test_far_bit<const KIND: u8, const N: usize, D: Place>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let number = signed::<N>(Reg::get::<N>(cpu, ram, op)?);
    let distance = number.div_euclid(bits::<N>() as i32) * N as i32;
    let moved = Op {
        displacement: op.displacement.wrapping_add_signed(distance),
        ..*op
    };
    test_bit::<KIND, N, D, Reg>(cpu, ram, &moved)
}

/// BSF or BSR. If no bit is set, the destination keeps its value.
#[inline(always)]
pub fn scan<const FORWARD: bool, const N: usize, S: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let value = S::get::<N>(cpu, ram, op)?;
    cpu.flags.set_result::<N>(value);
    if value == 0 {
        return Ok(());
    }
    Reg::set::<N>(
        cpu,
        ram,
        op,
        if FORWARD {
            value.trailing_zeros()
        } else {
            value.ilog2()
        },
    )
}

/// SETcc, whose condition is the immediate operand.
#[inline(always)]
pub fn set_if<D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let met = cpu.flags.meet(op.immediate as u8);
    D::set::<1>(cpu, ram, op, met.into())
}
