//! Shifts and rotations.
//!
//! OF is defined only for a count of one. For other counts it is what the last step would give.

use crate::cpu::Cpu;
use crate::op::{Flow, Op};
use crate::operand::{Place, Reg, Source, bits, signed, top_bit};
use crate::ram::Ram;

// These are numbered as the ModR/M byte numbers them. Six is another SHL.
pub const ROL: u8 = 0;
pub const ROR: u8 = 1;
pub const RCL: u8 = 2;
pub const RCR: u8 = 3;
pub const SHL: u8 = 4;
pub const SHR: u8 = 5;
pub const SAR: u8 = 7;

/// A count of one, which is by far the most common and much simpler to work out.
pub struct One;

impl Source for One {
    #[inline(always)]
    fn get<const N: usize>(_: &Cpu, _: &Ram, _: &Op) -> Flow<u32> {
        Ok(1)
    }
}

#[inline(always)]
pub fn shift<const KIND: u8, const N: usize, D: Place, C: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let value = u64::from(D::get::<N>(cpu, ram, op)?);
    let count = C::get::<1>(cpu, ram, op)? & 31;
    if count == 0 {
        return Ok(());
    }
    let width = bits::<N>();
    let (result, carry) = match KIND {
        ROL => {
            let result = rotate_left(value, count % width, width);
            (result, result & 1 != 0)
        }
        ROR => {
            let result = rotate_left(value, width - count % width, width);
            (result, top_bit::<N>(result as u32))
        }
        RCL | RCR => {
            let count = count % (width + 1);
            let left = if KIND == RCL {
                count
            } else {
                width + 1 - count
            };
            let ring = rotate_left(u64::from(cpu.flags.carry) << width | value, left, width + 1);
            (ring, ring >> width & 1 != 0)
        }
        SHL => (value << count, value << count >> width & 1 != 0),
        SHR => (value >> count, value >> (count - 1) & 1 != 0),
        _ => {
            let value = signed::<N>(value as u32);
            ((value >> count) as u64, value >> (count - 1) & 1 != 0)
        }
    };
    let result = result as u32;
    set_carry_and_overflow::<N>(cpu, result, carry, matches!(KIND, ROL | RCL | SHL));
    if KIND >= SHL {
        cpu.flags.set_result::<N>(result);
    }
    D::set::<N>(cpu, ram, op, result)
}

/// Rotates the low `width` bits, and leaves rubbish above them.
#[inline(always)]
fn rotate_left(value: u64, count: u32, width: u32) -> u64 {
    value << count | value >> (width - count)
}

#[inline(always)]
fn set_carry_and_overflow<const N: usize>(cpu: &mut Cpu, result: u32, carry: bool, left: bool) {
    cpu.flags.carry = carry;
    cpu.flags.overflow = top_bit::<N>(result)
        != if left {
            carry
        } else {
            top_bit::<N>(result << 1)
        };
}

/// SHLD or SHRD. A count above the width is undefined, and here shifts the register in again.
#[inline(always)]
pub fn shift_double<const LEFT: bool, const N: usize, D: Place, C: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let value = u64::from(D::get::<N>(cpu, ram, op)?);
    let count = C::get::<1>(cpu, ram, op)? & 31;
    if count == 0 {
        return Ok(());
    }
    let fill = u64::from(Reg::get::<N>(cpu, ram, op)?);
    let fill = if N == 2 { fill << 16 | fill } else { fill };
    let (result, carry) = if LEFT {
        let whole = value << 32 | fill;
        (whole >> (32 - count), whole >> (32 + bits::<N>() - count))
    } else {
        let whole = fill << bits::<N>() | value;
        (whole >> count, whole >> (count - 1))
    };
    set_carry_and_overflow::<N>(cpu, result as u32, carry & 1 != 0, LEFT);
    cpu.flags.set_result::<N>(result as u32);
    D::set::<N>(cpu, ram, op, result as u32)
}
