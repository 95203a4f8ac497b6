//! Writing the frames of a crowd several at a time.
//!
//! A write runs through so much of the kernel that the processor forgets our own code. So a thread
//! that draws many frames and then writes them all is quicker than one that does both by turns.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::socket::Socket;

/// A batch is written as soon as it has this many frames.
pub(super) const BATCH: usize = 64;

thread_local! {
    static FILLING: RefCell<Weak<Batch>> = const { RefCell::new(Weak::new()) };
}

/// Has the queue of `socket` written when this thread's batch is full, or else when the tasks that
/// are ready to run have had their turn.
pub(super) fn add(socket: Arc<Socket>) {
    let batch = FILLING.with_borrow_mut(|filling| {
        filling.upgrade().unwrap_or_else(|| {
            let batch = Arc::new(Batch(Mutex::new(Vec::with_capacity(BATCH))));
            *filling = Arc::downgrade(&batch);
            tokio::spawn(hold_for_a_turn(batch.clone()));
            batch
        })
    });
    let mut sockets = batch.0.lock().unwrap_or_else(PoisonError::into_inner);
    sockets.push(socket);
    if sockets.len() >= BATCH {
        write(&mut sockets);
    }
}

async fn hold_for_a_turn(batch: Arc<Batch>) {
    tokio::task::yield_now().await;
    drop(batch);
}

/// The sockets whose queues are waiting. What is left is written when it is dropped.
struct Batch(Mutex<Vec<Arc<Socket>>>);

impl Drop for Batch {
    fn drop(&mut self) {
        write(self.0.get_mut().unwrap_or_else(PoisonError::into_inner));
    }
}

fn write(sockets: &mut Vec<Arc<Socket>>) {
    sockets.drain(..).for_each(|socket| socket.write_or_wake());
}
