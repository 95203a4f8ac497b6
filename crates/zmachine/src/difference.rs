//! The difference between two states of memory, packed as in Quetzal's `CMem` chunk.
//!
//! The states are combined by exclusive or. A 0 and a count then stand for a run of count + 1
//! zeros, and zeros at the end are left off.

use crate::SaveError;

const MAX_RUN: usize = 256;
const BLOCK: usize = 32;

/// The difference between two states of one size. It turns either into the other.
pub fn between(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut packer = Packer {
        packed: Vec::with_capacity(old.len() / 4),
        done: 0,
    };
    // Little changes in a turn, so whole blocks are compared first.
    let ((old_blocks, old_rest), (new_blocks, new_rest)) =
        (old.as_chunks::<BLOCK>(), new.as_chunks::<BLOCK>());
    for (index, (old, new)) in old_blocks.iter().zip(new_blocks).enumerate() {
        if old != new {
            packer.block(index * BLOCK, old, new);
        }
    }
    for (at, (old, new)) in (old_blocks.len() * BLOCK..).zip(old_rest.iter().zip(new_rest)) {
        if old != new {
            packer.byte(at, old ^ new);
        }
    }
    packer.packed
}

struct Packer {
    packed: Vec<u8>,
    /// How many bytes of the states `packed` covers.
    done: usize,
}

impl Packer {
    fn block(&mut self, start: usize, old: &[u8; BLOCK], new: &[u8; BLOCK]) {
        let words = old.as_chunks().0.iter().zip(new.as_chunks().0);
        for (index, (old, new)) in words.enumerate() {
            let mut changed = u64::from_le_bytes(*old) ^ u64::from_le_bytes(*new);
            while changed != 0 {
                let at = changed.trailing_zeros() as usize / 8;
                self.byte(start + 8 * index + at, (changed >> (8 * at)) as u8);
                changed &= !(0xff << (8 * at));
            }
        }
    }

    #[inline]
    fn byte(&mut self, at: usize, difference: u8) {
        while self.done < at {
            let run = (at - self.done).min(MAX_RUN);
            self.packed.extend_from_slice(&[0, (run - 1) as u8]);
            self.done += run;
        }
        self.packed.push(difference);
        self.done += 1;
    }
}

/// `state` with a difference applied.
pub fn apply(state: &[u8], packed: &[u8]) -> Result<Vec<u8>, SaveError> {
    let mut state = state.to_vec();
    let mut packed = packed.iter();
    let mut at = 0;
    while let Some(&byte) = packed.next() {
        if byte == 0 {
            let run = packed.next();
            at += usize::from(*run.ok_or(SaveError::Damaged("its memory is cut short"))?);
        } else {
            let changed = state.get_mut(at);
            *changed.ok_or(SaveError::Damaged("its memory is too large"))? ^= byte;
        }
        at += 1;
    }
    Ok(state)
}
