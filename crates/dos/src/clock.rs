//! The clock that the host gives to a machine.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use chrono::{Local, NaiveDateTime};

/// A source of time. It never goes back, so a door's time limit survives a change of the hour.
pub trait Clock {
    /// The local date and time at which `elapsed` was zero.
    fn started(&self) -> NaiveDateTime;
    fn elapsed(&self) -> Duration;
}

/// Real time.
#[derive(Clone, Copy, Debug)]
pub struct SystemClock {
    started: NaiveDateTime,
    origin: Instant,
}

impl SystemClock {
    /// Starts at the host's local time.
    pub fn local() -> Self {
        Self::starting_at(Local::now().naive_local())
    }

    /// Starts at another time, such as the present in the board's own time zone.
    pub fn starting_at(started: NaiveDateTime) -> Self {
        let origin = Instant::now();
        Self { started, origin }
    }
}

impl Clock for SystemClock {
    fn started(&self) -> NaiveDateTime {
        self.started
    }

    fn elapsed(&self) -> Duration {
        self.origin.elapsed()
    }
}

/// Time that moves only when it is told to. Its clones move with it.
#[derive(Clone, Debug)]
pub struct SimulatedClock {
    started: NaiveDateTime,
    elapsed: Rc<Cell<Duration>>,
}

impl SimulatedClock {
    pub fn starting_at(started: NaiveDateTime) -> Self {
        let elapsed = Rc::default();
        Self { started, elapsed }
    }

    pub fn advance(&self, time: Duration) {
        self.elapsed.set(self.elapsed.get().saturating_add(time));
    }
}

impl Clock for SimulatedClock {
    fn started(&self) -> NaiveDateTime {
        self.started
    }

    fn elapsed(&self) -> Duration {
        self.elapsed.get()
    }
}
