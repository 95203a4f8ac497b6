//! The clocks that end a call: time left, idleness and the rate of input.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::{Ended, lookout};

const MINUTE: Duration = Duration::from_secs(60);
const WARNING_MINUTES: u64 = 2;
/// A drop file may state any time at all, and an `Instant` cannot hold them all.
const LONGEST: Duration = Duration::from_secs(60 * u32::MAX as u64);
const FLOOD_BYTES: usize = 256 * 1024;
const FLOOD_PERIOD: Duration = Duration::from_secs(10);
/// What a read counts for at the least, so that a flood of telnet commands counts too.
const READ_COST: usize = 32;

/// When a caller's time runs out. Its clones are one limit, so the host can move it mid-call.
#[derive(Clone, Debug)]
pub struct TimeLimit(Arc<Mutex<Instant>>);

impl TimeLimit {
    pub fn after(time: Duration) -> Self {
        Self(Arc::new(Mutex::new(Instant::now() + time.min(LONGEST))))
    }

    pub fn extend(&self, more: Duration) {
        *self.ends() += more.min(LONGEST);
        lookout::note_change();
    }

    pub fn left(&self) -> Duration {
        self.ends().saturating_duration_since(Instant::now())
    }

    pub fn set_left(&self, time: Duration) {
        *self.ends() = Instant::now() + time.min(LONGEST);
        lookout::note_change();
    }

    fn ends(&self) -> MutexGuard<'_, Instant> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How long a call may last. `None` is no limit.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The caller's time, which shows on the screen and brings a warning near its end.
    pub time: Option<TimeLimit>,
    /// The longest wait for a key.
    pub idle: Option<Duration>,
}

/// How the clocks stood at a check.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub minutes_left: Option<u64>,
    /// The earliest that anything can change: a warning, the end, or the minutes shown.
    pub good_until: Option<Instant>,
}

#[derive(Debug)]
pub(super) struct Clocks {
    time: Option<TimeLimit>,
    /// When the caller's time in the present door runs out.
    visit_ends: Option<Instant>,
    /// What the last check found, unless the limits have moved since.
    reading: Option<Reading>,
    /// The end of time that the caller was last warned of.
    warned_of: Option<Instant>,
    idle: Option<Duration>,
    idle_warned: bool,
    last_key: Instant,
    period_began: Instant,
    received: usize,
    /// Whether the input has run dry in this period. A flood that outruns us never does.
    caught_up: bool,
}

impl Clocks {
    pub(super) fn new(limits: Limits, now: Instant) -> Self {
        Self {
            time: limits.time,
            visit_ends: None,
            reading: None,
            warned_of: None,
            idle: limits.idle,
            idle_warned: false,
            last_key: now,
            period_began: now,
            received: 0,
            caught_up: true,
        }
    }

    /// Sets when the time in the present door runs out, and returns the limit before.
    pub(super) fn limit_visit(&mut self, ends: Option<Instant>) -> Option<Instant> {
        self.forget_reading();
        std::mem::replace(&mut self.visit_ends, ends)
    }

    /// As of the last [`Clocks::check`].
    pub(super) fn reading(&self) -> Reading {
        self.reading.unwrap_or_default()
    }

    /// Has the next check look at the [`TimeLimit`], which may have moved.
    pub(super) fn forget_reading(&mut self) {
        self.reading = None;
    }

    fn ends(&self) -> Option<Instant> {
        let call_ends = self.time.as_ref().map(|time| *time.ends());
        call_ends.into_iter().chain(self.visit_ends).min()
    }

    pub(super) fn time_left(&self, now: Instant) -> Option<Duration> {
        self.ends().map(|ends| ends.saturating_duration_since(now))
    }

    /// The time left, rounded up as it is shown.
    pub(super) fn minutes_left(&self, now: Instant) -> Option<u64> {
        self.time_left(now).map(whole_minutes)
    }

    pub(super) fn key_pressed(&mut self, now: Instant) {
        self.last_key = now;
        self.idle_warned = false;
    }

    pub(super) fn caught_up(&mut self) {
        self.caught_up = true;
    }

    pub(super) fn received(&mut self, bytes: usize, now: Instant) -> Result<(), Ended> {
        if now >= self.period_began + FLOOD_PERIOD && std::mem::take(&mut self.caught_up) {
            (self.period_began, self.received) = (now, 0);
        }
        self.received += bytes.max(READ_COST);
        if self.received > FLOOD_BYTES {
            Err(Ended::Flooding)
        } else {
            Ok(())
        }
    }

    /// Ends the call if it is due, or gives a warning that is.
    pub(super) fn check(&mut self, now: Instant) -> Result<Option<String>, Ended> {
        let reached = |time: Option<Instant>| time.is_some_and(|time| now >= time);
        if self.reading.is_some_and(|last| !reached(last.good_until)) {
            return Ok(None);
        }
        if reached(self.ends()) {
            return Err(Ended::TimeUp);
        }
        if reached(self.idle_ends()) {
            return Err(Ended::Idle);
        }
        let warning = self.time_warning(now).or_else(|| {
            reached(self.idle_warning()).then(|| {
                self.idle_warned = true;
                "Are you still there? Press a key, or the call will end.".into()
            })
        });
        self.reading = Some(Reading {
            minutes_left: self.minutes_left(now),
            good_until: self.next_change(now),
        });
        Ok(warning)
    }

    fn time_warning(&mut self, now: Instant) -> Option<String> {
        let (ends, minutes) = (self.ends(), self.minutes_left(now)?);
        if self.warned_of == ends || minutes > WARNING_MINUTES {
            return None;
        }
        self.warned_of = ends;
        let unit = if minutes == 1 { "minute" } else { "minutes" };
        let place = if ends == self.visit_ends {
            "in this door"
        } else {
            "on this call"
        };
        Some(format!("Warning: only {minutes} {unit} left {place}."))
    }

    /// When a warning or the end is next due, or the minutes shown change. A key cannot bring
    /// that forward, because the idle warning comes no earlier than halfway to the idle limit.
    fn next_change(&self, now: Instant) -> Option<Instant> {
        let minute = self.ends().and_then(|ends| {
            let minutes = whole_minutes(ends.saturating_duration_since(now));
            ends.checked_sub(Duration::from_secs(60 * minutes.saturating_sub(1)))
        });
        [minute, self.idle_warning(), self.idle_ends()]
            .into_iter()
            .flatten()
            .min()
    }

    fn idle_ends(&self) -> Option<Instant> {
        self.last_key.checked_add(self.idle?)
    }

    fn idle_warning(&self) -> Option<Instant> {
        let idle = self.idle.filter(|_| !self.idle_warned)?;
        self.last_key.checked_add(idle - MINUTE.min(idle / 2))
    }
}

/// Rounded up.
fn whole_minutes(time: Duration) -> u64 {
    (time.as_secs() + u64::from(time.subsec_millis() > 0)).div_ceil(MINUTE.as_secs())
}
