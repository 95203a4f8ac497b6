//! Budgets, interrupts, their shadows, single steps and exceptions.

use x86::Stop;

use crate::rig::{CODE, HLT, Rig, STACK, STACK_TOP};

const INC_AX: &[u8] = &[0x40];
const STI: &[u8] = &[0xFB];
const TRAP_FLAG: u16 = 0x100;

#[test]
fn a_run_stops_at_exactly_its_budget() {
    let mut rig = Rig::new(&[INC_AX, INC_AX, INC_AX, &[0xEB, 0xFB]]); // JMP back to the start
    assert_eq!(rig.run_for(0), Stop::BudgetSpent);
    assert_eq!(rig.run_for(402), Stop::BudgetSpent);
    assert_eq!(
        (rig.cpu.instructions(), rig.cpu.ax(), rig.cpu.ip()),
        (402, 302, 2)
    );
}

#[test]
fn a_hardware_interrupt_wakes_a_halted_program_and_returns_to_it() {
    let mut rig = Rig::new(&[STI, &[HLT], INC_AX]);
    assert!(rig.finish().accepts_interrupts());
    rig.cpu.interrupt(&mut rig.memory, 8);
    assert!(!rig.cpu.interrupt_flag());
    assert_eq!(rig.run(), Stop::Service(8));
    let cpu = rig.finish();
    assert_eq!(
        (cpu.ax(), cpu.sp(), cpu.interrupt_flag()),
        (1, STACK_TOP, true)
    );
}

#[test]
fn a_waiting_interrupt_comes_one_instruction_after_sti() {
    let mut rig = Rig::new(&[INC_AX, STI, INC_AX, INC_AX]);
    rig.cpu.set_interrupt_waiting(true);
    assert_eq!(rig.run(), Stop::Interruptible);
    assert_eq!((rig.cpu.ax(), rig.cpu.ip()), (2, 3));
}

#[test]
fn sti_followed_by_cli_lets_no_interrupt_in() {
    let mut rig = Rig::new(&[STI, &[0xFA], INC_AX]);
    rig.cpu.set_interrupt_waiting(true);
    assert_eq!(rig.finish().ax(), 1);
}

#[test]
fn a_waiting_interrupt_comes_straight_after_popf() {
    let mut rig = Rig::new(&[&[0x68, 0, 2], &[0x9D], INC_AX]); // PUSH 200; POPF
    rig.cpu.set_interrupt_waiting(true);
    assert_eq!((rig.run(), rig.cpu.ax()), (Stop::Interruptible, 0));
}

#[test]
fn no_interrupt_comes_between_loading_ss_and_sp() {
    // MOV SS, AX and POP SS, each followed by MOV SP, 1234.
    for load in [&[0x8E, 0xD0][..], &[0x17]] {
        let mut rig = Rig::new(&[load, &[0xBC, 0x34, 0x12], INC_AX]);
        rig.cpu.set_interrupt_flag(true);
        rig.run_for(1);
        assert!(!rig.cpu.accepts_interrupts());
        rig.cpu.set_interrupt_waiting(true);
        assert_eq!(
            (rig.run(), rig.cpu.sp(), rig.cpu.ax()),
            (Stop::Interruptible, 0x1234, 0)
        );
    }
}

#[test]
fn the_trap_flag_steps_through_a_program() {
    let mut rig = Rig::new(&[
        &[0x68, 0, 1], // 0: PUSH 100
        &[0x9D],       // 3: POPF, which sets the flag and is not itself trapped
        INC_AX,        // 4
        &[0x8E, 0xD2], // 5: MOV SS, DX, which holds the trap off
        INC_AX,        // 7
        &[0xF3, 0xAA], // 8: REP STOSB, which is trapped after each round
        &[0x6A, 0],    // 10: PUSH 0
        &[0x9D],       // 12: POPF, which clears the flag and is still trapped
        INC_AX,
    ]);
    rig.cpu.set_dx(STACK);
    rig.cpu.set_cx(2);
    let stops = std::iter::from_fn(|| (rig.run() == Stop::Service(1)).then(|| rig.return_offset()));
    assert_eq!(stops.take(20).collect::<Vec<_>>(), [5, 8, 8, 10, 12, 13]);
}

