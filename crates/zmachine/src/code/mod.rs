//! Turns the story's instructions into steps that are quick to run.
//!
//! A routine in static memory is translated at its first call, once for all players. Other
//! code (in dynamic memory, or entered in the middle, as after a restore) is translated an
//! instruction at a time and thrown away. Both go through the same translator, so an opcode's
//! meaning is written down once.

mod builder;
mod cache;
pub mod decode;
mod explore;
mod inline;
pub mod loops;
mod scans;
mod shorten;
pub mod step;
#[cfg(test)]
mod tests;
mod translate;
mod unsigned;

use self::builder::Builder;
use self::cache::Translation;
pub use self::cache::{Cache, Routines};
use self::explore::Explored;
pub use self::inline::DEEPEST_COPY;
use self::inline::Inline;
use self::loops::CountedLoop;
use self::step::{CallSite, Rare, Step};
use crate::memory::Memory;
use crate::stack::Locals;
use crate::{Cause, Traces};

/// Translated code. What a call needs comes first, so that it is in one line of the cache.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Routine {
    pub packed: u16,
    pub local_count: u8,
    /// The first values of its locals, unless they are all 0.
    pub locals: Option<Box<Locals>>,
    pub steps: Vec<Step>,
    pub calls: Vec<CallSite>,
    pub rares: Vec<Rare>,
    pub loops: Vec<CountedLoop>,
    /// For each step, the address of its instruction.
    pub addresses: Vec<u32>,
    /// What its callers may copy instead of calling it.
    inline: Option<Box<Inline>>,
    /// The instructions at which running can start, in order, each with its first step.
    entries: Vec<(u32, u16)>,
}

impl Routine {
    /// The one instruction at `address`.
    pub fn single(memory: &Memory, address: u32, traces: Traces) -> Result<Self, Cause> {
        let instruction = memory.cursor(address).instruction()?;
        let mut builder = Builder::new(memory, None, traces, 1);
        builder.translate(&instruction);
        if instruction.falls_through() {
            builder.leave(instruction.next);
        }
        Ok(builder.finish())
    }

    /// All that can be reached from the start of the routine at a packed address.
    fn whole(translation: &Translation, packed: u16) -> Option<Self> {
        let memory = translation.memory;
        let mut cursor = memory.cursor(memory.routine_address(packed));
        let (local_count, locals) = cursor.routine_header().ok()?;
        let explored = Explored::new(memory, cursor.address);
        translation.count_bytes(explored.bytes);
        let instructions = &explored.instructions;
        if instructions.is_empty() {
            return None;
        }
        let mut builder = Builder::new(
            memory,
            Some(translation),
            Traces::default(),
            instructions.len(),
        );
        let mut expected = Some(cursor.address);
        for instruction in instructions {
            if let Some(next) = expected.filter(|&next| next != instruction.address) {
                builder.leave(next);
            }
            builder.begin(instruction.address, explored.is_target(instruction));
            builder.translate(instruction);
            expected = instruction.falls_through().then_some(instruction.next);
        }
        if let Some(next) = expected {
            builder.leave(next);
        }
        let depth = builder.depth;
        let mut routine = Self {
            locals: (locals != Locals::default()).then(|| Box::new(locals)),
            packed,
            local_count,
            ..builder.finish()
        };
        routine.inline = Inline::of(&routine, depth).map(Box::new);
        shorten::shorten(&mut routine, memory.has_sound_globals());
        Some(routine)
    }

    /// The step at which to start for the instruction at `address`.
    pub fn entry(&self, address: u32) -> Option<usize> {
        let found = self.entries.binary_search_by_key(&address, |entry| entry.0);
        Some(self.entries[found.ok()?].1.into())
    }

    /// The address to come back to, if running can stop before this step.
    pub fn entry_address(&self, step: usize) -> Option<u32> {
        let is_reached = |&(_, first): &(u32, u16)| usize::from(first) <= step;
        let &(address, first) = self.entries[..self.entries.partition_point(is_reached)].last()?;
        (usize::from(first) == step).then_some(address)
    }
}
