use dos::Clock;

use crate::code::{BUFFER, Code, FOR_EVER, WHILE_ZERO, code};
use crate::rig::{SECOND, start};

/// PUSH 40; POP ES, which is the BIOS's data.
const BIOS_DATA: &[u8] = &[0x6A, 0x40, 0x07];
/// The loop in Turbo Pascal 7's `Delay`.
const DELAY_LOOP: &[u8] = b"\x2D\x01\x00\x83\xDA\x00\x72\x05\x26\x3A\x1D\x74\xF3\xC3";

/// Calls that loop through SI, with BL holding the byte at ES:DI.
fn call_loop(code: Code) -> Code {
    code.raw(&[0x26, 0x8A, 0x1D, 0xFF, 0xD6])
}

#[test]
fn a_door_that_waits_runs_few_instructions_however_it_waits() {
    let ways: [fn(Code) -> Code; 6] = [
        |code| code.fossil(0x0300).int(0x16, 0x0100).dos(0x2C00),
        |code| code.int(0x2F, 0x1680),
        |code| code.input(0x3FD),
        |code| code.raw(&[0xF4]),
        |code| code.raw(BIOS_DATA).raw(&[0x26, 0xA1, 0x6C, 0x00]),
        |code| {
            code.open("t.com", 0x3D40)
                .cx(9)
                .dx(BUFFER)
                .dos(0x3F00)
                .dos(0x3E00)
                .fossil(0x0300)
        },
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let (_door, mut call) = start(code().repeat(FOR_EVER, way).exit(0));
        assert_eq!(call.run_for(5 * SECOND), None);
        assert!(call.machine.instructions() < 2_000_000, "way {number}");
        assert!(call.sleeps < 100, "way {number}");
    }
}

/// Looks at the line for ever, after each `gap` instructions. Half of those are `work`.
fn poller(gap: u16, work: &[u8]) -> Vec<u8> {
    const LOOP: u8 = 0xE2;
    let round = |code: Code| {
        code.cx(gap / 2)
            .repeat(LOOP, |code| code.raw(work))
            .fossil(0x0300)
    };
    code().si(BUFFER).repeat(FOR_EVER, round).exit(0)
}

/// INC DWORD [SI], which counts in memory, so the registers repeat.
const COUNT: &[u8] = &[0x66, 0xFF, 0x04];
const NOP: &[u8] = &[0x90];

#[test]
fn a_door_that_computes_is_never_put_to_sleep() {
    for gap in [600, 2_000, 5_000, 19_000, 60_000] {
        let (_door, mut call) = start(poller(gap, COUNT));
        call.run_for(SECOND / 20);
        assert_eq!(call.sleeps, 0, "gap {gap}");
    }
}

#[test]
fn a_door_that_counts_its_polls_or_dawdles_between_them_still_sleeps() {
    for (gap, work) in [(300, COUNT), (600, NOP), (5_000, NOP)] {
        let (_door, mut call) = start(poller(gap, work));
        call.run_for(5 * SECOND);
        assert!(call.machine.instructions() < 4_000_000, "gap {gap}");
    }
}

#[test]
fn timers_run_while_a_door_sleeps() {
    let tick = || code().raw(&[0x50]).send().raw(&[0x58]);
    let hooked = code().hook(0x1C, tick().raw(&[0xCF]));
    let chained = code().hook(0x63, tick().raw(&[0xCB])).fossil(0x1601);
    for program in [hooked, chained] {
        let (_door, mut call) = start(program.fossil(0x0200).exit(0));
        call.run_for(5 * SECOND);
        assert!(
            (90..=93).contains(&call.output.len()),
            "{}",
            call.output.len()
        );
    }
}

#[test]
fn the_timer_can_be_made_faster() {
    let tick = code()
        .raw(&[0x60])
        .send()
        .out(0x20, 0x20)
        .raw(&[0x61, 0xCF]);
    let program = code()
        .hook(8, tick)
        .out(0x43, 0x34)
        .out(0x40, 0x9C)
        .out(0x40, 0x2E);
    let (_door, mut call) = start(program.fossil(0x0200).exit(0));
    call.run_for(SECOND);
    assert!(
        (99..=102).contains(&call.output.len()),
        "{}",
        call.output.len()
    );
}

#[test]
fn the_timer_s_count_moves() {
    // IN AL, 40 twice gives the high byte, which is compared with the first in BL.
    let read = |code: Code| code.out(0x43, 0).raw(&[0xE4, 0x40, 0xE4, 0x40]);
    let program = read(code())
        .raw(&[0x88, 0xC3])
        .repeat(WHILE_ZERO, |c| read(c).raw(&[0x38, 0xC3]));
    let (_door, mut call) = start(program.exit(0));
    assert_eq!(call.run_for(SECOND / 20), Some(Ok(0)));
}

#[test]
fn the_day_turns_at_midnight() {
    let program = code().repeat(WHILE_ZERO, |code| code.int(0x1A, 0).raw(&[0x84, 0xC0]));
    let program = program
        .raw(&[0x92])
        .send_word()
        .dos(0x2A00)
        .raw(&[0x91])
        .send_word();
    let (_door, mut call) = start(program.exit(0));
    assert_eq!(
        (call.finish(), &*call.output),
        (Ok(0), &[0, 0, 0xD0, 0x07][..])
    );
    assert_eq!(call.clock.elapsed().as_secs(), 10);
}

#[test]
fn pascal_s_delay_neither_overflows_nor_burns() {
    let program = code()
        .with(Code::si, DELAY_LOOP)
        .raw(BIOS_DATA)
        .di(0x6C)
        .ax(0xFFE4)
        .dx(0xFFFF);
    // NOT AX; NOT DX; DIV CX is the division that overflows.
    let program = call_loop(program)
        .cx(55)
        .raw(&[0xF7, 0xD0, 0xF7, 0xD2, 0xF7, 0xF1]);
    let program = program
        .di(0)
        .cx(2000)
        .repeat(0xE2, |code| call_loop(code.ax(0xFFFF).dx(0)));
    let (_door, mut call) = start(program.exit(0));
    assert_eq!(call.finish(), Ok(0));
    assert!((1975..2025).contains(&call.clock.elapsed().as_millis()));
    assert!(call.machine.instructions() < 100_000 && call.sleeps < 150);
}

#[test]
fn a_short_wait_that_is_counted_in_delays_keeps_time_and_a_long_one_rests() {
    let pass = |code: Code| call_loop(code.ax(0xFFFF).dx(0)).int(0x2F, 0x1680);
    let program = code().with(Code::si, DELAY_LOOP).raw(BIOS_DATA).di(0);
    let program = program.cx(1000).repeat(0xE2, pass).send();
    let (_door, mut call) = start(program.repeat(FOR_EVER, pass).exit(0));
    call.run_for(SECOND * 11 / 10);
    assert_eq!(call.output.len(), 1);

    call.run_for(10 * SECOND);
    let before = call.sleeps;
    call.run_for(5 * SECOND);
    assert!(call.sleeps - before < 100);
}
