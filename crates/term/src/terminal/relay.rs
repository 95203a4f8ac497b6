//! Passing bytes through undecoded, for a program that drives the terminal itself.

use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use tokio::time::Instant;

use super::notices::Activity;
use super::{Ended, Session, Terminal};
use crate::Size;

/// A hosted door starts after this long, even if the caller's keys never stop coming.
const LONGEST_KEY: Duration = Duration::from_secs(1);

/// What [`Session::relay`] waited for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relay {
    /// The caller's bytes. Every form of Enter that begins with a return is one return.
    Input(Vec<u8>),
    Resize,
    /// The link has taken everything that [`Session::send_raw`] was given.
    Drained,
}

impl Session {
    /// Hands the terminal over, in its own colours and with no request of ours unanswered.
    pub async fn begin_relay(&mut self) -> Result<(), Ended> {
        self.output.release();
        self.output.notices.activity = Activity::Hosted;
        self.settle().await?;
        self.finish_key().await?;
        self.discard_keys();
        (self.relaying, self.decoder_due) = (true, None);
        self.output.hosted = true;
        if self.link.takes_hints() {
            // The caller's program is about to make its window this large, and then says so.
            let (window, least) = (self.size(), Size::STANDARD);
            self.window_before = Some(window);
            self.set_size(Size::new(
                window.width.max(least.width),
                window.height.max(least.height),
            ));
        }
        Ok(())
    }

    /// Takes the terminal back, and undoes the modes that a program may have left on.
    pub fn end_relay(&mut self) {
        self.relaying = false;
        // The relay may have ended before the caller's program heard of it.
        if let Some(window) = self.window_before.take() {
            self.set_size(window);
        }
        self.received.clear();
        if !self.look().is_plain() {
            self.send_raw(b"\x1b[0m\x1b[?25h");
        }
    }

    /// Queues bytes as they are. Wait for [`Relay::Drained`] before sending more.
    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.output.bytes.extend_from_slice(bytes);
    }

    /// Waits for a resize, for input if `reading`, or for the link to drain if `sending`.
    pub async fn relay(&mut self, reading: bool, sending: bool) -> Result<Relay, Ended> {
        self.wait(None, |term, now| {
            if reading && let Some(input) = term.take_input(now) {
                Some(Relay::Input(input))
            } else if std::mem::take(&mut term.redraw) {
                Some(Relay::Resize)
            } else {
                (sending && term.is_drained()).then_some(Relay::Drained)
            }
        })
        .await
    }

    /// Waits for `work`, even if the call ends, and keeps the line up meanwhile. A browser takes a
    /// long silence for a dead line, and would call again without learning why its call ended.
    pub async fn tend_line<T>(&mut self, work: impl Future<Output = T>) -> T {
        let tending = async {
            while self.relay(false, false).await.is_ok() {}
            poll_fn(|cx| {
                self.poll_link(cx).ok();
                Poll::Pending
            })
            .await
        };
        tokio::select! {
            biased;
            outcome = work => outcome,
            never = tending => never,
        }
    }
}

impl Terminal {
    /// Waits for the rest of a key that has begun to arrive, and gives up on it if none comes.
    async fn finish_key(&mut self) -> Result<(), Ended> {
        if self.decoder_due.is_none() {
            return Ok(());
        }
        let deadline = Instant::now() + LONGEST_KEY;
        self.wait_until(deadline, |term| term.decoder_due.is_none())
            .await?;
        self.decoder.expire(&mut |_| {});
        Ok(())
    }

    fn take_input(&mut self, now: Instant) -> Option<Vec<u8>> {
        let received = std::mem::take(&mut self.received).into_iter();
        let input = Vec::from_iter(received.filter_map(|byte| self.decoder.pass(byte)));
        (!input.is_empty()).then(|| {
            self.clocks.key_pressed(now);
            input
        })
    }
}
