//! The machine's devices, as the processor sees them.

/// The I/O ports. A wider access arrives as bytes at consecutive ports, lowest first.
pub trait Ports {
    fn read(&mut self, port: u16) -> u8;

    fn write(&mut self, port: u16, value: u8);

    /// Asked once after each port instruction. If the answer is yes, the run ends with
    /// [`Stop::Port`](crate::Stop::Port), so that the machine can raise an IRQ or notice polling.
    fn wants_stop(&mut self) -> bool {
        false
    }
}

/// A bus with nothing on it: every port reads as FF and ignores writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoPorts;

impl Ports for NoPorts {
    fn read(&mut self, _port: u16) -> u8 {
        0xFF
    }

    fn write(&mut self, _port: u16, _value: u8) {}
}
