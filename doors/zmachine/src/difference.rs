//! The difference between two states of memory, packed as in Quetzal's `CMem` chunk.
//!
//! The states are combined by exclusive or. A 0 and a count then stand for a run of count + 1
//! zeros, and zeros at the end are left off.

use crate::SaveError;

const MAX_RUN: usize = 256;

/// The difference between two states of one size. It turns either into the other.
pub fn between(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut done = 0;
    // Little changes in a turn, so whole blocks are compared first.
    let (old_blocks, new_blocks) = (old.as_chunks::<16>().0, new.as_chunks::<16>().0);
    let changed = old_blocks
        .iter()
        .zip(new_blocks)
        .enumerate()
        .filter(|(_, (old, new))| old != new);
    let starts = changed
        .map(|(index, _)| 16 * index)
        .chain([16 * old_blocks.len()]);
    for start in starts {
        let pairs = old[start..].iter().zip(&new[start..]).take(16);
        for (offset, (old, new)) in pairs.enumerate().filter(|(_, (old, new))| old != new) {
            while done < start + offset {
                let run = (start + offset - done).min(MAX_RUN);
                packed.extend([0, (run - 1) as u8]);
                done += run;
            }
            packed.push(old ^ new);
            done += 1;
        }
    }
    packed
}

/// `state` with a difference applied.
pub fn apply(state: &[u8], packed: &[u8]) -> Result<Vec<u8>, SaveError> {
    let mut state = state.to_vec();
    let mut packed = packed.iter();
    let mut at = 0;
    while let Some(&byte) = packed.next() {
        if byte == 0 {
            at += usize::from(
                *packed
                    .next()
                    .ok_or(SaveError::Damaged("its memory is cut short"))?,
            );
        } else {
            *state
                .get_mut(at)
                .ok_or(SaveError::Damaged("its memory is too large"))? ^= byte;
        }
        at += 1;
    }
    Ok(state)
}
