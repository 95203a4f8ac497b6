//! Stack frames, and calls with 32-bit operands.

use x86::linear;

use crate::rig::{CODE, HLT, Rig, STACK, STACK_TOP};

#[test]
fn enter_copies_the_outer_frames_and_leave_undoes_it() {
    let mut rig = Rig::new(&[&[0xC8, 6, 0, 3], &[HLT], &[0xC9]]); // ENTER 6, 3; LEAVE
    rig.cpu.set_bp(0x2000);
    rig.memory.write_u32(linear(STACK, 0x1FFC), 0xAAAA_BBBB);
    let cpu = rig.finish();
    assert_eq!((cpu.bp(), cpu.sp()), (STACK_TOP - 2, STACK_TOP - 14));
    let pushed = [2, 4, 6, 8].map(|depth| rig.memory.read_u16(linear(STACK, STACK_TOP - depth)));
    assert_eq!(pushed, [0x2000, 0xAAAA, 0xBBBB, STACK_TOP - 2]);
    let cpu = rig.finish();
    assert_eq!((cpu.bp(), cpu.sp()), (0x2000, STACK_TOP));
}

#[test]
fn enter_takes_its_level_modulo_32() {
    for (level, words) in [(0, 1), (1, 2), (31, 32), (32, 1), (33, 2)] {
        let mut rig = Rig::new(&[&[0xC8, 0, 0, level]]);
        assert_eq!(rig.finish().sp(), STACK_TOP - 2 * words);
    }
}

#[test]
fn pushad_and_popad_keep_whole_registers() {
    // PUSHAD; XOR EAX, EAX; XOR EDI, EDI; POPAD
    let mut rig = Rig::new(&[
        &[0x66, 0x60],
        &[0x66, 0x31, 0xC0],
        &[0x66, 0x31, 0xFF],
        &[0x66, 0x61],
    ]);
    rig.cpu.set_eax(0x1111_2222);
    rig.cpu.set_edi(0x3333_4444);
    let cpu = rig.finish();
    assert_eq!(
        (cpu.eax(), cpu.edi(), cpu.sp()),
        (0x1111_2222, 0x3333_4444, STACK_TOP)
    );
    assert_eq!(
        rig.memory.read_u32(linear(STACK, STACK_TOP - 32)),
        0x3333_4444
    );
}

#[test]
fn a_32_bit_far_call_pushes_eight_bytes_and_returns() {
    let [low, high] = CODE.to_le_bytes();
    let mut rig = Rig::new(&[
        &[0x66, 0x9A, 9, 0, 0, 0, low, high], // CALL FAR to offset 9
        &[HLT],
        &[0x89, 0xE0], // MOV AX, SP
        &[0x66, 0xCB], // RETF
    ]);
    let cpu = rig.finish();
    assert_eq!(
        (cpu.ax(), cpu.sp(), cpu.ip()),
        (STACK_TOP - 8, STACK_TOP, 9)
    );
}

#[test]
fn the_machine_pushes_and_pops_on_the_programs_stack() {
    let mut rig = Rig::new(&[&[0x58], &[0x40], &[0x50]]); // POP AX; INC AX; PUSH AX
    rig.cpu.push(&mut rig.memory, 41);
    rig.finish();
    assert_eq!((rig.cpu.pop(&rig.memory), rig.cpu.sp()), (42, STACK_TOP));
}
