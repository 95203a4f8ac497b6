//! One caller's terminal, as a door sees it.
//!
//! Output is handed to the link, input is read and the call's limits are checked while one of the
//! async methods is awaited. All but [`Terminal::run_apart`] are cancel safe, except that a notice
//! which explains a wait is then left to run out.

mod alarm;
mod apart;
mod audience;
mod habit;
mod limits;
mod lookout;
mod notices;
mod output;
mod pacer;
mod probe;
mod pump;
mod relay;
mod session;
mod signals;
mod status;
mod turns;
mod waiting;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

pub use alarm::SharedTimer;
pub use apart::RunsApart;
pub use audience::{Scene, View, Visibility, Watcher};
pub use limits::{Limits, TimeLimit};
pub use probe::Probe;
pub use relay::Relay;
pub use session::Session;
pub use signals::{Signal, Signals};
pub use turns::give_way;
pub use waiting::PageWait;

use crate::link::{Hints, Link, Typing};
use crate::{Key, KeyDecoder, Layout, Line, Look, Screen, Size, Style, Theme};
use alarm::Alarm;
use audience::Audience;
use habit::Habit;
use limits::Clocks;
use lookout::Lookout;
use notices::Source;
use output::Output;
use pacer::Pacer;
use pump::WhenDue;
use signals::SignalReceiver;

/// Why a call is over. A door that gets this saves what it must and returns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Ended {
    #[error("hung up")]
    HungUp,
    #[error("out of time")]
    TimeUp,
    #[error("idle")]
    Idle,
    #[error("sent too much input")]
    Flooding,
    #[error("disconnected by the sysop")]
    Kicked,
    #[error("replaced by a newer call")]
    Replaced,
    #[error("the password was changed")]
    PasswordChanged,
    #[error("the server shut down")]
    Shutdown,
}

/// What [`Terminal::next`] waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Key(Key),
    Deadline,
    /// Everything should be drawn again: [`Terminal::size`] has changed, or a new watcher
    /// needs a scene. Until then the caller sees the old screen, as far as it fits.
    Redraw,
}

/// The caller's keyboard and screen.
///
/// Output is either a full screen ([`Terminal::screen`]) or scrolling text
/// ([`Terminal::print`]), whichever was used last. A plain terminal shows only the text.
/// Ctrl-L repaints the screen and never reaches the door.
pub struct Terminal {
    link: Box<dyn Link>,
    signals: SignalReceiver,
    lookout: Lookout,
    output: Output,
    /// Whether the link has sent all that it was given.
    flushed: bool,
    pacer: Option<Pacer>,
    audience: Audience,
    clocks: Clocks,
    alarm: Alarm,
    woke_at: Instant,
    ended: Option<Ended>,
    received: Vec<u8>,
    decoder: KeyDecoder,
    /// When to give up on the sequence that the decoder holds.
    decoder_due: Option<Instant>,
    keys: VecDeque<Key>,
    habit: Habit,
    /// Whether an [`Event::Redraw`] is owed.
    redraw: bool,
    /// What the link was last told, if it takes hints.
    hints: Option<Box<Hints>>,
    /// Present while a probe waits for its answers.
    reports: Option<Vec<(usize, usize)>>,
    name: Option<String>,
    relaying: bool,
    /// The window from before a relay, until the caller's program reports another.
    window_before: Option<Size>,
    /// Whether every key counts even after the end of the input, however many there are.
    takes_scripts: bool,
}

impl Terminal {
    /// It comes with the way to send it signals.
    fn new(link: Box<dyn Link>) -> (Self, Signals) {
        let (now, (sender, signals)) = (Instant::now(), signals::channel());
        let mut term = Self {
            link,
            signals,
            lookout: Lookout::default(),
            output: Output::new(),
            flushed: false,
            pacer: None,
            audience: Audience::default(),
            clocks: Clocks::new(Limits::default(), now),
            alarm: Alarm::default(),
            woke_at: now,
            ended: None,
            received: Vec::new(),
            decoder: KeyDecoder::default(),
            decoder_due: None,
            keys: VecDeque::new(),
            habit: Habit::default(),
            redraw: false,
            hints: None,
            reports: None,
            name: None,
            relaying: false,
            window_before: None,
            takes_scripts: false,
        };
        term.decoder.set_look(term.look());
        (term, sender)
    }

