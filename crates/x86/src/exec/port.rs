//! The instructions that use ports.
//!
//! The decoder leaves the opcode in the `register` field, the width in `index`, and in `base`
//! whether the instruction is repeated.

use super::string::{INS, note_overrun};
use crate::cpu::Cpu;
use crate::op::{Flow, Op};
use crate::ports::Ports;
use crate::ram::Ram;
use crate::registers::{AX, CX, DI, ES, SI};

pub fn transfer(cpu: &mut Cpu, ram: &mut Ram, ports: &mut dyn Ports, op: &Op) -> Flow {
    match op.index {
        1 => transfer_sized::<1>(cpu, ram, ports, op),
        2 => transfer_sized::<2>(cpu, ram, ports, op),
        _ => transfer_sized::<4>(cpu, ram, ports, op),
    }
}

fn transfer_sized<const N: usize>(
    cpu: &mut Cpu,
    ram: &mut Ram,
    ports: &mut dyn Ports,
    op: &Op,
) -> Flow {
    let opcode = op.register & !1;
    let port = if matches!(opcode, 0xE4 | 0xE6) {
        op.immediate as u16
    } else {
        cpu.dx()
    };
    match opcode {
        0xE4 | 0xEC => cpu.registers.set::<N>(AX, read::<N>(ports, port)),
        0xE6 | 0xEE => write::<N>(ports, port, cpu.registers.get::<N>(AX)),
        _ => string::<N>(cpu, ram, ports, op)
            .inspect_err(|_| note_overrun(cpu, op, opcode, op.base != 0))?,
    }
    Ok(())
}

/// One round of INS or OUTS. If more are due, IP goes back to the instruction, so that a device
/// can stop the run between any two.
fn string<const N: usize>(cpu: &mut Cpu, ram: &mut Ram, ports: &mut dyn Ports, op: &Op) -> Flow {
    let repeated = op.base != 0;
    if repeated && cpu.pointer(op, CX) == 0 {
        return Ok(());
    }
    if op.register & !1 == INS {
        let address = cpu.locate(ES, cpu.pointer(op, DI), N)?;
        ram.write::<N>(address, read::<N>(ports, cpu.dx()));
        cpu.advance(op, DI, cpu.stride(N));
    } else {
        write::<N>(
            ports,
            cpu.dx(),
            cpu.load::<N>(ram, op.segment, cpu.pointer(op, SI))?,
        );
        cpu.advance(op, SI, cpu.stride(N));
    }
    if repeated {
        cpu.advance(op, CX, -1);
        if cpu.pointer(op, CX) != 0 {
            cpu.ip = op.start();
        }
    }
    Ok(())
}

fn read<const N: usize>(ports: &mut dyn Ports, port: u16) -> u32 {
    (0..N as u16)
        .map(|index| u32::from(ports.read(port.wrapping_add(index))) << (8 * index))
        .sum()
}

fn write<const N: usize>(ports: &mut dyn Ports, port: u16, value: u32) {
    for index in 0..N as u16 {
        ports.write(port.wrapping_add(index), (value >> (8 * index)) as u8);
    }
}
