//! The notices that wait for a caller, and where on the screen each may go.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use crate::{Color, Rect, Screen, Style};

/// How long a notice stays if nothing follows it.
const LINGER: Duration = Duration::from_secs(8);
/// How long the first row of one stays otherwise, and each further row that shows with it.
const FIRST_ROW: Duration = Duration::from_secs(3);
const FURTHER_ROW: Duration = Duration::from_secs(2);
/// A notice that leaves the screen sooner than this has not been read.
const GLANCE: Duration = Duration::from_secs(2);
const MOST_WAITING: usize = 32;
/// Begins every row of a message but the first, so that none can pass for another notice.
const CONTINUED: &str = "..";

/// Whose a notice is. One that comes earlier here interrupts one that comes later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// The page that the caller is on. It knows what it may cover.
    Page,
    /// The sysop, or the call's clocks.
    Board,
    Caller,
}

/// What the caller is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Activity {
    #[default]
    Browsing,
    Playing,
    /// Another program draws the screen, so we cannot put back what a notice covers.
    Hosted,
}

#[derive(Debug)]
pub(super) struct Notice {
    pub source: Source,
    text: String,
    has_rung: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// As many rows as it needs, from the top.
    Top,
    /// This row alone, a part at a time.
    Row(usize),
}

#[derive(Debug)]
struct Showing {
    notice: Notice,
    place: Place,
    width: usize,
    rows: Vec<String>,
    /// The first row that shows, and since when.
    first: usize,
    since: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Notices {
    pub activity: Activity,
    /// Whether the link is so far behind that other callers must not add to its load.
    pub is_congested: bool,
    /// By source, and then by age.
    waiting: VecDeque<Notice>,
    showing: Option<Box<Showing>>,
    /// Whether the screen has to be sent again.
    changed: bool,
}

impl Notice {
    fn rows(&self, width: usize) -> Vec<String> {
        let indent = match self.source {
            Source::Caller => CONTINUED,
            Source::Page | Source::Board => "",
        };
        wrap(&self.text, width.saturating_sub(2), indent)
    }

    /// As scrolling text.
    pub(super) fn lines(&self, width: usize) -> String {
        let indent = match self.source {
            Source::Caller => "    ",
            Source::Page | Source::Board => "",
        };
        wrap(&format!("*** {}", self.text), width, indent).join("\n")
    }

    fn style(&self, bar: Style) -> Style {
        match self.source {
            Source::Caller if bar.background() == Color::Magenta => Color::Black.on(Color::Cyan),
            Source::Caller => Color::White.on(Color::Magenta),
            Source::Page | Source::Board => Color::Yellow.on(Color::Red),
        }
    }
}

fn wrap(text: &str, width: usize, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width).subsequent_indent(indent);
    Vec::from_iter(textwrap::wrap(text, options).into_iter().map(String::from))
}

impl Showing {
    fn visible(&self) -> &[String] {
        let rest = self.rows.get(self.first..).unwrap_or_default();
        match self.place {
            Place::Top => rest,
            Place::Row(_) => &rest[..rest.len().min(1)],
        }
    }

    fn is_at_end(&self) -> bool {
        self.first + self.visible().len() >= self.rows.len()
    }

    fn due(&self, is_followed: bool) -> Instant {
        let further = self.visible().len().saturating_sub(1) as u32;
        let reading = (FIRST_ROW + FURTHER_ROW * further).min(LINGER);
        let lingers = self.is_at_end() && !is_followed;
        self.since + if lingers { LINGER } else { reading }
    }
}

impl Notices {
    pub(super) fn add(&mut self, source: Source, text: &str, now: Instant) {
        let shown = self.showing.as_ref().map(|showing| showing.notice.source);
        if shown.is_some_and(|shown| source < shown || source == Source::Page) {
            self.interrupt(now);
        }
        let notice = Notice {
            source,
            text: text.to_owned(),
            has_rung: false,
        };
        let place = self.waiting.partition_point(|old| old.source <= source);
        self.waiting.insert(place, notice);
        if self.waiting.len() > MOST_WAITING {
            // The oldest of those that matter least makes room.
            let least = self.waiting[MOST_WAITING].source;
            let oldest = self.waiting.partition_point(|old| old.source < least);
            self.waiting.remove(oldest);
        }
    }

