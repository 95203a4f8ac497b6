//! The adjustments for decimal arithmetic.

use crate::cpu::Cpu;
use crate::op::{Break, Flow, Op};
use crate::ram::Ram;

/// DAA or DAS.
pub fn adjust_packed<const ADDED: bool>(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    let value = u32::from(cpu.al());
    let low = value & 15 > 9 || cpu.flags.adjust();
    let high = value > 0x99 || cpu.flags.carry;
    let correction = u32::from(low) * 6 + u32::from(high) * 0x60;
    let result = if ADDED {
        cpu.flags.add::<1>(value, correction, false)
    } else {
        cpu.flags.subtract::<1>(value, correction, false)
    };
    cpu.set_al(result as u8);
    cpu.flags.carry |= high;
    cpu.flags.set_adjust(low);
    Ok(())
}

/// AAA or AAS.
pub fn adjust_unpacked<const ADDED: bool>(cpu: &mut Cpu, _: &mut Ram, _: &Op) -> Flow {
    let needed = cpu.al() & 15 > 9 || cpu.flags.adjust();
    let correction = i16::from(needed) * if ADDED { 0x106 } else { -0x106 };
    let result = cpu.ax().wrapping_add_signed(correction);
    cpu.set_ax(result & 0xFF0F);
    cpu.flags.set_result::<1>(result.into());
    cpu.flags.carry = needed;
    cpu.flags.set_adjust(needed);
    Ok(())
}

pub fn aam(cpu: &mut Cpu, _: &mut Ram, op: &Op) -> Flow {
    let (value, base) = (cpu.al(), op.immediate as u8);
    if base == 0 {
        // A 286 has begun to divide before it notices.
        cpu.flags.set_result::<1>((value >> 1).into());
        return Err(Break::DivideError);
    }
    cpu.set_ah(value / base);
    cpu.set_al(value % base);
    cpu.flags.set_result::<1>(cpu.al().into());
    Ok(())
}

pub fn aad(cpu: &mut Cpu, _: &mut Ram, op: &Op) -> Flow {
    let tens = cpu.ah().wrapping_mul(op.immediate as u8);
    let sum = cpu.flags.add::<1>(cpu.al().into(), tens.into(), false);
    cpu.set_ax(sum as u16);
    Ok(())
}
