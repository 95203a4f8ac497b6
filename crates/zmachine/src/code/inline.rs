//! Copies a small routine's steps into its callers, in place of the call.
//!
//! Such a routine has no loop, no rare instruction and no use for the stack. So nothing can see
//! that it has no frame, and no slice has to end inside it. Its locals become temporaries.

use super::builder::Builder;
use super::decode::{Cursor, Operand, Target};
use super::step::{Arms, Compare, Compute, Span, Step, Value};
use super::translate::{equal, less};
use super::{Routine, unsigned};
use crate::memory::{FIRST_GLOBAL, TEMPORARIES};
use crate::opcode::Opcode;
use crate::stack::Locals;

const MOST_INSTRUCTIONS: usize = 24;
const MOST_STEPS: usize = 72;
/// Copies hold other copies, up to so many calls deep.
pub const DEEPEST_COPY: usize = 3;
/// A routine that already has so many steps gets no more copies.
pub const LONGEST_HOST: u16 = 4000;

/// A set of locals and temporaries, with a bit for each.
type Registers = u32;

/// The number of a local's or a temporary's bit.
fn slot(register: u8) -> Option<usize> {
    match register {
        1..FIRST_GLOBAL => Some(register.into()),
        _ if TEMPORARIES.contains(&register) => {
            Some(usize::from(register - TEMPORARIES.start + FIRST_GLOBAL))
        }
        _ => None,
    }
}

fn bit(register: u8) -> Registers {
    slot(register).map_or(0, |slot| 1 << slot)
}

/// A routine as it is before it is shortened, ready to be copied.
#[derive(Debug)]
pub struct Inline {
    /// Each with the address of its instruction.
    steps: Vec<(Step, u32)>,
    locals: Locals,
    written: Registers,
    /// Those that may be read before they are written.
    needed: Registers,
    writes_memory: bool,
    /// How many calls deep it goes, counting the call to itself.
    depth: usize,
}

/// A quick look at whether the routine at `cursor`, which has not run yet, is worth translating for
/// the sake of a copy. `can_copy` says the same of those that it calls.
///
/// If it is, the look has seen every instruction that a translation will find.
pub fn looks_small(cursor: &mut Cursor, mut can_copy: impl FnMut(u16) -> bool) -> bool {
    use Opcode::*;
    if cursor.routine_header().is_err() {
        return false;
    }
    // Where branches lead that the look has not come to. One that leads backwards, or into the
    // middle of an instruction, stays here.
    let mut ahead = Vec::new();
    for _ in 0..MOST_INSTRUCTIONS {
        if cursor.is_at_text() {
            return false;
        }
        let Ok(instruction) = cursor.instruction() else {
            return false;
        };
        let is_simple = match (instruction.spec.opcode, instruction.operands.first()) {
            (Call, Some(&Operand::Constant(callee))) => can_copy(callee),
            (Call | PrintPaddr | PrintChar | NewLine | InsertObj, _) => false,
            _ => true,
        };
        ahead.retain(|&target| target != instruction.address);
        if let Some(Target::Address(target)) = instruction.target() {
            ahead.push(target);
        }
        if !is_simple || ahead.iter().any(|&target| target < instruction.next) {
            return false;
        }
        if !instruction.falls_through() && ahead.is_empty() {
            return true;
        }
    }
    false
}

/// Passes each value that a step reads to `read`, and returns the register that it writes, if any.
/// `None` if the step cannot be copied.
fn operands(step: &mut Step, mut read: impl FnMut(&mut Value)) -> Option<Option<&mut u8>> {
    use Step::*;
    match step {
        Move(value, to) | Relative(_, value, to) | PropertyLength(value, to) => {
            read(value);
            return Some(Some(to));
        }
        Add(step)
        | Sub(step)
        | Mul(step)
        | Div(step)
        | Halve(step)
        | Mod(step)
        | And(step)
        | Or(step)
        | LogShift(step)
        | ArtShift(step)
        | LoadWord(step)
        | LoadByte(step)
        | Property(step)
        | PropertyAddress(step) => {
            let Compute { a, b, to } = step;
            [a, b].into_iter().for_each(read);
            return Some(Some(to));
        }
        SetGlobal(value, ..) | Return(value) => read(value),
        StoreWord(a, b, c) | StoreByte(a, b, c) | PutProperty(a, b, c) => {
            [a, b, c].into_iter().for_each(read)
        }
        SetAttribute(_, a, b) => [a, b].into_iter().for_each(read),
        IfEqual(step) | IfLess(step) | IfBits(step) | IfAttribute(step) | IfInside(step) => {
            [&mut step.a, &mut step.b].into_iter().for_each(read)
        }
        IfWithin(register, test) => {
            let mut value = Value::register(*register);
            read(&mut value);
            let Span { first, more } = test.span;
            *register = value.register;
            test.span = Span::of(value, first, first.wrapping_add(more));
        }
        Jump(_) => {}
        _ => return None,
    }
    Some(None)
}

