//! Feeding the rules: from a caller, or from a recording.

use std::ops::Deref;
use std::time::Duration;

use arrayvec::ArrayVec;
use serde::Serialize;
use tokio::time::Instant;

use super::recording::{Place, Tape};
use super::{Input, Recording, Rules};

/// Does the ticks that are due by `now`, so a tick comes before an input of the same time.
/// Returns the time of the last.
fn tick_until<R: Rules>(
    rules: &mut R,
    now: Duration,
    tell: &mut impl FnMut(&R, R::Event),
) -> Option<Duration> {
    let mut last = None;
    while let Some(due) = rules.due().filter(|&due| due <= now) {
        rules.tick(tell);
        last = Some(due);
    }
    last
}

/// Rounded up, so that an input is never noted as coming before a tick that it followed.
fn whole_millis(time: Duration) -> Duration {
    Duration::new(
        time.as_secs(),
        time.subsec_nanos().next_multiple_of(1_000_000),
    )
}

/// A game that a caller is playing. Its clock stands still until [`Live::resume`].
#[derive(Debug)]
pub struct Live<R> {
    rules: R,
    tape: Tape,
    /// The latest inputs and their times, which are not on the tape yet. On a busy board the tape has
    /// to be fetched from memory, so several are written at once.
    latest: ArrayVec<(Duration, Input), 6>,
    /// How far the rules have been brought.
    now: Duration,
    /// When the clock was last started, and what it showed then.
    running: Option<(Instant, Duration)>,
}

impl<R: Rules> Live<R> {
    pub fn new(rules: R) -> Self {
        Self {
            rules,
            tape: Tape::default(),
            latest: ArrayVec::new(),
            now: Duration::ZERO,
            running: None,
        }
    }

    /// The time on the game's clock, as far as the rules know it.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn resume(&mut self) {
        self.running.get_or_insert((Instant::now(), self.now));
    }

    pub fn pause(&mut self, tell: &mut impl FnMut(&R, R::Event)) {
        self.catch_up(Instant::now(), tell);
        self.running = None;
    }

    /// When the game's clock will show `time`, unless it stands still.
    pub fn instant_of(&self, time: Duration) -> Option<Instant> {
        let (started, showing) = self.running?;
        Some(started + time.saturating_sub(showing))
    }

    /// When to call [`Live::catch_up`] next.
    pub fn deadline(&self) -> Option<Instant> {
        self.instant_of(self.rules.due()?)
    }

    /// Does the ticks that are due by `time`, which is now or a moment ago.
    pub fn catch_up(&mut self, time: Instant, tell: &mut impl FnMut(&R, R::Event)) {
        let now = match self.running {
            Some((started, showing)) => whole_millis(showing + (time - started)).max(self.now),
            None => self.now,
        };
        let last = tick_until(&mut self.rules, now, tell);
        self.now = match self.rules.due() {
            Some(_) => now,
            None => whole_millis(last.unwrap_or_default()).max(self.now),
        };
    }

    /// Takes an input at `time`, and notes it if it mattered.
    pub fn input(&mut self, time: Instant, input: Input, tell: &mut impl FnMut(&R, R::Event)) {
        self.catch_up(time, tell);
        if self.rules.due().is_some() && self.rules.input(self.now, input, tell) {
            self.latest.push((self.now, input));
            if self.latest.is_full() {
                self.write_latest();
            }
        }
    }

    fn write_latest(&mut self) {
        for (time, input) in self.latest.drain(..) {
            self.tape.write(time, input);
        }
    }

    /// Stops the clock, and returns the game so far. `rules` is their version.
    pub fn finish<O: Serialize>(
        &mut self,
        rules: u64,
        seed: u64,
        options: impl FnOnce(&R) -> O,
    ) -> Recording {
        self.pause(&mut |_, _| {});
        self.write_latest();
        let mut tape = std::mem::take(&mut self.tape);
        tape.length = self.now;
        Recording::new(rules, seed, &options(&self.rules), tape)
    }
}

impl<R> Deref for Live<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.rules
    }
}

/// A recorded game, being played again.
#[derive(Debug)]
pub struct Rerun<R> {
    rules: R,
    tape: Tape,
    place: Place,
    now: Duration,
}

impl<R: Rules> Rerun<R> {
    /// `rules` are as the recording's seed and options make them.
    pub fn new(rules: R, recording: &Recording) -> Self {
        Self {
            rules,
            tape: recording.tape.clone(),
            place: Place::default(),
            now: Duration::ZERO,
        }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// When the next tick or input comes; `None` if there are no more.
    pub fn next_change(&self) -> Option<Duration> {
        let tick = Some(self.rules.due()?).filter(|&due| due <= self.tape.length);
        let input = self.tape.read(self.place).map(|(_, next)| next.time);
        tick.into_iter().chain(input).min()
    }

    /// Plays on to this time, or to the end.
    pub fn advance(&mut self, to: Duration, tell: &mut impl FnMut(&R, R::Event)) {
        self.now = to.min(self.tape.length).max(self.now);
        while let Some((input, next)) = self.tape.read(self.place)
            && next.time <= self.now
        {
            tick_until(&mut self.rules, next.time, tell);
            if self.rules.due().is_some() {
                self.rules.input(next.time, input, tell);
            }
            self.place = next;
        }
        tick_until(&mut self.rules, self.now, tell);
    }
}

impl<R> Deref for Rerun<R> {
    type Target = R;

    fn deref(&self) -> &R {
        &self.rules
    }
}
