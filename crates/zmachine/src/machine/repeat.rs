//! Does many rounds of a [counted loop](crate::code::loops) in one go.

use std::ops::Range;

use super::arithmetic::{element, is_less};
use super::{Machine, Stop};
use crate::Screen;
use crate::code::loops::{Body, Condition, CountedLoop, Element, LONGEST_BODY, Source, Write};
use crate::code::step::Value;

/// No more rounds are done in one go, so that a slice can end.
pub const MOST_REPEATS: usize = 128;

impl Machine {
    /// Does some of the rounds that are left, or none, and leaves the counter as it was in the last.
    #[inline(never)]
    pub(super) fn repeat(
        &mut self,
        counted: &CountedLoop,
        screen: &mut dyn Screen,
    ) -> Result<(), Stop> {
        // Counting the rounds takes a test for each, so only those that can be done are counted.
        let most = match &counted.body {
            &Body::Print { code, .. } if self.can_print_at_once(code) => MOST_REPEATS,
            Body::Print { .. } => 0,
            Body::Writes(writes) => self.room_for(writes),
        };
        let rounds = self.rounds_left(counted, most);
        let (done, result) = match &counted.body {
            _ if rounds == 0 => return Ok(()),
            &Body::Print { code, next } => {
                self.pc = next;
                (self.print_at_once(code, rounds, screen)).unwrap_or((0, Ok(())))
            }
            Body::Writes(writes) => {
                self.write_rounds(writes, rounds);
                (rounds, Ok(()))
            }
        };
        self.spend(rounds + done);
        let counter = Value::register(counted.counter);
        let counter = self.value(&counter.offset(counted.stride.wrapping_mul(done as u16)));
        self.write_variable(counted.counter, counter)?;
        result
    }

    fn rounds_left(&self, counted: &CountedLoop, most: usize) -> usize {
        // What a value is once the counter has moved so far.
        let value = |value: Value| {
            let (now, moves) = (self.value(&value), value.register == counted.counter);
            move |moved| now.wrapping_add(if moves { moved } else { 0 })
        };
        let moves = (1..=most as u16).map(|round| round.wrapping_mul(counted.stride));
        let repeats = |outcome: &bool| *outcome == counted.repeats_if;
        match counted.condition {
            Condition::Within(span) => {
                let counter = value(Value::register(counted.counter));
                let outcomes = moves.map(|moved| span.contains(counter(moved)));
                outcomes.take_while(repeats).count()
            }
            Condition::Less(a, b) => {
                let (a, b) = (value(a), value(b));
                let outcomes = moves.map(|moved| is_less(a(moved), b(moved)));
                outcomes.take_while(repeats).count()
            }
        }
    }

    /// The addresses of an element in the next so many rounds.
    fn addresses(
        &self,
        Element { array, index }: Element,
        size: u16,
        rounds: usize,
    ) -> Range<usize> {
        let start = element(self.value(&array), self.value(&index.offset(1)), size);
        start..start + rounds * usize::from(size)
    }

    /// For how many rounds all of the arrays stay in dynamic memory and apart.
    fn room_for(&self, writes: &[Write]) -> usize {
        // Each step of the body has one array. These are their next elements.
        let (mut earlier, mut count) = ([const { 0..0 }; LONGEST_BODY], 0);
        let mut most = MOST_REPEATS;
        // How many elements fit from this one up to an address.
        let fit = |next: &Range<usize>, end: usize| end.saturating_sub(next.start) / next.len();
        for write in writes {
            let source = match write.from {
                Source::Copy(from, _) => Some(from),
                Source::Fill(_) => None,
            };
            for element in source.into_iter().chain([write.to]) {
                let next = self.addresses(element, write.size, 1);
                most = most.min(fit(&next, self.memory.dynamic().len()));
                for other in &earlier[..count] {
                    // Only the lower of the two has any room before the other.
                    most = most.min(fit(&next, other.start).max(fit(other, next.start)));
                }
                earlier[count] = next;
                count += 1;
            }
        }
        most
    }

    /// Writes one array after another. That comes to the same as a round at a time, as long as
    /// there is [room](Self::room_for). There has to be at least one round.
    fn write_rounds(&mut self, writes: &[Write], rounds: usize) {
        let mut buffer = [[0; 2]; MOST_REPEATS];
        for &Write { size, to, from } in writes {
            let to = self.addresses(to, size, rounds);
            match from {
                Source::Fill(value) => match self.value(&value) {
                    byte if size == 1 => buffer.fill([byte as u8; 2]),
                    word => buffer.fill(word.to_be_bytes()),
                },
                Source::Copy(from, temporary) => {
                    let bytes = &self.memory.dynamic()[self.addresses(from, size, rounds)];
                    buffer.as_flattened_mut()[..to.len()].copy_from_slice(bytes);
                    // The loop may end in the middle of a `je`, whose next test reads this.
                    let last = bytes[bytes.len() - usize::from(size)..].iter();
                    let last = last.fold(0, |value, &byte| value << 8 | u16::from(byte));
                    self.set(temporary, last);
                }
            }
            self.memory
                .overwrite(to.start, &buffer.as_flattened()[..to.len()]);
        }
    }
}
