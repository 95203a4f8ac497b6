//! The full-screen frontend: the whole model on the caller's screen, with real timed input.

mod editor;
mod foot;
mod look_back;
mod menu;
mod palette;
mod panel;
mod view;

use std::time::Duration;

use kit::{Ended, Event, Key, Size, Terminal};
use tokio::time::Instant;
use zmachine::Capabilities;

pub use palette::Palette;

use super::{Answer, Bounds, Frontend, HotKey, Prompt, basic_capabilities};
use crate::model::{FrontendNeeds, Model};
use editor::Editor;
use look_back::Paging;
use panel::Panel;
use view::{Overlay, Typing};

/// A long computation shows its progress this often. A short one is never seen half drawn.
const REDRAW: Duration = Duration::from_millis(100);
/// A prompt that leaves fewer cells than this has its input on the next line.
const LEAST_FIELD: usize = 6;
const LONGEST_ANSWER: usize = 250;
/// With margins, a story's screen is no wider than this: longer lines are hard to read.
const WIDEST: usize = 90;

/// The player's choices for this frontend.
#[derive(Clone, Debug)]
pub struct Settings {
    /// For the line under the story.
    pub title: String,
    pub palette: Palette,
    pub more: bool,
    pub margins: bool,
}

pub struct Full<'a> {
    term: &'a mut Terminal,
    model: Model,
    settings: Settings,
    bounds: Bounds,
    editor: Editor,
    /// The key that ended a look at the scrollback, which has yet to be acted on.
    held_key: Option<Key>,
    /// When the story's timer last fell due.
    tick: Instant,
    drawn: Instant,
}

impl<'a> Full<'a> {
    pub fn new(
        term: &'a mut Terminal,
        mut model: Model,
        mut settings: Settings,
        bounds: Bounds,
    ) -> Self {
        if !term.look().has_color() {
            settings.palette = Palette::MONO;
        }
        term.whole_screen().clear();
        model.keep_scrollback();
        let now = Instant::now();
        Self {
            term,
            model,
            settings,
            bounds,
            editor: Editor::default(),
            held_key: None,
            tick: now,
            drawn: now,
        }
    }

    fn draw(&mut self, overlay: &Overlay) {
        self.fit();
        if matches!(overlay, Overlay::Line(_)) {
            self.model.make_room(LEAST_FIELD);
        }
        if std::mem::take(&mut self.model.bleeped) {
            self.term.beep();
        }
        // A phone's keyboard must not come and go with the cursor, at every MORE.
        self.term.set_typing(kit::Typing::Text);
        let screen = self.term.whole_screen();
        view::page(screen, &self.model, &self.settings, overlay);
    }

    /// The size of the story's screen in the window as it is now, and the margin of its prose.
    fn layout(&self) -> (Size, u8) {
        let window = self.term.size();
        let room = Size::new(window.width, window.height.saturating_sub(1));
        let size = self.bounds.or(room).within(room);
        if !self.settings.margins || self.bounds.width.is_some() || self.model.has_own_layout() {
            return (size, 0);
        }
        let margin = match size.width {
            ..40 => 0,
            40..84 => 1,
            _ => 2,
        };
        (Size::new(size.width.min(WIDEST), size.height), margin)
    }

    fn overlay<'p>(&self, prompt: &'p Prompt) -> Overlay<'p> {
        let text = prompt.text();
        let cursor = self.editor.cursor(text);
        match prompt.line {
            Some(_) => Overlay::Line(Typing { text, cursor }),
            None => Overlay::Key,
        }
    }

    /// Shows `overlay` until a key comes, or `None` at the deadline.
    async fn wait(
        &mut self,
        overlay: &Overlay<'_>,
        deadline: Option<Instant>,
    ) -> Result<Option<Key>, Ended> {
        if let Some(key) = self.held_key.take() {
            return Ok(Some(key));
        }
        loop {
            self.draw(overlay);
            let event = self.term.next(deadline).await?;
            self.drawn = Instant::now();
            match event {
                Event::Key(key) => return Ok(Some(key)),
                Event::Deadline => return Ok(None),
                Event::Redraw => {}
            }
        }
    }

    async fn key(&mut self, overlay: &Overlay<'_>) -> Result<Key, Ended> {
        loop {
            match self.wait(overlay, None).await? {
                Some(Key::Ctrl('z')) => self.term.suspend().await?,
                // A swipe or the mouse wheel sends these, and must not answer a question.
                Some(Key::PageUp | Key::PageDown) if matches!(overlay, Overlay::Panel(_)) => {}
                Some(Key::PageDown) if matches!(overlay, Overlay::End) => {}
                Some(Key::PageUp) => drop(self.look_back(Paging::PageKeysOnly).await?),
                Some(key) => return Ok(key),
                None => {}
            }
        }
    }

    /// When a timed read falls due. A timer keeps its rate, but always leaves time for a key.
    fn deadline(&self, prompt: &Prompt) -> Option<Instant> {
        let interval = Duration::from_millis(100) * prompt.timeout?.into();
        let now = Instant::now();
        Some(match prompt.resumed {
            true => (self.tick + interval).max(now + interval / 2),
            false => now + interval,
        })
    }

    /// Takes one key towards `prompt`, and returns the answer if that completes it.
    fn press(&mut self, key: Key, prompt: &mut Prompt) -> Option<Answer> {
        if is_exit(key) {
            return Some(Answer::Hot(HotKey::Exit));
        }
        let Some(draft) = &mut prompt.line else {
            return story_key(key).map(Answer::Key);
        };
        if let Some(key) = story_key(key).filter(|&key| draft.is_ended_by(key)) {
            self.editor.remember(&draft.text);
            self.model.echo(&draft.echo(key));
            return Some(Answer::Key(key));
        }
        self.editor.press(key, &mut draft.text, draft.max_len);
        (key == Key::Esc).then_some(Answer::Hot(HotKey::Help))
    }
}

