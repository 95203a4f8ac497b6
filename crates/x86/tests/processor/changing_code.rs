//! Code that changes after it has been decoded.

use x86::{Stop, linear};

use crate::rig::{CODE, HLT, Rig};

#[test]
fn a_program_can_change_its_very_next_instruction() {
    let mut rig = Rig::new(&[
        &[0x2E, 0xC6, 0x06, 7, 0, 42], // MOV BYTE [CS:7], 42
        &[0xB0, 0],                    // MOV AL, 0
    ]);
    assert_eq!(rig.finish().al(), 42);
}

#[test]
fn a_loop_can_change_itself_on_every_round() {
    let mut rig = Rig::new(&[
        &[0x05, 0, 0],             // ADD AX, 0
        &[0x2E, 0xFF, 0x06, 1, 0], // INC WORD [CS:1]
        &[0xE2, 0xF6],             // LOOP to the start
    ]);
    rig.cpu.set_cx(30_000);
    assert_eq!(rig.finish().ax(), (0..30_000).fold(0, u16::wrapping_add));
}

#[test]
fn every_way_of_writing_reaches_code_that_has_run() {
    let writers: [&[u8]; 6] = [
        &[0xAB],                            // STOSW
        &[0xF3, 0xAB],                      // REP STOSW
        &[0xF3, 0xA5],                      // REP MOVSW
        &[0x26, 0x87, 0x05],                // XCHG [ES:DI], AX
        &[0xDF, 0x04, 0x26, 0xDF, 0x1D],    // FILD [SI]; FISTP [ES:DI]
        &[0x06, 0x17, 0x8D, 0x65, 2, 0x50], // PUSH ES; POP SS; LEA SP, [DI+2]; PUSH AX
    ];
    for writer in writers {
        let mut rig = Rig::new(&[&[0xBA, 0, 0], &[HLT], writer, &[0x31, 0xDB, 0xFF, 0xE3]]); // MOV DX, 0 ... JMP 0
        rig.set_data(0, &[0x34, 0x12]);
        rig.cpu.set_es(CODE);
        rig.cpu.set_di(1);
        rig.cpu.set_cx(1);
        rig.cpu.set_ax(0x1234);
        assert_eq!(rig.finish().dx(), 0);
        assert_eq!(rig.finish().dx(), 0x1234, "{writer:02X?}");
    }
}

#[test]
fn an_overlay_replaces_the_code_beneath_it() {
    let mut rig = Rig::new(&[&[0x40; 300]]); // INC AX
    assert_eq!(rig.finish().ax(), 300);
    rig.memory.write(linear(CODE, 150), &[0x43; 100]); // INC BX
    rig.cpu.set_ip(0);
    let cpu = rig.finish();
    assert_eq!((cpu.ax(), cpu.bx()), (500, 100));
}

#[test]
fn the_same_bytes_run_rightly_under_another_segment() {
    let mut rig = Rig::new(&[&[0xE8, 0, 0], &[0x58]]); // CALL the next instruction; POP AX
    assert_eq!(rig.finish().ax(), 3);
    rig.cpu.set_cs(CODE - 1);
    rig.cpu.set_ip(16);
    assert_eq!(rig.finish().ax(), 19);
}

#[test]
fn code_above_the_megabyte_follows_the_a20_line() {
    let mut rig = Rig::new(&[]);
    let run_high = |rig: &mut Rig| {
        rig.cpu.set_cs(0xFFFF);
        rig.cpu.set_ip(0x610);
        rig.finish().al()
    };
    rig.memory.write(0x600, &[0xB0, 1, HLT]); // MOV AL, 1
    assert_eq!(run_high(&mut rig), 1);
    rig.memory.write_u8(0x601, 2);
    assert_eq!(run_high(&mut rig), 2);
    rig.memory.set_a20(true);
    rig.memory.write(0x10_0600, &[0xB0, 3, HLT]);
    assert_eq!(run_high(&mut rig), 3);
    rig.memory.set_a20(false);
    assert_eq!(run_high(&mut rig), 2);
}

#[test]
fn a_program_may_be_larger_than_the_cache() {
    let mut rig = Rig::new(&[&[0x40; 0x1_0000][..0xFFFF]]); // INC AX, up to the HLT in the last byte
    for round in 1..=2u16 {
        assert_eq!(rig.run(), Stop::Halted);
        assert_eq!((rig.cpu.ax(), rig.cpu.ip()), (round.wrapping_neg(), 0));
    }
}
