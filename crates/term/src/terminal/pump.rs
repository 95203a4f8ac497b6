//! The one loop behind every wait: signals, clocks, output, input and the timer.
//!
//! A call gives up its buffers once they have been sent or read. That saves memory, and also time.
//! Among thousands of callers, a kept buffer has left the processor's cache by the next frame,
//! whereas the one that another call has just given up is still there.

use std::task::{Context, Poll};

use tokio::time::Instant;

use super::notices::Source;
use super::status::{DISMISS, Status};
use super::{Ended, Pacer, Signal, Terminal, Visibility, lookout, turns};
use crate::link::{Incoming, READ_SIZE};
use crate::{Key, Size, Token, note_footprint};

/// Keys beyond this many are dropped while a door is not reading them.
const MAX_KEYS: usize = 4096;
/// More keys than this in the queue were pasted, not typed.
const PASTED_KEYS: usize = 64;
/// A caller who leaves more keys than this behind has hung up in a paste, and sent no script.
const LONGEST_SCRIPT: usize = 1024;
/// With this much output unsent, keys wait: echoing them would only add to it.
const MAX_BACKLOG: usize = 16 * 1024;
pub(super) const CURSOR_REQUEST: &[u8] = b"\x1b[6n";

/// Whether a wait whose deadline has passed first sends its output and reads its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WhenDue {
    /// Always, since what arrived in time may change the answer.
    Pump,
    /// Only if this wait has not done so yet. That spares a game one idle pass for every tick.
    PumpOnce,
    /// What `PumpOnce` becomes when it has.
    Answer,
}

impl Terminal {
    /// Keeps the call going until `done` has an answer. `done` is asked again by `deadline`.
    pub(super) fn wait<T>(
        &mut self,
        deadline: Option<Instant>,
        done: impl FnMut(&mut Self, Instant) -> Option<T>,
    ) -> impl Future<Output = Result<T, Ended>> {
        self.wait_with(WhenDue::Pump, deadline, done)
    }

    pub(super) async fn wait_with<T>(
        &mut self,
        mut when_due: WhenDue,
        deadline: Option<Instant>,
        mut done: impl FnMut(&mut Self, Instant) -> Option<T>,
    ) -> Result<T, Ended> {
        // A caller who always has another key ready must still let the others run.
        if self.keys.len() > PASTED_KEYS {
            // Boxed, so that a call does not carry room for it.
            Box::pin(turns::give_way()).await;
        } else {
            tokio::task::consume_budget().await;
        }
        let polling = |cx: &mut Context<'_>| self.poll_wait(cx, deadline, &mut when_due, &mut done);
        let outcome = std::future::poll_fn(polling).await;
        self.ended = outcome.as_ref().err().copied();
        outcome
    }

    fn poll_wait<T>(
        &mut self,
        cx: &mut Context<'_>,
        deadline: Option<Instant>,
        when_due: &mut WhenDue,
        done: &mut impl FnMut(&mut Self, Instant) -> Option<T>,
    ) -> Poll<Result<T, Ended>> {
        if let Some(ended) = self.ended {
            return Poll::Ready(Err(ended));
        }
        // The hang-up may be waiting behind the rest of a paste.
        if self.keys.len() > PASTED_KEYS && !self.takes_scripts {
            self.poll_input(cx, Instant::now())?;
        }
        loop {
            let now = Instant::now();
            self.woke_at = now;
            if self.lookout.must_look(lookout::changes(), cx.waker()) {
                self.clocks.forget_reading();
                let signals = self.poll_signals(cx, now);
                signals.inspect_err(|_| self.lookout.forget())?;
            }
            if let Some(warning) = self.clocks.check(now)? {
                self.output.notice(Source::Board, &warning, now);
            }
            // A door that is behind its deadlines still has its screens sent, and its input read.
            let must_pump =
                *when_due != WhenDue::Answer && deadline.is_some_and(|deadline| now >= deadline);
            if !must_pump && let Some(answer) = done(self, now) {
                return Poll::Ready(Ok(answer));
            }
            if *when_due == WhenDue::PumpOnce {
                *when_due = WhenDue::Answer;
            }
            let held_until = self.poll_output(cx, now)?;
            let received = self.poll_input(cx, now)?;
            if let Some(answer) = done(self, now) {
                return Poll::Ready(Ok(answer));
            }
            if !received {
                let wakes = [
                    deadline,
                    held_until,
                    self.decoder_due,
                    self.output.notices.due(),
                    self.audience.recount_at(now),
                    self.clocks.reading().good_until,
                ];
                let wake = wakes.into_iter().flatten().min();
                if wake.is_none_or(|wake| self.alarm.poll(cx, wake, now).is_pending()) {
                    self.output.note_footprint();
                    note_footprint(&*self.link);
                    return Poll::Pending;
                }
            }
        }
    }

