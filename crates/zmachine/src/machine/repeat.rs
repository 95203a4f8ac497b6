//! Does many rounds of a [counted loop](crate::code::loops) in one go.

use std::ops::Range;

use super::arithmetic::{element, is_less};
use super::{Machine, Stop};
use crate::Screen;
use crate::code::loops::{Body, Condition, CountedLoop, Element, LONGEST_BODY, Source, Write};
use crate::code::step::Value;

/// No more are done in one go, so that a slice can end.
pub const MOST_ROUNDS: usize = 128;

impl Machine {
    /// Does some of the rounds that are left, or none, and leaves the counter as it was in the last.
    #[inline(never)]
    pub(super) fn repeat(
        &mut self,
        counted: &CountedLoop,
        screen: &mut dyn Screen,
    ) -> Result<(), Stop> {
        let rounds = self.rounds_left(counted);
        let (done, result) = match &counted.body {
            _ if rounds == 0 => return Ok(()),
            &Body::Print { code, next } => {
                self.pc = next;
                (self.print_at_once(code, rounds, screen)).unwrap_or((0, Ok(())))
            }
            Body::Writes(writes) => match self.write_rounds(writes, rounds) {
                Some(()) => (rounds, Ok(())),
                None => (0, Ok(())),
            },
        };
        self.spend(2 * done);
        let counter = Value::register(counted.counter);
        let counter = self.value(&counter.offset(counted.stride.wrapping_mul(done as u16)));
        self.write_variable(counted.counter, counter)?;
        result
    }

    fn rounds_left(&self, counted: &CountedLoop) -> usize {
        // What a value is once the counter has moved so far.
        let value = |value: Value| {
            let (now, moves) = (self.value(&value), value.register == counted.counter);
            move |moved| now.wrapping_add(if moves { moved } else { 0 })
        };
        let moves = (1..=MOST_ROUNDS as u16).map(|round| round.wrapping_mul(counted.stride));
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

    /// Writes one array after another. That comes to the same as a round at a time only if all of
    /// the arrays are in dynamic memory and apart. Otherwise it writes nothing.
    fn write_rounds(&mut self, writes: &[Write], rounds: usize) -> Option<()> {
        // Each step of the body has one array.
        let (mut ranges, mut count) = ([const { 0..0 }; LONGEST_BODY], 0);
        for write in writes {
            let source = match write.from {
                Source::Copy(from) => Some(from),
                Source::Fill(_) => None,
            };
            for element in source.into_iter().chain([write.to]) {
                let range = self.addresses(element, write.size, rounds);
                let overlaps =
                    |other: &Range<_>| other.start < range.end && range.start < other.end;
                if range.end > self.memory.dynamic().len() || ranges.iter().any(overlaps) {
                    return None;
                }
                ranges[count] = range;
                count += 1;
            }
        }
        let mut buffer = [[0; 2]; MOST_ROUNDS];
        for &Write { size, to, from } in writes {
            let to = self.addresses(to, size, rounds);
            match from {
                Source::Fill(value) => match self.value(&value) {
                    byte if size == 1 => buffer.fill([byte as u8; 2]),
                    word => buffer.fill(word.to_be_bytes()),
                },
                Source::Copy(from) => {
                    let bytes = &self.memory.dynamic()[self.addresses(from, size, rounds)];
                    buffer.as_flattened_mut()[..to.len()].copy_from_slice(bytes);
                }
            }
            self.memory
                .overwrite(to.start, &buffer.as_flattened()[..to.len()]);
        }
        Some(())
    }
}
