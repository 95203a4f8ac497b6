//! Finds the loops that count through an array or the objects until a test says otherwise.
//!
//! The step that counts becomes a [`Step::Scan`], which makes the test itself and goes on counting
//! for as long as the test would lead straight back to it.

use super::step::{Arms, Compare, Compute, Scan, Step, Value};
use crate::memory::FIRST_GLOBAL;

/// Puts a [`Step::Scan`] at `index`, if the step there counts for such a loop.
pub fn find(steps: &mut [Step], index: usize) {
    if let Some(scan) = recognise(steps, index as u16) {
        steps[index] = Step::Scan(scan);
    }
}

fn recognise(steps: &[Step], index: u16) -> Option<Scan> {
    // The loop's test is restated as "the counter is in `first..=last`", with `arms.yes` for that.
    let [lowest, highest] = [i16::MIN, i16::MAX].map(|end| Value::constant(end as u16));
    let reversed = |Arms { yes, no }| Arms { yes: no, no: yes };
    let (count, counter, first, last, arms) = match steps[usize::from(index)] {
        Step::MoveAndTest(count, to, tested, test) if tested == to => {
            let first = Value::constant(test.span.first);
            (count, to, first, first.offset(test.span.more), test.arms)
        }
        Step::MoveAndCompare(count, to, a, b, arms) if a.register != b.register => {
            match Value::register(to) {
                // `counter < b` fails just when the counter is in `b..=highest`.
                counter if counter == a => (count, to, b, highest, reversed(arms)),
                // `a < counter` fails just when it is in `lowest..=a`.
                counter if counter == b => (count, to, lowest, a, reversed(arms)),
                _ => return None,
            }
        }
        _ => return None,
    };
    if count.register != counter || counter >= FIRST_GLOBAL {
        return None;
    }
    let is_probe = |at: u16| {
        let probe = Probe::of(steps[usize::from(at)]);
        probe.is_some_and(|probe| {
            let fixed = [probe.fixed[0], probe.fixed[1], first, last].map(|it| it.register);
            probe.on_miss == index
                && probe.moving.register == counter
                && !fixed.contains(&counter)
                && (probe.written.iter().flatten()).all(|to| *to != counter && !fixed.contains(to))
        })
    };
    Some(Scan {
        counter,
        stride: count.plus,
        first,
        last,
        repeats_within: [true, false]
            .into_iter()
            .find(|&within| is_probe(if within { arms.yes } else { arms.no }))?,
        arms,
    })
}

/// What a test that a scan can make reads and writes.
struct Probe {
    /// The operand that has to follow the counter, and those that must not change.
    moving: Value,
    fixed: [Value; 2],
    written: [Option<u8>; 2],
    /// Where it leads if it finds nothing.
    on_miss: u16,
}

impl Probe {
    fn of(step: Step) -> Option<Self> {
        let none = Value::default();
        let (moving, fixed, written, on_miss) = match step {
            Step::LoadWordAndCompare(Compute { a, b, to }, other, arms) => {
                (b, [a, other], [Some(to), None], arms.no)
            }
            Step::LoadWordAndTest(Compute { a, b, to }, test) => {
                (b, [a, none], [Some(to), None], test.arms.no)
            }
            Step::IfInside(Compare { a, b, arms }) | Step::IfAttribute(Compare { a, b, arms }) => {
                (a, [b, none], [None; 2], arms.no)
            }
            Step::PropertyAddressAndTest(Compute { a, b, to }, test) => {
                (a, [b, none], [Some(to), None], test.on(0))
            }
            Step::PropertyAddressToGlobal(lookup, test) => {
                let written = [Some(lookup.variable), Some(lookup.to)];
                let object = Value::register(lookup.object);
                (object, [lookup.number, none], written, test.on(0))
            }
            _ => return None,
        };
        Some(Self {
            moving,
            fixed,
            written,
            on_miss,
        })
    }
}
