//! The UART of COM1: an 8250 that also admits to a 16550's FIFO, and sends at once.

use std::time::Duration;

use crate::line::Line;

const RECEIVED: u8 = 1;
const SENT: u8 = 2;
const MODEM_CHANGED: u8 = 8;
/// A program that sees an empty transmitter may fill a whole FIFO without looking again.
const FIFO: usize = 16;

/// One byte at 38,400 bits a second. A door's interrupt handler has a small buffer, which a paste
/// would overrun unless the door got to run between the bytes.
const BYTE_TIME: Duration = Duration::from_micros(260);

pub struct Uart {
    /// How long it is until the next byte may arrive.
    gap: Duration,
    /// The clock's reading when that was worked out.
    now: Duration,
    divisor: [u8; 2],
    enabled: u8,
    line_control: u8,
    modem_control: u8,
    scratch: u8,
    fifo: bool,
    last: u8,
    looped: Option<u8>,
    /// The program has yet to be told that the transmitter is empty.
    sent: bool,
    /// The carrier, as the program last saw it.
    carrier: bool,
    /// The level of the interrupt line. The controller notices only its rise.
    level: bool,
}

impl Uart {
    pub fn new() -> Self {
        Self {
            gap: Duration::ZERO,
            now: Duration::ZERO,
            divisor: [3, 0],
            enabled: 0,
            line_control: 3,
            modem_control: 3,
            scratch: 0,
            fifo: false,
            last: 0,
            looped: None,
            sent: false,
            carrier: true,
            level: false,
        }
    }

    pub fn advance(&mut self, now: Duration) {
        self.gap = self.gap.saturating_sub(now.saturating_sub(self.now));
        self.now = now;
    }

    /// When a byte that is being held back will arrive.
    pub fn next_arrival(&self, line: &Line) -> Option<Duration> {
        (line.waiting() > 0 && !self.gap.is_zero()).then(|| self.now + self.gap)
    }

    fn is_looping(&self) -> bool {
        self.modem_control & 0x10 != 0
    }

    fn has_byte(&self, line: &Line) -> bool {
        self.looped.is_some() || (!self.is_looping() && line.waiting() > 0 && self.gap.is_zero())
    }

    /// The code of the most urgent interrupt, or 1 for none.
    fn cause(&self, line: &Line) -> u8 {
        if self.enabled & RECEIVED != 0 && self.has_byte(line) {
            4
        } else if self.enabled & SENT != 0 && self.sent && line.send_room() >= FIFO {
            2
        } else if self.enabled & MODEM_CHANGED != 0 && self.carrier != line.has_carrier() {
            0
        } else {
            1
        }
    }

    pub fn has_risen(&mut self, line: &Line) -> bool {
        let level = self.modem_control & 8 != 0 && self.cause(line) != 1;
        !std::mem::replace(&mut self.level, level) && level
    }

    pub fn read(&mut self, port: u16, line: &mut Line) -> u8 {
        match port & 7 {
            0 | 1 if self.line_control & 0x80 != 0 => self.divisor[usize::from(port & 1)],
            0 => {
                if self.has_byte(line) {
                    self.last = self.looped.take().or_else(|| line.take()).unwrap_or(0);
                    (self.level, self.gap) = (false, BYTE_TIME);
                }
                self.last
            }
            1 => self.enabled,
            2 => {
                let cause = self.cause(line);
                if cause == 2 {
                    (self.sent, self.level) = (false, false);
                }
                cause | if self.fifo { 0xC0 } else { 0 }
            }
            3 => self.line_control,
            4 => self.modem_control,
            5 => u8::from(self.has_byte(line)) | if line.send_room() >= FIFO { 0x60 } else { 0 },
            6 if self.is_looping() => {
                let control = self.modem_control;
                (control & 1) << 5 | (control & 2) << 3 | (control & 0x0C) << 4
            }
            6 => {
                let changed = self.carrier != line.has_carrier();
                self.carrier = line.has_carrier();
                0x30 | u8::from(self.carrier) << 7 | u8::from(changed) << 3
            }
            _ => self.scratch,
        }
    }

    /// Lowering DTR does not hang up, because BASIC does it whenever it opens the port.
    pub fn write(&mut self, port: u16, value: u8, line: &mut Line) {
        match port & 7 {
            0 | 1 if self.line_control & 0x80 != 0 => self.divisor[usize::from(port & 1)] = value,
            0 => {
                if self.is_looping() {
                    self.looped = Some(value);
                } else {
                    line.send(&[value]);
                }
                (self.sent, self.level) = (true, false);
            }
            1 => {
                self.sent |= value & SENT != 0;
                self.enabled = value & 0x0F;
            }
            2 => self.fifo = value & 1 != 0,
            3 => self.line_control = value,
            4 => self.modem_control = value & 0x1F,
            7 => self.scratch = value,
            _ => {}
        }
    }
}
