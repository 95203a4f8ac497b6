//! INT 9 and 16, and the ring of keys in the BIOS's data, which programs also read directly.

use x86::Memory;

use crate::pc::{NextStep, Pc};

const SHIFTS: u32 = 0x417;
const HEAD: u32 = 0x41A;
const TAIL: u32 = 0x41C;
const START: u16 = 0x1E;
const END: u16 = 0x3E;

pub fn install(memory: &mut Memory) {
    for (address, value) in [(HEAD, START), (TAIL, START), (0x480, START), (0x482, END)] {
        memory.write_u16(address, value);
    }
    // The keyboard has 101 keys.
    memory.write_u8(0x496, 0x10);
}

fn after(slot: u16) -> u16 {
    if slot >= END - 2 { START } else { slot + 2 }
}

pub fn has_room(memory: &Memory) -> bool {
    after(memory.read_u16(TAIL)) != memory.read_u16(HEAD)
}

pub fn purge(memory: &mut Memory) {
    memory.write_u16(HEAD, memory.read_u16(TAIL));
}

fn store(memory: &mut Memory, key: u16) -> bool {
    let (fits, tail) = (has_room(memory), memory.read_u16(TAIL));
    if fits {
        memory.write_u16(0x400 + u32::from(tail), key);
        memory.write_u16(TAIL, after(tail));
    }
    fits
}

/// The next key, with its scan code in the high byte.
pub fn peek(pc: &mut Pc) -> Option<u16> {
    let head = pc.memory.read_u16(HEAD);
    pc.poll();
    (head != pc.memory.read_u16(TAIL)).then(|| pc.memory.read_u16(0x400 + u32::from(head)))
}

pub fn take(pc: &mut Pc) -> Option<u16> {
    let key = peek(pc)?;
    pc.memory.write_u16(HEAD, after(pc.memory.read_u16(HEAD)));
    pc.idle.progress();
    Some(key)
}

pub fn interrupt(pc: &mut Pc) {
    if let Some(key) = pc.chips.pressed.take() {
        store(
            &mut pc.memory,
            u16::from_be_bytes([key.scan, key.character]),
        );
    }
}

pub fn serve(pc: &mut Pc) -> NextStep {
    match pc.cpu.ah() {
        0x00 | 0x10 => match take(pc) {
            Some(key) => pc.cpu.set_ax(key),
            None => return NextStep::Blocked,
        },
        0x01 | 0x11 => {
            let key = peek(pc);
            pc.return_zero(key.is_none());
            pc.cpu.set_ax(key.unwrap_or(pc.cpu.ax()));
        }
        0x02 | 0x12 => {
            pc.cpu.set_ax(pc.memory.read_u8(SHIFTS).into());
            pc.poll();
        }
        // The rate at which keys repeat is the business of the sysop's terminal.
        0x03 => {}
        0x05 => {
            let stored = store(&mut pc.memory, pc.cpu.cx());
            pc.cpu.set_al((!stored).into());
        }
        _ => pc.log_missing_function(0x16),
    }
    NextStep::Continue
}
