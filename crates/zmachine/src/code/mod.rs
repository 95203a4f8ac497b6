//! Turns the story's instructions into steps that are quick to run.
//!
//! A routine in static memory is translated at its first call, once for all players. Other
//! code (in dynamic memory, or entered in the middle, as after a restore) is translated an
//! instruction at a time and thrown away. Both go through the same translator, so an opcode's
//! meaning is written down once.

mod builder;
pub mod decode;
pub mod step;
mod translate;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::builder::Builder;
use self::decode::{Instruction, Target};
use self::step::{CallSite, Rare, Step};
use crate::memory::Memory;
use crate::stack::Locals;
use crate::{Cause, Traces, header};

/// No more of one routine is translated, so that a step's index fits in 16 bits.
const MAX_ROUTINE_BYTES: u32 = 12_000;
/// No more is kept for one story, however its routines overlap.
const MAX_STORY_STEPS: usize = 1 << 19;

/// Translated code.
#[derive(Debug, Default)]
pub struct Routine {
    pub steps: Vec<Step>,
    pub calls: Vec<CallSite>,
    pub rares: Vec<Rare>,
    pub locals: Locals,
    pub local_count: u8,
    /// For each step, the address of its instruction.
    pub addresses: Vec<u32>,
    /// The instructions at which running can start, in order, each with its first step.
    entries: Vec<(u32, u16)>,
}

impl Routine {
    /// The one instruction at `address`.
    pub fn single(memory: &Memory, address: u32, traces: Traces) -> Result<Self, Cause> {
        let instruction = memory.cursor(address).instruction()?;
        let mut builder = Builder::new(memory, false, traces);
        builder.translate(&instruction);
        if instruction.falls_through() {
            builder.leave(instruction.next);
        }
        Ok(builder.finish())
    }

    /// All that can be reached from the start of the routine at `address`.
    fn whole(memory: &Memory, address: u32) -> Option<Self> {
        let mut cursor = memory.cursor(address);
        let (local_count, locals) = cursor.routine_header().ok()?;
        let (instructions, targets) = explore(memory, cursor.address);
        let mut builder = Builder::new(memory, true, Traces::default());
        let mut expected = Some(cursor.address);
        for instruction in instructions.values() {
            if let Some(next) = expected.filter(|&next| next != instruction.address) {
                builder.leave(next);
            }
            builder.begin(instruction.address, targets.contains(&instruction.address));
            builder.translate(instruction);
            expected = instruction.falls_through().then_some(instruction.next);
        }
        if let Some(next) = expected {
            builder.leave(next);
        }
        (!instructions.is_empty()).then(|| Self {
            locals,
            local_count,
            ..builder.finish()
        })
    }

    /// The step at which to start for the instruction at `address`.
    pub fn entry(&self, address: u32) -> Option<usize> {
        let found = self.entries.binary_search_by_key(&address, |entry| entry.0);
        Some(self.entries[found.ok()?].1.into())
    }

    /// The address to come back to, having stopped at a step that is jumped to or called.
    pub fn entry_address(&self, step: usize) -> u32 {
        let is_reached = |&(_, first): &(u32, u16)| usize::from(first) <= step;
        self.entries[self.entries.partition_point(is_reached) - 1].0
    }
}

/// The instructions that follow from `start`, and the addresses that they jump to.
fn explore(memory: &Memory, start: u32) -> (BTreeMap<u32, Instruction>, BTreeSet<u32>) {
    let (mut instructions, mut targets) = (BTreeMap::new(), BTreeSet::new());
    let mut waiting = vec![start];
    let mut bytes = 0;
    while let Some(address) = waiting.pop().filter(|_| bytes < MAX_ROUTINE_BYTES) {
        if address < start || instructions.contains_key(&address) {
            continue;
        }
        let mut cursor = memory.cursor(address);
        let decoded = cursor.instruction();
        bytes += cursor.address - address;
        let Ok(instruction) = decoded else { continue };
        if let Some(Target::Address(target)) = instruction.target() {
            targets.insert(target);
            waiting.push(target);
        }
        waiting.extend(instruction.falls_through().then_some(instruction.next));
        instructions.insert(address, instruction);
    }
    (instructions, targets)
}

/// A story's translated routines, by packed address.
pub type Routines = [OnceLock<Box<Routine>>];

/// The routine at a packed address, if it has been translated.
#[inline(always)]
pub fn translated(routines: &Routines, packed: u16) -> Option<&Routine> {
    routines.get(usize::from(packed))?.get().map(Box::as_ref)
}

/// Where a story keeps them. It takes no memory until the story is played.
#[derive(Default)]
pub struct Cache {
    routines: OnceLock<Box<Routines>>,
    steps: AtomicUsize,
}

impl Cache {
    pub fn routines(&self, story: &[u8]) -> &Routines {
        let unit = header::packing(story[header::VERSION]);
        let count = story.len().div_ceil(unit).min(1 << 16);
        self.routines
            .get_or_init(|| (0..count).map(|_| OnceLock::new()).collect())
    }

    /// Translates a routine, if it can be kept. Returns how many steps that made.
    pub fn add(&self, routines: &Routines, memory: &Memory, packed: u16) -> usize {
        let address = memory.routine_address(packed);
        let keep = packed != 0
            && address as usize >= memory.dynamic().len()
            && self.steps.load(Ordering::Relaxed) < MAX_STORY_STEPS;
        let slot = routines.get(usize::from(packed));
        let Some(slot) = slot.filter(|slot| keep && slot.get().is_none()) else {
            return 0;
        };
        let Some(routine) = Routine::whole(memory, address) else {
            return 0;
        };
        let steps = routine.steps.len();
        if slot.set(Box::new(routine)).is_ok() {
            self.steps.fetch_add(steps, Ordering::Relaxed);
        }
        steps
    }
}
