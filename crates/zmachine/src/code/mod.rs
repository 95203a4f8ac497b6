//! Turns the story's instructions into steps that are quick to run.
//!
//! A routine in static memory is translated at its first call, once for all players. Other
//! code (in dynamic memory, or entered in the middle, as after a restore) is translated an
//! instruction at a time and thrown away. Both go through the same translator, so an opcode's
//! meaning is written down once.

mod builder;
pub mod decode;
mod shorten;
pub mod step;
mod translate;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::builder::Builder;
use self::decode::{Instruction, Target};
use self::step::{CallSite, Rare, Step};
use crate::memory::Memory;
use crate::stack::Locals;
use crate::{Cause, Traces};

/// No more of one routine is translated, so that a step's index fits in 16 bits.
const MAX_ROUTINE_BYTES: u32 = 12_000;
/// How far from its start a routine is followed.
const MAX_SPAN: u32 = 64 << 10;
/// No more is kept for one story, however its routines overlap.
const MAX_STORY_STEPS: usize = 1 << 19;

/// Translated code.
#[derive(Debug, Default)]
pub struct Routine {
    pub steps: Vec<Step>,
    pub calls: Vec<CallSite>,
    pub rares: Vec<Rare>,
    /// The first values of its locals, unless they are all 0.
    pub locals: Option<Box<Locals>>,
    pub packed: u16,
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
        let mut builder = Builder::new(memory, false, traces, 1);
        builder.translate(&instruction);
        if instruction.falls_through() {
            builder.leave(instruction.next);
        }
        Ok(builder.finish())
    }

    /// All that can be reached from the start of the routine at a packed address.
    fn whole(memory: &Memory, packed: u16) -> Option<Self> {
        let mut cursor = memory.cursor(memory.routine_address(packed));
        let (local_count, locals) = cursor.routine_header().ok()?;
        let (instructions, marks) = explore(memory, cursor.address);
        if instructions.is_empty() {
            return None;
        }
        let mut builder = Builder::new(memory, true, Traces::default(), instructions.len());
        let mut expected = Some(cursor.address);
        for mark in marks {
            let Some(instruction) = mark.instruction.map(|at| &instructions[usize::from(at)])
            else {
                continue;
            };
            if let Some(next) = expected.filter(|&next| next != instruction.address) {
                builder.leave(next);
            }
            builder.begin(instruction.address, mark.is_target);
            builder.translate(instruction);
            expected = instruction.falls_through().then_some(instruction.next);
        }
        if let Some(next) = expected {
            builder.leave(next);
        }
        let mut routine = Self {
            locals: (locals != Locals::default()).then(|| Box::new(locals)),
            packed,
            local_count,
            ..builder.finish()
        };
        shorten::shorten(&mut routine);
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

/// What is known of one address in a routine.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The index of the instruction that starts there.
    instruction: Option<u16>,
    is_target: bool,
}

/// The instructions that follow from `start`, and a mark for each address from there on.
fn explore(memory: &Memory, start: u32) -> (Vec<Instruction>, Vec<Mark>) {
    let (mut instructions, mut marks) = (Vec::with_capacity(128), Vec::<Mark>::with_capacity(1024));
    let mut waiting = Vec::with_capacity(32);
    waiting.push((start, false));
    let mut bytes = 0;
    while let Some((address, is_target)) = waiting.pop() {
        // A mark is kept for every address on the way, so distant ones are not followed.
        let is_near = (start..start + MAX_SPAN).contains(&address);
        if !is_near || memory.peek(address as usize).is_none() {
            continue;
        }
        let offset = (address - start) as usize;
        if offset >= marks.len() {
            marks.resize(offset + 64, Mark::default());
        }
        let mark = &mut marks[offset];
        mark.is_target |= is_target;
        if mark.instruction.is_some() || bytes >= MAX_ROUTINE_BYTES {
            continue;
        }
        let mut cursor = memory.cursor(address);
        let decoded = cursor.instruction();
        bytes += cursor.address - address;
        let Ok(instruction) = decoded else { continue };
        if let Some(Target::Address(target)) = instruction.target() {
            waiting.push((target, true));
        }
        if instruction.falls_through() {
            waiting.push((instruction.next, false));
        }
        mark.instruction = Some(instructions.len() as u16);
        instructions.push(instruction);
    }
    (instructions, marks)
}

/// A place for each value of a byte.
type Places<T> = [OnceLock<Box<T>>; 256];

/// A story's translated routines, by the high and the low byte of their packed addresses. Most of
/// a story is not code that has run, and takes no room here.
pub struct Routines(Places<Places<Routine>>);

impl Routines {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; _])
    }

    /// The routine at a packed address, if it has been translated.
    #[inline(always)]
    pub fn get(&self, packed: u16) -> Option<&Routine> {
        let (high, low) = (usize::from(packed) >> 8, usize::from(packed) & 0xff);
        self.0[high].get()?[low].get().map(Box::as_ref)
    }

    /// Says whether there was none yet.
    fn insert(&self, packed: u16, routine: Routine) -> bool {
        let [high, low] = packed.to_be_bytes().map(usize::from);
        let places = self.0[high].get_or_init(|| Box::new([const { OnceLock::new() }; _]));
        places[low].set(Box::new(routine)).is_ok()
    }
}

/// Where a story keeps them. It takes no memory until the story is played.
#[derive(Default)]
pub struct Cache {
    routines: OnceLock<Box<Routines>>,
    steps: AtomicUsize,
}

impl Cache {
    pub fn routines(&self) -> &Routines {
        self.routines.get_or_init(|| Box::new(Routines::new()))
    }

    /// Translates a routine, if it can be kept. Returns how many steps that made.
    pub fn add(&self, memory: &Memory, packed: u16) -> usize {
        let address = memory.routine_address(packed);
        let is_wanted = packed != 0
            && self.routines().get(packed).is_none()
            && address as usize >= memory.dynamic().len()
            && self.steps.load(Ordering::Relaxed) < MAX_STORY_STEPS;
        let Some(routine) = is_wanted.then(|| Routine::whole(memory, packed)).flatten() else {
            return 0;
        };
        let steps = routine.steps.len();
        if self.routines().insert(packed, routine) {
            self.steps.fetch_add(steps, Ordering::Relaxed);
        }
        steps
    }
}
