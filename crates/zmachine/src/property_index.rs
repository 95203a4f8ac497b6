//! Where each object's properties are, so that finding one does not walk a list.
//!
//! Stories change their properties' values, but hardly ever the bytes that say where those are.
//! So one index serves all who play a story, and a player who does change such a byte goes
//! without it from then on.

use std::sync::Arc;

/// Property numbers have six bits.
pub const NUMBERS: usize = 64;

/// The address of each property's data by its number, or 0 where the object lacks it.
pub type Row = [u16; NUMBERS];

#[derive(Clone, Default)]
pub struct PropertyIndex {
    /// A row for each object from 0, as far as their lists are sound.
    rows: Arc<[Row]>,
    /// For each address up to the last that matters, whether the rows depend on its byte.
    matters: Arc<[bool]>,
}

impl PropertyIndex {
    /// `addresses` are those of all the bytes that were read to make the rows.
    pub fn new(rows: Vec<Row>, addresses: &[usize]) -> Self {
        let mut matters = vec![false; addresses.iter().max().map_or(0, |last| last + 1)];
        for &address in addresses {
            matters[address] = true;
        }
        Self {
            rows: rows.into(),
            matters: matters.into(),
        }
    }

    /// The address of a property's data, or 0 if the object lacks it. `None` if the index does
    /// not know.
    #[inline(always)]
    pub fn get(&self, object: u16, number: u16) -> Option<u16> {
        let row = self.rows.get(usize::from(object))?;
        Some(row.get(usize::from(number)).copied().unwrap_or(0))
    }

    /// Writes from this address on do not concern it.
    pub fn end(&self) -> usize {
        self.matters.len()
    }

    #[inline(always)]
    pub fn depends_on(&self, address: usize) -> bool {
        self.matters.get(address) == Some(&true)
    }

    /// Has to be called before `new` is written over `old`, which is at `address`.
    #[inline]
    pub fn before_write(&mut self, address: usize, old: &[u8], new: &[u8]) {
        let matters = self.matters.get(address..).unwrap_or_default();
        let bytes = matters.iter().zip(old.iter().zip(new));
        // With no early end, many bytes are compared at once.
        if bytes.fold(false, |any, (matters, (old, new))| {
            any | matters & (old != new)
        }) {
            *self = Self::default();
        }
    }
}
