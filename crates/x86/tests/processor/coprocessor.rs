//! What the host cannot check of the x87: its absence, its errors and real mode's layouts.

use x86::{Cpu, Model, Stop};

use crate::rig::Rig;

const FLD1: &[u8] = &[0xD9, 0xE8];
const FLDZ: &[u8] = &[0xD9, 0xEE];
const FDIVP: &[u8] = &[0xDE, 0xF9];

#[test]
fn the_usual_probe_finds_a_coprocessor_only_if_there_is_one() {
    // FNINIT; FNSTSW [BX]; FNSTCW [BX+2]; WAIT
    let probe: &[&[u8]] = &[&[0xDB, 0xE3], &[0xDD, 0x3F], &[0xD9, 0x7F, 2], &[0x9B]];
    for (cpu, found) in [
        (Cpu::new(Model::I386), [0, 0, 0x7F, 3]),
        (Cpu::without_fpu(Model::I386), [0x5A; 4]),
    ] {
        let mut rig = Rig::with(cpu, probe);
        rig.set_data(0, &[0x5A; 4]);
        rig.finish();
        assert_eq!(rig.data(0), found);
    }
}

#[test]
fn the_two_infinities_differ_as_on_a_387() {
    // FLD ST0; FCHS; FCOMPP; FNSTSW AX; SAHF
    let mut rig = Rig::new(&[
        FLD1,
        FLDZ,
        FDIVP,
        &[0xD9, 0xC0, 0xD9, 0xE0, 0xDE, 0xD9, 0xDF, 0xE0, 0x9E],
    ]);
    let cpu = rig.finish();
    assert_eq!((cpu.zero(), cpu.carry()), (false, true));
}

#[test]
fn an_unmasked_exception_interrupts_once_and_leaves_its_operands() {
    // FLDCW [BX] comes first, and FNSTSW AX last.
    let mut rig = Rig::new(&[&[0xD9, 0x2F], FLD1, FLDZ, FDIVP, &[0x9B, 0xDF, 0xE0]]);
    rig.set_data(0, &[0x72, 0x13]);
    assert_eq!((rig.run(), rig.return_offset()), (Stop::Service(2), 8));
    assert_eq!(rig.finish().ax(), 0xB084);
}

#[test]
fn the_environment_has_the_layout_of_real_mode() {
    // FLD DWORD [BX+40] at offset 2; FNSTENV [BX]
    let mut rig = Rig::new(&[FLD1, &[0xD9, 0x47, 0x40], &[0xD9, 0x37]]);
    rig.finish();
    let words: [u16; 7] =
        std::array::from_fn(|index| u16::from_le_bytes(rig.data(2 * index as u16)));
    assert_eq!(
        words,
        [0x037F, 0x3000, 0x1FFF, 0x0002, 0x1147, 0x0040, 0x2000]
    );
}

#[test]
fn a_saved_state_comes_back_whole() {
    let mut rig = Rig::new(&[
        &[0xD9, 0xEB], // FLDPI
        FLD1,
        &[0xDD, 0x37], // FNSAVE [BX]
        &[0xDF, 0xE0], // FNSTSW AX
        FLDZ,
        &[0xDD, 0x27],      // FRSTOR [BX]
        &[0xDD, 0x77, 100], // FNSAVE [BX+100]
    ]);
    assert_eq!(rig.finish().ax(), 0);
    assert_eq!(rig.data(14), [0, 0, 0, 0, 0, 0, 0, 0x80, 0xFF, 0x3F]);
    assert_eq!(rig.data::<94>(0), rig.data(100));
    assert_eq!(rig.data(94), [0; 6]);
}

#[test]
fn fldenv_restores_the_masks_that_fnstenv_sets() {
    // FLDCW [BX+20]; FNSTENV [BX]; FNSTCW [BX+22]; FLDENV [BX]; FNSTCW [BX+24]
    let mut rig = Rig::new(&[
        &[0xD9, 0x6F, 20],
        &[0xD9, 0x37],
        &[0xD9, 0x7F, 22],
        &[0xD9, 0x27],
        &[0xD9, 0x7F, 24],
    ]);
    rig.set_data(20, &[0x72, 0x13]);
    rig.finish();
    assert_eq!(rig.data(22), [0x7F, 0x13, 0x72, 0x13]);
}

#[test]
fn a_program_can_ask_to_emulate_the_coprocessor() {
    let mut rig = Rig::new(&[&[0xB0, 4], &[0x0F, 0x01, 0xF0], FLD1]); // MOV AL, 4; LMSW AX
    assert_eq!((rig.run(), rig.return_offset()), (Stop::Service(7), 5));
}
