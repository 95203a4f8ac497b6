//! The difference between two states of memory, packed as in Quetzal's `CMem` chunk.
//!
//! The states are combined by exclusive or. A 0 and a count then stand for a run of count + 1
//! zeros, and zeros at the end are left off.

use crate::SaveError;

const MAX_RUN: usize = 256;
pub const BLOCK: usize = 32;
/// The lowest and the highest bit of each byte in a word.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// The unit in which states are compared.
pub type Block = [u8; BLOCK];

/// The block at the start of `bytes`, filled out with zeros if they end in it.
#[inline]
pub fn padded(bytes: &[u8]) -> Block {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [0; BLOCK];
        block[..bytes.len()].copy_from_slice(bytes);
        block
    })
}

/// The difference between two states of one size. It turns either into the other.
pub fn between(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut packer = Packer::with_capacity(old.len() / 4);
    for start in (0..old.len().min(new.len())).step_by(BLOCK) {
        let (old, new) = (padded(&old[start..]), padded(&new[start..]));
        if old != new {
            packer.block(start, &old, &new);
        }
    }
    packer.finish()
}

/// Makes a difference from the blocks that differ, which it has to be given in order.
pub struct Packer {
    packed: Vec<u8>,
    /// How many bytes of the states `packed` covers.
    done: usize,
}

impl Packer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            packed: Vec::with_capacity(bytes),
            done: 0,
        }
    }

    pub fn block(&mut self, start: usize, old: &Block, new: &Block) {
        let words = old.as_chunks().0.iter().zip(new.as_chunks().0);
        for (start, (old, new)) in (start..).step_by(8).zip(words) {
            let mut changed = u64::from_le_bytes(*old) ^ u64::from_le_bytes(*new);
            let has_no_zero_byte = changed.wrapping_sub(LOW_BITS) & !changed & HIGH_BITS == 0;
            if has_no_zero_byte {
                self.put(start, changed.to_le_bytes());
                continue;
            }
            while changed != 0 {
                let at = changed.trailing_zeros() as usize / 8;
                self.put(start + at, [(changed >> (8 * at)) as u8]);
                changed &= !(0xff << (8 * at));
            }
        }
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, at: usize, differences: [u8; N]) {
        while self.done < at {
            let run = (at - self.done).min(MAX_RUN);
            self.packed.extend_from_slice(&[0, (run - 1) as u8]);
            self.done += run;
        }
        self.packed.extend_from_slice(&differences);
        self.done += N;
    }

    pub fn finish(self) -> Vec<u8> {
        self.packed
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
