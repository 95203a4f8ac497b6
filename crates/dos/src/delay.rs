//! Turbo Pascal's `Delay`, which counts passes of a loop instead of watching a clock.
//!
//! At start-up the Crt unit counts the passes in one tick. On a fast processor that count
//! overflows, which is runtime error 200, and programs that were patched against it wait for far
//! too short or too long. `Delay` then runs the loop once for each millisecond. So when the
//! processor is caught in that loop, the loop is replaced with a service that takes a true
//! millisecond, by sleeping. This works on packed programs too, since it acts on memory.

use std::time::Duration;

use x86::{linear, service};

use crate::bios::{DELAY, TICKS};
use crate::pc::{NextStep, Pc};

/// The loop as versions 7, 6 and 4 to 5.5 have it.
const LOOPS: [&[u8]; 3] = [
    b"\x2D\x01\x00\x83\xDA\x00\x72\x05\x26\x3A\x1D\x74\xF3\xC3",
    b"\xBB\x04\x00\x4B\x75\xFD\x26\x3A\x05\xE1\xF5\xC3",
    b"\x26\x3A\x05\x75\x02\xE2\xF9\xC3",
];
const RETURN: u8 = 0xC3;
/// Delays are put off until they add up to this, since each sleep has a cost of its own.
const SHORTEST_SLEEP: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Delay {
    /// When the delays so far will have passed.
    due: Duration,
    sleeping: bool,
}

/// Replaces the loop, if the processor is in it.
pub fn catch(pc: &mut Pc) {
    let (cs, ip) = (pc.cpu.cs(), pc.cpu.ip());
    for code in LOOPS {
        // At the closing return the loop is over, and must not be run again.
        for start in (0..code.len() as u16 - 1).filter_map(|back| ip.checked_sub(back)) {
            let address = linear(cs, start);
            if pc.memory.bytes()[address as usize..].starts_with(code) {
                pc.memory.write(address, &service(DELAY));
                pc.memory.write_u8(address + 3, RETURN);
                return pc.cpu.set_ip(start);
            }
        }
    }
}

impl Delay {
    pub fn serve(&mut self, pc: &mut Pc) -> NextStep {
        if pc.es_di() == TICKS {
            // This is the calibration. Version 7 counts down in DX:AX, and the others in CX.
            pc.set_dx_ax(!(55 * 1000));
            pc.cpu.set_cx(!(55 * 1000));
            return NextStep::Continue;
        }
        let now = pc.now();
        if !self.sleeping {
            pc.idle.pause();
            // Oversleeping a little is made up for, so that a long delay keeps true time.
            let late = now.saturating_sub(self.due) > Duration::from_millis(5);
            self.due = if late { now } else { self.due } + Duration::from_millis(1);
            self.sleeping = self.due >= now + SHORTEST_SLEEP;
        }
        self.sleeping &= now < self.due;
        if self.sleeping {
            NextStep::Until(self.due)
        } else {
            NextStep::Continue
        }
    }
}
