//! Addition, subtraction and logic.

use crate::cpu::Cpu;
use crate::flags::Flags;
use crate::op::{Flow, Op};
use crate::operand::{Place, Source, bits, mask, top_bit};
use crate::ram::Ram;

// The first eight are numbered as opcodes number them.
pub const ADD: u8 = 0;
pub const OR: u8 = 1;
pub const ADC: u8 = 2;
pub const SBB: u8 = 3;
pub const AND: u8 = 4;
pub const SUB: u8 = 5;
pub const XOR: u8 = 6;
pub const CMP: u8 = 7;
pub const TEST: u8 = 8;

impl Flags {
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, a: u32, b: u32, carry: bool) -> u32 {
        let whole = u64::from(a) + u64::from(b) + u64::from(carry);
        let sum = whole as u32;
        self.carry = whole >> bits::<N>() != 0;
        self.overflow = top_bit::<N>((a ^ sum) & (b ^ sum));
        self.set_half_carries(a ^ b ^ sum);
        self.set_result::<N>(sum);
        sum & mask::<N>()
    }

    #[inline(always)]
    pub fn subtract<const N: usize>(&mut self, a: u32, b: u32, borrow: bool) -> u32 {
        let taken = u64::from(b) + u64::from(borrow);
        let difference = a.wrapping_sub(taken as u32);
        self.carry = u64::from(a) < taken;
        self.overflow = top_bit::<N>((a ^ b) & (a ^ difference));
        self.set_half_carries(a ^ b ^ difference);
        self.set_result::<N>(difference);
        difference & mask::<N>()
    }

    #[inline(always)]
    fn logic<const N: usize>(&mut self, result: u32) -> u32 {
        self.carry = false;
        self.overflow = false;
        self.set_adjust(false);
        self.set_result::<N>(result);
        result
    }
}

#[inline(always)]
pub fn binary<const KIND: u8, const N: usize, D: Place, S: Source>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let a = D::get::<N>(cpu, ram, op)?;
    let b = S::get::<N>(cpu, ram, op)?;
    let flags = &mut cpu.flags;
    let result = match KIND {
        ADD => flags.add::<N>(a, b, false),
        ADC => flags.add::<N>(a, b, flags.carry),
        SUB | CMP => flags.subtract::<N>(a, b, false),
        SBB => flags.subtract::<N>(a, b, flags.carry),
        OR => flags.logic::<N>(a | b),
        XOR => flags.logic::<N>(a ^ b),
        _ => flags.logic::<N>(a & b),
    };
    if KIND < CMP {
        D::set::<N>(cpu, ram, op, result)
    } else {
        Ok(())
    }
}

/// INC or DEC, which leave the carry alone.
#[inline(always)]
pub fn step<const UP: bool, const N: usize, D: Place>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    let value = D::get::<N>(cpu, ram, op)?;
    let flags = &mut cpu.flags;
    let carry = flags.carry;
    let result = if UP {
        flags.add::<N>(value, 1, false)
    } else {
        flags.subtract::<N>(value, 1, false)
    };
    flags.carry = carry;
    D::set::<N>(cpu, ram, op, result)
}

#[inline(always)]
pub fn neg<const N: usize, D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = D::get::<N>(cpu, ram, op)?;
    let result = cpu.flags.subtract::<N>(0, value, false);
    D::set::<N>(cpu, ram, op, result)
}

#[inline(always)]
pub fn not<const N: usize, D: Place>(cpu: &mut Cpu, ram: &mut Ram, op: &Op) -> Flow {
    let value = D::get::<N>(cpu, ram, op)?;
    D::set::<N>(cpu, ram, op, !value)
}
