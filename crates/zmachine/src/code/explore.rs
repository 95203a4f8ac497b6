//! Finds the instructions that belong to a routine.

use super::decode::{Instruction, Target};
use crate::memory::Memory;

/// No more of one routine is translated, so that a step's index fits in 16 bits.
const MAX_ROUTINE_BYTES: u32 = 12_000;
/// How far from its start a routine is followed.
const MAX_SPAN: u32 = 64 << 10;

/// The instructions that follow from a routine's start.
pub struct Explored {
    /// In the order of their addresses.
    pub instructions: Vec<Instruction>,
    /// How many bytes were decoded, with those of strings and of bad instructions.
    pub bytes: u32,
    start: u32,
    marks: Vec<Marks>,
}

/// What is known of 64 addresses, with a bit for each.
#[derive(Clone, Copy, Default)]
struct Marks {
    visited: u64,
    targets: u64,
}

impl Explored {
    pub fn new(memory: &Memory, start: u32) -> Self {
        let mut explored = Self {
            instructions: Vec::with_capacity(128),
            bytes: 0,
            start,
            marks: Vec::with_capacity(16),
        };
        let mut next = Some(start);
        // The marks before this index have no target left to visit.
        let mut lowest = 0;
        while explored.bytes < MAX_ROUTINE_BYTES
            && let Some(address) = next.take().or_else(|| explored.next_target(&mut lowest))
        {
            let Some((index, bit)) = explored.make_place(memory, address) else {
                continue;
            };
            let visited = &mut explored.marks[index].visited;
            if std::mem::replace(visited, *visited | bit) & bit != 0 {
                continue;
            }
            let mut cursor = memory.cursor(address);
            let decoded = cursor.instruction();
            explored.bytes += cursor.address - address;
            let Ok(instruction) = decoded else { continue };
            if let Some(Target::Address(target)) = instruction.target()
                && let Some((index, bit)) = explored.make_place(memory, target)
            {
                explored.marks[index].targets |= bit;
                lowest = lowest.min(index);
            }
            next = instruction.falls_through().then_some(instruction.next);
            explored.instructions.push(instruction);
        }
        // Taking the lowest target first has left nearly all of them in order.
        explored.instructions.sort_by_key(|it| it.address);
        explored
    }

    /// Whether a branch or a jump leads to one of the instructions.
    pub fn is_target(&self, instruction: &Instruction) -> bool {
        let (index, bit) = place(instruction.address - self.start);
        self.marks[index].targets & bit != 0
    }

    /// The index and the bit of an address's marks, unless it is too far away to be followed.
    #[inline]
    fn make_place(&mut self, memory: &Memory, address: u32) -> Option<(usize, u64)> {
        let offset = address.checked_sub(self.start)?;
        let (index, bit) = place(offset);
        if index >= self.marks.len() {
            if offset >= MAX_SPAN || memory.peek(address as usize).is_none() {
                return None;
            }
            self.marks.resize(index + 1, Marks::default());
        }
        Some((index, bit))
    }

    /// The lowest target that has not been visited.
    fn next_target(&self, lowest: &mut usize) -> Option<u32> {
        loop {
            let Marks { visited, targets } = self.marks.get(*lowest)?;
            match targets & !visited {
                0 => *lowest += 1,
                left => return Some(self.start + 64 * *lowest as u32 + left.trailing_zeros()),
            }
        }
    }
}

fn place(offset: u32) -> (usize, u64) {
    (offset as usize / 64, 1 << (offset % 64))
}
