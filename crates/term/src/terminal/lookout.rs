//! Sparing a call the look at its mailbox and its time limit, while neither can have changed.
//!
//! Both are shared with other tasks, so each has a lock and a place of its own in memory. On a busy
//! board they have left the processor's cache whenever the call wakes, though they seldom change.
//! So the process keeps one count of all such changes. Every call reads it, so it stays in the cache.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Waker;

static CHANGES: AtomicUsize = AtomicUsize::new(0);

/// Has every call look again. It comes after the change, and before any call is woken for it.
pub(super) fn note_change() {
    CHANGES.fetch_add(1, Ordering::Release);
}

/// How many changes have been noted so far.
pub(super) fn changes() -> usize {
    CHANGES.load(Ordering::Acquire)
}

/// The count of changes when a call last looked, and the waker that it left in its mailbox.
#[derive(Debug, Default)]
pub(super) struct Lookout(Option<(usize, Waker)>);

impl Lookout {
    /// Whether the call has to look now. If it then does not finish, it must [`Lookout::forget`].
    pub(super) fn must_look(&mut self, changes: usize, waker: &Waker) -> bool {
        let is_current = |(seen, left): &(usize, Waker)| *seen == changes && left.will_wake(waker);
        let must_look = !self.0.as_ref().is_some_and(is_current);
        if must_look {
            self.0 = Some((changes, waker.clone()));
        }
        must_look
    }

    /// Has the call look again next time.
    pub(super) fn forget(&mut self) {
        self.0 = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_call_looks_again_only_after_a_change_a_new_waker_or_an_unfinished_look() {
        let task = std::future::poll_fn(|cx| std::task::Poll::Ready(cx.waker().clone()));
        let (first, second) = (tokio::spawn(task).await.unwrap(), Waker::noop());
        let mut lookout = Lookout::default();
        let wakes = [
            (7, &first),
            (7, &first),
            (8, &first),
            (8, &first),
            (8, second),
        ];
        let looks = wakes.map(|(changes, waker)| lookout.must_look(changes, waker));
        assert_eq!(looks, [true, false, true, false, true]);
        assert!(lookout.must_look(8, &first));
        lookout.forget();
        assert!(lookout.must_look(8, &first));
    }
}
