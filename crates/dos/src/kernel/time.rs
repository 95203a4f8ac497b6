//! The calls of INT 21 that read and set the date and the time.

use chrono::{Datelike, Timelike};

use super::Call;
use crate::pc::Pc;

pub fn call(pc: &mut Pc, function: u8) -> Call {
    match function {
        0x2A | 0x2C => tell_time(pc, function),
        // A date of "DESQ" asks for DESQview, and an invalid date says that it is not there.
        0x2B if pc.cpu.cx() > 2099 => pc.cpu.set_al(0xFF),
        _ => {
            pc.log_missing_function(0x21);
            pc.cpu.set_al(0xFF);
        }
    }
    Ok(())
}

fn tell_time(pc: &mut Pc, function: u8) {
    let now = pc.date_and_time();
    let pair = |high: u32, low: u32| (high << 8 | low) as u16;
    if function == 0x2A {
        pc.cpu.set_al(now.weekday().num_days_from_sunday() as u8);
        pc.cpu.set_cx(now.year() as u16);
        pc.cpu.set_dx(pair(now.month(), now.day()));
    } else {
        pc.cpu.set_cx(pair(now.hour(), now.minute()));
        pc.cpu
            .set_dx(pair(now.second(), (now.nanosecond() / 10_000_000).min(99)));
    }
    pc.poll();
}
