//! The chips behind the I/O ports.

mod pic;
mod timer;
mod uart;

use std::collections::VecDeque;
use std::time::Duration;

pub use timer::{TICKS_A_DAY, Timer};

use crate::line::Line;
use pic::Pic;
use uart::Uart;

const MOST_KEYS: usize = 256;
/// The video card's status at each read in turn: drawing, between lines and between frames.
/// Programs wait for one or another before each character, so all must come round at once.
const BEAM: [u8; 5] = [0, 1, 0, 9, 1];

/// A key as the BIOS gives it: a scan code, and a character or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stroke {
    pub scan: u8,
    pub character: u8,
}

/// What a port access tells about the program that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortUse {
    /// It asked whether anything has happened.
    Polled,
    /// It read the timer's count, which it can follow only by reading it often.
    TimerRead,
    /// It wrote to a chip, so an interrupt may now be due.
    ChipWritten,
    /// No chip is at this port.
    Unknown(u16),
}

pub struct Chips {
    pub line: Line,
    pub timer: Timer,
    /// The clock's reading, as of the last time that the processor stopped.
    pub now: Duration,
    pub port_use: Option<PortUse>,
    /// The key that has just gone down, until the BIOS takes it.
    pub pressed: Option<Stroke>,
    pic: Pic,
    uart: Uart,
    keys: VecDeque<Stroke>,
    scan: u8,
    port_b: u8,
    video_index: u8,
    video: [u8; 32],
    beam: usize,
}

impl Chips {
    pub fn new(timer: Timer) -> Self {
        Self {
            line: Line::new(),
            timer,
            now: Duration::ZERO,
            port_use: None,
            pressed: None,
            pic: Pic::new(),
            uart: Uart::new(),
            keys: VecDeque::new(),
            scan: 0x80,
            port_b: 0,
            video_index: 0,
            video: [0; 32],
            beam: 0,
        }
    }

    pub fn press(&mut self, stroke: Stroke) -> bool {
        let fits = self.keys.len() < MOST_KEYS;
        if fits {
            self.keys.push_back(stroke);
        }
        fits
    }

    /// Raises the interrupts that are due, and says whether the processor should take one.
    /// A key waits while `keys_fit` is false, so that none is lost to a full buffer.
    pub fn update(&mut self, keys_fit: bool) -> bool {
        if self.timer.has_fired(self.now) {
            self.pic.raise(0);
        }
        self.uart.advance(self.now);
        if self.uart.has_risen(&self.line) {
            self.pic.raise(4);
        }
        if !self.pic.is_busy(1) {
            if self.scan < 0x80 {
                (self.scan, self.pressed) = (self.scan | 0x80, None);
                self.pic.raise(1);
            } else if keys_fit && let Some(stroke) = self.keys.pop_front() {
                (self.scan, self.pressed) = (stroke.scan & 0x7F, Some(stroke));
                self.pic.raise(1);
            }
        }
        self.pic.next().is_some()
    }

    /// When a chip will next have something new for the program.
    pub fn next_event(&self) -> Duration {
        let byte = self.uart.next_arrival(&self.line);
        self.timer.due().min(byte.unwrap_or(Duration::MAX))
    }

    /// The vector of the interrupt that the processor now takes.
    pub fn acknowledge(&mut self) -> Option<u8> {
        self.pic.acknowledge()
    }
}

/// Ports that programs use in passing, where nothing need answer: the DMA controller and the page
/// register that serves as a delay, the second interrupt controller, the coprocessor's latch, the
/// video card's colours and modes, and the serial and printer ports that this PC lacks.
fn is_harmless(port: u16) -> bool {
    matches!(
        port,
        0x00..=0x0F | 0x80 | 0xA0 | 0xA1 | 0xED | 0xF0 | 0xF1 | 0x3B0..=0x3DF
    ) || matches!(port, 0x2E8..=0x2EF | 0x2F8..=0x2FF | 0x378..=0x37A | 0x3E8..=0x3EF)
}

impl x86::Ports for Chips {
    fn read(&mut self, port: u16) -> u8 {
        let (value, port_use) = match port {
            // The DMA controller is idle. Doors that have yet to open their port look here for the
            // carrier, and would wait for ever to send if they seemed to find one.
            0x00..=0x0F => (0, None),
            0x20 | 0x21 => (self.pic.read(port), None),
            0x40..=0x42 => (self.timer.read(port, self.now), Some(PortUse::TimerRead)),
            0x60 => (self.scan, Some(PortUse::Polled)),
            0x61 => {
                // Bit 4 follows the memory refresh, which some programs count as a delay.
                self.port_b ^= 0x10;
                (self.port_b, None)
            }
            0x64 => (0x14, None),
            0x3D4 => (self.video_index, None),
            0x3D5 => (self.video[usize::from(self.video_index & 31)], None),
            0x3DA => {
                self.beam = (self.beam + 1) % BEAM.len();
                (BEAM[self.beam], None)
            }
            0x3F8..=0x3FF => (self.uart.read(port, &mut self.line), Some(PortUse::Polled)),
            _ => (0xFF, (!is_harmless(port)).then_some(PortUse::Unknown(port))),
        };
        self.port_use = port_use.or(self.port_use);
        value
    }

    fn write(&mut self, port: u16, value: u8) {
        match port {
            0x20 | 0x21 => self.pic.write(port, value),
            0x40..=0x43 => self.timer.write(port, value, self.now),
            0x61 => self.port_b = value,
            0x3D4 => return self.video_index = value,
            0x3D5 => return self.video[usize::from(self.video_index & 31)] = value,
            0x3F8..=0x3FF => self.uart.write(port, value, &mut self.line),
            _ if is_harmless(port) => return,
            _ => return self.port_use = Some(PortUse::Unknown(port)),
        }
        self.port_use = Some(PortUse::ChipWritten);
    }

    fn wants_stop(&mut self) -> bool {
        self.port_use.is_some()
    }
}
