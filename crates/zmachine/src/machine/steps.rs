//! The inner loop, which runs translated steps.
//!
//! It keeps its place among the steps and not in `pc`. Once the budget is spent, it goes on to the
//! first step at which running can start again.

use super::arithmetic::{element, halve, is_less, shift};
use super::position::{Callers, Position};
use super::{Machine, Stage, Stop, Task};
use crate::code::step::{Arms, Call, Compare, Compute, Rare, Step, Test, Value};
use crate::code::{Routine, Routines};
use crate::objects::Relative;
use crate::opcode::Opcode;
use crate::{Cause, Screen};

/// Why the loop has ended.
enum Exit<'a> {
    /// `pc` says where to go on.
    Moved,
    /// A call or a return that cannot go straight to translated steps.
    Call(&'a Call),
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
        let mut callers = Callers::new(self, routine);
        let exit = self.step_loop(routines, &mut position, &mut callers, screen);
        self.make_frames(&mut callers, position.routine);
        self.fuel = position.fuel;
        let result = match exit {
            Ok(Exit::Moved) => Ok(()),
            Ok(Exit::Call(call)) => {
                let site = &position.routine.calls[usize::from(call.site)];
                let arguments = site.arguments.map(|argument| self.value(argument));
                self.call(self.value(call.routine), site.link, &arguments)
                    .map_err(Stop::from)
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
        callers: &mut Callers<'a>,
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
        macro_rules! choose {
            ($arms:expr, $outcome:expr) => {{
                let arms: &Arms = $arms;
                if $outcome {
                    position.next = arms.yes.into()
                } else {
                    // This keeps it a branch, which the processor can run ahead of.
                    std::hint::cold_path();
                    position.next = arms.no.into()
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
        // The steps that also run as one of a pair.
        macro_rules! run {
            (Move($value:ident, $to:ident)) => {
                self.set(*$to, self.value(*$value))
            };
            (SetGlobal($value:ident, $variable:ident, $address:ident)) => {
                self.memory
                    .set_global(*$variable, *$address, self.value(*$value))?
            };
            (Mul($step:ident)) => {
                compute!($step, |a, b| a.wrapping_mul(b))
            };
            (Halve($step:ident)) => {
                compute!($step, |a, b| halve(a, b))
            };
            (LoadByte($step:ident)) => {
                compute!($step, |a, b| self.memory.byte(element(a, b, 1))?.into())
            };
            (StoreWord($array:ident, $index:ident, $value:ident)) => {{
                let address = element(self.value(*$array), self.value(*$index), 2);
                self.memory.set_word(address, self.value(*$value))?
            }};
            (StoreByte($array:ident, $index:ident, $value:ident)) => {{
                let address = element(self.value(*$array), self.value(*$index), 1);
                self.memory.set_byte(address, self.value(*$value) as u8)?
            }};
            (Property($step:ident)) => {
                compute!($step, |a, b| self.memory.property(a, b)?)
            };
            (PropertyAddress($step:ident)) => {
                compute!($step, |a, b| self.memory.property_address(a, b)?)
            };
            (JumpIfWithin($register:ident, $span:ident, $target:ident)) => {
                if $span.contains(self.register(*$register)) {
                    std::hint::cold_path();
                    position.next = (*$target).into();
                }
            };
            (IfLess($step:ident)) => {
                compare!($step, |a, b| is_less(a, b))
            };
            (MoveAndTest($value:ident, $to:ident, $register:ident, $test:ident)) => {{
                run!(Move($value, $to));
                test!($test, self.register(*$register))
            }};
            (MoveAndCompare($value:ident, $to:ident, $a:ident, $b:ident, $arms:ident)) => {{
                run!(Move($value, $to));
                choose!($arms, is_less(self.value(*$a), self.value(*$b)))
            }};
            (SetGlobalAndTest($value:ident, $variable:ident, $to:ident, $address:ident, $test:ident)) => {{
                run!(SetGlobal($value, $variable, $address));
                let global = self.register(*$variable);
                self.set(*$to, global);
                test!($test, global)
            }};
        }
        // Runs the next step too, if it is of this kind.
        macro_rules! then {
            ($kind:ident($($part:ident),*)) => {
                if let Some(Step::$kind($($part),*)) = position.steps.get(position.next) {
                    position.next += 1;
                    run!($kind($($part),*))
                }
            };
        }
        loop {
            // A routine ends in a jump or a return, so there is always a next step.
            let step = &position.steps[position.next];
            position.next += 1;
            match step {
                Step::Move(value, to) => run!(Move(value, to)),
                Step::SetGlobal(value, variable, address) => {
                    run!(SetGlobal(value, variable, address))
                }
                &Step::Push(value) => self.stack.push(self.value(value))?,
                &Step::Pop(to) => {
                    let value = self.pop_step(callers);
                    self.set(to, value);
                }

                Step::Add(step) => compute!(step, |a, b| a.wrapping_add(b)),
                Step::Sub(step) => compute!(step, |a, b| a.wrapping_sub(b)),
                Step::Mul(step) => run!(Mul(step)),
                Step::Div(step) => compute!(step, |a, b| self.divide(a, b, i32::wrapping_div)?),
                Step::Halve(step) => run!(Halve(step)),
                Step::Mod(step) => compute!(step, |a, b| self.divide(a, b, i32::wrapping_rem)?),
                Step::And(step) => compute!(step, |a, b| a & b),
                Step::Or(step) => compute!(step, |a, b| a | b),
                Step::LogShift(step) => compute!(step, |a, b| shift(a.into(), b)),
                Step::ArtShift(step) => compute!(step, |a, b| shift((a as i16).into(), b)),

                Step::LoadWord(step) => {
                    compute!(step, |a, b| self.memory.word(element(a, b, 2))?)
                }
                Step::LoadByte(step) => run!(LoadByte(step)),
                Step::StoreWord(array, index, value) => run!(StoreWord(array, index, value)),
                Step::StoreByte(array, index, value) => run!(StoreByte(array, index, value)),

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
                Step::Property(step) => run!(Property(step)),
                Step::PropertyAddress(step) => run!(PropertyAddress(step)),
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

                &Step::Jump(target) => position.next = target.into(),
                Step::IfWithin(register, test) => test!(test, self.register(*register)),
                Step::JumpIfWithin(register, span, target) => {
                    run!(JumpIfWithin(register, span, target))
                }
                Step::IfEqual(step) => compare!(step, |a, b| a == b),
                Step::IfLess(step) => run!(IfLess(step)),
                Step::IfBits(step) => compare!(step, |a, b| a & b == b),
                Step::IfAttribute(step) => compare!(step, |a, b| self.memory.attribute(a, b)?),
                Step::IfInside(step) => {
                    compare!(step, |a, b| self.memory.relative(a, Relative::Parent)? == b)
                }
                Step::IfArgument(step) => compare!(step, |a, _| a <= self.argument_count(callers)),

                Step::TwoTests(first, register, test) => {
                    if first.span().contains(self.register(first.register)) {
                        position.next = first.yes.into();
                    } else {
                        test!(test, self.register(*register))
                    }
                }
                Step::MoveAndTest(value, to, register, test) => {
                    run!(MoveAndTest(value, to, register, test))
                }
                Step::MoveAndCompare(value, to, a, b, arms) => {
                    run!(MoveAndCompare(value, to, a, b, arms))
                }
                Step::SetGlobalAndTest(value, variable, to, address, test) => {
                    run!(SetGlobalAndTest(value, variable, to, address, test))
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

                Step::MoveThenMove(value, to) => {
                    run!(Move(value, to));
                    then!(Move(value, to));
                }
                Step::MoveThenSetGlobal(value, to) => {
                    run!(Move(value, to));
                    then!(SetGlobal(value, variable, address));
                }
                Step::MoveThenCompare(value, to) => {
                    run!(Move(value, to));
                    then!(MoveAndCompare(value, to, a, b, arms));
                }
                Step::SetTwoGlobals(value, variable, address) => {
                    run!(SetGlobal(value, variable, address));
                    then!(SetGlobal(value, variable, address));
                }
                Step::SetGlobalThenJump(value, variable, address) => {
                    run!(SetGlobal(value, variable, address));
                    then!(JumpIfWithin(register, span, target));
                }
                Step::MulThenMove(step) => {
                    run!(Mul(step));
                    then!(Move(value, to));
                }
                Step::HalveThenMove(step) => {
                    run!(Halve(step));
                    then!(Move(value, to));
                }
                Step::HalveThenCompare(step) => {
                    run!(Halve(step));
                    then!(IfLess(step));
                }
                Step::LoadByteThenCompare(step) => {
                    run!(LoadByte(step));
                    then!(IfLess(step));
                }
                Step::CopyByte(step) => {
                    run!(LoadByte(step));
                    then!(StoreByte(array, index, value));
                    then!(MoveAndTest(value, to, register, test));
                }
                Step::StoreTwoWords(array, index, value) => {
                    run!(StoreWord(array, index, value));
                    then!(StoreWord(array, index, value));
                }
                Step::PropertyThenTest(step) => {
                    run!(Property(step));
                    then!(SetGlobalAndTest(value, variable, to, address, test));
                }
                Step::PropertyAddressThenTest(step) => {
                    run!(PropertyAddress(step));
                    then!(SetGlobalAndTest(value, variable, to, address, test));
                }

                Step::PlainCall(call) => {
                    if !self.call_step::<true>(routines, position, callers, call) {
                        return Ok(Exit::Call(call));
                    }
                }
                Step::Call(call) => {
                    if !self.call_step::<false>(routines, position, callers, call) {
                        return Ok(Exit::Call(call));
                    }
                }
                &Step::Return(value) => {
                    let value = self.value(value);
                    // A chain of returns may pass no other place at which a slice can end.
                    if position.fuel <= 0 || !self.return_step(routines, position, callers, value) {
                        return Ok(Exit::Return(value));
                    }
                }
                &Step::Rare(index) => {
                    let rare = &position.routine.rares[usize::from(index)];
                    if !rare.only_prints() {
                        self.make_frames(callers, position.routine);
                    }
                    self.fuel = position.fuel;
                    let performed = self.rare_step(rare, screen);
                    position.fuel = self.fuel;
                    performed?;
                    if rare.next != Some(self.pc) {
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
            position.fuel -= 1;
            if position.fuel < 0 {
                std::hint::cold_path();
                if let Some(address) = position.routine.entry_address(position.next) {
                    self.pc = address;
                    return Ok(Exit::Moved);
                }
            }
        }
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
    pub(super) fn value(&self, value: Value) -> u16 {
        self.register(value.register).wrapping_add(value.plus)
    }

    #[inline(always)]
    fn register(&self, register: u8) -> u16 {
        self.memory.registers[usize::from(register)]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: u8, value: u16) {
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