    fn poll_signals(&mut self, cx: &mut Context<'_>, now: Instant) -> Result<(), Ended> {
        while let Some(signal) = self.signals.poll(cx) {
            match signal {
                Signal::Notice(text) => self.output.notice(Source::Board, &text, now),
                Signal::Message(text) => self.output.notice(Source::Caller, &text, now),
                Signal::Watch(watcher) => {
                    self.audience.admit(watcher);
                    self.redraw |= self.audience.visibility() == Visibility::Public;
                }
                Signal::End(why) => return Err(why),
            }
        }
        Ok(())
    }

    /// Sends what it can. If a frame is held back for an answer, says until when.
    fn poll_output(
        &mut self,
        cx: &mut Context<'_>,
        now: Instant,
    ) -> Result<Option<Instant>, Ended> {
        let status = Status {
            minutes: self.clocks.reading().minutes_left,
            watchers: self.audience.count(),
            may_refuse: self.audience.visibility() == Visibility::Public,
        };
        let changed = self.output.refresh(status, now);
        self.audience.publish(self.output.current_screen(), changed);
        self.send_hints();
        self.check_seen(now);

        // A link that was drained at the last poll is not asked again before a frame. If it has fallen
        // behind since, it gets that one frame, and the next has to wait.
        let has_frame = self.output.has_frame();
        if !has_frame || !self.is_drained() {
            self.poll_link(cx)?;
            if !has_frame || !self.flushed {
                return Ok(None);
            }
        }
        let held_until = self.pacer.as_mut().and_then(|pacer| pacer.hold(now));
        if held_until.is_none() {
            self.add_frame(now);
        }
        self.poll_link(cx).map(|()| held_until)
    }

    /// Adds the newest screen to the output, with a cursor request if the pacer wants one.
    fn add_frame(&mut self, now: Instant) {
        let (frame, in_a_crowd) = (self.output.frame(), self.alarm.crowd().is_some());
        let asks = |pacer: &mut Pacer| pacer.sent(frame, in_a_crowd, now);
        if frame > 0 && self.pacer.as_mut().is_some_and(asks) {
            self.output.bytes.extend_from_slice(CURSOR_REQUEST);
        }
    }

    fn send_hints(&mut self) {
        if self.link.takes_hints()
            && let Some(hints) = self.output.new_hints(self.hints.as_deref())
        {
            self.link.hint(&hints);
            self.hints = Some(Box::new(hints));
        }
    }

    /// The caller has the newest screen once it is sent and no cursor request is on its way.
    fn check_seen(&mut self, now: Instant) {
        if self.link.takes_hints() && !self.output.has_frame() {
            let lost_at = self.pacer.as_ref().and_then(|pacer| pacer.lost_at());
            if lost_at.is_none_or(|lost| now >= lost) {
                self.output.note_seen();
            }
        }
    }

    pub(super) fn poll_link(&mut self, cx: &mut Context<'_>) -> Result<(), Ended> {
        if !self.output.bytes.is_empty() {
            self.decoder.adapt(&mut self.output.bytes);
            self.link.send(&self.output.bytes);
        }
        if self.output.bytes.capacity() > 0 {
            self.output.release_bytes();
        }
        let flushing = match self.alarm.crowd() {
            Some(_) => self.link.poll_flush_soon(cx),
            None => self.link.poll_flush(cx),
        };
        self.flushed = match flushing {
            Poll::Ready(Ok(())) => true,
            Poll::Ready(Err(_)) => return Err(Ended::HungUp),
            Poll::Pending => false,
        };
        let is_congested = !self.flushed && self.link.backlog() >= MAX_BACKLOG;
        if std::mem::replace(&mut self.output.notices.is_congested, is_congested) && !is_congested {
            // Messages may have been waiting for this.
            cx.waker().wake_by_ref();
        }
        Ok(())
    }

