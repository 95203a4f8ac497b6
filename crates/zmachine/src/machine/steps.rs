//! The inner loop, which runs translated steps.
//!
//! It is compiled twice. The quick form calls no function, so that all of its state stays in
//! the processor's registers. It stops before any step that is out of the ordinary, such as a
//! fault or the first write to a block of memory. The careful form then runs that one step.

use super::arithmetic::{element, halve, is_less, shift};
use super::position::{Callers, Position};
use super::{Machine, Stop};
use crate::code::step::{Arms, Call, Compare, Compute, Step, Test, Value};
use crate::memory::Quick;
use crate::objects::Relative;
use crate::{Cause, Screen};

/// Why the loop has ended.
pub enum Exit<'a> {
    /// The other form of the loop has to go on.
    Switch,
    /// `pc` says where to go on.
    Moved,
    /// A call or a return that cannot go straight to translated steps.
    Call(&'a Call),
    Return(u16),
}

impl Machine {
    /// One flat `match`, so that a step costs one jump.
    #[inline(always)]
    pub(super) fn step_loop<'a, const IS_QUICK: bool>(
        &mut self,
        position: &mut Position<'a>,
        callers: &mut Callers<'a>,
        screen: &mut dyn Screen,
    ) -> Result<Exit<'a>, Stop> {
        // Leaves the step, which must have changed nothing yet, to the careful form.
        macro_rules! give_up {
            () => {{
                std::hint::cold_path();
                return Ok(Exit::Switch);
            }};
        }
        macro_rules! memory {
            ($method:ident($($argument:expr),*)) => {
                match IS_QUICK {
                    true => match Quick(&mut self.memory).$method($($argument),*) {
                        Some(result) => result,
                        None => give_up!(),
                    },
                    false => self.memory.$method($($argument),*)?,
                }
            };
        }
        macro_rules! compute {
            ($step:ident, |$a:ident, $b:ident| $result:expr) => {{
                let Compute { a, b, to } = $step;
                let ($a, $b) = (self.value(a), self.value(b));
                let result = $result;
                self.set(*to, result);
            }};
            ($step:ident, $test:ident, |$a:ident, $b:ident| $result:expr) => {{
                let Compute { a, b, to } = $step;
                let ($a, $b) = (self.value(a), self.value(b));
                let result = $result;
                self.set(*to, result);
                test!($test, result)
            }};
        }
        // Signed, and rounding toward zero.
        macro_rules! divide {
            ($step:ident, $operation:ident) => {
                compute!($step, |a, b| match b {
                    0 if IS_QUICK => give_up!(),
                    0 => self.memory.fault(Cause::DivisionByZero)?,
                    _ => i32::from(a as i16).$operation((b as i16).into()) as u16,
                })
            };
        }
        macro_rules! jump {
            ($target:expr) => {{
                position.next = usize::from($target);
                continue;
            }};
        }
        macro_rules! choose {
            ($arms:expr, $outcome:expr) => {{
                let arms: &Arms = $arms;
                if $outcome {
                    jump!(arms.yes)
                } else {
                    // This keeps it a branch, which the processor can run ahead of.
                    std::hint::cold_path();
                    jump!(arms.no)
                }
            }};
        }
        macro_rules! compare {
            ($step:ident, |$a:ident, $b:pat_param| $outcome:expr) => {{
                let Compare { a, b, arms } = $step;
                let ($a, $b) = (self.value(a), self.value(b));
                choose!(arms, $outcome)
            }};
        }
        macro_rules! test {
            ($test:ident, $value:expr) => {{
                let Test { span, arms } = $test;
                choose!(arms, span.contains($value))
            }};
        }
        macro_rules! set_global_and_test {
            ($value:ident, $variable:expr, $to:expr, $address:expr, $test:ident) => {{
                memory!(set_global($variable, $address, $value));
                // A write whose fault is ignored leaves the old value.
                let global = if IS_QUICK {
                    $value
                } else {
                    self.register($variable)
                };
                self.set($to, global);
                test!($test, global)
            }};
        }
        macro_rules! look_up {
            ($method:ident, $lookup:ident, $test:ident) => {{
                let (object, number) = (self.register($lookup.object), self.value(&$lookup.number));
                let found = memory!($method(object, number));
                let address = self.memory.global_address($lookup.variable);
                set_global_and_test!(found, $lookup.variable, $lookup.to, address, $test)
            }};
        }
        // The steps that also run as one of a pair.
        macro_rules! run {
            (Move($value:ident, $to:ident)) => {
                self.set(*$to, self.value($value))
            };
            (SetGlobal($value:ident, $variable:ident, $address:ident)) => {{
                let value = self.value($value);
                memory!(set_global(*$variable, *$address, value))
            }};
            (Mul($step:ident)) => {
                compute!($step, |a, b| a.wrapping_mul(b))
            };
            (Halve($step:ident)) => {
                compute!($step, |a, b| halve(a, b))
            };
            (LoadByte($step:ident)) => {
                compute!($step, |a, b| memory!(byte(element(a, b, 1))).into())
            };
            (StoreWord($array:ident, $index:ident, $value:ident)) => {{
                let address = element(self.value($array), self.value($index), 2);
                let value = self.value($value);
                memory!(set_word(address, value))
            }};
            (StoreByte($array:ident, $index:ident, $value:ident)) => {{
                let address = element(self.value($array), self.value($index), 1);
                let value = self.value($value);
                memory!(set_byte(address, value as u8))
            }};
            (PropertyLength($data:ident, $to:ident)) => {{
                let data = self.value($data);
                let length = memory!(property_length(data));
                self.set(*$to, length)
            }};
            (JumpIfWithin($register:ident, $span:ident, $target:ident)) => {
                if $span.contains(self.register(*$register)) {
                    std::hint::cold_path();
                    jump!(*$target)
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
                choose!($arms, is_less(self.value($a), self.value($b)))
            }};
            (SetGlobalAndTest($value:ident, $variable:ident, $to:ident, $address:ident, $test:ident)) => {{
                let value = self.value($value);
                set_global_and_test!(value, *$variable, *$to, *$address, $test)
            }};
        }
        // Runs the next step too, if it is of this kind.
        macro_rules! then {
            ($kind:ident($($part:ident),*)) => {
                if let Some(Step::$kind($($part),*)) = position.steps.get(position.next + 1) {
                    position.next += 1;
                    run!($kind($($part),*))
                }
            };
        }
        let mut has_run = false;
        loop {
            if !IS_QUICK && std::mem::replace(&mut has_run, true) {
                return Ok(Exit::Switch);
            }
            // A plain subtraction compiles to one more instruction here.
            position.fuel = position.fuel.wrapping_sub(1);
            if IS_QUICK && position.fuel < 0 {
                std::hint::cold_path();
                return Ok(Exit::Switch);
            }
            // A routine ends in a jump or a return, so there is always a next step.
            let step = &position.steps[position.next];
            match step {
                Step::Insert(..)
                | Step::Remove(_)
                | Step::NextProperty(_)
                | Step::Repeat(_)
                | Step::Rare(_)
                | Step::Trace(_)
                | Step::Leave(_)
                    if IS_QUICK =>
                {
                    give_up!()
                }

                Step::Move(value, to) => run!(Move(value, to)),
                Step::SetGlobal(value, variable, address) => {
                    run!(SetGlobal(value, variable, address))
                }
                Step::Push(_) if IS_QUICK && !self.stack.has_room() => give_up!(),
                Step::Push(value) => self.stack.push(self.value(value))?,
                Step::Pop(to) => {
                    let value = self.pop_step(callers);
                    self.set(*to, value);
                }

                Step::Add(step) => compute!(step, |a, b| a.wrapping_add(b)),
                Step::Sub(step) => compute!(step, |a, b| a.wrapping_sub(b)),
                Step::Mul(step) => run!(Mul(step)),
                Step::Div(step) => divide!(step, wrapping_div),
                Step::Halve(step) => run!(Halve(step)),
                Step::Mod(step) => divide!(step, wrapping_rem),
                Step::And(step) => compute!(step, |a, b| a & b),
                Step::Or(step) => compute!(step, |a, b| a | b),
                Step::LogShift(step) => compute!(step, |a, b| shift(a.into(), b)),
                Step::ArtShift(step) => compute!(step, |a, b| shift((a as i16).into(), b)),

                Step::LoadWord(step) => {
                    compute!(step, |a, b| memory!(word(element(a, b, 2))))
                }
                Step::LoadByte(step) => run!(LoadByte(step)),
                Step::StoreWord(array, index, value) => run!(StoreWord(array, index, value)),
                Step::StoreByte(array, index, value) => run!(StoreByte(array, index, value)),

                Step::Relative(relative, object, to) => {
                    let object = self.value(object);
                    let found = memory!(relative(object, *relative));
                    self.set(*to, found)
                }
                Step::SetAttribute(on, object, attribute) => {
                    let (object, attribute) = (self.value(object), self.value(attribute));
                    memory!(set_attribute(object, attribute, *on))
                }
                Step::Insert(object, parent) => {
                    let (object, parent) = (self.value(object), self.value(parent));
                    position.fuel -= i64::from(self.memory.insert_object(object, parent)?)
                }
                Step::Remove(object) => {
                    position.fuel -= i64::from(self.memory.remove_object(self.value(object))?)
                }
                Step::Property(step) => compute!(step, |a, b| memory!(property(a, b))),
                Step::PropertyAddress(step) => {
                    compute!(step, |a, b| memory!(property_address(a, b)))
                }
                Step::NextProperty(step) => {
                    compute!(step, |a, b| self.memory.next_property(a, b)?)
                }
                Step::PropertyLength(data, to) => run!(PropertyLength(data, to)),
                Step::PutProperty(object, number, value) => {
                    let [object, number, value] = [object, number, value].map(|it| self.value(it));
                    memory!(put_property(object, number, value))
                }

                &Step::Jump(target) => jump!(target),
                Step::IfWithin(register, test) => test!(test, self.register(*register)),
                Step::JumpIfWithin(register, span, target) => {
                    run!(JumpIfWithin(register, span, target))
                }
                Step::IfEqual(step) => compare!(step, |a, b| a == b),
                Step::IfLess(step) => run!(IfLess(step)),
                Step::IfBits(step) => compare!(step, |a, b| a & b == b),
                Step::IfAttribute(step) => compare!(step, |a, b| memory!(attribute(a, b))),
                Step::IfInside(step) => {
                    compare!(step, |a, b| memory!(relative(a, Relative::Parent)) == b)
                }
                Step::IfArgument(step) => compare!(step, |a, _| a <= self.argument_count(callers)),

                Step::TwoTests(first, register, test) => {
                    if first.span().contains(self.register(first.register)) {
                        jump!(first.yes)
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
                    let address = element(self.value(a), self.value(b), 2);
                    let word = memory!(word(address));
                    self.set(*to, word);
                    choose!(arms, word == self.value(other))
                }
                Step::LoadWordAndTest(step, test) => {
                    compute!(step, test, |a, b| memory!(word(element(a, b, 2))))
                }
                Step::LoadByteAndTest(step, test) => compute!(step, test, |a, b| {
                    u16::from(memory!(byte(element(a, b, 1))))
                }),
                Step::MaskAndTest(step, test) => compute!(step, test, |a, b| a & b),
                Step::PropertyAddressAndTest(step, test) => {
                    compute!(step, test, |a, b| memory!(property_address(a, b)))
                }
                Step::RelativeAndTest(relative, object, to, test) => {
                    let object = self.value(object);
                    let found = memory!(relative(object, *relative));
                    self.set(*to, found);
                    test!(test, found)
                }
                Step::PropertyToGlobal(lookup, test) => look_up!(property, lookup, test),
                Step::PropertyAddressToGlobal(lookup, test) => {
                    look_up!(property_address, lookup, test)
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
                Step::MulThenCompare(step) => {
                    run!(Mul(step));
                    then!(IfLess(step));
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
                Step::PropertyLengthThenTest(data, to) => {
                    run!(PropertyLength(data, to));
                    then!(SetGlobalAndTest(value, variable, to, address, test));
                }

                Step::PlainCall(call) if IS_QUICK => {
                    match self.call_step::<true>(position, callers, call) {
                        true => continue,
                        false => give_up!(),
                    }
                }
                Step::Call(call) | Step::PlainCall(call) => {
                    match self.call_step::<false>(position, callers, call) {
                        true => continue,
                        false if IS_QUICK => give_up!(),
                        false => return Ok(Exit::Call(call)),
                    }
                }
                Step::Return(value) if IS_QUICK => {
                    match self.return_to_caller(position, callers, self.value(value)) {
                        true => continue,
                        false => give_up!(),
                    }
                }
                Step::Return(value) => {
                    let value = self.value(value);
                    // A chain of returns may pass no other place at which a slice can end.
                    match position.fuel >= 0 && self.return_step(position, callers, value) {
                        true => continue,
                        false => return Ok(Exit::Return(value)),
                    }
                }
                Step::Scan(scan) => {
                    match IS_QUICK {
                        true => self.scan(position, scan),
                        false => self.count_while(position, scan, |_, _| None),
                    }
                    continue;
                }
                &Step::Repeat(index) => {
                    let counted = &callers.running().loops[usize::from(index)];
                    self.fuel = position.fuel;
                    let repeated = self.repeat(counted, screen);
                    position.fuel = self.fuel;
                    repeated?;
                    jump!(counted.end)
                }
                &Step::Rare(index) => {
                    let rare = &callers.running().rares[usize::from(index)];
                    if !rare.only_prints() {
                        self.make_frames(callers);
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
                    self.trace(&self.task_for(&callers.running().rares[usize::from(index)]))
                }
                &Step::Leave(address) => {
                    self.pc = address;
                    return Ok(Exit::Moved);
                }
            }
            position.next += 1;
        }
    }

    #[inline(always)]
    pub(super) fn value(&self, value: &Value) -> u16 {
        self.register(value.register).wrapping_add(value.plus)
    }

    #[inline(always)]
    pub(super) fn register(&self, register: u8) -> u16 {
        self.memory.registers[usize::from(register)]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: u8, value: u16) {
        self.memory.registers[usize::from(register)] = value;
    }
}
