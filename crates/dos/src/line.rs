//! The caller's line, which the FOSSIL, the UART and the COM device share.

use std::collections::VecDeque;

/// The size of the buffer in each direction.
pub const BUFFER: usize = 8192;

/// Two bounded buffers and a carrier. The host moves bytes between these and the caller.
#[derive(Debug)]
pub struct Line {
    input: VecDeque<u8>,
    output: Vec<u8>,
    carrier: bool,
    moved: u64,
}

impl Line {
    pub(crate) fn new() -> Self {
        Self {
            input: VecDeque::new(),
            output: Vec::new(),
            carrier: true,
            moved: 0,
        }
    }

    /// How many more of the caller's bytes fit.
    pub fn room(&self) -> usize {
        BUFFER - self.input.len()
    }

    /// Gives the door what the caller typed, and returns how much of it fitted.
    pub fn receive(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(self.room());
        self.input.extend(&bytes[..count]);
        count
    }

    /// What the door has sent and the host has not yet taken. A full buffer stalls the door.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// Removes the first `count` bytes of the output.
    pub fn consume(&mut self, count: usize) {
        self.output.drain(..count.min(self.output.len()));
    }

    /// Drops the carrier for good. Whatever the door sends from now on is thrown away.
    pub fn hang_up(&mut self) {
        self.carrier = false;
        self.output.clear();
    }

    pub fn has_carrier(&self) -> bool {
        self.carrier
    }

    pub(crate) fn waiting(&self) -> usize {
        self.input.len()
    }

    pub(crate) fn peek(&self) -> Option<u8> {
        self.input.front().copied()
    }

    pub(crate) fn take(&mut self) -> Option<u8> {
        let byte = self.input.pop_front()?;
        self.moved += 1;
        Some(byte)
    }

    pub(crate) fn purge_input(&mut self) {
        self.input.clear();
    }

    /// Takes these bytes out of the input, and says whether it held any.
    pub(crate) fn remove_any(&mut self, bytes: &[u8]) -> bool {
        let before = self.input.len();
        self.input.retain(|byte| !bytes.contains(byte));
        self.input.len() < before
    }

    pub(crate) fn send_room(&self) -> usize {
        BUFFER - self.output.len()
    }

    /// Returns how many of the bytes fitted.
    pub(crate) fn send(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(self.send_room());
        if self.carrier {
            self.output.extend(&bytes[..count]);
        }
        self.moved += count as u64;
        count
    }

    /// How many bytes the door has sent or taken so far.
    pub(crate) fn moved(&self) -> u64 {
        self.moved
    }
}
