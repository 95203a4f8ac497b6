//! Reaching a call from outside its task.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};

use tokio::sync::mpsc;

use super::{Ended, Watcher};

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
#[derive(Clone, Debug)]
pub struct Signals {
    queue: mpsc::Sender<Signal>,
    /// Kept apart from the queue, so that no number of notices can crowd it out.
    end: Arc<End>,
}

/// Why a call has been told to end.
#[derive(Debug, Default)]
struct End {
    first: OnceLock<Ended>,
    /// A shutdown also hurries a call that is already ending for another reason.
    is_shutdown: AtomicBool,
}

#[derive(Debug)]
pub(super) struct SignalReceiver {
    queue: mpsc::Receiver<Signal>,
    end: Arc<End>,
}

pub(super) fn channel() -> (Signals, SignalReceiver) {
    let ((sender, queue), end) = (mpsc::channel(QUEUE), Arc::<End>::default());
    (
        Signals {
            queue: sender,
            end: end.clone(),
        },
        SignalReceiver { queue, end },
    )
}

impl Signals {
    /// Says whether the call will get it. One that is still on always gets an `End`.
    pub fn send(&self, signal: Signal) -> bool {
        if let Signal::End(why) = signal {
            self.end.first.get_or_init(|| why);
            (self.end.is_shutdown).fetch_or(why == Ended::Shutdown, Ordering::Relaxed);
            // This only wakes the call. If the queue is full, that has been done already.
            self.queue.try_send(signal).ok();
            return !self.queue.is_closed();
        }
        self.queue.try_send(signal).is_ok()
    }

    /// Whether the call has been told to end.
    pub fn is_ending(&self) -> bool {
        self.end.first.get().is_some()
    }

    /// Whether it has been told so because the process is stopping.
    pub fn is_shutting_down(&self) -> bool {
        self.end.is_shutdown.load(Ordering::Relaxed)
    }

    /// Whether both lead to one call.
    pub fn is_same_call(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.end, &other.end)
    }
}

impl SignalReceiver {
    pub(super) fn poll(&mut self, cx: &mut Context<'_>) -> Option<Signal> {
        match self.queue.poll_recv(cx) {
            Poll::Ready(Some(signal)) => Some(signal),
            _ => self.end.first.get().copied().map(Signal::End),
        }
    }
}
