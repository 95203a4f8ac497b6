//! Keeping a caller waiting for the board, and saying why.

use std::time::Duration;

use tokio::time::Instant;

use super::Terminal;

/// A caller who waits for a page this long may wonder whether their key has arrived.
const NOTICEABLE: Duration = Duration::from_millis(250);
const BUSY: &str = "The board is busy. One moment...";

impl Terminal {
    /// Waits for `work`, even if the call ends, and shows `notice` meanwhile if it takes a while.
    /// That is not idleness. Keys typed meanwhile are kept for later.
    pub async fn wait_for<T>(&mut self, notice: &str, work: impl Future<Output = T>) -> T {
        let explaining = async {
            let mut notice = Some(notice);
            while self.pause(Duration::from_secs(1)).await.is_ok() {
                self.clocks.key_pressed(Instant::now());
                if let Some(notice) = notice.take() {
                    self.notice(notice);
                }
            }
            std::future::pending().await
        };
        let outcome = tokio::select! {
            biased;
            outcome = work => outcome,
            never = explaining => never,
        };
        self.output.notices.withdraw(notice);
        outcome
    }

    /// Comes before costly pages that a crowd may all ask for at once, and spreads them over a
    /// couple of seconds at most, so that other callers' keys are not held up. It returns at once
    /// on a quiet board, or if the call has ended. Keys typed meanwhile are kept for later.
    pub async fn wait_for_turn(&mut self) {
        let crowd = self.alarm.crowd().filter(|_| self.ended.is_none());
        let Some(wait) = crowd.and_then(|crowd| crowd.turns().book(Instant::now())) else {
            return;
        };
        if wait >= NOTICEABLE {
            self.notice(BUSY);
        }
        self.pause(wait).await.ok();
        self.output.notices.withdraw(BUSY);
    }

    /// Comes just before a page that the caller has waited for `since` then. If that was long
    /// enough to notice, it forgets the keys so far, lest they dismiss the page unseen. A call that
    /// takes scripts keeps them, since a script does not wait to see a page.
    pub async fn discard_keys_if_kept_waiting(&mut self, since: Instant) {
        if since.elapsed() >= NOTICEABLE && !self.takes_scripts {
            // This reads the keys that came while the door was awaiting something else.
            self.pause(Duration::ZERO).await.ok();
            self.discard_keys();
        }
    }
}
