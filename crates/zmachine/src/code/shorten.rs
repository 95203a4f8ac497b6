//! Lets a translated routine do the same in fewer steps.
//!
//! Finding the next step costs about as much as a simple step does. So jumps are followed ahead of
//! time, two tests of one register become one, a step takes in the test that follows it, and
//! common pairs run together. No step moves or goes, since others may jump to it.

use super::step::{Compare, Lookup, ShortTest, Step, Test, Value};
use super::{Routine, loops, scans};
use crate::memory::TEMPORARIES;

/// So many jumps in a row are followed, since they may form a ring.
const MOST_JUMPS: usize = 4;

struct Shortener<'a> {
    routine: &'a mut Routine,
    /// For each step, whether running can start there.
    is_entry: Vec<bool>,
}

pub fn shorten(routine: &mut Routine, has_sound_globals: bool) {
    let mut is_entry = vec![false; routine.steps.len() + 1];
    for &(_, first) in &routine.entries {
        is_entry[usize::from(first)] = true;
    }
    let count = routine.steps.len();
    let mut shortener = Shortener { routine, is_entry };
    for index in (0..count).rev() {
        shortener.skip_handover(index);
        shortener.straighten(index);
    }
    for index in (0..count).rev() {
        shortener.join(index);
    }
    for index in 0..count {
        shortener.replace_jump(index);
        loops::find(shortener.routine, index, has_sound_globals);
    }
    for index in 0..count {
        shortener.speed_up_test(index);
        scans::find(&mut shortener.routine.steps, index);
    }
    pair(&mut routine.steps);
}

/// Marks the steps that the inner loop runs together with the next. These are the pairs that are
/// most common in what Inform and Infocom's compiler make.
fn pair(steps: &mut [Step]) {
    use Step::*;
    let mut index = 0;
    while let Some([first, second, ..]) = steps.get_mut(index..) {
        index += 1;
        *first = match (*first, second) {
            (Move(value, to), Move(..)) => MoveThenMove(value, to),
            (Move(value, to), SetGlobal(..)) => MoveThenSetGlobal(value, to),
            (Move(value, to), MoveAndCompare(..)) => MoveThenCompare(value, to),
            (SetGlobal(value, variable, address), SetGlobal(..)) => {
                SetTwoGlobals(value, variable, address)
            }
            (SetGlobal(value, variable, address), JumpIfWithin(..)) => {
                SetGlobalThenJump(value, variable, address)
            }
            (Mul(step), Move(..)) => MulThenMove(step),
            (Mul(step), IfLess(..)) => MulThenCompare(step),
            (Halve(step), Move(..)) => HalveThenMove(step),
            (Halve(step), IfLess(..)) => HalveThenCompare(step),
            (LoadByte(step), IfLess(..)) => LoadByteThenCompare(step),
            (LoadByte(step), StoreByte(..)) => CopyByte(step),
            (StoreWord(array, index, value), StoreWord(..)) => StoreTwoWords(array, index, value),
            (PropertyLength(data, to), SetGlobalAndTest(..)) => PropertyLengthThenTest(data, to),
            _ => continue,
        };
        // The second has to stay what it is.
        index += 1;
    }
}