impl Inline {
    /// `depth` is that of the deepest copy in `routine`.
    pub fn of(routine: &Routine, depth: usize) -> Option<Self> {
        let (count, depth) = (routine.steps.len(), depth + 1);
        let has_others = !routine.calls.is_empty() || !routine.rares.is_empty();
        if count > MOST_STEPS || depth > DEEPEST_COPY || has_others {
            return None;
        }
        // What is needed at each step. All jumps lead forwards, so one pass is enough.
        let mut needed = [0; MOST_STEPS + 1];
        let (mut written, mut writes_memory) = (0, false);
        for (index, mut step) in routine.steps.iter().copied().enumerate().rev() {
            let later = |to: u16| (usize::from(to) > index).then(|| needed[usize::from(to)]);
            let afterwards = match (step.arms_mut().copied(), step) {
                (Some(Arms { yes, no }), _) => later(yes)? | later(no)?,
                (_, Step::Jump(target)) => later(target)?,
                (_, Step::Return(_)) => 0,
                _ => needed[index + 1],
            };
            let mut read = 0;
            let to = operands(&mut step, |value| read |= bit(value.register))?;
            let to = to.map_or(0, |to| bit(*to));
            let only_leads = matches!(step, Step::Jump(_) | Step::Return(_));
            // A step that neither tests nor writes a local or a temporary has to be writing memory.
            writes_memory |= to == 0 && !only_leads && step.arms_mut().is_none();
            written |= to;
            needed[index] = afterwards & !to | read;
        }
        let simpler = unsigned::simplify(&routine.steps);
        let steps = simpler.as_ref().map_or(&routine.steps[..], |steps| steps);
        if simpler.is_some() {
            written = 0;
        }
        // The simpler steps cannot fail, so any addresses will do for them.
        let addresses = routine.addresses.iter().copied();
        Some(Self {
            steps: steps.iter().copied().zip(addresses).collect(),
            locals: routine.locals.as_deref().copied().unwrap_or_default(),
            written,
            needed: needed[0],
            writes_memory,
            depth,
        })
    }
}

impl Builder<'_> {
    /// Emits a copy of `callee` that leaves its value in the register `result`. Says whether there
    /// were enough temporaries; if not, it has emitted nothing.
    pub fn inline(&mut self, callee: &Inline, arguments: &[Value], result: u8) -> bool {
        // What each of the callee's locals and temporaries stands for.
        let mut places = [Value::default(); Registers::BITS as usize];
        for (place, &first) in places.iter_mut().zip(&callee.locals) {
            *place = Value::constant(first);
        }
        places[1..=arguments.len()].copy_from_slice(arguments);
        let mut own = callee.written;
        for (local, argument) in (1..).zip(arguments) {
            let is_global = argument.register != 0 && bit(argument.register) == 0;
            if is_global && callee.writes_memory {
                own |= callee.needed & 1 << local;
            }
        }
        if own.count_ones() > self.free_temporaries() {
            return false;
        }
        while own != 0 {
            let slot = own.trailing_zeros();
            let place = &mut places[slot as usize];
            *place = match callee.needed >> slot & 1 {
                0 => Value::register(self.temporary()),
                _ => self.copy(*place),
            };
            own &= own - 1;
        }

        // A return takes two steps.
        let (mut starts, mut end) = ([0; MOST_STEPS], self.next_index());
        for (start, (step, _)) in starts.iter_mut().zip(&callee.steps) {
            *start = end;
            end += if matches!(step, Step::Return(_)) {
                2
            } else {
                1
            };
        }
        let moved = |index: u16| starts[usize::from(index)];
        let place = |register| slot(register).map_or(Value::register(register), |at| places[at]);
        for &(mut step, address) in &callee.steps {
            let read = |value: &mut Value| *value = place(value.register).offset(value.plus);
            if let Some(Some(to)) = operands(&mut step, read) {
                *to = place(*to).register;
            }
            if let Some(arms) = step.arms_mut() {
                (arms.yes, arms.no) = (moved(arms.yes), moved(arms.no));
            }
            let step = match step {
                Step::Jump(target) => Step::Jump(moved(target)),
                Step::Return(value) => {
                    self.emit_for(address, Step::Move(value, result));
                    Step::Jump(end)
                }
                Step::IfEqual(Compare { a, b, arms }) => leading_to(arms, equal(a, b)),
                Step::IfLess(Compare { a, b, arms }) => leading_to(arms, less(a, b)),
                step => step,
            };
            self.emit_for(address, step);
        }
        self.depth = self.depth.max(callee.depth);
        true
    }
}

/// Fills in the arms of a comparison, which may be simpler now that an operand is a constant.
fn leading_to(Arms { yes, no }: Arms, (mut step, agrees): (Step, bool)) -> Step {
    if let Some(arms) = step.arms_mut() {
        (arms.yes, arms.no) = if agrees { (yes, no) } else { (no, yes) };
    }
    step
}
