//! Lays out a routine's steps: variables, the stack and jumps.
//!
//! Most values that a story pushes are popped again an instruction or two later. So a push is
//! put off, and its value kept in a register, until a jump, a call or a rare instruction needs
//! the real stack. Running can start or stop only where no push is put off.

use std::collections::BTreeMap;

use super::Routine;
use super::cache::Translation;
use super::decode::{Operand, Target};
use super::step::{Arms, Compute, Step, Value};
use crate::Traces;
use crate::memory::{FIRST_GLOBAL, Memory, TEMPORARIES, has_register};

/// With eight operands and a result, this many still leave a temporary free.
const MAX_DEFERRED: usize = 5;

pub struct Builder<'a> {
    memory: &'a Memory,
    /// It has one if the routine is kept, so that calls can return straight into it.
    pub translation: Option<&'a Translation<'a>>,
    /// How many calls deep the routine's copies of others go.
    pub depth: usize,
    pub traces: Traces,
    pub routine: Routine,
    /// The instruction being translated.
    address: u32,
    /// The pushes that are put off, oldest first: constants, locals and temporaries.
    deferred: Vec<Value>,
    /// A bit for each temporary that the instruction being translated has read or claimed.
    in_use: u16,
    /// The steps whose targets are yet to be filled in, and the outcome on which each is taken.
    jumps: Vec<(usize, bool, Target)>,
}

/// The bit for a register in a set of temporaries, or none if it is not one.
fn bit(register: u8) -> u16 {
    match TEMPORARIES.contains(&register) {
        true => 1 << (register - TEMPORARIES.start),
        false => 0,
    }
}

impl<'a> Builder<'a> {
    pub fn new(
        memory: &'a Memory,
        translation: Option<&'a Translation<'a>>,
        traces: Traces,
        instructions: usize,
    ) -> Self {
        let steps = instructions + instructions / 4 + 2;
        Self {
            memory,
            translation,
            depth: 0,
            traces,
            routine: Routine {
                steps: Vec::with_capacity(steps),
                addresses: Vec::with_capacity(steps),
                entries: Vec::with_capacity(translation.map_or(0, |_| instructions)),
                ..Routine::default()
            },
            address: 0,
            deferred: Vec::new(),
            in_use: 0,
            jumps: Vec::with_capacity(instructions / 2),
        }
    }

    /// Notes where the instruction at `address` starts.
    pub fn begin(&mut self, address: u32, is_target: bool) {
        if is_target {
            self.flush();
        }
        if self.deferred.is_empty() {
            self.routine.entries.push((address, self.next_index()));
        }
    }

    /// Charges the steps that follow to the instruction at `address`.
    pub fn start_instruction(&mut self, address: u32) {
        self.address = address;
        self.in_use = 0;
    }

    pub fn next_index(&self) -> u16 {
        self.routine.steps.len() as u16
    }

    pub fn emit(&mut self, step: Step) {
        self.emit_for(self.address, step);
    }

    /// Emits a step whose faults are those of the instruction at `address`.
    pub fn emit_for(&mut self, address: u32, step: Step) {
        self.routine.steps.push(step);
        self.routine.addresses.push(address);
    }

    /// Makes the pushes that were put off.
    pub fn flush(&mut self) {
        for index in 0..self.deferred.len() {
            self.emit(Step::Push(self.deferred[index]));
        }
        self.deferred.clear();
    }

    /// Drops the pushes that were put off, since the routine is returning.
    pub fn forget_stack(&mut self) {
        self.deferred.clear();
    }

    fn taken_temporaries(&self) -> u16 {
        let deferred = self.deferred.iter().map(|value| bit(value.register));
        deferred.fold(self.in_use, |taken, bit| taken | bit)
    }

    pub fn free_temporaries(&self) -> u32 {
        self.taken_temporaries().count_zeros()
    }

    pub fn temporary(&mut self) -> u8 {
        let first_free = self.taken_temporaries().trailing_ones();
        let free = TEMPORARIES.clone().nth(first_free as usize);
        let register = free.expect("there are more temporaries than can be in use");
        self.in_use |= bit(register);
        register
    }

