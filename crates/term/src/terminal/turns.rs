//! Taking turns at long work.
//!
//! If every busy call simply yielded, a key would wait for one slice of each. Here they queue
//! outside the runtime, so a key waits for one slice however many calls are busy.

use std::sync::Arc;

use tokio::sync::Mutex;

thread_local! {
    /// One for each of the runtime's threads, so that long work can still use them all.
    static TURNSTILE: Arc<Mutex<()>> = Arc::default();
}

/// Lets every call that has something quick to do go first, and then the busy ones in order.
pub async fn give_way() {
    let _passing = TURNSTILE.with(Arc::clone).lock_owned().await;
    tokio::task::yield_now().await;
}
