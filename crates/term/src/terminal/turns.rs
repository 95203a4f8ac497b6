//! Taking turns at long work.
//!
//! If every busy call simply yielded, a key would wait for one slice of each. Here they queue
//! outside the runtime, so a key waits for one slice however many calls are busy.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;

/// A longer wait for a page would feel like a key that was not heard.
const BRIEFLY: Duration = Duration::from_millis(250);

thread_local! {
    /// One for each of the runtime's threads, so that long work can still use them all.
    static TURNSTILE: Arc<Mutex<()>> = Arc::default();
}

/// Lets every call that has something quick to do go first, and then the busy ones in order.
pub async fn give_way() {
    let _passing = TURNSTILE.with(Arc::clone).lock_owned().await;
    tokio::task::yield_now().await;
}

/// The same before one piece of work that a caller is waiting to see. On a board that is too busy
/// to give it a turn soon, it goes ahead without one.
pub async fn give_way_briefly() {
    // Boxed, so that those who await this do not carry room for a timer.
    Box::pin(tokio::time::timeout(BRIEFLY, give_way()))
        .await
        .ok();
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_brief_wait_ends_with_its_turn_or_else_without_one() {
        let began = Instant::now();
        give_way_briefly().await;
        assert_eq!(began.elapsed(), Duration::ZERO);
        let _other = TURNSTILE.with(Arc::clone).lock_owned().await;
        give_way_briefly().await;
        assert_eq!(began.elapsed(), BRIEFLY);
    }
}
