//! One player's memory: a copy of the story's dynamic part, over the shared rest, and the
//! registers.
//!
//! A variable's number is its register's. Register 0 holds 0, 1 to 15 are the current locals,
//! and the others mirror the globals, whose true home stays in memory. Sixteen little-used
//! globals go without, to leave registers for intermediate values.

mod quick;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use self::quick::Quick;
use crate::journal::Journal;
use crate::objects::Layout;
use crate::property_index::PropertyIndex;
use crate::stack::Locals;
use crate::{Cause, Story, StoryFile, header};

pub const FIRST_GLOBAL: u8 = 16;
pub const TEMPORARIES: Range<u8> = 224..240;
const GLOBALS_SIZE: usize = 480;

/// Whether the register of this number holds the variable.
pub fn has_register(variable: u8) -> bool {
    variable != 0 && !TEMPORARIES.contains(&variable)
}

/// The registers come first, so that the inner loop needs no pointer of its own to them.
#[derive(Clone)]
#[repr(C)]
pub struct Memory {
    pub registers: [u16; 256],
    dynamic: Box<[u8]>,
    /// Leads back to the last turn that can be undone.
    journal: Journal,
    story: Arc<StoryFile>,
    globals: usize,
    /// Writes from this address on concern neither the registers nor the index of properties.
    guarded_end: usize,
    pub objects: Layout,
    pub properties: PropertyIndex,
    pub version: u8,
    /// Whether faults are ignored where that is possible.
    lenient: bool,
}

impl Memory {
    pub fn new(story: &Story, lenient: bool) -> Self {
        let mut memory = Self {
            registers: [0; 256],
            dynamic: story.dynamic().into(),
            journal: Journal::off(),
            story: Arc::clone(&story.bytes),
            globals: story.header(header::GLOBALS).into(),
            guarded_end: 0,
            objects: Layout::of(story),
            properties: PropertyIndex::default(),
            version: story.version(),
            lenient,
        };
        let globals = memory.globals..memory.globals + GLOBALS_SIZE;
        memory.mirror_globals(0..globals.end);
        // The quick way to write a global does not tell the index.
        let index = || memory.index_properties(&globals);
        memory.properties = story.properties.get_or_init(index).clone();
        memory.guarded_end = globals.end.max(memory.properties.end());
        memory
    }

    /// The fault, unless faults are being ignored: then 0 or its like.
    #[cold]
    pub fn fault<T: Default>(&self, cause: Cause) -> Result<T, Cause> {
        if self.lenient {
            Ok(T::default())
        } else {
            Err(cause)
        }
    }

    pub fn dynamic(&self) -> &[u8] {
        &self.dynamic
    }

    /// The whole file, as it was at the start.
    pub fn story(&self) -> &[u8] {
        &self.story
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// With the memory that it is the journal of.
    pub fn journal_mut(&mut self) -> (&mut Journal, &[u8]) {
        (&mut self.journal, &self.dynamic)
    }

    #[inline]
    pub fn locals(&self) -> Locals {
        std::array::from_fn(|local| self.registers[local])
    }

    #[inline]
    pub fn set_locals(&mut self, locals: &Locals) {
        self.registers[..locals.len()].copy_from_slice(locals);
    }

    #[inline]
    pub fn peek(&self, address: usize) -> Option<u8> {
        match self.dynamic.get(address) {
            Some(&byte) => Some(byte),
            None => self.story.get(address).copied(),
        }
    }

    #[inline]
    pub fn byte(&self, address: usize) -> Result<u8, Cause> {
        self.peek(address)
            .map_or_else(|| self.fault(Cause::BadRead), Ok)
    }

    #[inline]
    pub fn word(&self, address: usize) -> Result<u16, Cause> {
        match self.dynamic.get(address..address + 2) {
            Some(&[high, low]) => Ok(u16::from_be_bytes([high, low])),
            _ => self.word_beyond_dynamic(address),
        }
    }

    #[inline]
    fn word_beyond_dynamic(&self, address: usize) -> Result<u16, Cause> {
        match self.story.get(address..address + 2) {
            Some(&[high, low]) if address >= self.dynamic.len() => {
                Ok(u16::from_be_bytes([high, low]))
            }
            _ => self.word_at_edge(address),
        }
    }

    #[cold]
    fn word_at_edge(&self, address: usize) -> Result<u16, Cause> {
        let bytes = [self.byte(address)?, self.byte(address + 1)?];
        Ok(u16::from_be_bytes(bytes))
    }

    pub fn bytes(&self, address: usize, count: usize) -> Result<Vec<u8>, Cause> {
        match self.dynamic.get(address..address + count) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => (address..address + count).map(|at| self.byte(at)).collect(),
        }
    }

