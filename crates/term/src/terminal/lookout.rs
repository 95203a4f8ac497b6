//! Knowing that nothing has been done to a call from outside its task, without looking.
//!
//! A call's mailbox and its time limit are shared, so each has a lock and a place of its own in
//! memory. On a busy board neither is in the processor's cache when the call wakes, and they
//! seldom change. So the whole process has one count of such changes, which always is.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Waker;

static CHANGES: AtomicUsize = AtomicUsize::new(0);

/// Has every call look again. It comes after the change, and before any call is woken for it.
pub(super) fn note_change() {
    CHANGES.fetch_add(1, Ordering::Release);
}

/// The count when a call last looked, and the waker that it left in its mailbox.
#[derive(Debug, Default)]
pub(super) struct Lookout(Option<(usize, Waker)>);

impl Lookout {
    /// Whether the call has to look now. It is taken to have done so.
    pub(super) fn must_look(&mut self, waker: &Waker) -> bool {
        let changes = CHANGES.load(Ordering::Acquire);
        let is_current = |(seen, left): &(usize, Waker)| *seen == changes && left.will_wake(waker);
        let must_look = !self.0.as_ref().is_some_and(is_current);
        if must_look {
            self.0 = Some((changes, waker.clone()));
        }
        must_look
    }

    /// Takes back a look that was not finished.
    pub(super) fn forget(&mut self) {
        self.0 = None;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::task::Wake;

    use super::*;

    struct Task;

    impl Wake for Task {
        fn wake(self: Arc<Self>) {
            unreachable!("a lookout wakes nobody");
        }
    }

    #[test]
    fn a_call_looks_at_first_after_a_change_from_a_new_task_and_after_an_unfinished_look() {
        let [first, second] = [(); 2].map(|()| Waker::from(Arc::new(Task)));
        let mut lookout = Lookout::default();
        assert!(lookout.must_look(&first));
        note_change();
        assert!(lookout.must_look(&first));
        assert!(lookout.must_look(&second));
        lookout.forget();
        assert!(lookout.must_look(&second));
    }
}
