//! Runs the loops that count until a test finds something.

use super::Machine;
use super::arithmetic::element;
use super::position::Position;
use crate::code::step::{Compare, Compute, Scan, Span, Step};
use crate::memory::Quick;
use crate::objects::Relative;

/// No more tests are made in one go, so that a slice can end.
const MOST_PROBES: i64 = 256;

impl Machine {
    /// Counts on until the loop ends or its test has to run as a step. The globals have to be open.
    #[inline(always)]
    pub(super) fn scan(&mut self, position: &mut Position, scan: &Scan) {
        let probe = match scan.repeats_within {
            true => scan.arms.yes,
            false => scan.arms.no,
        };
        match &position.steps[usize::from(probe)] {
            Step::LoadWordAndCompare(Compute { a, b, to }, other, _) => {
                let (array, wanted) = (element(self.value(a), b.plus, 2), self.value(other));
                self.count_while(position, scan, |memory, index| {
                    let word = memory.word(element(array as u16, index, 2))?;
                    (word != wanted).then(|| memory.set_register(*to, word))
                })
            }
            Step::LoadWordAndTest(Compute { a, b, to }, test) => {
                let array = element(self.value(a), b.plus, 2);
                self.count_while(position, scan, |memory, index| {
                    let word = memory.word(element(array as u16, index, 2))?;
                    (!test.span.contains(word)).then(|| memory.set_register(*to, word))
                })
            }
            Step::IfInside(Compare { a, b, .. }) => {
                let wanted = self.value(b);
                self.count_while(position, scan, |memory, object| {
                    let parent = memory.relative(object.wrapping_add(a.plus), Relative::Parent)?;
                    (parent != wanted).then_some(())
                })
            }
            Step::IfAttribute(Compare { a, b, .. }) => {
                let attribute = self.value(b);
                self.count_while(position, scan, |memory, object| {
                    (!memory.attribute(object.wrapping_add(a.plus), attribute)?).then_some(())
                })
            }
            Step::PropertyAddressAndTest(Compute { a, b, to }, _) => {
                let number = self.value(b);
                self.count_while(position, scan, |memory, object| {
                    let data = memory.property_address(object.wrapping_add(a.plus), number)?;
                    (data == 0).then(|| memory.set_register(*to, 0))
                })
            }
            Step::PropertyAddressToGlobal(lookup, _) => {
                let number = self.value(&lookup.number);
                let address = self.memory.global_address(lookup.variable);
                self.count_while(position, scan, |memory, object| {
                    (memory.property_address(object, number)? == 0).then_some(())?;
                    memory.set_global(lookup.variable, address, 0)?;
                    memory.set_register(lookup.to, 0);
                    Some(())
                })
            }
            _ => self.count_while(position, scan, |_, _| None),
        }
    }

    /// Counts at least once. `miss` is given the counter. It does all that the loop's test would
    /// if that finds nothing, and otherwise does nothing and returns `None`.
    #[inline(always)]
    pub(super) fn count_while(
        &mut self,
        position: &mut Position,
        scan: &Scan,
        mut miss: impl FnMut(&mut Quick, u16) -> Option<()>,
    ) {
        let first = self.value(&scan.first);
        let more = self.value(&scan.last).wrapping_sub(first);
        let (mut counter, mut rounds) = (self.register(scan.counter), 0);
        let is_within = loop {
            counter = counter.wrapping_add(scan.stride);
            let is_within = Span { first, more }.contains(counter);
            if is_within != scan.repeats_within
                || rounds == MOST_PROBES
                || miss(&mut Quick(&mut self.memory), counter).is_none()
            {
                break is_within;
            }
            rounds += 1;
        };
        self.set(scan.counter, counter);
        position.fuel -= rounds;
        position.next = if is_within {
            scan.arms.yes
        } else {
            scan.arms.no
        }
        .into();
    }
}
