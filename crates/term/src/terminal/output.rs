//! The caller's side of the screen: a full screen or scrolling text, and notices over either.

use std::cell::Cell;

use tokio::time::Instant;

use super::notices::{Notices, Source};
use super::status::{DISMISS, Status};
use crate::link::{Hints, Typing};
use crate::render::{Damage, Pen, mono};
use crate::{Color, Key, Layout, Look, Rect, Renderer, Screen, Size, Style, Theme};

/// A buffer that has grown beyond this is not kept for another frame.
const LARGEST_SPARE: usize = 16 * 1024;

thread_local! {
    /// An empty buffer, which the frames of all the calls on this thread take turns in.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A full screen, and how far the terminal is behind it.
#[derive(Debug)]
struct Page {
    screen: Screen,
    renderer: Renderer,
    unsent: Damage,
    sent_cursor: Option<(usize, usize)>,
    status: Status,
}

impl Page {
    /// Puts another screen in its place, so that only the difference is sent.
    fn replace(&mut self, screen: Screen) {
        self.renderer.recall(&mut self.screen);
        self.screen = screen;
    }
}

#[derive(Debug)]
pub(super) struct Output {
    look: Look,
    size: Size,
    theme: Theme,
    pub typing: Typing,
    /// Whether what shows was drawn by a hosted door. That lasts until our next screen.
    pub hosted: bool,
    /// Present in full-screen mode.
    page: Option<Page>,
    /// The buttons of the last screen that is known to have reached the caller.
    seen_buttons: Vec<(Rect, Key)>,
    pub notices: Notices,
    pen: Pen,
    /// The unfinished line of scrolling text, to print again after a notice.
    prompt: String,
    /// Bytes that are ready for the link.
    pub bytes: Vec<u8>,
}

impl Output {
    pub(super) fn new() -> Self {
        Self {
            look: Look::PLAIN,
            size: Size::STANDARD,
            theme: Theme::BOARD,
            typing: Typing::Keys,
            hosted: false,
            page: None,
            seen_buttons: Vec::new(),
            notices: Notices::default(),
            pen: Pen::default(),
            prompt: String::new(),
            bytes: Vec::new(),
        }
    }

    pub(super) fn look(&self) -> Look {
        self.look
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn theme(&self) -> Theme {
        self.theme
    }

    pub(super) fn set_theme(&mut self, theme: Theme) {
        self.theme = theme;
        if let Some(page) = &mut self.page {
            page.screen.set_theme(theme);
        }
    }

    pub(super) fn set_look(&mut self, look: Look) {
        if look.is_plain() {
            self.release();
        }
        self.pen.reset(&mut self.bytes);
        self.look = look;
        self.repaint();
    }

    pub(super) fn set_size(&mut self, size: Size) {
        if std::mem::replace(&mut self.size, size) != size {
            self.repaint();
        }
    }

    /// Forgets what the terminal shows.
    pub(super) fn repaint(&mut self) {
        if let Some(page) = &mut self.page {
            page.renderer = Renderer::new(self.look, self.size);
            page.screen.set_look(self.look);
            page.unsent = Damage::ALL;
        }
    }

    pub(super) fn current_screen(&self) -> Option<&Screen> {
        self.page.as_ref().map(|page| &page.screen)
    }

    /// Goes to full-screen mode. A screen of another size starts blank.
    pub(super) fn screen(&mut self, size: Size) -> &mut Screen {
        &mut self.page(size).screen
    }

    fn page(&mut self, size: Size) -> &mut Page {
        let page = self.page.get_or_insert_with(|| {
            self.pen = Pen::default();
            self.prompt.clear();
            self.hosted = false;
            Page {
                screen: Screen::new(size, self.look),
                renderer: Renderer::new(self.look, self.size),
                unsent: Damage::NONE,
                sent_cursor: None,
                status: Status::default(),
            }
        });
        if page.screen.size() != size {
            page.replace(Screen::new(size, self.look));
        }
        page.screen.set_theme(self.theme);
        page
    }

    /// Shows a screen that was put aside.
    pub(super) fn restore(&mut self, mut screen: Screen) {
        screen.set_look(self.look);
        screen.touch_all();
        self.page(screen.size()).replace(screen);
    }

    /// The buttons, with their places in the window.
    fn buttons(&self) -> impl Iterator<Item = (Rect, Key)> {
        self.page.iter().flat_map(|page| {
            let (left, top) = Layout::origin(page.screen.size(), self.size);
            let watched = page.status.may_refuse && page.status.watchers > 0;
            let status = page.screen.status().filter(|_| watched);
            let buttons = page.screen.buttons().iter().copied();
            let buttons = buttons.chain(status.map(|(area, _)| (area, DISMISS)));
            buttons.map(move |(area, key)| {
                (
                    Rect::new(left + area.x, top + area.y, area.width, area.height),
                    key,
                )
            })
        })
    }

    /// Notes that the caller has the newest screen.
    pub(super) fn note_seen(&mut self) {
        if !self.buttons().eq(self.seen_buttons.iter().copied()) {
            self.seen_buttons = self.buttons().collect();
        }
    }

    /// The key that a click on a cell of the window stands for. A button that the caller has
    /// not seen yet cannot be the one that was meant.
    pub(super) fn key_at(&self, x: usize, y: usize) -> Option<Key> {
        let button = self.buttons().find(|(area, _)| area.contains(x, y))?;
        self.seen_buttons.contains(&button).then_some(button.1)
    }

    /// The hints for the screen as it is now, unless they are those that were `sent`.
    pub(super) fn new_hints(&self, sent: Option<&Hints>) -> Option<Hints> {
        let has_cursor = self
            .current_screen()
            .is_none_or(|screen| screen.cursor().is_some());
        let typing = match self.typing {
            Typing::Keys if has_cursor => Typing::Text,
            typing => typing,
        };
        let places = || (self.buttons()).map(|(area, _)| [area.x, area.y, area.width, area.height]);
        let is_sent = sent.is_some_and(|sent| {
            (sent.typing, sent.hosted) == (typing, self.hosted)
                && places().eq(sent.buttons.iter().copied())
        });
        (!is_sent).then(|| Hints {
            typing,
            hosted: self.hosted,
            buttons: places().collect(),
        })
    }

    /// Brings the status area and the notice up to date, and says whether the screen changed.
    pub(super) fn refresh(&mut self, status: Status, now: Instant) -> bool {
        self.show_notices(now);
        let Some(page) = &mut self.page else {
            return false;
        };
        if let Some((area, style)) = page.screen.status()
            && (status != page.status || page.screen.is_touched(area.y))
        {
            let text = format!("{:>1$}", status.text(area.width), area.width);
            page.screen.text(area.x, area.y, &text, style);
            page.status = status;
        }
        if self.notices.take_changed() {
            page.unsent = Damage::ALL;
        }
        let touched = page.screen.take_touched();
        page.unsent.add(touched);
        !touched.is_empty()
    }

    /// Notes the memory that the next frame is likely to use.
    pub(super) fn note_footprint(&self) {
        if let Some(page) = &self.page {
            page.renderer.note_footprint(&page.screen);
        }
    }

    pub(super) fn has_frame(&self) -> bool {
        let behind =
            |page: &Page| !page.unsent.is_empty() || page.sent_cursor != page.screen.cursor();
        !self.look.is_plain() && self.page.as_ref().is_some_and(behind)
    }

    /// Renders the newest screen, and returns how many bytes that took.
    pub(super) fn frame(&mut self) -> usize {
        let Some(page) = self.page.as_mut().filter(|_| !self.look.is_plain()) else {
            return 0;
        };
        debug_assert!(
            !cfg!(feature = "testing")
                || page.screen.cut_off().is_none()
                || !page.screen.size().holds(Size::SMALLEST),
            "{:?} is cut off on a screen of {:?}",
            page.screen.cut_off(),
            page.screen.size()
        );
        let before = self.bytes.len();
        if before == 0 {
            self.bytes = SPARE.take();
        }
        page.unsent.add(page.screen.take_touched());
        let (renderer, damage) = (&mut page.renderer, page.unsent.take());
        if let Some(covered) = self.notices.cover(&page.screen) {
            renderer.recall(&mut page.screen);
            renderer.repair(&covered, damage, &mut self.bytes);
        } else {
            renderer.update(&mut page.screen, damage, &mut self.bytes);
        }
        page.sent_cursor = page.screen.cursor();
        self.bytes.len() - before
    }

    /// Empties [`Output::bytes`] once they have been sent, and gives up their room.
    pub(super) fn release_bytes(&mut self) {
        let mut spare = std::mem::take(&mut self.bytes);
        if spare.capacity() <= LARGEST_SPARE {
            spare.clear();
            SPARE.set(spare);
        }
    }

    /// Shows a message, when its turn comes, without disturbing what the caller is doing.
    pub(super) fn notice(&mut self, source: Source, message: &str, now: Instant) {
        self.notices.add(source, message, now);
        self.show_notices(now);
    }

    fn show_notices(&mut self, now: Instant) {
        if let Some(page) = &self.page {
            if self.notices.advance(&page.screen, now) {
                self.bytes.push(0x07);
            }
            return;
        }
        while let Some(notice) = self.notices.next_to_print() {
            self.bytes.push(0x07);
            let prompt = std::mem::take(&mut self.prompt);
            let lines = notice.lines(self.size.width.saturating_sub(1));
            self.print(&format!("\n{lines}\n"), Some(Color::Yellow.ink()));
            self.print(&prompt, None);
        }
    }

    /// Goes to scrolling text, below the last screen, with the terminal's own colours.
    pub(super) fn release(&mut self) {
        self.notices.interrupt(Instant::now());
        if let Some(page) = &mut self.page
            && self.notices.take_changed()
        {
            page.unsent = Damage::ALL;
        }
        self.frame();
        if let Some(mut page) = self.page.take() {
            page.renderer.recall(&mut page.screen);
            page.renderer.leave(&mut self.bytes);
        }
        self.pen.reset(&mut self.bytes);
    }

    pub(super) fn print(&mut self, text: &str, style: Option<Style>) {
        match style {
            None => self.release(),
            Some(style) => {
                if self.page.is_some() {
                    self.release();
                }
                let style = if self.look.has_color() {
                    style
                } else {
                    mono(style)
                };
                self.pen.set(style, self.look, &mut self.bytes);
            }
        }
        for ch in text.chars() {
            if ch == '\n' {
                self.bytes.extend_from_slice(b"\r\n");
                self.prompt.clear();
            } else {
                self.look.charset.encode(ch, &mut self.bytes);
                if self.prompt.len() < Size::MAX.width {
                    self.prompt.push(ch);
                }
            }
        }
    }

    pub(super) fn backspace(&mut self) {
        self.bytes.push(0x08);
        self.prompt.pop();
    }
}
