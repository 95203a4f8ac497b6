//! Noticing a line that has died without closing, for protocols that can ask for an answer.

use std::task::Context;
use std::time::Duration;

use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use super::Meter;

/// This also keeps a proxy from dropping the line while a caller thinks.
const PING_EVERY: Duration = Duration::from_secs(10);
/// A line is dead after this many periods in a row in which nothing at all came.
const SILENT_PERIODS: u32 = 4;

/// Says when to ping, and when the line has been silent for too long.
#[derive(Debug)]
pub struct Pulse {
    meter: Meter,
    /// They start at the first poll. A timer belongs to the runtime that makes it, and a link may be
    /// made on another than the one that serves its call.
    periods: Option<Interval>,
    /// The meter's total when this period began.
    heard: u64,
    silent_periods: u32,
    ping_due: bool,
}

impl Pulse {
    pub fn new(meter: Meter) -> Self {
        Self {
            heard: meter.total(),
            meter,
            periods: None,
            silent_periods: 0,
            ping_due: false,
        }
    }

    /// Keeps time. When a ping falls due, the task is woken to send it.
    pub fn poll(&mut self, cx: &mut Context<'_>) {
        let periods = self.periods.get_or_insert_with(start_periods);
        while periods.poll_tick(cx).is_ready() {
            let before = std::mem::replace(&mut self.heard, self.meter.total());
            self.silent_periods = match self.heard == before {
                true => self.silent_periods.saturating_add(1),
                false => 0,
            };
            self.ping_due = true;
            cx.waker().wake_by_ref();
        }
    }

    /// Whether to send a ping now.
    pub fn take_ping(&mut self) -> bool {
        std::mem::take(&mut self.ping_due)
    }

    /// Ask this only after a read has found nothing, since an answer may be waiting.
    pub fn is_dead(&self) -> bool {
        self.silent_periods >= SILENT_PERIODS && self.heard == self.meter.total()
    }
}

fn start_periods() -> Interval {
    let mut periods = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    // However long the host leaves the link alone, that is one period. The caller was not asked
    // anything in that time.
    periods.set_missed_tick_behavior(MissedTickBehavior::Delay);
    periods
}
