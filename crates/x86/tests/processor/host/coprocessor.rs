//! The x87's instructions, from random states: every rounding, precision and mask, full and empty
//! stacks, and every kind of operand. Registers, tags, the status word and memory must all match.

use std::arch::asm;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::rig::Rig;

const BIAS: i32 = 16383;
const INTEGER_BIT: u64 = 1 << 63;
const C1: u16 = 0x200;
const UNDERFLOW: u16 = 0x10;
const INEXACT: u16 = 0x20;

/// The size of the image that FSAVE writes with 32-bit operands, and where its registers start.
const IMAGE: usize = 108;
const REGISTERS: usize = 28;

const TRANSCENDENTAL: [u8; 8] = [0xF0, 0xF1, 0xF2, 0xF3, 0xF9, 0xFB, 0xFE, 0xFF];

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    control: u16,
    status: u16,
    tags: u16,
    /// From the top of the stack down.
    registers: [u128; 8],
    operand: u128,
    ax: u16,
}

impl State {
    fn image(&self) -> [u8; IMAGE] {
        let mut image = [0; IMAGE];
        for (index, word) in [self.control, self.status, self.tags]
            .into_iter()
            .enumerate()
        {
            image[4 * index..][..2].copy_from_slice(&word.to_le_bytes());
        }
        for (bytes, register) in image[REGISTERS..].chunks_mut(10).zip(self.registers) {
            bytes.copy_from_slice(&register.to_le_bytes()[..10]);
        }
        image
    }

    fn from_image(image: [u8; IMAGE], operand: u128, ax: u16) -> Self {
        let number = |at: usize, size: usize| {
            image[at..][..size]
                .iter()
                .rfold(0, |sum, &byte| sum << 8 | u128::from(byte))
        };
        let [control, status, tags] = [0, 4, 8].map(|at| number(at, 2) as u16);
        let registers = std::array::from_fn(|place| number(REGISTERS + 10 * place, 10));
        Self {
            control,
            status,
            tags,
            registers,
            operand,
            ax,
        }
    }
}

/// An opcode's low three bits, and either a ModR/M byte from C0 up or the middle field alone,
/// which stands for an operand in memory.
#[derive(Clone, Copy, Debug)]
struct Instruction(u8, u8);

fn on_host(Instruction(escape, form): Instruction, before: &State) -> State {
    let (mut image, mut operand, mut ax) = (before.image(), before.operand, before.ax);
    let stub =
        usize::from(escape) * 72 + usize::from(if form < 8 { 64 + form } else { form - 0xC0 });
    // SAFETY: The table holds each of the 8 * 72 encodings followed by a return, and the index is
    // within it. Only valid encodings are called, and none that reaches past the 16 bytes of
    // `operand`. No exception is pending in the image, and one that the instruction leaves pending
    // is cleared by FNSAVE, which does not wait and leaves the x87 in the state that Rust expects.
    unsafe {
        asm!(
            "lea {table}, [rip + 2f]",
            "lea {table}, [{table} + 4 * {stub}]",
            "frstor [{image}]",
            "call {table}",
            "fnsave [{image}]",
            "jmp 3f",
            "2:",
            ".irp opcode, 0xD8, 0xD9, 0xDA, 0xDB, 0xDC, 0xDD, 0xDE, 0xDF",
            ".irp middle, 0, 1, 2, 3, 4, 5, 6, 7",
            ".irp last, 0, 1, 2, 3, 4, 5, 6, 7",
            ".byte \\opcode, 0xC0 + 8 * \\middle + \\last, 0xC3, 0x90",
            ".endr",
            ".endr",
            ".irp middle, 0, 1, 2, 3, 4, 5, 6, 7",
            ".byte \\opcode, 8 * \\middle + 6, 0xC3, 0x90",
            ".endr",
            ".endr",
            "3:",
            table = out(reg) _,
            stub = in(reg) stub,
            image = in(reg) image.as_mut_ptr(),
            in("rsi") &raw mut operand,
            inout("ax") ax,
            out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
            out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
        );
    }
    State::from_image(image, operand, ax)
}