    /// A copy of `value` that later writes to variables leave alone.
    pub fn copy(&mut self, value: Value) -> Value {
        let to = self.temporary();
        self.emit(Step::Move(value, to));
        Value::register(to)
    }

    pub fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Constant(constant) => Value::constant(constant),
            Operand::Variable(variable) => self.read(variable),
        }
    }

    /// Reads a variable; variable 0 pops.
    pub fn read(&mut self, variable: u8) -> Value {
        if has_register(variable) {
            return Value::register(variable);
        }
        if let Some(value) = self.deferred.pop_if(|_| variable == 0) {
            self.in_use |= bit(value.register);
            return value;
        }
        let to = self.temporary();
        self.emit(match variable {
            0 => Step::Pop(to),
            _ => Step::LoadWord(Compute {
                a: Value::constant(self.memory.global_address(variable)),
                b: Value::default(),
                to,
            }),
        });
        Value::register(to)
    }

    /// Writes a variable; variable 0 pushes.
    pub fn write(&mut self, variable: u8, value: Value) {
        match variable {
            0 => self.defer(value),
            1..FIRST_GLOBAL if value == Value::register(variable) => {}
            1..FIRST_GLOBAL => {
                let to = self.destination(variable);
                self.emit(Step::Move(value, to));
            }
            _ => {
                let address = self.memory.global_address(variable);
                self.emit(match TEMPORARIES.contains(&variable) {
                    true => Step::StoreWord(Value::constant(address), Value::default(), value),
                    false => Step::SetGlobal(value, variable, address),
                });
            }
        }
    }

    fn defer(&mut self, value: Value) {
        // Any write to memory might change a global.
        let is_global = value.register >= FIRST_GLOBAL && has_register(value.register);
        let value = if is_global { self.copy(value) } else { value };
        if self.deferred.len() == MAX_DEFERRED {
            self.flush();
        }
        self.deferred.push(value);
    }

    /// The register for a result that is then [written](Self::write) to `variable`.
    pub fn destination(&mut self, variable: u8) -> u8 {
        if !(1..FIRST_GLOBAL).contains(&variable) {
            return self.temporary();
        }
        if self.deferred.iter().any(|value| value.register == variable) {
            self.flush();
        }
        variable
    }

    /// Emits a test that leads to the step of index `to` if it comes out as `when`.
    pub fn test(&mut self, mut step: Step, when: bool, to: u16) {
        let next = self.next_index() + 1;
        if let Some(arms) = step.arms_mut() {
            let (yes, no) = if when { (to, next) } else { (next, to) };
            *arms = Arms { yes, no };
        }
        self.emit(step);
    }

    /// Emits a jump to `target`, or a test that leads there if it comes out as `when`.
    pub fn jump(&mut self, step: Step, when: bool, target: Target) {
        self.flush();
        self.jumps.push((self.routine.steps.len(), when, target));
        self.test(step, when, 0);
    }

    /// Goes on at `address`, which has no steps next to these.
    pub fn leave(&mut self, address: u32) {
        self.flush();
        self.address = address;
        self.emit(Step::Leave(address));
    }

    /// Fills in the jumps. Returns and unknown addresses get a step each at the end.
    pub fn finish(mut self) -> Routine {
        let mut exits = BTreeMap::new();
        for (index, when, target) in std::mem::take(&mut self.jumps) {
            let (entry, exit) = match target {
                Target::Address(address) => (self.routine.entry(address), Step::Leave(address)),
                Target::Return(value) => (None, Step::Return(Value::constant(value.into()))),
            };
            let entry = entry.map(|entry| entry as u16).unwrap_or_else(|| {
                *exits.entry(target).or_insert_with(|| {
                    self.emit(exit);
                    self.next_index() - 1
                })
            });
            let step = &mut self.routine.steps[index];
            match step.arms_mut() {
                Some(arms) if when => arms.yes = entry,
                Some(arms) => arms.no = entry,
                None => *step = Step::Jump(entry),
            }
        }
        self.routine
    }
}
