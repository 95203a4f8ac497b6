//! Memory, as the machine sees it.

use crate::cache::Cache;
use crate::ram::{self, Ram};

/// The linear address of `segment:offset`.
#[inline(always)]
pub const fn linear(segment: u16, offset: u16) -> u32 {
    ((segment as u32) << 4) + offset as u32
}

/// The first megabyte and the 64 KiB above it, with the code that has been decoded from them.
///
/// Any address may be used. While the A20 line is off, as it is at first, addresses wrap at 1 MiB.
/// While it is on, those past the end read as FF and ignore writes.
pub struct Memory {
    pub(crate) ram: Ram,
    pub(crate) cache: Cache,
}

impl Memory {
    /// The number of bytes.
    pub const SIZE: usize = ram::SIZE;

    /// Memory that is full of zeros.
    pub fn new() -> Self {
        Self {
            ram: Ram::new(),
            cache: Cache::new(),
        }
    }

    pub fn a20(&self) -> bool {
        self.ram.a20()
    }

    pub fn set_a20(&mut self, on: bool) {
        if on != self.a20() {
            self.ram.set_a20(on);
            self.cache.forget(ram::MEGABYTE..ram::SIZE as u32);
        }
    }

    #[inline]
    pub fn read_u8(&self, address: u32) -> u8 {
        self.ram.read::<1>(address) as u8
    }

    #[inline]
    pub fn read_u16(&self, address: u32) -> u16 {
        self.ram.read::<2>(address) as u16
    }

    #[inline]
    pub fn read_u32(&self, address: u32) -> u32 {
        self.ram.read::<4>(address)
    }

    pub fn write_u8(&mut self, address: u32, value: u8) {
        self.ram.write::<1>(address, value.into());
    }

    pub fn write_u16(&mut self, address: u32, value: u16) {
        self.ram.write::<2>(address, value.into());
    }

    pub fn write_u32(&mut self, address: u32, value: u32) {
        self.ram.write::<4>(address, value);
    }

    /// Fills `buffer` with the bytes from `address` onward.
    pub fn read(&self, address: u32, buffer: &mut [u8]) {
        if let Some(bytes) = self.ram.span(address, buffer.len()) {
            return buffer.copy_from_slice(bytes);
        }
        for (index, byte) in buffer.iter_mut().enumerate() {
            *byte = self.read_u8(address.wrapping_add(index as u32));
        }
    }

    /// Stores `bytes` from `address` onward. They may replace code that has already run.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        if let Some(span) = self.ram.span_mut(address, bytes.len()) {
            return span.copy_from_slice(bytes);
        }
        for (index, &byte) in bytes.iter().enumerate() {
            self.write_u8(address.wrapping_add(index as u32), byte);
        }
    }

    /// All [`SIZE`](Self::SIZE) bytes, whatever the state of the A20 line.
    pub fn bytes(&self) -> &[u8] {
        self.ram.bytes()
    }
}

impl Default for Memory {
    fn default() -> Self {
        Self::new()
    }
}
