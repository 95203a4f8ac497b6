//! The 8254 timer. Its counts are worked out from the clock, so sleeping loses none.

use std::time::Duration;

pub const TICKS_A_DAY: u64 = 0x18_00B0;
const FULL: u64 = 0x1_0000;
const PULSES_A_DAY: u128 = (TICKS_A_DAY * FULL) as u128;
const NANOS_A_DAY: u128 = 86_400_000_000_000;
/// A program cannot have itself woken more often than each millisecond.
const SHORTEST_PERIOD: u64 = 1193;

#[derive(Clone, Copy)]
struct Channel {
    period: u64,
    /// The pulse at which counting began.
    origin: u64,
    /// The low six bits of the last control word: the order of bytes, and the mode.
    control: u8,
    latched: Option<u16>,
    status: Option<u8>,
    high_is_next: bool,
    low_written: Option<u8>,
}

pub struct Timer {
    /// The time of day at which the clock read zero.
    offset: Duration,
    channels: [Channel; 3],
    due: Duration,
}

impl Channel {
    fn count(&self, pulse: u64) -> u16 {
        let passed = pulse.saturating_sub(self.origin);
        let gone = match self.control >> 1 & 7 {
            // A square wave counts down by twos, twice in each period.
            3 | 7 => passed * 2 % self.period,
            2 | 6 => passed % self.period,
            _ => passed,
        };
        self.period.wrapping_sub(gone) as u16
    }

    fn latch(&mut self, pulse: u64) {
        self.latched = self.latched.or(Some(self.count(pulse)));
    }

    fn load(&mut self, value: u8, pulse: u64) {
        let count = match (self.control >> 4, self.low_written.take()) {
            (1, _) => [value, 0],
            (2, _) => [0, value],
            (_, Some(low)) => [low, value],
            (_, None) => return self.low_written = Some(value),
        };
        // The usual period stays in step with the BIOS's count of ticks.
        (self.period, self.origin) = match u16::from_le_bytes(count) {
            0 => (FULL, 0),
            count => (count.into(), pulse),
        };
    }
}

impl Timer {
    pub fn new(time_of_day: Duration) -> Self {
        let channel = Channel {
            period: FULL,
            origin: 0,
            control: 0x36,
            latched: None,
            status: None,
            high_is_next: false,
            low_written: None,
        };
        Self {
            offset: time_of_day,
            channels: [channel; 3],
            due: Duration::ZERO,
        }
    }

    fn pulse(&self, now: Duration) -> u64 {
        ((self.offset + now).as_nanos() * PULSES_A_DAY / NANOS_A_DAY) as u64
    }

    /// The BIOS's ticks since the midnight before the machine started.
    pub fn ticks(&self, now: Duration) -> u64 {
        self.pulse(now) / FULL
    }

    /// When the next interrupt comes.
    pub fn due(&self) -> Duration {
        self.due
    }

    pub fn has_fired(&mut self, now: Duration) -> bool {
        let fired = now >= self.due;
        if fired {
            self.schedule(now);
        }
        fired
    }

    fn schedule(&mut self, now: Duration) {
        let Channel { period, origin, .. } = self.channels[0];
        let period = period.max(SHORTEST_PERIOD);
        let next = origin + (self.pulse(now).saturating_sub(origin) / period + 1) * period;
        let nanos = (u128::from(next) * NANOS_A_DAY).div_ceil(PULSES_A_DAY);
        self.due = Duration::from_nanos(nanos as u64).saturating_sub(self.offset);
    }

    pub fn read(&mut self, port: u16, now: Duration) -> u8 {
        let pulse = self.pulse(now);
        let channel = &mut self.channels[usize::from(port & 3)];
        if let Some(status) = channel.status.take() {
            return status;
        }
        let [low, high] = (channel.latched.unwrap_or(channel.count(pulse))).to_le_bytes();
        let order = channel.control >> 4;
        channel.high_is_next = order == 3 && !channel.high_is_next;
        if !channel.high_is_next {
            channel.latched = None;
        }
        if order == 1 || channel.high_is_next {
            low
        } else {
            high
        }
    }

    pub fn write(&mut self, port: u16, value: u8, now: Duration) {
        let pulse = self.pulse(now);
        if let Some(channel) = self.channels.get_mut(usize::from(port & 3)) {
            channel.load(value, pulse);
            if port == 0x40 {
                self.schedule(now);
            }
            return;
        }
        match self.channels.get_mut(usize::from(value >> 6)) {
            Some(channel) if value & 0x30 == 0 => channel.latch(pulse),
            Some(channel) => {
                channel.control = value & 0x3F;
                (channel.latched, channel.low_written, channel.high_is_next) = (None, None, false);
            }
            None => self.read_back(value, pulse),
        }
    }

    fn read_back(&mut self, command: u8, pulse: u64) {
        let channels = self.channels.iter_mut().enumerate();
        for (_, channel) in channels.filter(|(number, _)| command & 2 << number != 0) {
            if command & 0x20 == 0 {
                channel.latch(pulse);
            }
            if command & 0x10 == 0 {
                let phase = pulse.saturating_sub(channel.origin) % channel.period;
                channel.status = Some(channel.control | u8::from(phase * 2 < channel.period) << 7);
            }
        }
    }
}
