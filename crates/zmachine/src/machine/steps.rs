//! The inner loop, which runs translated steps.
//!
//! It keeps its place among the steps and not in `pc`. The budget is counted at every step, but
//! looked at only where the place is an instruction's start: on backward jumps, calls, returns
//! and after rare instructions.

use super::{Machine, Stage, Stop, Task};
use crate::code::step::{CallSite, Compare, Compute, Rare, Step, Value};
use crate::code::{Routine, Routines, translated};
use crate::objects::Relative;
use crate::{Cause, Screen};

/// Where the loop is.
struct Position<'a> {
    routine: &'a Routine,
    /// The routine's steps, from the next one on.
    ahead: std::slice::Iter<'a, Step>,
    fuel: i64,
}

impl<'a> Position<'a> {
    #[inline(always)]
    fn go(&mut self, routine: &'a Routine, index: u16) {
        (self.routine, self.ahead) = (routine, routine.steps[index.into()..].iter());
    }

    /// The index of the next step.
    #[inline(always)]
    fn next(&self) -> usize {
        self.routine.steps.len() - self.ahead.len()
    }
}

/// Why the loop has ended.
enum Exit<'a> {
    /// The budget is spent, and the next step starts an instruction.
    Spent,
    /// `pc` says where to go on.
    Moved,
    /// A call or a return that cannot go straight to translated steps.
    Call(u16, &'a CallSite),
    Return(u16),
}

impl Machine {
    /// Runs `routine` from the step `start`, and leaves `pc` at the place to go on from.
    pub(super) fn run_steps(
        &mut self,
        routines: &Routines,
        routine: &Routine,
        start: usize,
        screen: &mut dyn Screen,
    ) -> Result<(), Stop> {
        let mut position = Position {
            routine,
            ahead: routine.steps[start..].iter(),
            fuel: self.fuel,
        };
        let exit = self.step_loop(routines, &mut position, screen);
        self.fuel = position.fuel;
        let result = match exit {
            Ok(Exit::Moved) => Ok(()),
            Ok(Exit::Spent) => {
                self.pc = position.routine.entry_address(position.next());
                Ok(())
            }
            Ok(Exit::Call(packed, site)) => {
                let arguments = site.arguments.map(|argument| self.value(argument));
                self.call(packed, site.link, &arguments).map_err(Stop::from)
            }
            Ok(Exit::Return(value)) => self.return_value(value).map_err(Stop::from),
            Err(stop) => Err(stop),
        };
        if let Err(Stop::Fault(_)) = result {
            self.pc = position.routine.addresses[position.next() - 1];
        }
        result
    }

