//! Random bytes, run as code.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore, SeedableRng};
use x86::{Cpu, Memory, Model, NoPorts, Stop};

const BUDGET: u64 = 60;

/// Chance alone would seldom reach the instructions behind these bytes.
const FAVOURED: [u8; 12] = [
    0x0F, 0x0F, 0x66, 0x66, 0x67, 0xF3, 0x2E, 0xD9, 0xDB, 0xDD, 0xDF, 0xFF,
];

fn noise(random: &mut StdRng) -> Vec<u8> {
    let mut bytes = vec![0; Memory::SIZE];
    random.fill_bytes(&mut bytes);
    for byte in bytes.iter_mut().step_by(5) {
        *byte = *FAVOURED.choose(random).unwrap();
    }
    bytes
}

fn memory_with(bytes: &[u8]) -> Memory {
    let mut memory = Memory::new();
    memory.set_a20(true);
    memory.write(0, &bytes[..0x10_0000]);
    memory.write(0x10_0000, &bytes[0x10_0000..]);
    memory
}

/// The code often writes over itself, but not through ES: as on a real processor, a repeated store
/// that overwrites its own bytes notices only if it is interrupted.
fn scatter(cpu: &mut Cpu, random: &mut StdRng) {
    let segment = if random.random_ratio(1, 8) {
        0xFFFF
    } else {
        random.random()
    };
    for set in [Cpu::set_cs, Cpu::set_ds, Cpu::set_ss] {
        set(cpu, segment);
    }
    cpu.set_es(segment ^ 0x4000);
    cpu.set_ip(if random.random_ratio(1, 8) {
        0xFFF0
    } else {
        random.random()
    });
    for set in [
        Cpu::set_ebx,
        Cpu::set_esp,
        Cpu::set_ebp,
        Cpu::set_esi,
        Cpu::set_edi,
    ] {
        set(
            cpu,
            cpu.ip().wrapping_add(random.random_range(0..40)).into(),
        );
    }
    cpu.set_flags(
        random.random::<u16>()
            & if random.random_ratio(1, 8) {
                0xFFFF
            } else {
                0xFEFF
            },
    );
}

#[test]
fn random_code_never_panics_and_runs_the_same_in_slices_of_any_size() {
    for (seed, model) in [(1, Model::I286), (2, Model::I386), (3, Model::I386)] {
        let mut random = StdRng::seed_from_u64(seed);
        let bytes = noise(&mut random);
        let (mut memory, mut other_memory) = (memory_with(&bytes), memory_with(&bytes));
        let mut cpu = Cpu::new(model);
        for _ in 0..crate::rig::rounds(1500) {
            scatter(&mut cpu, &mut random);
            let a20 = random.random();
            memory.set_a20(a20);
            other_memory.set_a20(a20);
            let mut other = cpu.clone();
            let start = cpu.instructions();
            let stop = cpu.run(&mut memory, &mut NoPorts, BUDGET);
            assert!((1..=BUDGET).contains(&(cpu.instructions() - start)));

            let mut steps = (0..BUDGET).map(|_| other.run(&mut other_memory, &mut NoPorts, 1));
            assert_eq!(
                stop,
                steps
                    .find(|&stop| stop != Stop::BudgetSpent)
                    .unwrap_or(Stop::BudgetSpent)
            );
            let state = |cpu: &Cpu| {
                let general = [
                    cpu.eax(),
                    cpu.ebx(),
                    cpu.ecx(),
                    cpu.edx(),
                    cpu.esp(),
                    cpu.ebp(),
                    cpu.esi(),
                    cpu.edi(),
                ];
                (general, cpu.cs(), cpu.ip(), cpu.flags(), cpu.instructions())
            };
            assert_eq!(state(&cpu), state(&other));
        }
        assert!(memory.bytes() == other_memory.bytes());
    }
}
