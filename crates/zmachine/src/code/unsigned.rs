//! Recognises a routine that compares its two arguments as unsigned numbers.
//!
//! The machine can only compare signed ones, so stories take a dozen instructions to compare two
//! addresses. Two tests do the same: a signed `<` with both sign bits flipped, and an `==`.

use super::step::{Arms, Compare, Compute, Span, Step, Value};

const SIGN: u16 = 0x8000;
/// The length of the replacement: two tests, and a return each for below, above and equal.
const SHORTER: usize = 5;

/// Shorter steps that return the same, if `steps` are such a routine. They have to lead only
/// forwards.
pub fn simplify(steps: &[Step]) -> Option<[Step; SHORTER]> {
    if steps.len() <= SHORTER || !steps.iter().all(sees_only_signs_and_order) {
        return None;
    }
    // The result can now depend only on the two signs and on the order of the other bits. Pairs of
    // these samples cover every such case, so a routine that is right for them is always right.
    let samples = [1, 2, SIGN | 1, SIGN | 2];
    let [below, equal, above] = [(1, 2), (1, 1), (2, 1)].map(|(a, b)| evaluate(steps, a, b));
    for (a, b) in samples.into_iter().flat_map(|a| samples.map(|b| (a, b))) {
        let expected = [below, equal, above][(a.cmp(&b) as isize + 1) as usize];
        if evaluate(steps, a, b) != expected {
            return None;
        }
    }
    let compare = |offset, yes, no| {
        let [a, b] = [1, 2].map(|local| Value::register(local).offset(offset));
        let arms = Arms { yes, no };
        Compare { a, b, arms }
    };
    let [below, equal, above] = [below?, equal?, above?]
        .map(Value::constant)
        .map(Step::Return);
    let (is_below, is_equal) = (compare(SIGN, 2, 1), compare(0, 4, 3));
    Some([
        Step::IfLess(is_below),
        Step::IfEqual(is_equal),
        below,
        above,
        equal,
    ])
}

/// Whether a step can learn nothing of the arguments but their signs, and the order of their
/// other bits.
fn sees_only_signs_and_order(step: &Step) -> bool {
    let is_variable = |value: Value| value.register != 0 && { value.plus } == 0;
    match *step {
        Step::Jump(_) => true,
        Step::Return(value) => value.as_constant().is_some(),
        Step::And(Compute { a, b, .. }) => is_variable(a) && b == Value::constant(!SIGN),
        Step::IfEqual(Compare { a, b, .. }) | Step::IfLess(Compare { a, b, .. }) => {
            is_variable(a) && is_variable(b)
        }
        Step::IfWithin(_, test) => {
            let Span { first, more } = test.span;
            first & !SIGN == 0 && more == !SIGN
        }
        _ => false,
    }
}

/// What the routine returns, or `None` if it reads anything that does not come from the arguments.
fn evaluate(steps: &[Step], first: u16, second: u16) -> Option<u16> {
    let mut registers = [None; 256];
    (registers[1], registers[2]) = (Some(first), Some(second));
    let mut next = 0;
    loop {
        let read = |register: u8| registers[usize::from(register)].map(u16::cast_signed);
        let (outcome, arms) = match *steps.get(usize::from(next))? {
            Step::Return(value) => return Some(value.plus),
            Step::Jump(to) => (true, Arms { yes: to, no: to }),
            Step::IfEqual(Compare { a, b, arms }) => (read(a.register)? == read(b.register)?, arms),
            Step::IfLess(Compare { a, b, arms }) => (read(a.register)? < read(b.register)?, arms),
            Step::IfWithin(register, test) => {
                (test.span.contains(read(register)? as u16), test.arms)
            }
            Step::And(Compute { a, to, .. }) => {
                registers[usize::from(to)] = Some(read(a.register)? as u16 & !SIGN);
                next += 1;
                continue;
            }
            _ => return None,
        };
        next = if outcome { arms.yes } else { arms.no };
    }
}
