//! The bare PC, on which the BIOS and DOS act.

use std::time::Duration;

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};
use x86::{Cpu, Memory, Model, linear};

use crate::ansi::Ansi;
use crate::chips::{Chips, Timer};
use crate::idle::Idle;

const MOST_NOTICES: usize = 100;

/// What the machine does after a service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NextStep {
    Continue,
    /// The service cannot finish yet. It is called again after the next tick, key or change
    /// on the line.
    Blocked,
    /// The same, but it is called again by this time at the latest.
    Until(Duration),
    /// The first process has ended, with this errorlevel.
    Exit(u8),
    Restart,
    Crash(String),
}

pub struct Pc {
    pub cpu: Cpu,
    pub memory: Memory,
    pub chips: Chips,
    pub idle: Idle,
    pub notices: Vec<String>,
    ansi: Ansi,
    started: NaiveDateTime,
}

impl Pc {
    pub fn new(started: NaiveDateTime, attended: bool) -> Self {
        let time_of_day = (started.time() - NaiveTime::MIN).to_std();
        Self {
            cpu: Cpu::new(Model::I386),
            memory: Memory::new(),
            chips: Chips::new(Timer::new(time_of_day.unwrap_or_default())),
            idle: Idle::new(attended),
            notices: Vec::new(),
            ansi: Ansi::new(),
            started,
        }
    }

    pub fn now(&self) -> Duration {
        self.chips.now
    }

    pub fn date_and_time(&self) -> NaiveDateTime {
        let elapsed = TimeDelta::from_std(self.now()).unwrap_or_default();
        (self.started.checked_add_signed(elapsed)).unwrap_or(self.started)
    }

    /// Notes that the program asked whether anything has happened.
    pub fn poll(&mut self) {
        self.idle.poll(self.cpu.instructions());
    }

    /// Notes that the program said it has nothing to do.
    pub fn give_way(&mut self) {
        self.idle.give_way(self.cpu.instructions());
    }

    /// Logs something that the sysop may need to know, once.
    pub fn notice(&mut self, text: String) {
        if self.notices.len() < MOST_NOTICES && !self.notices.contains(&text) {
            tracing::warn!("{text}");
            self.notices.push(text);
        }
    }

    /// Reports a call whose function is in AH.
    pub fn log_missing_function(&mut self, vector: u8) {
        let function = self.cpu.ah();
        self.notice(format!(
            "INT {vector:02X} function {function:02X} is not implemented"
        ));
    }

    /// Reports a call whose function is in AX.
    pub fn log_missing_subfunction(&mut self, vector: u8) {
        let function = self.cpu.ax();
        self.notice(format!(
            "INT {vector:02X} function {function:04X} is not implemented"
        ));
    }

    /// Writes to the screen through ANSI.SYS.
    pub fn print(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.ansi.write(&mut self.memory, byte);
        }
    }

    pub fn ds_dx(&self) -> u32 {
        linear(self.cpu.ds(), self.cpu.dx())
    }

    pub fn ds_si(&self) -> u32 {
        linear(self.cpu.ds(), self.cpu.si())
    }

    pub fn es_di(&self) -> u32 {
        linear(self.cpu.es(), self.cpu.di())
    }

    pub fn es_bx(&self) -> u32 {
        linear(self.cpu.es(), self.cpu.bx())
    }

    pub fn set_es_bx(&mut self, segment: u16, offset: u16) {
        self.cpu.set_es(segment);
        self.cpu.set_bx(offset);
    }

    pub fn set_dx_ax(&mut self, value: u32) {
        self.cpu.set_dx((value >> 16) as u16);
        self.cpu.set_ax(value as u16);
    }

    pub fn cx_dx(&self) -> u32 {
        far(self.cpu.cx(), self.cpu.dx())
    }

    /// The address of the frame that the interrupt pushed: IP, CS and then the flags.
    pub fn frame(&self) -> u32 {
        linear(self.cpu.ss(), self.cpu.sp())
    }

    /// Sets the carry flag that the caller will see.
    pub fn return_carry(&mut self, on: bool) {
        self.return_flag(0x01, on);
    }

    pub fn return_zero(&mut self, on: bool) {
        self.return_flag(0x40, on);
    }

    fn return_flag(&mut self, mask: u8, on: bool) {
        let address = linear(self.cpu.ss(), self.cpu.sp().wrapping_add(4));
        let flags = self.memory.read_u8(address) & !mask;
        (self.memory).write_u8(address, flags | if on { mask } else { 0 });
    }

    pub fn jump(&mut self, pointer: u32) {
        self.cpu.set_cs((pointer >> 16) as u16);
        self.cpu.set_ip(pointer as u16);
    }

    pub fn bytes(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.memory.read(address, &mut bytes);
        bytes
    }

    /// The bytes before `end`, and at most `most` of them.
    pub fn string(&self, address: u32, end: u8, most: u32) -> Vec<u8> {
        let bytes = (address..address + most).map(|at| self.memory.read_u8(at));
        bytes.take_while(|&byte| byte != end).collect()
    }

    /// Stores bytes and a zero after them.
    pub fn put_string(&mut self, address: u32, bytes: &[u8]) {
        self.memory.write(address, &[bytes, &[0]].concat());
    }

    /// The address to which the far pointer at `address` points.
    pub fn follow(&self, address: u32) -> u32 {
        linear(
            self.memory.read_u16(address + 2),
            self.memory.read_u16(address),
        )
    }
}

/// A far pointer, as memory holds it.
pub const fn far(segment: u16, offset: u16) -> u32 {
    (segment as u32) << 16 | offset as u32
}