fn here(rig: &mut Rig, Instruction(escape, form): Instruction, before: &State) -> State {
    rig.load(&[
        &[0x66, 0xDD, 0x27], // FRSTOR [BX]
        &[0xD8 + escape, if form < 8 { form << 3 | 4 } else { form }],
        &[0x66, 0xDD, 0x37], // FNSAVE [BX]
    ]);
    rig.cpu.set_ax(before.ax);
    rig.cpu.set_bx(16);
    rig.set_data(0, &before.operand.to_le_bytes());
    rig.set_data(16, &before.image());
    let interrupted = rig.run() == x86::Stop::Service(2);
    if interrupted {
        rig.finish();
    }
    let after = State::from_image(rig.data(16), u128::from_le_bytes(rig.data(0)), rig.cpu.ax());
    assert_eq!(
        interrupted,
        after.status & 0x80 != 0,
        "an error and only an error interrupts"
    );
    after
}

/// Runs of equal bits make ties, carries and exact results likely.
fn significand(random: &mut StdRng) -> u64 {
    let (any, shift) = (random.random::<u64>(), random.random_range(0..64));
    match random.random_range(0..8) {
        0 => 0,
        1 => any << shift,
        2 => !(any >> shift),
        3 => any >> shift,
        4 => !(any << shift),
        _ => any,
    }
}

fn extended(random: &mut StdRng) -> u128 {
    let near = |random: &mut StdRng, exponent: i32, spread: i32| {
        exponent + random.random_range(-spread..=spread)
    };
    let (exponent, integer_bit) = match random.random_range(0..24) {
        0 | 1 => (0, random.random_ratio(1, 8)),
        2 | 3 => (0x7FFF, true),
        4 => (random.random_range(0..=0x7FFF), random.random_ratio(3, 4)),
        5 => (near(random, 36, 35), true),
        6 => (near(random, 0x7FFE - 3, 3), true),
        7 => {
            let edge = *[127, -126, -149, 1023, -1022, -1074, 14, 31, 59, 63]
                .choose(random)
                .unwrap();
            (near(random, BIAS + edge, 1), true)
        }
        8..14 => (near(random, BIAS, 70), true),
        _ => (near(random, BIAS, 3), true),
    };
    let significand = significand(random) & !INTEGER_BIT | u64::from(integer_bit) << 63;
    u128::from(random.random::<bool>()) << 79 | (exponent as u128) << 64 | u128::from(significand)
}

fn memory_operand(random: &mut StdRng, Instruction(escape, form): Instruction) -> u128 {
    let mut float = |fraction: u32, exponent: u32| {
        let highest = (1 << exponent) - 1;
        let biased = *[
            0,
            1,
            highest / 2,
            highest / 2 + 2,
            highest - 1,
            highest,
            random.random_range(0..highest),
        ]
        .choose(random)
        .unwrap();
        let sign = u128::from(random.random::<bool>());
        (sign << exponent | biased) << fraction | u128::from(significand(random) >> (64 - fraction))
    };
    match (escape, form) {
        (0, _) | (1, 0) => float(23, 8),
        (4 | 5, _) => float(52, 11),
        (3, 5) => extended(random),
        (7, 4) => {
            let digits = (significand(random) % 10u64.pow(18)).to_string();
            u128::from(random.random::<bool>()) << 79 | u128::from_str_radix(&digits, 16).unwrap()
        }
        _ => significand(random).into(),
    }
}

fn state(random: &mut StdRng, instruction: Instruction) -> State {
    let masks = if random.random_ratio(3, 4) {
        0x3F
    } else {
        random.random::<u16>() & 0x3F
    };
    let precision = *[0, 0x200, 0x300, 0x300].choose(random).unwrap();
    let flags = if random.random_ratio(1, 8) {
        random.random::<u16>() & masks
    } else {
        0
    };
    let status = random.random::<u16>() & 0x7F00 | flags;
    let depth = if random.random_ratio(3, 4) {
        7
    } else {
        random.random_range(0..=8)
    };
    let empty = (u32::from(u16::MAX) << (2 * depth)) as u16;
    let mut registers = std::array::from_fn(|_| extended(random));
    if random.random_ratio(1, 8) {
        registers[1] = registers[0] ^ [0, 1, 1 << 79, 1 << 64].choose(random).unwrap();
    }
    State {
        control: random.random::<u16>() & 0xC00 | precision | 0x40 | masks,
        status,
        tags: empty.rotate_left(2 * u32::from(status >> 11 & 7)),
        registers,
        operand: memory_operand(random, instruction),
        ax: random.random(),
    }
}