    /// The bytes that follow their own count.
    pub fn counted_bytes(&self, address: usize) -> Result<Vec<u8>, Cause> {
        self.bytes(address + 1, self.byte(address)?.into())
    }

    /// At most `most` bytes, up to a zero or the end of memory.
    pub fn zero_ended_bytes(&self, address: usize, most: usize) -> Vec<u8> {
        let bytes = (address..address + most).map_while(|at| self.peek(at));
        bytes.take_while(|&byte| byte != 0).collect()
    }

    pub fn set_byte(&mut self, address: usize, value: u8) -> Result<(), Cause> {
        self.set_bytes(address, &[value])
    }

    pub fn set_word(&mut self, address: usize, value: u16) -> Result<(), Cause> {
        self.set_bytes(address, &value.to_be_bytes())
    }

    #[inline(always)]
    pub fn set_bytes(&mut self, address: usize, bytes: &[u8]) -> Result<(), Cause> {
        let end = address + bytes.len();
        if bytes.is_empty() {
            return Ok(());
        }
        if end > self.dynamic.len() {
            return self.fault(Cause::BadWrite);
        }
        self.journal.before_write(address..end, &self.dynamic);
        let place = &mut self.dynamic[address..end];
        self.properties.before_write(address, place, bytes);
        place.copy_from_slice(bytes);
        if address < self.globals + GLOBALS_SIZE && end > self.globals {
            self.mirror_globals(address..end);
        }
        Ok(())
    }

    /// Writes where the machine knows that it may: the header, or all of dynamic memory.
    pub fn overwrite(&mut self, address: usize, bytes: &[u8]) {
        let written = self.set_bytes(address, bytes);
        debug_assert!(written.is_ok());
    }

    pub fn overwrite_word(&mut self, address: usize, value: u16) {
        self.overwrite(address, &value.to_be_bytes());
    }

    /// A word of the header, as it is now.
    #[inline]
    pub fn header(&self, field: usize) -> u16 {
        header::word(&self.dynamic, field)
    }

    #[inline(always)]
    pub fn global_address(&self, variable: u8) -> u16 {
        (self.globals + 2 * usize::from(variable - FIRST_GLOBAL)) as u16
    }

    /// Whether all the globals are in dynamic memory, after the header.
    pub fn has_sound_globals(&self) -> bool {
        self.globals >= header::SIZE && self.globals + GLOBALS_SIZE <= self.dynamic.len()
    }

    pub fn global(&self, variable: u8) -> Result<u16, Cause> {
        self.word(self.global_address(variable).into())
    }

    /// Writes a global that has a register, given its [address](Self::global_address).
    pub fn set_global(&mut self, variable: u8, address: u16, value: u16) -> Result<(), Cause> {
        self.set_word(address.into(), value)?;
        if usize::from(address) + 2 <= self.dynamic.len() {
            self.registers[usize::from(variable)] = value;
        }
        Ok(())
    }

    /// Has the journal keep all the globals, so that [`Quick`] can write them without asking it.
    /// Says whether that was possible.
    #[inline]
    pub fn open_globals(&mut self) -> bool {
        if !self.journal.has_globals {
            let end = self.dynamic.len().min(self.globals + GLOBALS_SIZE);
            self.journal.before_write(self.globals..end, &self.dynamic);
            // In a damaged story, the globals' addresses may wrap round.
            self.journal.has_globals = self.globals + GLOBALS_SIZE <= 1 << 16;
        }
        self.journal.has_globals
    }

    /// Brings the registers up to date with the globals among these addresses.
    #[inline(never)]
    fn mirror_globals(&mut self, written: Range<usize>) {
        let first = written.start.saturating_sub(self.globals) / 2;
        let end = (written.end - self.globals).min(GLOBALS_SIZE).div_ceil(2);
        for variable in (first..end).map(|number| number as u8 + FIRST_GLOBAL) {
            if has_register(variable) {
                self.registers[usize::from(variable)] = self.global(variable).unwrap_or(0);
            }
        }
    }

    pub fn routine_address(&self, packed: u16) -> u32 {
        self.unpack(packed, header::ROUTINE_OFFSET) as u32
    }

    pub fn string_address(&self, packed: u16) -> usize {
        self.unpack(packed, header::STRING_OFFSET)
    }

    fn unpack(&self, packed: u16, offset_field: usize) -> usize {
        let offset = match self.version {
            6 | 7 => header::word(&self.story, offset_field),
            _ => 0,
        };
        usize::from(packed) * header::packing(self.version) + 8 * usize::from(offset)
    }
}