impl Shortener<'_> {
    fn step(&self, index: u16) -> Step {
        self.routine.steps[usize::from(index)]
    }

    /// Where going to `index` leads.
    fn follow(&self, mut index: u16) -> u16 {
        for _ in 0..MOST_JUMPS {
            match self.step(index) {
                Step::Jump(target) => index = target,
                _ => break,
            }
        }
        index
    }

    /// Puts `step` at `index`, and says whether that was allowed. A slice has to be able to end in
    /// any loop, so a jump backwards has to lead to where running can start again.
    fn put(&mut self, index: usize, mut step: Step) -> bool {
        let is_safe = |to: u16| usize::from(to) > index || self.is_entry[usize::from(to)];
        let is_allowed = match &mut step {
            Step::Jump(target) => is_safe(*target),
            step => (step.arms_mut()).is_none_or(|arms| is_safe(arms.yes) && is_safe(arms.no)),
        };
        if is_allowed {
            self.routine.steps[index] = step;
        }
        is_allowed
    }

    /// Leads past the steps that only hand a value to what follows, where paths meet. That is a push
    /// and its pop, as around Inform's checks of an array's bounds. Or it is a constant and its test,
    /// as at the end of a copied routine.
    fn skip_handover(&mut self, index: usize) {
        let (Step::Push(value) | Step::Move(value, _)) = self.routine.steps[index] else {
            return;
        };
        let next = self.follow(index as u16 + 1);
        let shorter = match (self.routine.steps[index], self.step(next)) {
            (Step::Push(_), Step::Pop(to)) if value == Value::register(to) => Step::Jump(next + 1),
            (Step::Push(_), Step::Pop(to)) => {
                Step::MoveAndTest(value, to, 0, Test::always(next + 1))
            }
            (Step::Move(_, to), Step::IfWithin(tested, test))
                if tested == to
                    && TEMPORARIES.contains(&to)
                    && let Some(constant) = value.as_constant()
                    // No temporary is in use where running can start.
                    && self.is_entry[usize::from(test.on(constant))] =>
            {
                Step::Jump(test.on(constant))
            }
            _ => return,
        };
        self.put(index, shorter);
    }

    /// Leads a test past jumps, and past a second test of the same register.
    fn straighten(&mut self, index: usize) {
        let mut step = self.routine.steps[index];
        let Some(arms) = step.arms_mut() else { return };
        (arms.yes, arms.no) = (self.follow(arms.yes), self.follow(arms.no));
        if let Step::IfWithin(register, test) = step {
            let merge = |first: Test| match self.step(first.arms.no) {
                Step::IfWithin(other, second) if other == register => {
                    let mut forms = second.forms();
                    let second = forms.find(|second| second.arms.yes == first.arms.yes)?;
                    let span = first.span.union(second.span)?;
                    Some(Test { span, ..second })
                }
                _ => None,
            };
            let is_second =
                |to| matches!(self.step(to), Step::IfWithin(other, _) if other == register);
            let test = match is_second(test.arms.yes) || is_second(test.arms.no) {
                true => test.forms().find_map(merge).unwrap_or(test),
                false => test,
            };
            step = match register {
                _ if test.arms.yes == test.arms.no => Step::Jump(test.arms.yes),
                0 if test.span.contains(0) => Step::Jump(test.arms.yes),
                0 => Step::Jump(test.arms.no),
                _ => Step::IfWithin(register, test),
            };
        }
        self.put(index, step);
    }

    /// Has a step also do the test, or the jump, that follows it.
    fn join(&mut self, index: usize) {
        use Step::*;
        let after = index as u16 + 1;
        if usize::from(after) == self.routine.steps.len() {
            return;
        }
        let next = self.follow(after);
        // Most steps are followed by none of these, which is the quickest thing to find out.
        let is_move = matches!(self.routine.steps[index], Move(..) | SetGlobal(..));
        if !is_move
            && !matches!(
                self.step(next),
                IfWithin(..) | IfEqual(_) | SetGlobalAndTest(..)
            )
        {
            return;
        }
        let joined = match (self.routine.steps[index], self.step(next)) {
            (Move(value, to), IfWithin(register, test)) => MoveAndTest(value, to, register, test),
            (Move(value, to), IfLess(Compare { a, b, arms })) => {
                MoveAndCompare(value, to, a, b, arms)
            }
            (Move(value, to), _) if next != after => MoveAndTest(value, to, 0, Test::always(next)),
            (SetGlobal(value, variable, address), second) => {
                let global = Value::register(variable);
                let (to, test) = match second {
                    IfWithin(register, test) if register == variable => (variable, test),
                    Move(from, to) if from == global => (to, Test::always(self.follow(next + 1))),
                    MoveAndTest(from, to, register, test) if from == global && register == to => {
                        (to, test)
                    }
                    MoveAndTest(from, to, _, test)
                        if from == global && test.arms.yes == test.arms.no =>
                    {
                        (to, test)
                    }
                    _ => return,
                };
                SetGlobalAndTest(value, variable, to, address, test)
            }
            (
                first @ (Property(step) | PropertyAddress(step)),
                SetGlobalAndTest(value, variable, to, _, test),
            ) if value == Value::register(step.to)
                && { step.a.plus } == 0
                && self.routine.addresses[index] == self.routine.addresses[usize::from(next)] =>
            {
                let lookup = Lookup {
                    object: step.a.register,
                    number: step.b,
                    variable,
                    to,
                };
                match first {
                    Property(_) => PropertyToGlobal(lookup, test),
                    _ => PropertyAddressToGlobal(lookup, test),
                }
            }
            (LoadWord(step), IfEqual(Compare { a, b, arms })) => match Value::register(step.to) {
                word if word == a => LoadWordAndCompare(step, b, arms),
                word if word == b => LoadWordAndCompare(step, a, arms),
                _ => return,
            },
            (Relative(relative, object, to), IfWithin(register, test)) if register == to => {
                RelativeAndTest(relative, object, to, test)
            }
            (first, IfWithin(register, test)) => match first {
                LoadWord(step) if step.to == register => LoadWordAndTest(step, test),
                LoadByte(step) if step.to == register => LoadByteAndTest(step, test),
                And(step) if step.to == register => MaskAndTest(step, test),
                PropertyAddress(step) if step.to == register => PropertyAddressAndTest(step, test),
                _ => return,
            },
            _ => return,
        };
        self.put(index, joined);
    }

    /// Has a test take in a later one that it leads to, or else fall through to the next step,
    /// which does not wait for an index to be read.
    fn speed_up_test(&mut self, index: usize) {
        let Step::IfWithin(register, test) = self.routine.steps[index] else {
            return;
        };
        let double = |first: Test| match self.step(first.arms.no) {
            Step::IfWithin(other, second) if usize::from(first.arms.no) > index => Some(
                Step::TwoTests(ShortTest::new(register, first)?, other, second),
            ),
            _ => None,
        };
        let falling = |Test { span, arms }| {
            (usize::from(arms.no) == index + 1)
                .then_some(Step::JumpIfWithin(register, span, arms.yes))
        };
        if let Some(step) =
            (test.forms().find_map(double)).or_else(|| test.forms().find_map(falling))
        {
            self.routine.steps[index] = step;
        }
    }

    /// A jump to a step that itself says where to go on becomes a copy of that step.
    fn replace_jump(&mut self, index: usize) {
        let Step::Jump(target) = self.routine.steps[index] else {
            return;
        };
        let target = self.follow(target);
        let mut there = self.step(target);
        let stands_alone = matches!(there, Step::Return(_)) || there.arms_mut().is_some();
        if stands_alone && self.put(index, there) {
            self.routine.addresses[index] = self.routine.addresses[usize::from(target)];
        } else {
            self.put(index, Step::Jump(target));
        }
    }
}
