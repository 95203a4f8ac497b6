//! Memory as the machine and a program see it.

use x86::Memory;

use crate::rig::Rig;

#[test]
fn addresses_wrap_at_the_megabyte_until_a20_is_on() {
    let mut memory = Memory::new();
    memory.write_u32(0xF_FFFE, 0x4433_2211);
    assert_eq!(
        (memory.read_u16(0), memory.read_u16(0xF_FFFF)),
        (0x4433, 0x3322)
    );
    memory.set_a20(true);
    assert_eq!(memory.read_u32(0xF_FFFE), 0x2211);
}

#[test]
fn slices_wrap_as_single_bytes_do() {
    let mut memory = Memory::new();
    memory.write(0xF_FFFF, &[1, 2, 3]);
    let mut bytes = [0; 3];
    memory.read(0xF_FFFF, &mut bytes);
    assert_eq!((bytes, &memory.bytes()[..2]), ([1, 2, 3], &[2, 3][..]));
}

#[test]
fn there_is_nothing_past_the_end() {
    let mut memory = Memory::new();
    memory.set_a20(true);
    let last = Memory::SIZE as u32 - 1;
    memory.write(last, &[1, 2, 3]);
    assert_eq!(
        (memory.read_u16(last), memory.read_u8(u32::MAX)),
        (0xFF01, 0xFF)
    );
}

#[test]
fn each_address_has_its_own_default_segment() {
    let mut rig = Rig::new(&[
        &[0x6A, 7],                         // PUSH 7
        &[0x67, 0x8A, 0x04, 0x24],          // MOV AL, [ESP]
        &[0x89, 0xE5],                      // MOV BP, SP
        &[0x67, 0x8A, 0x65, 0],             // MOV AH, [EBP]
        &[0x67, 0x8A, 0x0C, 0x2B],          // MOV CL, [EBX+EBP], which is in DS
        &[0x16, 0x0F, 0xA9],                // PUSH SS; POP GS
        &[0x65, 0x3E, 0x65, 0x8A, 0x6E, 0], // MOV CH, [GS:BP], where the last prefix wins
        &[0x0F, 0xB4, 0x17],                // LFS DX, [BX]
    ]);
    rig.set_data(0, &[1, 2, 3, 4]);
    rig.set_data(0xFFE, &[9]);
    let cpu = rig.finish();
    assert_eq!(
        (cpu.ax(), cpu.cx(), cpu.dx(), cpu.fs()),
        (0x0707, 0x0709, 0x0201, 0x0403)
    );
}

#[test]
fn a_bit_number_in_a_register_reaches_both_ways_from_its_operand() {
    let mut rig = Rig::new(&[
        &[0x0F, 0xAB, 0x47, 8],       // BTS [BX+8], AX
        &[0x66, 0x0F, 0xBB, 0x4F, 8], // BTC [BX+8], ECX
    ]);
    rig.cpu.set_ax(-9i16 as u16);
    rig.cpu.set_ecx(33);
    rig.finish();
    assert_eq!(rig.data(6), [0x80, 0, 0, 0, 0, 0, 2]);
}
