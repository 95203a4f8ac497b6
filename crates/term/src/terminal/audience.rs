//! Those who watch a call. Each is handed the newest screen and never waited for.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

use crate::{Look, Screen, Size, Style};

const MAX_WATCHERS: usize = 32;
const RECOUNT: Duration = Duration::from_secs(1);

/// Who may watch what the caller sees now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Nobody: it would give away an answer or a secret.
    Private,
    /// Only the sysop.
    #[default]
    Sysop,
    /// Other callers too, unless this one refuses.
    Public,
}

/// What a watcher gets.
#[derive(Clone, Debug)]
pub enum View {
    Screen(Arc<Screen>),
    /// There is nothing that this watcher may see just now.
    Hidden,
    /// The caller does not want to be watched, or has too many watchers.
    Refused,
}

/// The way to one watcher. The channel closes when the call ends.
#[derive(Debug)]
pub struct Watcher {
    needs: Visibility,
    views: watch::Sender<View>,
}

impl Watcher {
    /// A watcher who may see whatever is at least as open as `needs`.
    pub fn new(needs: Visibility) -> (Self, watch::Receiver<View>) {
        let (views, receiver) = watch::channel(View::Hidden);
        (Self { needs, views }, receiver)
    }
}

#[derive(Debug, Default)]
pub(super) struct Audience {
    watchers: Vec<Watcher>,
    visibility: Visibility,
    refusing: bool,
    /// Whether the watchers are owed a view even if the screen has not changed.
    stale: bool,
    /// Scrolling text, kept only while someone watches: the page and the column.
    teletype: Option<(Screen, usize)>,
}

impl Audience {
    pub(super) fn count(&self) -> usize {
        let seeing =
            |watcher: &&Watcher| watcher.needs <= self.visibility && !watcher.views.is_closed();
        self.watchers.iter().filter(seeing).count()
    }

    /// Nothing tells us when a watcher leaves, so the count is looked at while there are any.
    pub(super) fn recount_at(&self, now: Instant) -> Option<Instant> {
        (!self.watchers.is_empty()).then(|| now + RECOUNT)
    }

    pub(super) fn admit(&mut self, watcher: Watcher) {
        let full = self.watchers.len() >= MAX_WATCHERS;
        if watcher.needs == Visibility::Public && (self.refusing || full) {
            watcher.views.send_replace(View::Refused);
        } else {
            self.watchers.push(watcher);
            self.stale = true;
        }
    }

    pub(super) fn visibility(&self) -> Visibility {
        self.visibility
    }

    pub(super) fn set_visibility(&mut self, visibility: Visibility) {
        self.visibility = visibility;
        self.stale = true;
    }

    pub(super) fn is_refusing(&self) -> bool {
        self.refusing
    }

    pub(super) fn set_refusing(&mut self, refusing: bool) {
        self.refusing = refusing;
        for watcher in std::mem::take(&mut self.watchers) {
            self.admit(watcher);
        }
    }

    /// Notes scrolling text.
    pub(super) fn print(&mut self, text: &str, style: Style) {
        if self.watchers.is_empty() || self.visibility == Visibility::Private {
            return;
        }
        let blank = || (Screen::new(Size::STANDARD, Look::PLAIN), 0);
        let (page, x) = self.teletype.get_or_insert_with(blank);
        for ch in text.chars() {
            if ch == '\n' || *x == Size::STANDARD.width {
                page.scroll();
                *x = 0;
            }
            match ch {
                '\n' => {}
                '\x08' => *x = x.saturating_sub(1),
                _ => {
                    page.put(*x, Size::STANDARD.height - 1, ch, style);
                    *x += 1;
                }
            }
        }
        self.stale = true;
    }

    /// Hands out `screen`, or else the scrolling text, if there is anything new.
    pub(super) fn publish(&mut self, screen: Option<&Screen>, changed: bool) {
        self.watchers.retain(|watcher| !watcher.views.is_closed());
        if self.watchers.is_empty() || screen.is_some() {
            self.teletype = None;
        }
        if self.watchers.is_empty() || !(std::mem::take(&mut self.stale) || changed) {
            return;
        }
        let screen = screen.or(self.teletype.as_ref().map(|(page, _)| page));
        let view = screen.map_or(View::Hidden, |screen| {
            View::Screen(Arc::new(screen.clone()))
        });
        for watcher in &self.watchers {
            let allowed = watcher.needs <= self.visibility;
            watcher
                .views
                .send_replace(if allowed { view.clone() } else { View::Hidden });
        }
    }
}