#[test]
fn an_interrupt_handler_is_not_stepped_through() {
    let mut rig = Rig::new(&[&[0xCD, 0x21], INC_AX]);
    rig.cpu.set_flags(TRAP_FLAG);
    assert_eq!(rig.run(), Stop::Service(0x21));
    assert_eq!((rig.run(), rig.return_offset()), (Stop::Service(1), 3));
}

#[test]
fn faults_return_to_their_instruction_and_traps_to_the_next() {
    let cases: [(&[u8], u8, u16); 10] = [
        (&[0x2E, 0xF7, 0xF1], 0, 1),          // CS: DIV CX
        (&[0xD4, 0], 0, 1),                   // AAM 0
        (&[0xCC], 3, 2),                      // INT 3
        (&[0xB0, 0x7F, 0x04, 1, 0xCE], 4, 6), // MOV AL, 7F; ADD AL, 1; INTO
        (&[0x62, 0x07], 5, 1),                // BOUND AX, [BX]
        (&[0x0F, 0x0B], 6, 1),                // UD2
        (&[0x8B, 0x46, 0xFF], 12, 1),         // MOV AX, [BP-1]
        (&[0xA1, 0xFF, 0xFF], 13, 1),         // MOV AX, [FFFF]
        (&[0x67, 0xA0, 0, 0, 1, 0], 13, 1),   // MOV AL, [10000]
        (&[0x66, 0xE9, 0, 0, 1, 0], 13, 1),   // JMP past the segment
    ];
    for (bytes, vector, offset) in cases {
        let mut rig = Rig::new(&[INC_AX, bytes]);
        assert_eq!(
            (rig.run(), rig.return_offset()),
            (Stop::Service(vector), offset),
            "{bytes:02X?}"
        );
    }
}

#[test]
fn an_instruction_may_not_be_endless_or_run_off_its_segment() {
    assert_eq!(Rig::new(&[&[0x26; 400]]).run(), Stop::Service(13));

    let mut rig = Rig::new(&[]);
    rig.memory.write(x86::linear(CODE, 0xFFFE), &[0x40, 0xB0]); // INC AX; half of MOV AL
    rig.cpu.set_ip(0xFFFE);
    assert_eq!(
        (rig.run(), rig.return_offset()),
        (Stop::Service(13), 0xFFFF)
    );
}

#[test]
fn a_stack_with_no_room_for_an_exception_is_a_fault() {
    let mut rig = Rig::new(&[&[0xBC, 1, 0], &[0x50]]); // MOV SP, 1; PUSH AX
    assert_eq!((rig.run(), rig.cpu.ip()), (Stop::Fault, 3));
}

#[test]
fn lidt_moves_the_vector_table() {
    let mut rig = Rig::new(&[&[0x0F, 0x01, 0x1F], &[0xCD, 0x10]]); // LIDT [BX]; INT 10
    rig.set_data(0, &[0xFF, 3, 4, 0, 0, 0]);
    assert_eq!(rig.run(), Stop::Service(0x11));
}

#[test]
fn the_longest_instruction_at_the_last_address_only_faults() {
    let mut rig = Rig::new(&[]);
    rig.memory.set_a20(true);
    // Fifteen prefixes, which wrap around the segment, and an ADD with every optional part.
    rig.memory.write_u8(x86::linear(0xFFFF, 0xFFFF), 0x66);
    rig.memory.write(x86::linear(0xFFFF, 0), &[0x67; 14]);
    rig.memory.write(x86::linear(0xFFFF, 14), &[0x81, 0x84]);
    rig.cpu.set_cs(0xFFFF);
    rig.cpu.set_ip(0xFFFF);
    assert_eq!(rig.run(), Stop::Service(13));
}
