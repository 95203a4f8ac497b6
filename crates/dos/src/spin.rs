//! Finding a program that waits without making any call, by watching memory in a loop.
//!
//! Such a program waits for the tick count to change, or for its own interrupt handler to
//! fill a buffer. If its registers and all its memory come round to what they were, then nothing
//! but an interrupt can get it out, and the machine may rest until there is one.

use std::hash::{DefaultHasher, Hash, Hasher};

use x86::{Cpu, Memory, Stop};

use crate::pc::Pc;

const LONGEST_LOOP: usize = 400;
/// A look costs time, so a program that computes is looked at less and less often.
const LONGEST_PAUSE: u32 = 128;
const SHORTEST_PAUSE: u32 = 3;
const CONVENTIONAL: usize = 640 * 1024;

#[derive(Default)]
pub struct Watch {
    /// How many slices are to pass between looks, and how many have.
    pause: u32,
    passed: u32,
}

impl Watch {
    /// The program made a call, so it may be about to do something else.
    pub fn reset(&mut self) {
        (self.pause, self.passed) = (SHORTEST_PAUSE, 0);
    }

    /// Follows a program that has run a whole slice without a call. The error is a stop that
    /// came meanwhile, which the machine must still deal with.
    pub fn is_spinning(&mut self, pc: &mut Pc) -> Result<bool, Stop> {
        self.passed += 1;
        if self.passed < self.pause {
            return Ok(false);
        }
        (self.pause, self.passed) = ((self.pause * 2).clamp(1, LONGEST_PAUSE), 0);
        if !comes_round(pc)? {
            return Ok(false);
        }
        let before = fingerprint(&pc.memory);
        let spinning = comes_round(pc)? && fingerprint(&pc.memory) == before;
        if spinning {
            self.pause = 1;
        }
        Ok(spinning)
    }
}

/// A number that changes whenever the registers or the memory do.
pub fn state(cpu: &Cpu, memory: &Memory) -> u64 {
    let mut hasher = DefaultHasher::new();
    (cpu.ip(), registers(cpu), fingerprint(memory)).hash(&mut hasher);
    hasher.finish()
}

fn comes_round(pc: &mut Pc) -> Result<bool, Stop> {
    let (ip, start) = (pc.cpu.ip(), registers(&pc.cpu));
    for _ in 0..LONGEST_LOOP {
        match pc.cpu.run(&mut pc.memory, &mut pc.chips, 1) {
            Stop::BudgetSpent if pc.cpu.ip() == ip && registers(&pc.cpu) == start => {
                return Ok(true);
            }
            Stop::BudgetSpent => {}
            stop => return Err(stop),
        }
    }
    Ok(false)
}

fn registers(cpu: &Cpu) -> ([u32; 8], [u16; 5]) {
    let general = [
        Cpu::eax,
        Cpu::ebx,
        Cpu::ecx,
        Cpu::edx,
        Cpu::esi,
        Cpu::edi,
        Cpu::ebp,
        Cpu::esp,
    ];
    let others = [cpu.cs(), cpu.ds(), cpu.es(), cpu.ss(), cpu.flags()];
    (general.map(|read| read(cpu)), others)
}

/// A checksum in which order counts, in eight lanes so that the host can add them side by side.
fn fingerprint(memory: &Memory) -> [[u64; 8]; 2] {
    let (mut sums, mut totals) = ([0u64; 8], [0u64; 8]);
    for block in memory.bytes()[..CONVENTIONAL].as_chunks::<64>().0 {
        for (lane, word) in block.as_chunks::<8>().0.iter().enumerate() {
            sums[lane] = sums[lane].wrapping_add(u64::from_le_bytes(*word));
            totals[lane] = totals[lane].wrapping_add(sums[lane]);
        }
    }
    [sums, totals]
}
