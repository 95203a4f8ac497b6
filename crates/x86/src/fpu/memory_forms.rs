//! The instructions that have an operand in memory.

use super::Fpu;
use super::context::{Context, EXCEPTIONS, Format, INEXACT};
use super::environment::{FIELDS, REGISTER_BYTES};
use super::real::Real;
use crate::cpu::Cpu;
use crate::op::{Break, Flow, Op};
use crate::ram::Ram;

/// How a number is laid out in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Single,
    Double,
    Extended,
    Word,
    Short,
    Long,
    Decimal,
}

impl Layout {
    fn size(self) -> usize {
        match self {
            Self::Word => 2,
            Self::Single | Self::Short => 4,
            Self::Double | Self::Long => 8,
            Self::Extended | Self::Decimal => 10,
        }
    }
}

/// `ESCAPE` is the low three bits of the opcode, and `N` is the operand size.
pub fn memory_form<const ESCAPE: u8, const N: usize>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    op: &Op,
) -> Flow {
    use Layout::{Decimal, Double, Extended, Long, Short, Single, Word};
    cpu.system.allow_coprocessor()?;
    let usual = [Single, Short, Double, Word][usize::from(ESCAPE / 2)];
    match (ESCAPE, op.register) {
        (0 | 2 | 4 | 6, kind) => with_number(cpu, op, usual, |fpu, context, address| {
            let other = read(context, ram, address, usual);
            fpu.operate(context, kind, other, 0, 0);
        }),
        (_, 0) => load(cpu, ram, op, usual),
        (_, 2 | 3) => store(cpu, ram, op, usual, op.register - 2),
        (3, 5) => load(cpu, ram, op, Extended),
        (3, 7) => store(cpu, ram, op, Extended, 1),
        (7, 4) => load(cpu, ram, op, Decimal),
        (7, 5) => load(cpu, ram, op, Long),
        (7, 6) => store(cpu, ram, op, Decimal, 1),
        (7, 7) => store(cpu, ram, op, Long, 1),
        (1, 4) => with_bytes(cpu, op, FIELDS * N, |fpu, address| {
            fpu.load_environment::<N>(ram, address)
        }),
        (1, 5) => with_bytes(cpu, op, 2, |fpu, address| {
            fpu.set_control_word(ram.read::<2>(address))
        }),
        (1, 6) => with_bytes(cpu, op, FIELDS * N, |fpu, address| {
            fpu.store_environment::<N>(ram, address);
            fpu.control |= EXCEPTIONS;
        }),
        (1, 7) => with_bytes(cpu, op, 2, |fpu, address| {
            ram.write::<2>(address, fpu.control)
        }),
        (5, 4) => with_bytes(cpu, op, FIELDS * N + REGISTER_BYTES, |fpu, address| {
            fpu.restore::<N>(ram, address)
        }),
        (5, 6) => with_bytes(cpu, op, FIELDS * N + REGISTER_BYTES, |fpu, address| {
            fpu.save::<N>(ram, address)
        }),
        (5, 7) => with_bytes(cpu, op, 2, |fpu, address| {
            ram.write::<2>(address, fpu.status_word())
        }),
        _ if cpu.fpu.is_none() => Ok(()),
        _ => Err(Break::InvalidOpcode),
    }
}

/// Acts on an operand of `size` bytes. With no coprocessor to ask for the rest, the processor
/// checks only the first word, and nothing happens.
#[inline(always)]
fn with_bytes(cpu: &mut Cpu, op: &Op, size: usize, act: impl FnOnce(&mut Fpu, u32)) -> Flow {
    let address = cpu.locate(
        op.segment,
        cpu.offset(op),
        if cpu.fpu.is_some() { size } else { 2 },
    )?;
    let Some(fpu) = &mut cpu.fpu else {
        return Ok(());
    };
    let was_in_error = fpu.in_error();
    act(fpu, address);
    fpu.report(was_in_error)
}

#[inline(always)]
fn with_number(
    cpu: &mut Cpu,
    op: &Op,
    layout: Layout,
    act: impl FnOnce(&mut Fpu, &mut Context, u32),
) -> Flow {
    let cs = cpu.cs();
    with_bytes(cpu, op, layout.size(), |fpu, address| {
        let mut context = fpu.begin(cs, op);
        fpu.last.operand = address;
        act(fpu, &mut context, address);
    })
}

#[inline(always)]
fn load(cpu: &mut Cpu, ram: &Ram, op: &Op, layout: Layout) -> Flow {
    with_number(cpu, op, layout, |fpu, context, address| {
        let mut value = read(context, ram, address, layout);
        if matches!(layout, Layout::Single | Layout::Double) {
            context.note_denormals(value, value);
            value = context.propagate(value, value).unwrap_or(value);
        }
        fpu.load(context, value);
    })
}

#[inline(always)]
fn store(cpu: &mut Cpu, ram: &mut Ram, op: &Op, layout: Layout, pops: u8) -> Flow {
    with_number(cpu, op, layout, |fpu, context, address| {
        let value = fpu.contents(context, 0);
        let bits = match layout {
            Layout::Single => context.narrow(value, Format::SINGLE).into(),
            Layout::Double => context.narrow(value, Format::DOUBLE).into(),
            Layout::Extended => value.to_bits(),
            Layout::Decimal => context.decimal(value),
            _ => context.integer(value, 8 * layout.size() as u32).into(),
        };
        // Memory has no room for the scaled result of an unmasked overflow or underflow.
        if !fpu.commit(context) || context.unmasked() & !INEXACT != 0 {
            return;
        }
        match layout.size() {
            2 => ram.write::<2>(address, bits as u32),
            4 => ram.write::<4>(address, bits as u32),
            8 => write_eight(ram, address, bits as u64),
            _ => write_ten(ram, address, bits),
        }
        fpu.pop(pops);
    })
}

#[inline(always)]
fn read(context: &mut Context, ram: &Ram, address: u32, layout: Layout) -> Real {
    match layout {
        Layout::Single => context.widen(ram.read::<4>(address).into(), Format::SINGLE),
        Layout::Double => context.widen(read_eight(ram, address), Format::DOUBLE),
        Layout::Extended => Real::from_bits(read_ten(ram, address)),
        Layout::Word => Real::from_integer((ram.read::<2>(address) as i16).into()),
        Layout::Short => Real::from_integer((ram.read::<4>(address) as i32).into()),
        Layout::Long => Real::from_integer(read_eight(ram, address) as i64),
        Layout::Decimal => Real::from_decimal(read_ten(ram, address)),
    }
}

#[inline]
fn read_eight(ram: &Ram, address: u32) -> u64 {
    u64::from(ram.read::<4>(address + 4)) << 32 | u64::from(ram.read::<4>(address))
}

pub(super) fn read_ten(ram: &Ram, address: u32) -> u128 {
    u128::from(ram.read::<2>(address + 8)) << 64 | u128::from(read_eight(ram, address))
}

#[inline]
fn write_eight(ram: &mut Ram, address: u32, bits: u64) {
    ram.write::<4>(address, bits as u32);
    ram.write::<4>(address + 4, (bits >> 32) as u32);
}

pub(super) fn write_ten(ram: &mut Ram, address: u32, bits: u128) {
    write_eight(ram, address, bits as u64);
    ram.write::<2>(address + 8, (bits >> 64) as u32);
}
