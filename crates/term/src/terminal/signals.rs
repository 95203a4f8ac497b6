//! Reaching a call from outside its task.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Waker};

use super::{Ended, Watcher, lookout};

/// How many notices and watchers can wait for one call.
const QUEUE: usize = 32;

/// What the host can tell a call from outside.
#[derive(Debug)]
pub enum Signal {
    /// The board's own word, which shows for a few seconds. In a game it takes a single row.
    Notice(String),
    /// Another caller's. In a game it takes the bar that has the time left, and waits while
    /// there is none or a hosted door has the terminal.
    Message(String),
    Watch(Watcher),
    End(Ended),
}

/// The way to send signals to one call.
///
/// A tokio channel is not used, because one takes 1.5 KiB even if nothing is ever sent.
#[derive(Clone, Debug)]
pub struct Signals(Arc<Mutex<Mailbox>>);

#[derive(Debug, Default)]
struct Mailbox {
    queue: VecDeque<Signal>,
    /// Why the call was first told to end. It is kept apart from the queue, so that no number of
    /// notices can crowd it out.
    end: Option<Ended>,
    /// A shutdown also hurries a call that is already ending for another reason.
    is_shutdown: bool,
    /// Whether the call has stopped listening.
    is_closed: bool,
    waker: Option<Waker>,
}

#[derive(Debug)]
pub(super) struct SignalReceiver(Signals);

pub(super) fn channel() -> (Signals, SignalReceiver) {
    let signals = Signals(Arc::default());
    (signals.clone(), SignalReceiver(signals))
}

impl Signals {
    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether the call will get it. One that is still on always gets an `End`.
    pub fn send(&self, signal: Signal) -> bool {
        let mut mailbox = self.mailbox();
        let mut is_taken = !mailbox.is_closed;
        if let Signal::End(why) = signal {
            mailbox.end.get_or_insert(why);
            mailbox.is_shutdown |= why == Ended::Shutdown;
        } else {
            is_taken &= mailbox.queue.len() < QUEUE;
        }
        if is_taken && mailbox.queue.len() < QUEUE {
            mailbox.queue.push_back(signal);
        }
        let waker = mailbox.waker.take();
        drop(mailbox);
        lookout::note_change();
        waker.into_iter().for_each(Waker::wake);
        is_taken
    }

    /// Whether the call has been told to end.
    pub fn is_ending(&self) -> bool {
        self.mailbox().end.is_some()
    }

    /// Whether it has been told so because the process is stopping.
    pub fn is_shutting_down(&self) -> bool {
        self.mailbox().is_shutdown
    }

    /// Whether both lead to one call.
    pub fn is_same_call(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl SignalReceiver {
    pub(super) fn poll(&mut self, cx: &mut Context<'_>) -> Option<Signal> {
        let mut mailbox = self.0.mailbox();
        if let Some(signal) = mailbox.queue.pop_front() {
            return Some(signal);
        }
        match &mut mailbox.waker {
            Some(waker) => waker.clone_from(cx.waker()),
            none => *none = Some(cx.waker().clone()),
        }
        mailbox.end.map(Signal::End)
    }
}

impl Drop for SignalReceiver {
    /// Watchers who are still waiting learn that the call is over.
    fn drop(&mut self) {
        let mut mailbox = self.0.mailbox();
        mailbox.is_closed = true;
        let left = (std::mem::take(&mut mailbox.queue), mailbox.waker.take());
        drop(mailbox);
        drop(left);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_queue_refuses_a_notice_but_not_the_end_and_a_closed_one_refuses_both() {
        let (signals, mut receiver) = channel();
        let notice = || Signal::Notice("Hello".into());
        assert_eq!((0..100).filter(|_| signals.send(notice())).count(), QUEUE);
        assert!(signals.send(Signal::End(Ended::Kicked)));
        let cx = &mut Context::from_waker(Waker::noop());
        let last = std::iter::from_fn(|| receiver.poll(cx)).nth(QUEUE);
        assert!(matches!(last, Some(Signal::End(Ended::Kicked))));
        drop(receiver);
        assert!(!signals.send(notice()) && !signals.send(Signal::End(Ended::Shutdown)));
        assert!(signals.is_shutting_down());
    }
}