    /// One flat `match`, so that a step costs one jump.
    #[inline(always)]
    fn step_loop<'a>(
        &mut self,
        routines: &'a Routines,
        position: &mut Position<'a>,
        screen: &mut dyn Screen,
    ) -> Result<Exit<'a>, Stop> {
        macro_rules! compute {
            ($step:ident, |$a:ident, $b:ident| $result:expr) => {{
                let Compute { a, b, to } = *$step;
                let ($a, $b) = (self.value(a), self.value(b));
                let result = $result;
                self.set(to, result);
            }};
        }
        macro_rules! jump {
            ($target:expr) => {{
                let behind = position.ahead.len();
                position.go(position.routine, $target);
                if position.fuel <= 0 && position.ahead.len() > behind {
                    return Ok(Exit::Spent);
                }
            }};
        }
        macro_rules! jump_if {
            ($step:ident, |$a:ident, $b:pat_param| $test:expr) => {{
                let Compare { a, b, target } = *$step;
                let ($a, $b) = (self.value(a), self.value(b));
                if $test {
                    jump!(target)
                }
            }};
        }
        loop {
            let step = position.ahead.next();
            let step = step.expect("a routine ends in a jump or a return");
            position.fuel -= 1;
            match step {
                &Step::Move(value, to) => self.set(to, self.value(value)),
                &Step::SetGlobal(value, variable, address) => {
                    self.memory
                        .set_global(variable, address, self.value(value))?
                }
                &Step::Push(value) => self.stack.push(self.value(value))?,
                &Step::Pop(to) => {
                    let value = self.pop();
                    self.set(to, value);
                }

                Step::Add(step) => compute!(step, |a, b| a.wrapping_add(b)),
                Step::Sub(step) => compute!(step, |a, b| a.wrapping_sub(b)),
                Step::Mul(step) => compute!(step, |a, b| a.wrapping_mul(b)),
                Step::Div(step) => compute!(step, |a, b| self.divide(a, b, i32::wrapping_div)?),
                Step::Mod(step) => compute!(step, |a, b| self.divide(a, b, i32::wrapping_rem)?),
                Step::And(step) => compute!(step, |a, b| a & b),
                Step::Or(step) => compute!(step, |a, b| a | b),
                Step::LogShift(step) => compute!(step, |a, b| shift(a.into(), b)),
                Step::ArtShift(step) => compute!(step, |a, b| shift((a as i16).into(), b)),

                Step::LoadWord(step) => {
                    compute!(step, |a, b| self.memory.word(element(a, b, 2))?)
                }
                Step::LoadByte(step) => {
                    compute!(step, |a, b| self.memory.byte(element(a, b, 1))?.into())
                }
                &Step::StoreWord(array, index, value) => {
                    let address = element(self.value(array), self.value(index), 2);
                    self.memory.set_word(address, self.value(value))?;
                }
                &Step::StoreByte(array, index, value) => {
                    let address = element(self.value(array), self.value(index), 1);
                    self.memory.set_byte(address, self.value(value) as u8)?;
                }

                &Step::Relative(relative, object, to) => {
                    self.set(to, self.memory.relative(self.value(object), relative)?)
                }
                &Step::SetAttribute(on, object, attribute) => {
                    self.memory
                        .set_attribute(self.value(object), self.value(attribute), on)?
                }
                &Step::Insert(object, parent) => {
                    let (object, parent) = (self.value(object), self.value(parent));
                    position.fuel -= i64::from(self.memory.insert_object(object, parent)?)
                }
                &Step::Remove(object) => {
                    position.fuel -= i64::from(self.memory.remove_object(self.value(object))?)
                }
                Step::Property(step) => compute!(step, |a, b| self.memory.property(a, b)?),
                Step::PropertyAddress(step) => {
                    compute!(step, |a, b| self.memory.property_address(a, b)?)
                }
                Step::NextProperty(step) => {
                    compute!(step, |a, b| self.memory.next_property(a, b)?)
                }
                &Step::PropertyLength(data, to) => {
                    self.set(to, self.memory.property_length(self.value(data))?)
                }
                &Step::PutProperty(object, number, value) => {
                    let (object, number) = (self.value(object), self.value(number));
                    self.memory
                        .put_property(object, number, self.value(value))?
                }

                &Step::Jump(target) => jump!(target),
                Step::IfEqual(step) => jump_if!(step, |a, b| a == b),
                Step::IfUnequal(step) => jump_if!(step, |a, b| a != b),
                Step::IfLess(step) => jump_if!(step, |a, b| (a as i16) < b as i16),
                Step::IfNotLess(step) => jump_if!(step, |a, b| a as i16 >= b as i16),
                Step::IfBits(when, step) => jump_if!(step, |a, b| (a & b == b) == *when),
                Step::IfAttribute(when, step) => {
                    jump_if!(step, |a, b| self.memory.attribute(a, b)? == *when)
                }
                Step::IfInside(when, step) => {
                    let parent = |object| self.memory.relative(object, Relative::Parent);
                    jump_if!(step, |a, b| (parent(a)? == b) == *when)
                }
                Step::IfArgument(when, step) => {
                    jump_if!(step, |a, _| (a <= self.stack.argument_count()) == *when)
                }

                &Step::Call(routine, site) => {
                    if let Some(exit) = self.call_step(routines, position, routine, site)? {
                        return Ok(exit);
                    }
                }
                &Step::Return(value) => {
                    if let Some(exit) = self.return_step(routines, position, value) {
                        return Ok(exit);
                    }
                }
                &Step::Rare(index) => {
                    let rare = &position.routine.rares[usize::from(index)];
                    self.fuel = position.fuel;
                    let performed = self.rare_step(rare, screen);
                    position.fuel = self.fuel;
                    performed?;
                    if rare.next != Some(self.pc) || position.fuel <= 0 {
                        return Ok(Exit::Moved);
                    }
                }
                &Step::Trace(index) => {
                    self.trace(&self.task_for(&position.routine.rares[usize::from(index)]))
                }
                &Step::Leave(address) => {
                    self.pc = address;
                    return Ok(Exit::Moved);
                }
            }
        }
    }

    #[inline(always)]
    fn call_step<'a>(
        &mut self,
        routines: &'a Routines,
        position: &mut Position<'a>,
        routine: Value,
        site: u16,
    ) -> Result<Option<Exit<'a>>, Cause> {
        let (packed, site) = (
            self.value(routine),
            &position.routine.calls[usize::from(site)],
        );
        let Some(callee) = translated(routines, packed) else {
            if packed != 0 {
                return Ok(Some(Exit::Call(packed, site)));
            }
            self.set(site.link.result_register, 0);
            return Ok(None);
        };
        self.stack
            .enter(packed, callee.local_count, site.link, self.memory.locals())?;
        match site.link.argument_count {
            ..=3 => self.pass_arguments::<3>(site, callee),
            _ => self.pass_arguments::<7>(site, callee),
        }
        position.go(callee, 0);
        Ok((position.fuel <= 0).then_some(Exit::Spent))
    }

    /// Sets up the callee's locals. Working out `N` arguments however many there are, and
    /// sending the spare ones to a temporary, is quicker than a loop.
    #[inline(always)]
    fn pass_arguments<const N: usize>(&mut self, site: &CallSite, callee: &Routine) {
        let values: [u16; N] = std::array::from_fn(|index| self.value(site.arguments[index]));
        self.memory.set_locals(&callee.locals);
        for (value, register) in values.into_iter().zip(site.registers) {
            self.set(register, value);
        }
    }

    #[inline(always)]
    fn return_step<'a>(
        &mut self,
        routines: &'a Routines,
        position: &mut Position<'a>,
        value: Value,
    ) -> Option<Exit<'a>> {
        let value = self.value(value);
        if let Some(frame) = self.stack.frames.last()
            && frame.link.resume != 0
            && position.fuel > 0
            && let Some(caller) = translated(routines, frame.caller)
        {
            self.memory.set_locals(&frame.caller_locals);
            position.go(caller, frame.link.resume);
            self.set(frame.link.result_register, value);
            self.stack.leave();
            return None;
        }
        Some(Exit::Return(value))
    }

    #[inline(never)]
    fn rare_step(&mut self, rare: &Rare, screen: &mut dyn Screen) -> Result<(), Stop> {
        self.pc = rare.trailer;
        self.perform(self.task_for(rare), screen)
    }

    fn task_for(&self, rare: &Rare) -> Task {
        let mut operands = [0; _];
        let given = rare.operands.iter().take(rare.count.into());
        for (operand, &value) in operands.iter_mut().zip(given) {
            *operand = self.value(value);
        }
        Task {
            spec: rare.spec,
            operands,
            count: rare.count,
            stage: Stage::Fresh,
            line: None,
        }
    }

    #[inline(always)]
    fn value(&self, value: Value) -> u16 {
        self.memory.registers[usize::from(value.register)].wrapping_add(value.plus)
    }

    #[inline(always)]
    fn set(&mut self, register: u8, value: u16) {
        self.memory.registers[usize::from(register)] = value;
    }

    /// Signed, and rounding toward zero.
    #[inline(always)]
    fn divide(&self, a: u16, b: u16, operation: fn(i32, i32) -> i32) -> Result<u16, Cause> {
        match b {
            0 => self.memory.fault(Cause::DivisionByZero),
            _ => Ok(operation((a as i16).into(), (b as i16).into()) as u16),
        }
    }
}

/// The address of an array's element. A negative index reaches back.
#[inline(always)]
fn element(array: u16, index: u16, size: u16) -> usize {
    array.wrapping_add(index.wrapping_mul(size)).into()
}

/// Shifts left, or right if `places` is negative.
#[inline(always)]
fn shift(value: i32, places: u16) -> u16 {
    match (places as i16).clamp(-16, 16) {
        right @ ..0 => (value >> -right) as u16,
        left => (value << left) as u16,
    }
}