    /// Takes the notice off the screen. It will come again unless it has been read.
    pub(super) fn interrupt(&mut self, now: Instant) {
        let Some(showing) = self.showing.take() else {
            return;
        };
        self.changed = true;
        let was_read = showing.is_at_end() && now >= showing.since + GLANCE;
        let notice = showing.notice;
        if !was_read && notice.source != Source::Page {
            let place = self.waiting.partition_point(|it| it.source < notice.source);
            self.waiting.insert(place, notice);
        }
    }

    /// Forgets those that begin so, shown or not.
    pub(super) fn withdraw(&mut self, start: &str) {
        let is_meant = |notice: &Notice| notice.text.starts_with(start);
        self.waiting.retain(|notice| !is_meant(notice));
        self.changed |= self.showing.take_if(|it| is_meant(&it.notice)).is_some();
    }

    /// Whether any has yet to be shown to its end.
    pub(super) fn any_unshown(&self) -> bool {
        !self.waiting.is_empty() || self.showing.as_ref().is_some_and(|it| !it.is_at_end())
    }

    /// The next one that may go between lines of scrolling text.
    pub(super) fn next_to_print(&mut self) -> Option<Notice> {
        let must_wait = self.activity == Activity::Hosted || self.is_congested;
        let may_print = |next: &mut Notice| !must_wait || next.source != Source::Caller;
        self.waiting.pop_front_if(may_print)
    }

    /// Where a notice may go on `screen`. `None` if it has to wait for another.
    fn place(&self, source: Source, screen: &Screen) -> Option<Place> {
        // The row that has the time left is a bar of the page's, and never part of its field.
        let bar = screen.status().filter(|(area, _)| area.height > 0);
        match (source, self.activity, bar) {
            (Source::Page, ..) | (_, Activity::Browsing, _) => Some(Place::Top),
            (_, _, Some((bar, _))) => Some(Place::Row(bar.y)),
            (Source::Board, ..) => Some(Place::Row(0)),
            (Source::Caller, ..) => None,
        }
    }

    /// Moves on to what should show over `screen` now. Says whether to ring the bell.
    pub(super) fn advance(&mut self, screen: &Screen, now: Instant) -> bool {
        let width = screen.size().width;
        if self.due().is_some_and(|due| now >= due) {
            self.changed = true;
            self.showing.take_if(|showing| showing.is_at_end());
            if let Some(showing) = &mut self.showing {
                (showing.first, showing.since) = (showing.first + 1, now);
            }
        }
        if let Some(showing) = &self.showing {
            let place = self.place(showing.notice.source, screen);
            if (place, width) == (Some(showing.place), showing.width) {
                return false;
            }
            // A page's own notice outlasts a resize, though it would not wait its turn again.
            match self.showing.take_if(|it| it.notice.source == Source::Page) {
                Some(own) => self.waiting.push_front(own.notice),
                None => self.interrupt(now),
            }
        }
        let next = self.waiting.front();
        let Some(place) = next.and_then(|next| self.place(next.source, screen)) else {
            return false;
        };
        let Some(mut notice) = self.waiting.pop_front() else {
            return false;
        };
        let is_quiet = notice.source == Source::Caller && place != Place::Top;
        let rings = !std::mem::replace(&mut notice.has_rung, true) && !is_quiet;
        self.showing = Some(Box::new(Showing {
            rows: notice.rows(width),
            notice,
            place,
            width,
            first: 0,
            since: now,
        }));
        self.changed = true;
        rings
    }

    pub(super) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    /// When what shows is to make way.
    pub(super) fn due(&self) -> Option<Instant> {
        Some(self.showing.as_ref()?.due(!self.waiting.is_empty()))
    }

    /// A copy of `screen` with the notice on it, if one shows.
    pub(super) fn cover(&self, screen: &Screen) -> Option<Screen> {
        let showing = self.showing.as_ref()?;
        let (mut covered, style) = (screen.clone(), showing.notice.style(screen.theme().bar));
        let top = match showing.place {
            Place::Top => 0,
            Place::Row(y) => y,
        };
        for (y, row) in (top..screen.size().height).zip(showing.visible()) {
            covered.fill(Rect::new(0, y, showing.width, 1), ' ', style);
            covered.centered(y, row, style);
        }
        Some(covered)
    }
}
