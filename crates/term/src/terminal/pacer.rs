//! Keeps frames from piling up anywhere between here and the caller's eyes.
//!
//! A modem emulator, a proxy or a BBS may buffer far more than the socket admits to. So now
//! and then a frame ends with a cursor position request. The answer proves that the terminal
//! has drawn everything before it, and new frames wait while too much is unproven.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

/// Under half a second at 2400 bps.
const MIN_WINDOW: usize = 96;
const MAX_WINDOW: usize = 4096;
/// An answer that takes this much longer than the quickest shows a queue on the way.
const LATE: Duration = Duration::from_millis(300);
/// A trickle is checked this often, to notice a link that has slowed down.
const RECHECK: Duration = Duration::from_secs(2);
/// Each answer costs the server as much as a key does. So in a crowd, a link whose last answer was
/// prompt is checked only this often.
const RECHECK_IN_A_CROWD: Duration = Duration::from_secs(8);
/// An answer counts as lost if it would have come even at 1200 bps.
const SLOWEST_BYTE: Duration = Duration::from_micros(8333);
const GRACE: Duration = Duration::from_secs(2);

#[derive(Debug)]
struct Request {
    sent: Instant,
    /// The bytes between the previous request and this one.
    covers: usize,
    /// How many of them were the frame right before it.
    frame: usize,
}

#[derive(Debug)]
pub(super) struct Pacer {
    quickest: Duration,
    window: usize,
    /// Frames are held back only from a terminal that is known to keep answering.
    answers: bool,
    unasked: usize,
    last_asked: Instant,
    was_prompt: bool,
    waiting: VecDeque<Request>,
}

impl Pacer {
    pub(super) fn new(round_trip: Duration, now: Instant) -> Self {
        Self {
            quickest: round_trip,
            window: MIN_WINDOW,
            answers: false,
            unasked: 0,
            last_asked: now,
            was_prompt: false,
            waiting: VecDeque::new(),
        }
    }

    /// Notes a frame, and says whether to end it with a request.
    pub(super) fn sent(&mut self, frame: usize, in_a_crowd: bool, now: Instant) -> bool {
        self.unasked += frame;
        let recheck = match in_a_crowd && self.was_prompt {
            true => RECHECK_IN_A_CROWD,
            false => RECHECK,
        };
        let enough = if now >= self.last_asked + recheck {
            MIN_WINDOW
        } else {
            self.window
        };
        let ask = 2 * self.unasked >= enough && (self.answers || self.waiting.is_empty());
        if ask {
            self.last_asked = now;
            self.waiting.push_back(Request {
                sent: now,
                covers: std::mem::take(&mut self.unasked),
                frame,
            });
        }
        ask
    }

    pub(super) fn answered(&mut self, now: Instant) {
        let Some(request) = self.waiting.pop_front() else {
            return;
        };
        self.answers = true;
        let took = now - request.sent;
        self.quickest = self.quickest.min(took);
        let delay = (took - self.quickest).max(Duration::from_millis(5));
        let fits = (request.frame as f32 * LATE.div_duration_f32(delay)) as usize;
        self.was_prompt = delay <= LATE;
        let window = match self.was_prompt {
            true => fits.max(self.window),
            false => fits,
        };
        self.window = window.clamp(MIN_WINDOW, MAX_WINDOW);
    }

    /// If the next frame has to wait for an answer, the time at which to give up on it.
    pub(super) fn hold(&mut self, now: Instant) -> Option<Instant> {
        let oldest = self.waiting.front().filter(|_| self.answers)?.sent;
        let full = self.unproven() >= self.window;
        if !full && now < oldest + self.quickest + LATE {
            return None;
        }
        let lost = self.lost_at().filter(|&lost| now < lost);
        if lost.is_none() {
            (self.answers, self.was_prompt) = (false, false);
            self.waiting.clear();
        }
        lost
    }

    /// If an answer is still to come, the time after which it will not.
    pub(super) fn lost_at(&self) -> Option<Instant> {
        let due = self.waiting.front()?.sent + self.quickest + GRACE;
        let bytes = if self.answers { self.unproven() } else { 0 };
        Some(due + SLOWEST_BYTE * bytes.min(2 * MAX_WINDOW) as u32)
    }

    fn unproven(&self) -> usize {
        self.unasked
            + self
                .waiting
                .iter()
                .map(|request| request.covers)
                .sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trickle_is_checked_seldom_only_in_a_crowd_and_after_a_prompt_answer() {
        let mut now = Instant::now();
        let mut pacer = Pacer::new(Duration::ZERO, now);
        // A large frame that is soon answered opens the window wide.
        assert!(pacer.sent(MAX_WINDOW, false, now));
        pacer.answered(now);
        // Returns the time until the next request, which is then answered after `delay`.
        let mut ask = |in_a_crowd, delay| {
            let began = now;
            while !pacer.sent(25, in_a_crowd, now) {
                now += Duration::from_millis(200);
            }
            let waited = now - began;
            now += delay;
            pacer.answered(now);
            waited
        };
        assert_eq!(ask(false, Duration::ZERO), RECHECK);
        assert_eq!(ask(true, 2 * LATE), RECHECK_IN_A_CROWD);
        assert!(ask(true, Duration::ZERO) < RECHECK);
    }
}
