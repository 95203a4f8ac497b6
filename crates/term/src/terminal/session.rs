//! The host's hold on a caller's terminal, from the first byte to the hang-up.

use std::future::poll_fn;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use tokio::time::Instant;

use super::alarm::SharedTimer;
use super::notices::{Activity, Notices};
use super::{Clocks, Ended, Limits, Signals, Terminal, signals};
use crate::link::Link;
use crate::{Key, Size, Theme};

/// How long a closing call waits for its last words to be sent.
const CLOSE_WAIT: Duration = Duration::from_secs(2);

/// A [`Terminal`], and what only the host may do with it: probe it, limit the call, pass raw
/// bytes through, and hang up.
pub struct Session {
    term: Terminal,
    sender: Signals,
}

impl Session {
    /// A plain 80x24 terminal with no limits, until it is told otherwise.
    pub fn new(link: Box<dyn Link>) -> Self {
        let (term, sender) = Terminal::new(link);
        Self { term, sender }
    }

    /// The way to reach this call from outside its task.
    pub fn signals(&self) -> Signals {
        self.sender.clone()
    }

    /// Lets the call use `timer` for its short waits, whenever a crowd of calls has it.
    pub fn share_timer(&mut self, timer: SharedTimer) {
        self.alarm.share(timer);
    }

    pub fn set_size(&mut self, size: Size) {
        self.output.set_size(size);
    }

    pub fn set_theme(&mut self, theme: Theme) {
        self.output.set_theme(theme);
    }

    /// Makes every wait fail with [`Ended::TimeUp`] after `time`, until [`Session::end_visit`].
    pub fn limit_visit(&mut self, time: Duration) {
        self.clocks.limit_visit(Instant::now().checked_add(time));
    }

    /// Lifts that limit. Says whether it had run out, in which case the call now goes on.
    pub fn end_visit(&mut self) -> bool {
        let ran_out = self.clocks.limit_visit(None).is_some()
            && self.ended == Some(Ended::TimeUp)
            && self.time_left() != Some(Duration::ZERO);
        if ran_out {
            self.ended = None;
        }
        ran_out
    }

    /// Starts the call's clocks anew.
    pub fn set_limits(&mut self, limits: Limits) {
        self.clocks = Clocks::new(limits, Instant::now());
    }

    /// Lets a script of any length be piped in. That is for a process with only this one caller.
    pub fn take_scripts(&mut self) {
        self.takes_scripts = true;
    }

    /// How long the call may still last; `None` if it has no limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.clocks.time_left(Instant::now())
    }

    /// The same in whole minutes, rounded up.
    pub fn minutes_left(&self) -> Option<u64> {
        self.clocks.minutes_left(Instant::now())
    }

    /// Whether other callers are turned away. Ctrl-E sets this while any are watching.
    pub fn refuses_watchers(&self) -> bool {
        self.audience.is_refusing()
    }

    pub fn set_refuses_watchers(&mut self, refuses: bool) {
        self.audience.set_refusing(refuses);
    }

    /// Says whether a game is on the screen, whose field no signal's notice may cover. The end of
    /// a game also lets out the messages that a relay has held back.
    pub fn set_in_game(&mut self, is_in_game: bool) {
        self.output.notices.activity = match is_in_game {
            true => Activity::Playing,
            false => Activity::Browsing,
        };
    }

    /// Whether any notice or message has yet to be shown to its end.
    pub fn has_unshown_notices(&self) -> bool {
        self.output.notices.any_unshown()
    }

    /// Forgets the notices and messages that begin with `start`, such as one sender's.
    pub fn withdraw_notices(&mut self, start: &str) {
        self.output.notices.withdraw(start);
    }

    /// The keys that have arrived and not been read.
    pub fn typed_ahead(&self) -> impl Iterator<Item = Key> {
        self.keys.iter().copied()
    }

    /// Waits up to `time` for a key, and says whether one came. The key is kept.
    pub async fn has_key_within(&mut self, time: Duration) -> Result<bool, Ended> {
        let deadline = Instant::now() + time;
        self.wait(Some(deadline), |term, now| {
            let has_key = !term.keys.is_empty();
            (has_key || now >= deadline).then_some(has_key)
        })
        .await
    }

    /// Has [`Session::close`] tell a caller's program that can redial to do so.
    pub fn invite_redial(&mut self) {
        self.link.invite_redial();
    }

    /// Restores the terminal, sends what is left and ends the call, within a few seconds.
    pub async fn close(&mut self) {
        let term = &mut self.term;
        term.output.release();
        term.output.notices = Notices::default();
        term.signals = signals::channel().1;
        term.clocks = Clocks::new(Limits::default(), Instant::now());
        let closing = async {
            // An answer still on its way would reach the BBS or the shell as typing.
            if term.ended.take() != Some(Ended::HungUp) {
                term.settle().await.ok();
            }
            term.decoder.adapt(&mut term.output.bytes);
            term.link.send(&term.output.bytes);
            if poll_fn(|cx| term.link.poll_flush(cx)).await.is_ok() {
                poll_fn(|cx| term.link.poll_close(cx)).await;
            }
        };
        tokio::time::timeout(CLOSE_WAIT, closing).await.ok();
    }
}

impl Deref for Session {
    type Target = Terminal;

    fn deref(&self) -> &Terminal {
        &self.term
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Terminal {
        &mut self.term
    }
}