    /// Reads once, and says whether anything came of it.
    fn poll_input(&mut self, cx: &mut Context<'_>, now: Instant) -> Result<bool, Ended> {
        if self.relaying && self.received.len() >= READ_SIZE {
            return Ok(false);
        }
        let before = self.received.len();
        let incoming = self.link.poll_receive(cx, &mut self.received);
        if incoming.is_pending() {
            self.clocks.caught_up();
        }
        match incoming {
            Poll::Pending if self.decoder_due.is_some_and(|due| now >= due) => {
                self.decode(now, true);
                return Ok(true);
            }
            Poll::Pending => return Ok(false),
            Poll::Ready(Incoming::Closed) => return self.closed(),
            Poll::Ready(Incoming::Resize(size)) => self.resize(size),
            Poll::Ready(Incoming::Click { x, y }) => {
                self.check_seen(now);
                if let Some(key) = self.output.key_at(x, y) {
                    self.accept(Token::Key(key), now);
                }
            }
            Poll::Ready(Incoming::TerminalName(name)) => {
                self.name = Some(text::fit(&text::clean(&name), 40).to_lowercase());
            }
            Poll::Ready(Incoming::Overhead(bytes)) => {
                return self.clocks.received(bytes, now).map(|()| true);
            }
            Poll::Ready(Incoming::Data) => {}
        }
        let fresh = self.received.len() - before;
        if !self.relaying || fresh == 0 {
            self.clocks.received(fresh, now)?;
        }
        if !self.relaying && !self.received.is_empty() {
            self.decode(now, false);
        }
        Ok(true)
    }

    /// Keys that came before the end of the input still count, as a script expects.
    fn closed(&self) -> Result<bool, Ended> {
        let is_script = self.takes_scripts || self.keys.len() <= LONGEST_SCRIPT;
        let unread = is_script && !self.keys.is_empty() && self.link.backlog() < MAX_BACKLOG;
        if unread {
            Ok(false)
        } else {
            Err(Ended::HungUp)
        }
    }

    fn resize(&mut self, size: Size) {
        self.redraw |= size != self.size();
        self.window_before = None;
        self.output.set_size(size);
    }

    fn decode(&mut self, now: Instant, expired: bool) {
        let mut decoder = std::mem::take(&mut self.decoder);
        let received = std::mem::take(&mut self.received);
        let charset = self.look().charset;
        let mut accept = |token| self.accept(token, now);
        for byte in received {
            decoder.push(byte, charset, &mut accept);
        }
        if expired {
            decoder.expire(&mut accept);
        }
        self.decoder_due = decoder.patience().map(|patience| now + patience);
        self.decoder = decoder;
    }

    fn accept(&mut self, token: Token, now: Instant) {
        let key = match (token, &mut self.reports, &mut self.pacer) {
            (Token::Key(key), _, _) => key,
            (Token::Cursor { row, column }, Some(reports), _) => {
                return reports.push((row, column));
            }
            (Token::Cursor { .. }, None, Some(pacer)) => return pacer.answered(now),
            (Token::Cursor { .. }, None, None) => return,
        };
        self.clocks.key_pressed(now);
        match key {
            _ if self.habit.takes(key, now) => {}
            Key::Ctrl('l') => self.output.repaint(),
            DISMISS | Key::Ctrl('w')
                if self.audience.visibility() == Visibility::Public
                    && self.audience.count() > 0 =>
            {
                self.audience.set_refusing(true);
            }
            _ if self.keys.len() < MAX_KEYS => self.keys.push_back(key),
            _ => {}
        }
    }

    pub(super) fn take_key(&mut self) -> Option<Key> {
        if self.keys.is_empty() || self.link.backlog() + self.output.bytes.len() >= MAX_BACKLOG {
            return None;
        }
        let key = self.keys.pop_front();
        if self.keys.is_empty() {
            self.keys.shrink_to_fit();
        }
        key
    }

    pub(super) fn is_drained(&self) -> bool {
        self.flushed && self.output.bytes.is_empty()
    }

    /// Waits for the answers to cursor requests that are still on their way.
    pub(super) async fn settle(&mut self) -> Result<(), Ended> {
        let lost_at = |term: &Self| term.pacer.as_ref().and_then(|pacer| pacer.lost_at());
        let Some(deadline) = lost_at(self) else {
            return Ok(());
        };
        self.wait_until(deadline, |term| lost_at(term).is_none())
            .await
    }

    /// Waits until `is_done`, but no longer than `deadline`. Either gives `Ok`.
    pub(super) fn wait_until(
        &mut self,
        deadline: Instant,
        is_done: impl Fn(&Self) -> bool,
    ) -> impl Future<Output = Result<(), Ended>> {
        self.wait(Some(deadline), move |term, now| {
            (now >= deadline || is_done(term)).then_some(())
        })
    }
}
