//! The bytes of memory, and the watch on those that hold decoded code.

use std::ops::Range;

use crate::operand::mask;

pub const MEGABYTE: u32 = 0x10_0000;
pub const SIZE: usize = 0x11_0000;

/// An access that starts below this address cannot reach the A20 line. One comparison with it
/// therefore serves as both the test for wrapping and the bounds check.
const PLAIN: u32 = MEGABYTE - 4;

pub struct Ram {
    bytes: Box<[u8; SIZE]>,
    /// One bit for each byte, set if a trace may have been decoded from it. A spare byte at the
    /// end lets any two be read together.
    watched: Box<[u8; SIZE / 8 + 1]>,
    address_mask: u32,
    /// The addresses of all the watched bytes that have changed. The end is zero if none has.
    changed: Range<u32>,
}

const UNCHANGED: Range<u32> = Range {
    start: u32::MAX,
    end: 0,
};

/// Makes an array on the heap without touching it, so that unused pages cost nothing.
fn zeros<const N: usize>() -> Box<[u8; N]> {
    vec![0; N]
        .try_into()
        .expect("the vector has the array's length")
}

impl Ram {
    pub fn new() -> Self {
        Self {
            bytes: zeros(),
            watched: zeros(),
            address_mask: MEGABYTE - 1,
            changed: UNCHANGED,
        }
    }

    pub fn a20(&self) -> bool {
        self.address_mask == u32::MAX
    }

    pub fn set_a20(&mut self, on: bool) {
        self.address_mask = if on { u32::MAX } else { MEGABYTE - 1 };
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..]
    }

    /// Reads `N` bytes as a number.
    #[inline(always)]
    pub fn read<const N: usize>(&self, address: u32) -> u32 {
        let mut value = [0; 4];
        if address < PLAIN {
            value[..N].copy_from_slice(&self.bytes[address as usize..][..N]);
            return u32::from_le_bytes(value);
        }
        std::hint::cold_path();
        let mut value = 0;
        for index in (0..N as u32).rev() {
            let at = address.wrapping_add(index) & self.address_mask;
            value = value << 8 | u32::from(*self.bytes.get(at as usize).unwrap_or(&0xFF));
        }
        value
    }

    /// Writes the low `N` bytes of `value`. The rare paths are inline and short, because a call or
    /// a long one would make every instruction that writes save and restore the host's registers.
    #[inline(always)]
    pub fn write<const N: usize>(&mut self, address: u32, value: u32) {
        if address < PLAIN {
            return self.write_within::<N>(address, value);
        }
        std::hint::cold_path();
        // A bit above the value marks its end. With a count, the compiler would unroll the loop.
        let (mut address, mut rest) = (address, u64::from(value & mask::<N>()) | 1 << (8 * N));
        while rest > 1 {
            address &= self.address_mask;
            if address < SIZE as u32 {
                self.write_within::<1>(address, rest as u32);
            }
            (address, rest) = (address.wrapping_add(1), rest >> 8);
        }
    }

    #[inline(always)]
    fn write_within<const N: usize>(&mut self, address: u32, value: u32) {
        let at = address as usize;
        let mut marks = [0; 2];
        marks.copy_from_slice(&self.watched[at / 8..][..2]);
        let marks = u16::from_le_bytes(marks);
        let (old, new) = (&mut self.bytes[at..][..N], &value.to_le_bytes()[..N]);
        if marks == 0 {
            return old.copy_from_slice(new);
        }
        std::hint::cold_path();
        let changes_code = marks >> (at % 8) & ((1 << N) - 1) != 0 && old != new;
        old.copy_from_slice(new);
        if changes_code {
            self.note_change(address..address + N as u32);
        }
    }

    #[inline(always)]
    fn note_change(&mut self, range: Range<u32>) {
        self.changed = self.changed.start.min(range.start)..self.changed.end.max(range.end);
    }

    /// The bytes at `address`, if they all lie in the first megabyte.
    pub fn span(&self, address: u32, length: usize) -> Option<&[u8]> {
        self.bytes[..MEGABYTE as usize]
            .get(address as usize..)?
            .get(..length)
    }

    /// The same bytes as [`span`](Self::span) gives, which are taken to be about to change.
    pub fn span_mut(&mut self, address: u32, length: usize) -> Option<&mut [u8]> {
        self.span(address, length)?;
        let range = address as usize..address as usize + length;
        let marks = &self.watched[range.start / 8..range.end.div_ceil(8)];
        if length > 0 && marks.iter().fold(0, |all, marks| all | marks) != 0 {
            self.note_change(address..range.end as u32);
        }
        Some(&mut self.bytes[range])
    }

    /// Copies `length` bytes as if through a buffer, unless either end leaves the first megabyte.
    pub fn copy(&mut self, from: u32, to: u32, length: usize) -> Option<()> {
        self.span(from, length)?;
        self.span_mut(to, length)?;
        self.bytes
            .copy_within(from as usize..from as usize + length, to as usize);
        Some(())
    }

    /// Starts to watch bytes that have been decoded. A faulty instruction may claim some that lie
    /// past the end.
    pub fn watch(&mut self, range: Range<u32>) {
        for address in range.start..range.end.min(SIZE as u32) {
            let at = (address & self.address_mask) as usize;
            self.watched[at / 8] |= 1 << (at % 8);
        }
    }

    #[inline(always)]
    pub fn code_changed(&self) -> bool {
        self.changed.end != 0
    }

    /// Gives a range that covers all changed code, and stops watching it.
    pub fn take_changed(&mut self) -> Range<u32> {
        let changed = std::mem::replace(&mut self.changed, UNCHANGED);
        for at in changed.start as usize..changed.end as usize {
            self.watched[at / 8] &= !(1 << (at % 8));
        }
        changed
    }
}