fn is_exit(key: Key) -> bool {
    matches!(key, Key::Ctrl('x' | 'c'))
}

fn story_key(key: Key) -> Option<zmachine::Key> {
    Some(match key {
        Key::Char(ch) => zmachine::Key::Char(ch),
        Key::Enter => zmachine::Key::Enter,
        Key::Backspace | Key::Delete => zmachine::Key::Backspace,
        Key::Esc => zmachine::Key::Escape,
        Key::Up => zmachine::Key::Up,
        Key::Down => zmachine::Key::Down,
        Key::Left => zmachine::Key::Left,
        Key::Right => zmachine::Key::Right,
        Key::F(number @ 1..=12) => zmachine::Key::Function(number),
        _ => return None,
    })
}

impl Frontend for Full<'_> {
    fn set_title(&mut self, title: String) {
        self.settings.title = title;
    }

    fn model(&mut self) -> &mut Model {
        &mut self.model
    }

    fn fit(&mut self) -> Capabilities {
        let (look, (size, margin)) = (self.term.look(), self.layout());
        self.model.resize(size, margin);
        let graphics_font = look.has_blocks();
        self.model.needs = FrontendNeeds {
            pages: self.settings.more,
            streams: false,
            graphics_font,
        };
        Capabilities {
            colour: self.settings.palette.shows_colours,
            styles: true,
            graphics_font,
            background: self.settings.palette.background_number(),
            ..basic_capabilities(self.model.size(), look.charset)
        }
    }

    async fn give_way(&mut self) -> Result<(), Ended> {
        if self.drawn.elapsed() >= REDRAW {
            self.draw(&Overlay::None);
            self.drawn = Instant::now();
        }
        self.term.flush().await
    }

    fn take_exit_key(&mut self) -> bool {
        self.term.skip_to_key(is_exit)
    }

    async fn pause(&mut self) -> Result<Option<HotKey>, Ended> {
        Ok(match self.key(&Overlay::More).await? {
            Key::Esc => Some(HotKey::Help),
            key if is_exit(key) => Some(HotKey::Exit),
            _ => {
                self.model.mark_read();
                None
            }
        })
    }

    async fn present(&mut self, prompt: &Prompt) -> Result<(), Ended> {
        self.draw(&self.overlay(prompt));
        self.term.flush().await
    }

    async fn read(&mut self, prompt: &mut Prompt) -> Result<Answer, Ended> {
        if !prompt.resumed {
            self.editor.begin();
        }
        let mut deadline = self.deadline(prompt);
        loop {
            match self.wait(&self.overlay(prompt), deadline).await? {
                None => {
                    self.tick = deadline.unwrap_or(self.tick);
                    return Ok(Answer::TimedOut);
                }
                Some(Key::Ctrl('z')) => {
                    let stopped = Instant::now();
                    self.term.suspend().await?;
                    self.tell("Paused.").await?;
                    deadline = deadline.map(|deadline| deadline + stopped.elapsed());
                }
                Some(Key::PageUp) => {
                    let stopped = Instant::now();
                    self.look_back(Paging::PageKeysOnly).await?;
                    deadline = deadline.map(|deadline| deadline + stopped.elapsed());
                }
                Some(key) => {
                    if let Some(answer) = self.press(key, prompt) {
                        return Ok(answer);
                    }
                }
            }
        }
    }

    async fn ask(&mut self, lines: &[String], question: &str) -> Result<Option<String>, Ended> {
        let (mut editor, mut text) = (Editor::default(), String::new());
        loop {
            let typing = Typing {
                text: &text,
                cursor: editor.cursor(&text),
            };
            let panel = Panel {
                remarks: lines,
                question,
                field: Some(typing),
                ..Panel::default()
            };
            match self.key(&Overlay::Panel(panel)).await? {
                Key::Enter => return Ok(Some(text)),
                key if key == Key::Esc || is_exit(key) => return Ok(None),
                key => editor.press(key, &mut text, LONGEST_ANSWER),
            }
        }
    }

    async fn yes_or_no(&mut self, question: &str, usual: bool) -> Result<bool, Ended> {
        let mut panel = Panel {
            question,
            choices: &[('Y', "Yes"), ('N', "No")],
            chosen: usize::from(!usual),
            ..Panel::default()
        };
        loop {
            match self.choose(&mut panel).await? {
                Key::Char('Y') => return Ok(true),
                Key::Char('N') => return Ok(false),
                Key::Esc => return Ok(usual),
                _ => {}
            }
        }
    }

    async fn tell(&mut self, message: &str) -> Result<(), Ended> {
        let panel = Panel {
            question: message,
            any_key: true,
            ..Panel::default()
        };
        self.key(&Overlay::Panel(panel)).await.map(drop)
    }

    async fn list_hot_keys(&mut self, keys: &[HotKey]) -> Result<Option<HotKey>, Ended> {
        // Boxed, so that a caller at a prompt does not carry room for it.
        Box::pin(self.menu(keys)).await
    }

    async fn finish(&mut self, linger: bool) -> Result<(), Ended> {
        if linger {
            return self.key(&Overlay::End).await.map(drop);
        }
        // The screen stays when the shell comes back, and the foot line would only be in its way.
        let screen = self.term.whole_screen();
        screen.clear();
        view::story(screen, &self.model, &self.settings, &Overlay::None);
        self.term.flush().await
    }
}
