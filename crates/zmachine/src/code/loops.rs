//! Finds the loops that only count while they copy, fill or print.
//!
//! Stories pad their status lines and copy their buffers in such loops on every turn. The step
//! that ends one is moved to the end of the routine. A [`Step::Repeat`] takes its place, and does
//! as many further rounds as it can in one go before it goes on to that step.

use super::Routine;
use super::step::{Arms, Compute, Span, Step, Value};
use crate::memory::{FIRST_GLOBAL, TEMPORARIES};
use crate::opcode::Opcode;

/// A body has at most so many steps.
pub const LONGEST_BODY: usize = 4;

#[derive(Debug)]
pub struct CountedLoop {
    /// A variable that has a register.
    pub counter: u8,
    /// What each round adds to the counter.
    pub stride: u16,
    pub condition: Condition,
    /// The outcome of the condition on which there is another round.
    pub repeats_if: bool,
    pub body: Body,
    /// The index of the step that counts and tests.
    pub end: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// The counter is in this span.
    Within(Span),
    Less(Value, Value),
}

#[derive(Debug)]
pub enum Body {
    /// One `print_char` of a constant, and the address after it.
    Print { code: u16, next: u32 },
    /// The counter is then a local that goes up by one, and the loop reads no global.
    Writes(Vec<Write>),
}

/// The element that the counter picks from an array.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub array: Value,
    /// The counter plus a constant.
    pub index: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Write {
    /// 1 for bytes, and 2 for words.
    pub size: u16,
    pub to: Element,
    pub from: Source,
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Fill(Value),
    /// With the temporary that each element passes through.
    Copy(Element, u8),
}

/// Puts a [`Step::Repeat`] at `index`, if the step there ends such a loop. `may_count_globals` says
/// that writing a global can neither fail nor change the header.
pub fn find(routine: &mut Routine, index: usize, may_count_globals: bool) {
    if let Some(found) = recognise(routine, index)
        && (found.counter < FIRST_GLOBAL || may_count_globals)
    {
        let repeat = Step::Repeat(routine.loops.len() as u16);
        let end = std::mem::replace(&mut routine.steps[index], repeat);
        routine.steps.push(end);
        routine.addresses.push(routine.addresses[index]);
        routine.loops.push(found);
    }
}

fn recognise(routine: &Routine, index: usize) -> Option<CountedLoop> {
    let (count, counter, condition, Arms { yes, no }) = match routine.steps[index] {
        Step::MoveAndTest(count, to, tested, test)
        | Step::SetGlobalAndTest(count, to, tested, _, test)
            if tested == to =>
        {
            (count, to, Condition::Within(test.span), test.arms)
        }
        Step::MoveAndCompare(count, to, a, b, arms) => (count, to, Condition::Less(a, b), arms),
        _ => return None,
    };
    let steps = routine.steps.get(yes.min(no).into()..index)?;
    if count.register != counter || TEMPORARIES.contains(&counter) || steps.len() > LONGEST_BODY {
        return None;
    }
    let reads_no_global = match condition {
        Condition::Within(_) => counter < FIRST_GLOBAL,
        Condition::Less(a, b) => a.register.max(b.register).max(counter) < FIRST_GLOBAL,
    };
    let body = match *steps {
        [Step::Rare(rare)] => {
            let rare = &routine.rares[usize::from(rare)];
            let code = rare.operands[0].as_constant();
            Body::Print {
                code: code.filter(|_| rare.spec.opcode == Opcode::PrintChar)?,
                next: rare.trailer,
            }
        }
        [_, ..] if reads_no_global && { count.plus } == 1 => Body::Writes(writes(steps, counter)?),
        _ => return None,
    };
    Some(CountedLoop {
        counter,
        stride: count.plus,
        condition,
        repeats_if: yes < no,
        body,
        end: routine.steps.len().try_into().ok()?,
    })
}

/// What `steps` write, if that is all that they do.
fn writes(mut steps: &[Step], counter: u8) -> Option<Vec<Write>> {
    use Step::{LoadByte, LoadWord, StoreByte, StoreWord};
    let fixed = |value: Value| {
        (value.register < FIRST_GLOBAL && value.register != counter).then_some(value)
    };
    let element = |array, index: Value| {
        let array = fixed(array).filter(|_| index.register == counter)?;
        Some(Element { array, index })
    };
    let copy = |Compute { a, b, to }, value| {
        let is_passed_on = TEMPORARIES.contains(&to) && value == Value::register(to);
        is_passed_on.then_some(Source::Copy(element(a, b)?, to))
    };
    let mut writes = Vec::new();
    while !steps.is_empty() {
        let (size, array, index, from, taken) = match *steps {
            [StoreByte(a, b, value), ..] => (1, a, b, Source::Fill(fixed(value)?), 1),
            [StoreWord(a, b, value), ..] => (2, a, b, Source::Fill(fixed(value)?), 1),
            [LoadByte(load), StoreByte(a, b, value), ..] => (1, a, b, copy(load, value)?, 2),
            [LoadWord(load), StoreWord(a, b, value), ..] => (2, a, b, copy(load, value)?, 2),
            _ => return None,
        };
        let to = element(array, index)?;
        writes.push(Write { size, to, from });
        steps = &steps[taken..];
    }
    Some(writes)
}
