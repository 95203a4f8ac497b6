//! Multiplication and division.

use crate::cpu::Cpu;
use crate::op::{Break, Flow, Op};
use crate::operand::{Place, Reg, Source, bits, mask, signed};
use crate::ram::Ram;
use crate::registers::{AH, AX, DX};

/// The register that holds the high half of a product or a dividend.
#[inline(always)]
const fn high_half<const N: usize>() -> u8 {
    if N == 1 { AH } else { DX }
}

#[inline(always)]
fn product<const SIGNED: bool, const N: usize>(cpu: &mut Cpu, a: u32, b: u32) -> (u32, u32) {
    let widen = |value: u32| {
        if SIGNED {
            signed::<N>(value).into()
        } else {
            i64::from(value & mask::<N>())
        }
    };
    let whole = widen(a).wrapping_mul(widen(b));
    let (low, high) = (whole as u32, (whole >> bits::<N>()) as u32);
    cpu.flags.carry = widen(low) != whole;
    cpu.flags.overflow = cpu.flags.carry;
    // These are undefined. A 286 sets them so.
    cpu.flags.set_result::<N>(high);
    cpu.flags.set_adjust(true);
    (low, high)
}

/// MUL or IMUL of the accumulator.
#[inline(always)]
pub fn multiply<const SIGNED: bool, const N: usize, S: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let factor = S::get::<N>(cpu, ram, op)?;
    let (low, high) = product::<SIGNED, N>(cpu, cpu.registers.get::<N>(AX), factor);
    cpu.registers.set::<N>(AX, low);
    cpu.registers.set::<N>(high_half::<N>(), high);
    Ok(())
}

/// The forms of IMUL that keep only the low half.
#[inline(always)]
pub fn multiply_into<const N: usize, A: Source, B: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let (a, b) = (A::get::<N>(cpu, ram, op)?, B::get::<N>(cpu, ram, op)?);
    let (low, _) = product::<true, N>(cpu, a, b);
    Reg::set::<N>(cpu, ram, op, low)
}

#[inline(always)]
pub fn divide<const SIGNED: bool, const N: usize, S: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let divisor = S::get::<N>(cpu, ram, op)?;
    let (low, high) = (
        cpu.registers.get::<N>(AX),
        cpu.registers.get::<N>(high_half::<N>()),
    );
    let (quotient, remainder) = if SIGNED {
        let dividend = i64::from(signed::<N>(high)) << bits::<N>() | i64::from(low);
        let divisor = i64::from(signed::<N>(divisor));
        let quotient = dividend.checked_div(divisor).ok_or(Break::DivideError)?;
        if quotient != signed::<N>(quotient as u32).into() {
            return Err(Break::DivideError);
        }
        (quotient as u32, (dividend - quotient * divisor) as u32)
    } else {
        if high >= divisor {
            return Err(Break::DivideError);
        }
        let dividend = u64::from(high) << bits::<N>() | u64::from(low);
        (
            (dividend / u64::from(divisor)) as u32,
            (dividend % u64::from(divisor)) as u32,
        )
    };
    cpu.registers.set::<N>(AX, quotient);
    cpu.registers.set::<N>(high_half::<N>(), remainder);
    Ok(())
}
