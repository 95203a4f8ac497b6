//! Taking turns at long work, and at costly pages.
//!
//! If every busy call simply yielded, a key would wait for one slice of each. Here they queue
//! outside the runtime, so a key waits for one slice however many calls are busy. In a crowd its answer
//! may wait for another slice.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// The time between two turns at a costly page.
const TURN: Duration = Duration::from_millis(8);
/// So many calls take each turn. The first has to fetch the page's code from memory, and the others
/// then find it in the processor's cache.
const CALLS_IN_A_TURN: usize = 4;
/// No turn is further off than this.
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

/// Spaces out the costly pages of a crowd. It holds the latest turn, and how many calls have it.
#[derive(Debug, Default)]
pub(super) struct PageTurns(Mutex<Option<(Instant, usize)>>);

impl PageTurns {
    /// Takes the next turn that has room, and says how long it is until then, unless it is now.
    pub(super) fn book(&self, now: Instant) -> Option<Duration> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (turn, calls) = match *last {
            Some((turn, calls @ ..CALLS_IN_A_TURN)) if turn > now => (turn, calls + 1),
            Some((turn, _)) => ((turn + TURN).clamp(now, now + LONGEST_WAIT), 1),
            None => (now, 1),
        };
        *last = Some((turn, calls));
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
        assert_eq!(waits[0], None);
        assert_eq!(waits[1..5], [Some(TURN); 4]);
        assert_eq!(waits[5..9], [Some(2 * TURN); 4]);
        assert_eq!(waits.into_iter().flatten().max(), Some(LONGEST_WAIT));
        assert_eq!(turns.book(now + LONGEST_WAIT + TURN), None);
    }
}
