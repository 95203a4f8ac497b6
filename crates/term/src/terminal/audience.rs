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

/// Draws a moment of a game on a blank screen of any size.
pub type Scene = Arc<dyn Fn(&mut Screen) + Send + Sync>;

/// What a watcher gets.
#[derive(Clone)]
pub enum View {
    /// The caller's own screen.
    Screen(Arc<Screen>),
    /// The game, to be drawn for the watcher's window.
    Scene(Scene),
    /// There is nothing that this watcher may see just now.
    Hidden,
    /// The caller does not want to be watched.
    Refused,
    /// The caller has as many watchers as one may have.
    Full,
}

impl std::fmt::Debug for View {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Screen(_) => "Screen",
            Self::Scene(_) => "Scene",
            Self::Hidden => "Hidden",
            Self::Refused => "Refused",
            Self::Full => "Full",
        })
    }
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

#[derive(Default)]
pub(super) struct Audience {
    watchers: Vec<Watcher>,
    visibility: Visibility,
    refusing: bool,
    scene: Option<Scene>,
    /// Whether the watchers are owed a view even if the screen has not changed.
    stale: bool,
    /// Scrolling text, kept only while someone watches: the page and the column.
    teletype: Option<Box<(Screen, usize)>>,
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
        self.watchers.retain(|watcher| !watcher.views.is_closed());
        if watcher.needs == Visibility::Public && self.refusing {
            watcher.views.send_replace(View::Refused);
        } else if watcher.needs == Visibility::Public && self.watchers.len() >= MAX_WATCHERS {
            watcher.views.send_replace(View::Full);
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
        self.scene = None;
        self.stale = true;
    }

    pub(super) fn set_scene(&mut self, scene: impl FnOnce() -> Scene) {
        self.scene = (!self.watchers.is_empty()).then(scene);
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
        let blank = || Box::new((Screen::new(Size::STANDARD, Look::PLAIN), 0));
        let (page, x) = &mut **self.teletype.get_or_insert_with(blank);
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
        let screen = screen.or(self.teletype.as_deref().map(|(page, _)| page));
        let view = match (&self.scene, screen) {
            (Some(scene), _) => View::Scene(scene.clone()),
            (None, Some(screen)) => View::Screen(Arc::new(screen.clone())),
            (None, None) => View::Hidden,
        };
        for watcher in &self.watchers {
            let allowed = watcher.needs <= self.visibility;
            watcher
                .views
                .send_replace(if allowed { view.clone() } else { View::Hidden });
        }
    }
}
