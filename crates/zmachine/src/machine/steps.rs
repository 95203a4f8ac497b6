//! The inner loop, which runs translated steps.
//!
//! It keeps its place among the steps and not in `pc`. The budget is counted at every step, but
//! looked at only where the place is an instruction's start: on backward jumps, calls, returns
//! and after rare instructions.

use super::arithmetic::{element, halve, is_less, shift};
use super::{Machine, Stage, Stop, Task};
use crate::code::step::{Arms, CallSite, Compare, Compute, Rare, Step, Test, Value};
use crate::code::{Routine, Routines};
use crate::objects::Relative;
use crate::opcode::Opcode;
use crate::{Cause, Screen};

/// Where the loop is.
struct Position<'a> {
    routine: &'a Routine,
    /// The routine's own, kept at hand.
    steps: &'a [Step],
    /// The index of the next step.
    next: usize,
    fuel: i64,
}

impl<'a> Position<'a> {
    #[inline(always)]
    fn go(&mut self, routine: &'a Routine, index: u16) {
        (self.routine, self.steps, self.next) = (routine, &routine.steps, index.into());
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
            steps: &routine.steps,
            next: start,
            fuel: self.fuel,
        };
        let exit = self.step_loop(routines, &mut position, screen);
        self.fuel = position.fuel;
        let result = match exit {
            Ok(Exit::Moved) => Ok(()),
            Ok(Exit::Spent) => {
                self.pc = position.routine.entry_address(position.next);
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
            self.pc = position.routine.addresses[position.next - 1];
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
            ($step:ident, $test:ident, |$a:ident, $b:ident| $result:expr) => {{
                let Compute { a, b, to } = *$step;
                let ($a, $b) = (self.value(a), self.value(b));
                let result = $result;
                self.set(to, result);
                test!($test, result)
            }};
        }
        macro_rules! jump {
            ($target:expr) => {{
                let from = std::mem::replace(&mut position.next, $target.into());
                if position.fuel <= 0 {
                    std::hint::cold_path();
                    if position.next < from {
                        return Ok(Exit::Spent);
                    }
                }
            }};
        }
        macro_rules! choose {
            ($arms:expr, $outcome:expr) => {{
                let arms: &Arms = $arms;
                if $outcome {
                    jump!(arms.yes)
                } else {
                    jump!(arms.no)
                }
            }};
        }
        macro_rules! compare {
            ($step:ident, |$a:ident, $b:pat_param| $outcome:expr) => {{
                let Compare { a, b, arms } = $step;
                let ($a, $b) = (self.value(*a), self.value(*b));
                choose!(arms, $outcome)
            }};
        }
        macro_rules! test {
            ($test:ident, $value:expr) => {{
                let Test { span, arms } = $test;
                choose!(arms, span.contains($value))
            }};
        }
        loop {
            // A routine ends in a jump or a return, so there is always a next step.
            let step = &position.steps[position.next];
            position.next += 1;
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
                Step::Halve(step) => compute!(step, |a, b| halve(a, b)),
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
                Step::IfWithin(register, test) => test!(test, self.register(*register)),
                Step::IfEqual(step) => compare!(step, |a, b| a == b),
                Step::IfLess(step) => compare!(step, |a, b| is_less(a, b)),
                Step::IfBits(step) => compare!(step, |a, b| a & b == b),
                Step::IfAttribute(step) => compare!(step, |a, b| self.memory.attribute(a, b)?),
                Step::IfInside(step) => {
                    compare!(step, |a, b| self.memory.relative(a, Relative::Parent)? == b)
                }
                Step::IfArgument(step) => compare!(step, |a, _| a <= self.stack.argument_count()),

                Step::MoveAndTest(value, to, register, test) => {
                    self.set(*to, self.value(*value));
                    test!(test, self.register(*register))
                }
                Step::MoveAndCompare(value, to, a, b, arms) => {
                    self.set(*to, self.value(*value));
                    choose!(arms, is_less(self.value(*a), self.value(*b)))
                }
                Step::SetGlobalAndTest(value, variable, to, address, test) => {
                    self.memory
                        .set_global(*variable, *address, self.value(*value))?;
                    let global = self.register(*variable);
                    self.set(*to, global);
                    test!(test, global)
                }
                Step::LoadWordAndCompare(Compute { a, b, to }, other, arms) => {
                    let address = element(self.value(*a), self.value(*b), 2);
                    let word = self.memory.word(address)?;
                    self.set(*to, word);
                    choose!(arms, word == self.value(*other))
                }
                Step::LoadWordAndTest(step, test) => {
                    compute!(step, test, |a, b| self.memory.word(element(a, b, 2))?)
                }
                Step::LoadByteAndTest(step, test) => compute!(step, test, |a, b| {
                    u16::from(self.memory.byte(element(a, b, 1))?)
                }),
                Step::MaskAndTest(step, test) => compute!(step, test, |a, b| a & b),
                Step::PropertyAddressAndTest(step, test) => {
                    compute!(step, test, |a, b| self.memory.property_address(a, b)?)
                }
                Step::RelativeAndTest(relative, object, to, test) => {
                    let found = self.memory.relative(self.value(*object), *relative)?;
                    self.set(*to, found);
                    test!(test, found)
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
        let Some(callee) = routines.get(packed).filter(|_| self.stack.has_room()) else {
            if packed != 0 {
                return Ok(Some(Exit::Call(packed, site)));
            }
            self.set(site.link.result_register, 0);
            return Ok(None);
        };
        self.stack
            .enter(packed, callee.local_count, &site.link, self.memory.locals())?;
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
            && let Some(caller) = routines.get(frame.caller)
        {
            let result_register = frame.link.result_register;
            self.memory.set_locals(&frame.caller_locals);
            position.go(caller, frame.link.resume);
            self.stack.drop_frame();
            self.set(result_register, value);
            return None;
        }
        Some(Exit::Return(value))
    }

    #[inline(never)]
    fn rare_step(&mut self, rare: &Rare, screen: &mut dyn Screen) -> Result<(), Stop> {
        self.pc = rare.trailer;
        // Stories pad their status lines a space at a time.
        if rare.spec.opcode == Opcode::PrintChar
            && let Some(printed) = self.print_at_once(self.value(rare.operands[0]), screen)
        {
            return printed;
        }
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
        self.register(value.register).wrapping_add(value.plus)
    }

    #[inline(always)]
    fn register(&self, register: u8) -> u16 {
        self.memory.registers[usize::from(register)]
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
