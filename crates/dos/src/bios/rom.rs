//! The code behind the interrupt vectors.
//!
//! Every vector leads to real instructions, so that a program may hook it, chain to it or
//! call through it. Most are a service whose number is the vector's, and an IRET.

use x86::{Memory, linear, service};

use crate::pc::far;

pub const ROM: u16 = 0xF000;

/// These vectors are left empty for programs, so their numbers are free for other services.
const UNUSED: std::ops::RangeInclusive<u8> = 0x60..=0x66;
pub const DELAY: u8 = 0x60;
pub const SHELL_START: u8 = 0x61;
pub const SHELL_NEXT: u8 = 0x62;
pub const RESTART: u8 = 0x19;

const TIMER: u16 = 0x1000;
/// Room in the timer's handler for the far calls that programs ask the FOSSIL to make.
pub const TICK_CALLS: u16 = TIMER + 6;
pub const MOST_TICK_CALLS: u16 = 4;
pub const FAR_RETURN: u16 = 0x1100;
pub const FOSSIL_NAME: u16 = 0x1110;
pub const CONFIGURATION: u16 = 0x1140;
pub const VIDEO_ABILITIES: u16 = 0x1150;

const STI: &[u8] = &[0xFB];
const IRET: &[u8] = &[0xCF];
const RETF: &[u8] = &[0xCB];
pub const NOP: u8 = 0x90;
/// PUSH AX; MOV AL, 20; OUT 20, AL; POP AX; IRET.
const END_OF_INTERRUPT: &[u8] = &[0x50, 0xB0, 0x20, 0xE6, 0x20, 0x58, 0xCF];

pub fn install(memory: &mut Memory) {
    for vector in (0..=255).filter(|vector| !UNUSED.contains(vector)) {
        let call = &service(vector)[..];
        let code = match vector {
            // These are hooks for programs, with nothing to do unless one is there.
            0x01..=0x05 | 0x07 | 0x1B | 0x1C | 0x23 => IRET.to_vec(),
            0x09 => [call, END_OF_INTERRUPT].concat(),
            0x0A | 0x0B | 0x0E | 0x0F => END_OF_INTERRUPT.to_vec(),
            0x0C => serial_or_fault(call),
            // A FOSSIL is known by the signature and its highest function, six bytes in.
            0x14 => [STI, call, IRET, &[NOP, 0x54, 0x19, 0x1B]].concat(),
            // MOV AL, 3 answers a critical error with "fail".
            0x24 => [&[0xB0, 0x03], IRET].concat(),
            0x25 | 0x26 => [call, RETF].concat(),
            _ => [STI, call, IRET].concat(),
        };
        let offset = if vector == 0x0C {
            0x1080
        } else {
            u16::from(vector) * 16
        };
        hook(memory, vector, ROM, offset, &code);
    }
    // The calls run between PUSH DS; PUSH ES; PUSHA and the pops, and then comes INT 1C.
    let calls = [NOP; 5 * MOST_TICK_CALLS as usize];
    let after = [0x61, 0x07, 0x1F, 0xCD, 0x1C];
    let timer = [
        &service(8)[..],
        &[0x1E, 0x06, 0x60],
        &calls,
        &after,
        END_OF_INTERRUPT,
    ];
    hook(memory, 8, ROM, TIMER, &timer.concat());
    let data: [(u16, &[u8]); 7] = [
        (FAR_RETURN, RETF),
        (FOSSIL_NAME, b"doorsrv FOSSIL\0"),
        (CONFIGURATION, &[8, 0, 0xFC, 1, 0, 0x60, 0, 0, 0, 0]),
        (VIDEO_ABILITIES, &[0x0C, 0, 0, 0, 0, 0, 0, 4, 8, 2]),
        (0xE05B, &service(RESTART)),
        (0xFFF0, &service(RESTART)),
        (0xFFF5, b"01/01/92\0\xFC"),
    ];
    for (offset, bytes) in data {
        memory.write(linear(ROM, offset), bytes);
    }
}

/// Vector C is both the UART's IRQ and the stack fault, and only the controller knows which.
fn serial_or_fault(fault: &[u8]) -> Vec<u8> {
    // PUSH AX; read the in-service register; TEST AL, 10; POP AX; JNZ past the fault.
    let test = [
        0x50, 0xB0, 0x0B, 0xE6, 0x20, 0xE4, 0x20, 0xA8, 0x10, 0x58, 0x75, 0x03,
    ];
    [&test, fault, END_OF_INTERRUPT].concat()
}

fn hook(memory: &mut Memory, vector: u8, segment: u16, offset: u16, code: &[u8]) {
    memory.write(linear(segment, offset), code);
    memory.write_u32(u32::from(vector) * 4, far(segment, offset));
}
