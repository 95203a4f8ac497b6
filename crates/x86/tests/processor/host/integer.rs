//! The 386's arithmetic, shifts and bit operations, on operands of 16 and 32 bits.

use std::arch::asm;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use x86::Stop;

use crate::rig::Rig;

const CF: u16 = 1;
const PF: u16 = 4;
const AF: u16 = 0x10;
const ZF: u16 = 0x40;
const SF: u16 = 0x80;
const OF: u16 = 0x800;
const ALL: u16 = CF | PF | AF | ZF | SF | OF;

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    eax: u32,
    ecx: u32,
    edx: u32,
    flags: u16,
}

struct Case {
    bytes: &'static [u8],
    bits: u32,
    on_host: fn(State) -> State,
}

/// Each instruction, with 32-bit operands and with 16-bit ones.
macro_rules! cases {
    ($([$($byte:literal)+])+) => {
        [$(
            Case { bytes: &[$($byte),+], bits: 32, on_host: on_host!($($byte)+) },
            Case { bytes: &[$($byte),+], bits: 16, on_host: on_host!(0x66 $($byte)+) },
        )+]
    };
}

macro_rules! on_host {
    ($($byte:literal)+) => {
        |State { mut eax, mut ecx, mut edx, flags }| {
            let mut flags = u64::from(flags & ALL);
            // SAFETY: Each instruction uses only these three registers and the arithmetic flags.
            // None reaches memory, and a division is never given operands that would fault.
            unsafe {
                asm!(
                    "push {flags}",
                    "popfq",
                    $(concat!(".byte ", $byte),)+
                    "pushfq",
                    "pop {flags}",
                    flags = inout(reg) flags,
                    inout("eax") eax,
                    inout("ecx") ecx,
                    inout("edx") edx,
                );
            }
            State { eax, ecx, edx, flags: flags as u16 }
        }
    };
}

/// Numbers at which carries, signs and counts change are far likelier than by chance.
fn operand(random: &mut StdRng) -> u32 {
    let near_power =
        (1u32 << random.random_range(0..32)).wrapping_add_signed(random.random_range(-2..=1));
    match random.random_range(0..5) {
        0 => near_power,
        1 => !near_power,
        2 => random.random::<u32>() >> random.random_range(0..32),
        _ => random.random(),
    }
}

/// What an instruction must do with certain operands.
enum Outcome {
    /// The host's result, with these flags.
    Defined(u16),
    Undefined,
    DivideError,
}

fn check(cases: &[Case], outcome: impl Fn(&Case, State) -> Outcome) {
    let mut random = StdRng::seed_from_u64(386);
    let mut rig = Rig::new(&[]);
    for case in cases {
        // The host's default sizes are the ones that need prefixes in real mode.
        let prefixes: &[u8] = if case.bits == 32 {
            &[0x66, 0x67]
        } else {
            &[0x67]
        };
        for _ in 0..crate::rig::rounds(500) {
            let [eax, ecx, edx] = std::array::from_fn(|_| operand(&mut random));
            let before = State {
                eax,
                ecx,
                edx,
                flags: random.random::<u16>() & ALL,
            };
            rig.load(&[prefixes, case.bytes]);
            rig.cpu.set_eax(eax);
            rig.cpu.set_ecx(ecx);
            rig.cpu.set_edx(edx);
            rig.cpu.set_flags(before.flags);
            let stop = rig.run();
            let cpu = &rig.cpu;
            let here = State {
                eax: cpu.eax(),
                ecx: cpu.ecx(),
                edx: cpu.edx(),
                flags: cpu.flags(),
            };
            let (expected_stop, expected, defined) = match outcome(case, before) {
                Outcome::Defined(flags) => (Stop::Halted, (case.on_host)(before), flags),
                Outcome::DivideError => (Stop::Service(0), before, 0),
                Outcome::Undefined => continue,
            };
            let masked = |state: State| State {
                flags: state.flags & defined,
                ..state
            };
            assert_eq!(
                (stop, masked(here)),
                (expected_stop, masked(expected)),
                "{:02X?} in {} bits, from {before:X?}",
                case.bytes,
                case.bits,
            );
        }
    }
}

#[test]
fn sums_and_differences_match_the_host() {
    // ADD, ADC, SBB, SUB and CMP with registers, then with signed bytes; INC, DEC, NOT and NEG.
    let cases = cases! {
        [0x01 0xD0] [0x11 0xD0] [0x19 0xD0] [0x29 0xD0] [0x39 0xD0] [0x1B 0xC2] [0x12 0xE1] [0x18 0xF0]
        [0x83 0xC0 0x7F] [0x83 0xD0 0xFF] [0x83 0xD8 0xFF] [0x83 0xE8 0x80] [0x83 0xF8 0xFE]
        [0xFF 0xC0] [0xFF 0xC8] [0xF7 0xD0] [0xF7 0xD8]
    };
    check(&cases, |_, _| Outcome::Defined(ALL));
}

#[test]
fn logic_matches_the_host() {
    // OR, AND, XOR and TEST.
    let cases = cases! { [0x09 0xD0] [0x21 0xD0] [0x31 0xD0] [0x85 0xD0] [0x83 0xE0 0xF0] };
    check(&cases, |_, _| Outcome::Defined(ALL & !AF));
}

#[test]
fn products_match_the_host() {
    // MUL and IMUL of the accumulator, and IMUL with two operands and with three.
    let cases = cases! { [0xF7 0xE1] [0xF7 0xE9] [0x0F 0xAF 0xC2] [0x6B 0xC2 0x83] };
    check(&cases, |_, _| Outcome::Defined(CF | OF));
}