    pub fn look(&self) -> Look {
        self.output.look()
    }

    /// Changes how the terminal is driven. The host puts it back when a door returns.
    pub fn set_look(&mut self, look: Look) {
        self.output.set_look(look);
        self.decoder.set_look(look);
        self.habit = Habit::default();
    }

    /// The size of the caller's window.
    pub fn size(&self) -> Size {
        self.output.size()
    }

    /// Whether pages have to be scrolling text: the terminal is plain, or its window too small.
    pub fn needs_lines(&self) -> bool {
        self.look().is_plain() || !self.size().holds(Size::SMALLEST)
    }

    /// The longest line of scrolling text that reads well and does not wrap by itself.
    pub fn line_width(&self) -> usize {
        Layout::page(self.size()).width.saturating_sub(1).max(1)
    }

    /// The colours of the pages here. The host sets a door's own for the time of a visit.
    pub fn theme(&self) -> Theme {
        self.output.theme()
    }

    /// Starts a blank screen, of the size that [`Layout::page`] gives the window now.
    pub fn new_screen(&mut self) -> &mut Screen {
        self.output.typing = Typing::Keys;
        // The number in a click that nobody read would mean something else on this screen.
        self.keys.retain(|key| !matches!(key, Key::Click(_)));
        let screen = self.output.screen(Layout::page(self.size()));
        screen.clear();
        screen
    }

    /// The screen as it was left, even if the window has changed since.
    pub fn screen(&mut self) -> &mut Screen {
        let size = self.output.current_screen().map(Screen::size);
        self.output
            .screen(size.unwrap_or_else(|| Layout::page(self.size())))
    }

    /// Puts back a copy of an earlier screen. A redraw is then owed, since the window may have
    /// changed meanwhile.
    pub fn restore_screen(&mut self, screen: Screen) {
        self.redraw = true;
        self.output.restore(screen);
    }

    /// Says what keyboard a phone should offer, until the next new screen. With
    /// [`Typing::Keys`] it offers one for text wherever a cursor shows.
    pub fn set_typing(&mut self, typing: Typing) {
        self.output.typing = typing;
    }

    /// Whether a screen is showing, and not scrolling text.
    pub fn is_full_screen(&self) -> bool {
        self.output.current_screen().is_some()
    }

    /// A screen as large as the caller's window. It starts blank after a resize.
    pub fn whole_screen(&mut self) -> &mut Screen {
        self.output.screen(self.size())
    }

    /// Adds scrolling text. `\n` ends a line; no other control character gets through.
    /// Whoever prints without bound has to await [`Terminal::flush`] now and then.
    pub fn print(&mut self, text: &str) {
        self.audience.print(text, Style::NORMAL);
        self.output.print(text, None);
    }

    /// Adds a line of scrolling text.
    pub fn println(&mut self, text: &str) {
        self.print(text);
        self.print("\n");
    }

    /// Adds a line of scrolling text, in colour if the terminal has it.
    pub fn print_line(&mut self, line: &Line) {
        for (style, text) in &line.0 {
            self.audience.print(text, *style);
            self.output.print(text, Some(*style));
        }
        self.print("\n");
    }

    /// Moves back over one character of scrolling text, without erasing it.
    pub fn backspace(&mut self) {
        self.audience.print("\x08", Style::NORMAL);
        self.output.backspace();
    }

    pub fn beep(&mut self) {
        self.output.bytes.push(0x07);
    }

    /// Shows a message over the top of the screen for a few seconds, or on a line of its own.
    pub fn notice(&mut self, message: &str) {
        self.output.notice(Source::Page, message, Instant::now());
    }

    /// Says who may watch from now on. The host resets this when a door returns.
    pub fn set_visibility(&mut self, visibility: Visibility) {
        self.audience.set_visibility(visibility);
    }

    /// Gives watchers a way to draw the game as it is now, in place of the caller's screen.
    /// `capture` is called only if someone watches. The scene is drawn in the colours that are
    /// set here, and lasts until the visibility is set.
    pub fn set_scene<F>(&mut self, capture: impl FnOnce() -> F)
    where
        F: Fn(&mut Screen) + Send + Sync + 'static,
    {
        self.audience.set_scene(|| {
            let (theme, draw) = (self.output.theme(), capture());
            Arc::new(move |screen| {
                screen.set_theme(theme);
                draw(screen);
            })
        });
    }

