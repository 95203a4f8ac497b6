//! Taking turns at long work, and at costly pages.
//!
//! If every busy call simply yielded, a key would wait for one slice of each. Here they queue
//! outside the runtime, so a key waits for one slice however many calls are busy.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// The time between two turns at a costly page, and the longest wait for one.
const TURN: Duration = Duration::from_millis(2);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

thread_local! {
    /// One for each of the runtime's threads, so that long work can still use them all.
    static TURNSTILE: Arc<tokio::sync::Mutex<()>> = Arc::default();
}

/// Lets every call that has something quick to do go first, and then the busy ones in order.
pub async fn give_way() {
    let _passing = TURNSTILE.with(Arc::clone).lock_owned().await;
    tokio::task::yield_now().await;
}

/// Spaces out the costly pages of a crowd. It holds the latest turn that has been given out.
#[derive(Debug, Default)]
pub(super) struct PageTurns(Mutex<Option<Instant>>);

impl PageTurns {
    /// Takes the next free turn, and says how long it is until then, unless it is now.
    pub(super) fn book(&self, now: Instant) -> Option<Duration> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let turn = last.map_or(now, |last| (last + TURN).clamp(now, now + LONGEST_WAIT));
        *last = Some(turn);
        (turn > now).then(|| turn - now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_are_spaced_out_but_none_is_far_off() {
        let (turns, now) = (PageTurns::default(), Instant::now());
        let waits = Vec::from_iter((0..5000).map(|_| turns.book(now)));
        assert_eq!(waits[..3], [None, Some(TURN), Some(2 * TURN)]);
        assert_eq!(waits.into_iter().flatten().max(), Some(LONGEST_WAIT));
        assert_eq!(turns.book(now + LONGEST_WAIT + TURN), None);
    }
}