#[test]
fn quotients_match_the_host_or_fault_when_they_do_not_fit() {
    // DIV and IDIV.
    check(&cases! { [0xF7 0xF1] [0xF7 0xF9] }, |case, state| {
        let (signed, bits) = (case.bytes[1] == 0xF9, case.bits);
        let widen = |value: i128, bits: u32| {
            if signed {
                value << (128 - bits) >> (128 - bits)
            } else {
                value & ((1 << bits) - 1)
            }
        };
        let low = i128::from(state.eax) & ((1 << bits) - 1);
        let dividend = widen(i128::from(state.edx) << bits | low, 2 * bits);
        match dividend.checked_div(widen(state.ecx.into(), bits)) {
            Some(quotient) if quotient == widen(quotient, bits) => Outcome::Defined(0),
            _ => Outcome::DivideError,
        }
    });
}

/// The flags that are defined after a shift by CL.
fn after_shift(case: &Case, state: State) -> u16 {
    match state.ecx & 31 {
        0 => ALL,
        1 => ALL & !AF,
        count if count < case.bits => CF | PF | ZF | SF,
        _ => PF | ZF | SF,
    }
}

#[test]
fn shifts_match_the_host() {
    // SHL, SHR and SAR by CL, and then by one.
    check(
        &cases! { [0xD3 0xE0] [0xD3 0xE8] [0xD3 0xF8] },
        |case, state| Outcome::Defined(after_shift(case, state)),
    );
    check(&cases! { [0xD1 0xE0] [0xD1 0xE8] [0xD1 0xF8] }, |_, _| {
        Outcome::Defined(ALL & !AF)
    });
}

#[test]
fn rotations_match_the_host() {
    // ROL, ROR, RCL and RCR by CL, by one, and by a number.
    check(
        &cases! { [0xD3 0xC0] [0xD3 0xC8] [0xD3 0xD0] [0xD3 0xD8] },
        |_, state| Outcome::Defined(if state.ecx & 31 > 1 { ALL & !OF } else { ALL }),
    );
    check(
        &cases! { [0xD1 0xC0] [0xD1 0xC8] [0xD1 0xD0] [0xD1 0xD8] },
        |_, _| Outcome::Defined(ALL),
    );
    check(&cases! { [0xC1 0xC0 16] [0xC1 0xD8 17] }, |_, _| {
        Outcome::Defined(ALL & !OF)
    });
}

#[test]
fn double_shifts_match_the_host() {
    // SHLD and SHRD by CL, and then by a number.
    check(
        &cases! { [0x0F 0xA5 0xD0] [0x0F 0xAD 0xD0] },
        |case, state| {
            if state.ecx & 31 > case.bits {
                Outcome::Undefined
            } else {
                Outcome::Defined(after_shift(case, state))
            }
        },
    );
    check(
        &cases! { [0x0F 0xA4 0xD0 5] [0x0F 0xAC 0xD0 15] },
        |_, _| Outcome::Defined(CF | PF | ZF | SF),
    );
}

#[test]
fn bit_tests_and_scans_match_the_host() {
    // BT, BTS, BTR and BTC by a register, and then by a number.
    let tests = cases! {
        [0x0F 0xA3 0xD0] [0x0F 0xAB 0xD0] [0x0F 0xB3 0xD0] [0x0F 0xBB 0xD0]
        [0x0F 0xBA 0xE0 3] [0x0F 0xBA 0xE8 17] [0x0F 0xBA 0xF0 31] [0x0F 0xBA 0xF8 200]
    };
    check(&tests, |_, _| Outcome::Defined(CF | ZF));
    // BSF and BSR.
    check(&cases! { [0x0F 0xBC 0xC2] [0x0F 0xBD 0xC2] }, |_, _| {
        Outcome::Defined(ZF)
    });
}

#[test]
fn conditions_match_the_host() {
    // Every SETcc.
    let cases = cases! {
        [0x0F 0x90 0xC0] [0x0F 0x91 0xC1] [0x0F 0x92 0xC2] [0x0F 0x93 0xC4]
        [0x0F 0x94 0xC5] [0x0F 0x95 0xC6] [0x0F 0x96 0xC0] [0x0F 0x97 0xC0]
        [0x0F 0x98 0xC0] [0x0F 0x99 0xC0] [0x0F 0x9A 0xC0] [0x0F 0x9B 0xC0]
        [0x0F 0x9C 0xC0] [0x0F 0x9D 0xC0] [0x0F 0x9E 0xC0] [0x0F 0x9F 0xC0]
    };
    check(&cases, |_, _| Outcome::Defined(ALL));
}

#[test]
fn conversions_and_addresses_match_the_host() {
    // CWDE, CDQ, MOVZX, MOVSX and XCHG, and then LEA with each kind of 32-bit address.
    let cases = cases! {
        [0x98] [0x99] [0x0F 0xB6 0xC6] [0x0F 0xB7 0xC2] [0x0F 0xBE 0xC5] [0x0F 0xBF 0xC2] [0x91]
        [0x8D 0x02] [0x8D 0x41 0x80] [0x8D 0x82 0x78 0x56 0x34 0x92] [0x8D 0x04 0x0A] [0x8D 0x04 0x4A]
        [0x8D 0x44 0x91 0xFB] [0x8D 0x04 0xD5 0x78 0x56 0x34 0x12] [0x8D 0x04 0x22]
    };
    check(&cases, |_, _| Outcome::Defined(ALL));
}