    /// Sends the newest screen and waits for something to happen.
    /// A deadline that has passed comes before any key, so typing never holds back a game.
    pub async fn next(&mut self, deadline: Option<Instant>) -> Result<Event, Ended> {
        self.wait_with(WhenDue::PumpOnce, deadline, |term, now| {
            if deadline.is_some_and(|deadline| now >= deadline) {
                Some(Event::Deadline)
            } else if std::mem::take(&mut term.redraw) {
                Some(Event::Redraw)
            } else {
                term.take_key().map(Event::Key)
            }
        })
        .await
    }

    /// When the last wait ended. A game takes this for the time, which spares it reading the clock.
    pub fn woke_at(&self) -> Instant {
        self.woke_at
    }

    /// Waits for a key, or returns `None` when the page should be drawn again.
    pub async fn key_or_redraw(&mut self) -> Result<Option<Key>, Ended> {
        Ok(match self.next(None).await? {
            Event::Key(key) => Some(key),
            Event::Redraw | Event::Deadline => None,
        })
    }

    /// Waits for a key.
    pub async fn key(&mut self) -> Result<Key, Ended> {
        self.wait(None, |term, _| term.take_key()).await
    }

    /// Waits for a key for at most `time`.
    pub async fn key_within(&mut self, time: Duration) -> Result<Option<Key>, Ended> {
        let deadline = Instant::now() + time;
        self.wait(Some(deadline), |term, now| {
            if now >= deadline {
                Some(None)
            } else {
                term.take_key().map(Some)
            }
        })
        .await
    }

    /// Shows the screen for `time`. Keys typed meanwhile are kept for later.
    pub async fn pause(&mut self, time: Duration) -> Result<(), Ended> {
        let deadline = Instant::now() + time;
        self.wait(Some(deadline), |_, now| (now >= deadline).then_some(()))
            .await
    }

    /// Takes the first `wanted` key from among those typed ahead, and forgets the ones before it.
    pub fn skip_to_key(&mut self, wanted: impl Fn(Key) -> bool) -> bool {
        let found = self.keys.iter().position(|&key| wanted(key));
        if let Some(at) = found {
            self.keys.drain(..=at);
        }
        found.is_some()
    }

    /// Says that `key` was a whole answer. On a plain terminal, an Enter that follows it at once
    /// may then be taken as part of it.
    pub fn answered(&mut self, key: Key) {
        if self.look().is_plain() && matches!(key, Key::Char(_)) {
            self.habit.answered(&mut self.keys, Instant::now());
        }
    }

    /// Puts off the idle limit as a key would, for a caller who is watching or waiting for us.
    pub fn note_activity(&mut self) {
        self.clocks.key_pressed(Instant::now());
    }

    /// Forgets keys that were typed ahead, and any that has only begun to arrive.
    pub fn discard_keys(&mut self) {
        self.decoder.forget_key();
        self.keys = VecDeque::new();
    }

    /// Waits until the link has taken all output, which in a crowd it may send a moment later.
    /// Between slices of long work, this also lets other callers run and notices the end of the call.
    pub async fn flush(&mut self) -> Result<(), Ended> {
        turns::give_way().await;
        let mut pumped = false;
        self.wait(None, |term, _| {
            (std::mem::replace(&mut pumped, true) && term.is_drained()).then_some(())
        })
        .await
    }

    /// Waits until the caller can see the newest screen, as far as that can be known.
    /// A game's clock should start only after this.
    pub async fn shown(&mut self) -> Result<(), Ended> {
        let mut pumped = false;
        self.wait(None, |term, _| {
            let sent = term.is_drained() && !term.output.has_frame();
            (std::mem::replace(&mut pumped, true) && sent).then_some(())
        })
        .await?;
        self.settle().await
    }

    /// Suspends the process if this is its own terminal, and returns when it continues.
    /// For a remote caller this does nothing. Either way a door should pause its game.
    pub async fn suspend(&mut self) -> Result<(), Ended> {
        if self.link.can_suspend() {
            let screen = self.output.current_screen().cloned();
            self.output.release();
            self.flush().await?;
            self.link.suspend();
            if let Some(screen) = screen {
                self.output.restore(screen);
                self.output.repaint();
            }
        }
        Ok(())
    }
}