/// `excuse` may bring the two results together where they are allowed to differ.
fn check(instructions: &[Instruction], rounds: usize, excuse: fn(&mut State, &State)) {
    let mut random = StdRng::seed_from_u64(387);
    let mut rig = Rig::new(&[]);
    let mut failures = Vec::new();
    for &instruction in instructions {
        let differs = |_| {
            let before = state(&mut random, instruction);
            let (mut actual, expected) = (
                here(&mut rig, instruction, &before),
                on_host(instruction, &before),
            );
            excuse(&mut actual, &expected);
            (actual != expected).then(|| {
                format!("{instruction:X?}\nfrom {before:X?}\nhere {actual:X?}\nhost {expected:X?}")
            })
        };
        failures.extend((0..crate::rig::rounds(rounds)).filter_map(differs).take(3));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn exactly(_: &mut State, _: &State) {}

#[test]
fn instructions_on_registers_match_the_host_bit_for_bit() {
    let on_387 = |&Instruction(escape, form): &Instruction| match escape {
        1 => {
            !matches!(form, 0xD1..=0xD7 | 0xE2 | 0xE3 | 0xE6 | 0xE7 | 0xEF)
                && !TRANSCENDENTAL.contains(&form)
        }
        2 => form == 0xE9,
        3 => matches!(form, 0xE0..=0xE4),
        5 => form < 0xF0,
        6 => !matches!(form, 0xD8 | 0xDA..=0xDF),
        7 => form <= 0xE0,
        _ => true,
    };
    let all = (0..8).flat_map(|escape| (0xC0..=0xFF).map(move |form| Instruction(escape, form)));
    check(&all.filter(on_387).collect::<Vec<_>>(), 40, exactly);
}

#[test]
fn instructions_on_memory_match_the_host_bit_for_bit() {
    // The host has no real-mode layout for its environment, so those four are tested elsewhere.
    let comparable = |&Instruction(escape, form): &Instruction| {
        !matches!(
            (escape, form),
            (1 | 3 | 5 | 7, 1) | (1 | 3 | 5, 4 | 6) | (5, 5)
        )
    };
    let all = (0..8).flat_map(|escape| (0..8).map(move |form| Instruction(escape, form)));
    check(&all.filter(comparable).collect::<Vec<_>>(), 400, exactly);
}

/// A number's place among all the numbers, so that neighbours differ by one.
fn rank(bits: u128) -> i128 {
    let exponent = (bits >> 64 & 0x7FFF).max(1) - 1;
    let size = ((exponent << 63) + u128::from(bits as u64)) as i128;
    if bits >> 79 == 0 { size } else { -size }
}

#[test]
fn transcendentals_are_within_one_unit_in_the_last_place_of_the_host() {
    check(
        &TRANSCENDENTAL.map(|form| Instruction(1, form)),
        500,
        |actual, expected| {
            if actual.status & INEXACT == 0 {
                return;
            }
            // Which way a result was rounded depends on digits that the two need not share.
            let mut unsure = C1;
            for (ours, &theirs) in actual.registers.iter_mut().zip(&expected.registers) {
                if rank(*ours).abs_diff(rank(theirs)) == 1 {
                    // At the edge of the normal range, one unit also changes the kind of number.
                    if (*ours ^ theirs) as u64 & INTEGER_BIT != 0 {
                        unsure |= UNDERFLOW;
                        actual.tags = expected.tags;
                    }
                    *ours = theirs;
                }
            }
            actual.status = actual.status & !unsure | expected.status & unsure;
        },
    );
}
