//! Splits a command into words and looks them up.

use std::cmp::Ordering;
use std::ops::Range;

use crate::Cause;
use crate::memory::Memory;
use crate::text::{self, Alphabets, PADDING};

/// A word as a dictionary holds it. Versions 1 to 3 use only the first two.
pub type Encoded = [u16; 3];

/// How many 16-bit words a dictionary word takes.
pub fn encoded_length(version: u8) -> usize {
    if version <= 3 { 2 } else { 3 }
}

pub fn encode(alphabets: &Alphabets, version: u8, word: &[u8]) -> Encoded {
    let mut characters = [PADDING; 9];
    let mut places = characters.iter_mut();
    // One character more than can fit, since it may decide on a shift lock.
    alphabets.encode(&word[..word.len().min(10)], |z| {
        if let Some(place) = places.next() {
            *place = z;
        }
    });
    let length = encoded_length(version);
    let mut encoded = Encoded::default();
    for (word, three) in encoded[..length].iter_mut().zip(characters.chunks(3)) {
        *word = text::pack(three);
    }
    encoded[length - 1] |= 0x8000;
    encoded
}

pub struct Dictionary {
    separators: Vec<u8>,
    entries: usize,
    entry_size: usize,
    count: usize,
    is_sorted: bool,
}

impl Dictionary {
    pub fn at(memory: &Memory, address: usize) -> Result<Self, Cause> {
        let separators = memory.counted_bytes(address)?;
        let rest = address + 1 + separators.len();
        let entry_size = memory.byte(rest)?.into();
        // A negative count means that the entries are not sorted.
        let count = memory.word(rest + 1)? as i16;
        Ok(Self {
            separators,
            entry_size,
            count: count.unsigned_abs().into(),
            is_sorted: count >= 0,
            entries: rest + 3,
        })
    }

    pub fn is_separator(&self, zscii: u8) -> bool {
        self.separators.contains(&zscii)
    }

    /// Where the words of `text` are. A separator is a word by itself.
    pub fn split(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = end + text[end..].iter().position(|&zscii| zscii != b' ')?;
            let in_word = |zscii: &&u8| **zscii != b' ' && !self.is_separator(**zscii);
            end = start + text[start..].iter().take_while(in_word).count().max(1);
            Some(start..end)
        })
    }

    /// About how many entries a search may read.
    pub fn search_cost(&self) -> usize {
        if self.is_sorted { 16 } else { self.count }
    }

    /// The address of a word's entry, or 0.
    pub fn find(&self, memory: &Memory, word: &Encoded) -> Result<u16, Cause> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = usize::midpoint(low, high);
            let index = if self.is_sorted { middle } else { low };
            let entry = self.entries + index * self.entry_size;
            match compare(memory, entry, word)? {
                Ordering::Equal => return Ok(entry as u16),
                Ordering::Greater if self.is_sorted => high = index,
                _ => low = index + 1,
            }
        }
        Ok(0)
    }
}

fn compare(memory: &Memory, entry: usize, word: &Encoded) -> Result<Ordering, Cause> {
    for (index, wanted) in word.iter().take(encoded_length(memory.version)).enumerate() {
        let order = memory.word(entry + 2 * index)?.cmp(wanted);
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}
