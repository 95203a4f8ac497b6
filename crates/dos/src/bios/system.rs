//! The BIOS's clock and its description of the PC: INT 8, 15 and 1A.

use std::time::Duration;

use chrono::{Datelike, Timelike};

use super::rom::{CONFIGURATION, ROM};
use crate::chips::TICKS_A_DAY;
use crate::pc::{NextStep, Pc};

const COM1: u32 = 0x400;
pub const EQUIPMENT: u32 = 0x410;
pub const KILOBYTES: u32 = 0x413;
pub const TICKS: u32 = 0x46C;
const PAST_MIDNIGHT: u32 = 0x470;

pub struct System {
    day: u64,
    /// When the wait that a program asked for is over.
    waking: Option<Duration>,
}

impl System {
    pub fn install(pc: &mut Pc) -> Self {
        pc.memory.write_u16(COM1, 0x3F8);
        // One serial port, a colour screen of 80 columns and a coprocessor.
        pc.memory.write_u16(EQUIPMENT, 0x0222);
        pc.memory.write_u16(KILOBYTES, 640);
        let (day, waking) = (0, None);
        let mut system = Self { day, waking };
        system.tick(pc);
        system
    }

    /// Takes the count from the clock, so that it stays true if the host misses a tick.
    pub fn tick(&mut self, pc: &mut Pc) {
        let ticks = pc.chips.timer.ticks(pc.now());
        pc.memory.write_u32(TICKS, (ticks % TICKS_A_DAY) as u32);
        if self.day != ticks / TICKS_A_DAY {
            self.day = ticks / TICKS_A_DAY;
            pc.memory.write_u8(PAST_MIDNIGHT, 1);
        }
    }

    pub fn serve(&mut self, pc: &mut Pc) -> NextStep {
        let mut failed = false;
        match pc.cpu.ah() {
            0x10 if pc.cpu.al() == 0 => pc.give_way(),
            // These look for TopView and DESQview, which unchanged registers deny.
            0x10 | 0x11 | 0xDE => {}
            0x4F => failed = true,
            0x86 => {
                let length = Duration::from_micros(pc.cx_dx().into());
                let waking = *self.waking.get_or_insert(pc.now() + length);
                if pc.now() < waking {
                    return NextStep::Until(waking);
                }
                self.waking = None;
            }
            0x88 => pc.cpu.set_ax(0),
            0x90 | 0x91 => pc.cpu.set_ah(0),
            0xC0 => {
                pc.set_es_bx(ROM, CONFIGURATION);
                pc.cpu.set_ah(0);
            }
            _ => {
                pc.log_missing_function(0x15);
                pc.cpu.set_ah(0x86);
                failed = true;
            }
        }
        pc.return_carry(failed);
        NextStep::Continue
    }
}

pub fn time(pc: &mut Pc) {
    let pair = |high: u32, low: u32| {
        let decimal = |number: u32| (number / 10 % 10 * 16 + number % 10) as u8;
        u16::from_be_bytes([decimal(high), decimal(low)])
    };
    let now = pc.date_and_time();
    let (cx, dx) = match pc.cpu.ah() {
        0 => {
            pc.cpu.set_al(pc.memory.read_u8(PAST_MIDNIGHT));
            pc.memory.write_u8(PAST_MIDNIGHT, 0);
            (pc.memory.read_u16(TICKS + 2), pc.memory.read_u16(TICKS))
        }
        2 => (pair(now.hour(), now.minute()), pair(now.second(), 0)),
        4 => {
            let year = now.year().unsigned_abs();
            (pair(year / 100, year), pair(now.month(), now.day()))
        }
        _ => {
            pc.log_missing_function(0x1A);
            return pc.return_carry(true);
        }
    };
    pc.cpu.set_cx(cx);
    pc.cpu.set_dx(dx);
    pc.return_carry(false);
    pc.poll();
}
