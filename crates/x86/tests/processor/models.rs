//! What programs find when they ask which processor they have.

use x86::{Cpu, Model, Stop};

use crate::rig::Rig;

fn on(model: Model, program: &[&[u8]]) -> Rig {
    Rig::with(Cpu::new(model), program)
}

#[test]
fn only_a_386_keeps_the_top_flags() {
    let program: &[&[u8]] = &[&[0x68, 0, 0xF0], &[0x9D, 0x9C, 0x58]]; // PUSH F000; POPF; PUSHF; POP AX
    assert_eq!(on(Model::I286, program).finish().ax(), 2);
    assert_eq!(on(Model::I386, program).finish().ax(), 0x7002);
}

#[test]
fn a_386_is_not_taken_for_a_486() {
    // PUSH the AC and ID flags; POPFD; PUSHFD; POP EAX
    let mut rig = Rig::new(&[
        &[0x66, 0x68, 0, 0, 0x24, 0],
        &[0x66, 0x9D, 0x66, 0x9C, 0x66, 0x58],
    ]);
    assert_eq!(rig.finish().eax(), 2);
    // BSWAP, XADD and CPUID.
    for bytes in [&[0x0F, 0xC8][..], &[0x0F, 0xC1, 0xC0], &[0x0F, 0xA2]] {
        assert_eq!(Rig::new(&[bytes]).run(), Stop::Service(6));
    }
}

#[test]
fn a_286_refuses_the_386s_instructions_even_from_the_same_memory() {
    // INC EAX, an FS prefix, MOVZX and a long JZ.
    for bytes in [
        &[0x66, 0x40][..],
        &[0x64, 0x90],
        &[0x0F, 0xB6, 0xC0],
        &[0x0F, 0x84, 0, 0],
    ] {
        let mut rig = Rig::new(&[bytes]);
        assert_eq!(rig.run(), Stop::Halted);
        rig.cpu = on(Model::I286, &[]).cpu;
        assert_eq!(rig.run(), Stop::Service(6));
    }
}

#[test]
fn the_system_registers_show_real_mode_and_the_model() {
    let program: &[&[u8]] = &[&[0x0F, 0x01, 0xE0], &[0x0F, 0x01, 0x0F]]; // SMSW AX; SIDT [BX]
    for (model, word, top) in [(Model::I286, 0xFFF0, 0xFF), (Model::I386, 0x10, 0)] {
        let mut rig = on(model, program);
        assert_eq!(rig.finish().ax(), word);
        assert_eq!(rig.data(0), [0xFF, 3, 0, 0, 0, top]);
    }
}

#[test]
fn entering_protected_mode_stops_the_run() {
    // INC AX, and then LMSW AX or MOV CR0, EAX.
    for bytes in [[0x0F, 0x01, 0xF0], [0x0F, 0x22, 0xC0]] {
        let mut rig = Rig::new(&[&[0x40], &bytes]);
        assert_eq!((rig.run(), rig.cpu.ip()), (Stop::ProtectedMode, 1));
    }
}

#[test]
fn a_debug_register_keeps_its_value() {
    let mut rig = Rig::new(&[&[0x0F, 0x23, 0xC8], &[0x0F, 0x21, 0xCB]]); // MOV DR1, EAX; MOV EBX, DR1
    rig.cpu.set_eax(0x1234_5678);
    assert_eq!(rig.finish().ebx(), 0x1234_5678);
}
