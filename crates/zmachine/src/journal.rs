//! What memory held before it was written to, so that undo costs only what a turn has changed.
//!
//! Memory is taken in blocks. Each is copied just before the first write to it.

use std::ops::Range;

use crate::difference::{BLOCK, Block, Packer};

/// Dynamic memory ends below 64 KiB.
const MOST_BLOCKS: usize = (1 << 16) / BLOCK;

/// About how many blocks a turn writes to.
const USUAL_BLOCKS: usize = 64;

/// An earlier state of memory, held as the blocks that may have changed since.
#[derive(Clone)]
pub struct Journal {
    /// A bit for each block that has to be copied before it is written to.
    watched: [u64; MOST_BLOCKS / 64],
    /// Each block's number, and what it held.
    copies: Vec<(u16, Block)>,
    /// Whether none of the globals' blocks is watched. Writes to those are the most common.
    pub has_globals: bool,
}

impl Journal {
    /// One that keeps nothing.
    pub fn off() -> Self {
        Self {
            watched: [0; _],
            copies: Vec::new(),
            has_globals: false,
        }
    }

    /// One that leads from `memory` back to `earlier`.
    pub fn back_to(earlier: &[u8], memory: &[u8]) -> Self {
        let mut journal = Self::off();
        journal.start();
        let pairs = earlier.chunks(BLOCK).zip(memory.chunks(BLOCK)).enumerate();
        for (number, _) in pairs.filter(|(_, (earlier, now))| earlier != now) {
            journal.copy(number, earlier);
        }
        journal
    }

    /// Makes the present state the one that is kept.
    pub fn start(&mut self) {
        self.watched.fill(u64::MAX);
        self.copies.clear();
        self.has_globals = false;
    }

    #[inline(always)]
    fn is_watched(&self, number: usize) -> bool {
        self.watched[number % MOST_BLOCKS / 64] & 1 << (number % 64) != 0
    }

    /// Whether `N` bytes can be written here without [`Self::before_write`].
    #[inline(always)]
    pub fn is_ready<const N: usize>(&self, address: usize) -> bool {
        !self.is_watched(address / BLOCK) && address % BLOCK <= BLOCK - N
    }

    /// Has to be called before these addresses of `memory` are written to.
    #[inline]
    pub fn before_write(&mut self, addresses: Range<usize>, memory: &[u8]) {
        for number in addresses.start / BLOCK..addresses.end.div_ceil(BLOCK) {
            if self.is_watched(number) {
                self.copy(number, memory);
            }
        }
    }

    fn copy(&mut self, number: usize, memory: &[u8]) {
        self.watched[number / 64] &= !(1 << (number % 64));
        if self.copies.is_empty() {
            self.copies.reserve(USUAL_BLOCKS);
        }
        self.copies.push((number as u16, block(memory, number)));
    }

    /// Drops the blocks that are as they were, and all spare room.
    pub fn shrink(&mut self, memory: &[u8]) {
        self.copies.retain(|(number, earlier)| {
            let number = usize::from(*number);
            let is_same = *earlier == block(memory, number);
            self.watched[number / 64] |= u64::from(is_same) << (number % 64);
            !is_same
        });
        self.copies.shrink_to_fit();
        self.has_globals = false;
    }

    /// The bytes that the copies take.
    pub fn size(&self) -> usize {
        size_of_val(&self.copies[..])
    }

    /// The state that is kept.
    pub fn earlier(&self, memory: &[u8]) -> Vec<u8> {
        let mut state = memory.to_vec();
        for (number, earlier) in &self.copies {
            let rest = &mut state[usize::from(*number) * BLOCK..];
            let length = rest.len().min(BLOCK);
            rest[..length].copy_from_slice(&earlier[..length]);
        }
        state
    }

    /// The [difference](crate::difference) between the state that is kept and `memory`.
    pub fn difference(&self, memory: &[u8]) -> Box<[u8]> {
        let mut in_order = Vec::from_iter(&self.copies);
        in_order.sort_unstable_by_key(|(number, _)| *number);
        let mut packer = Packer::with_capacity(self.size());
        for (number, earlier) in in_order {
            let number = usize::from(*number);
            packer.block(number * BLOCK, earlier, &block(memory, number));
        }
        packer.finish()[..].into()
    }
}

/// The last block of memory may be short, and is filled out with zeros.
#[inline]
fn block(memory: &[u8], number: usize) -> Block {
    crate::difference::padded(&memory[number * BLOCK..])
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::difference;

    proptest! {
        #[test]
        fn it_leads_back_through_any_writes(
            start in vec(any::<u8>(), 1..700),
            writes in vec((any::<usize>(), vec(0..3u8, 0..80), any::<bool>()), 0..12),
        ) {
            let (mut memory, mut journal) = (start.clone(), Journal::off());
            journal.start();
            for (at, bytes, shrinks) in writes {
                let at = at % memory.len();
                let end = memory.len().min(at + bytes.len());
                if bytes.len() > 2 || !journal.is_ready::<2>(at) {
                    journal.before_write(at..end, &memory);
                }
                memory[at..end].copy_from_slice(&bytes[..end - at]);
                if shrinks {
                    journal.shrink(&memory);
                }
            }
            for journal in [journal, Journal::back_to(&start, &memory)] {
                prop_assert_eq!(&journal.earlier(&memory), &start);
                let packed = journal.difference(&memory);
                prop_assert_eq!(&packed[..], difference::between(&start, &memory));
                prop_assert_eq!(&difference::apply(&memory, &packed).unwrap(), &start);
            }
        }
    }
}
