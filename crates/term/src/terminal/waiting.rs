//! Keeping a caller waiting for the board, and saying why.

use std::time::Duration;

use tokio::time::Instant;

use super::Terminal;

/// A caller who waits for a page this long may wonder whether their key has arrived.
const NOTICEABLE: Duration = Duration::from_millis(250);
const BUSY: &str = "The board is busy. One moment...";
/// Enough to read the input that came while the door was awaiting something else.
const READING_TIME: Duration = Duration::from_millis(5);

/// When a wait for a page began. It is `None` for a caller who had already typed ahead, as a script
/// does, and whose keys are therefore all kept.
#[derive(Clone, Copy, Debug)]
pub struct PageWait(Option<Instant>);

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

    /// Notes that the caller now waits for a page which any key might dismiss.
    pub fn begin_page_wait(&self) -> PageWait {
        let has_typed_ahead = !self.keys.is_empty() || self.decoder.is_in_key();
        PageWait((!has_typed_ahead).then(Instant::now))
    }

    /// Like [`Terminal::begin_page_wait`], but first forgets the keys that have been typed so far.
    pub fn begin_page_wait_afresh(&mut self) -> PageWait {
        self.discard_keys();
        PageWait(Some(Instant::now()))
    }

    /// Comes just before that page. If the wait was long enough to notice, it forgets the keys that
    /// were pressed meanwhile, since they were not meant for the page.
    pub async fn end_page_wait(&mut self, wait: PageWait) {
        if wait.0.is_some_and(|began| began.elapsed() >= NOTICEABLE) {
            self.pause(READING_TIME).await.ok();
            self.discard_keys();
        }
    }
}
