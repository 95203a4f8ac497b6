//! The full-screen frontend: the whole model on the caller's screen, with real timed input.

mod editor;
mod palette;
mod view;

use std::time::Duration;

use kit::{Ended, Event, Key, Line, Size, Style, Terminal};
use tokio::time::Instant;
use zmachine::Capabilities;

pub use palette::Palette;

use super::{Answer, Bounds, Frontend, HotKey, Prompt, basic_capabilities};
use crate::THEME;
use crate::model::{FrontendNeeds, Model};
use editor::Editor;
use view::{Overlay, Typing};

/// A long computation shows its progress this often. A short one is never seen half drawn.
const REDRAW: Duration = Duration::from_millis(100);
/// A prompt that leaves fewer cells than this has its input on the next line.
const LEAST_FIELD: usize = 6;
const LONGEST_ANSWER: usize = 250;

/// The player's choices for this frontend.
#[derive(Clone, Debug)]
pub struct Settings {
    /// For the bar under the story.
    pub title: String,
    pub palette: Palette,
    pub more: bool,
}

pub struct Full<'a> {
    term: &'a mut Terminal,
    model: Model,
    settings: Settings,
    bounds: Bounds,
    editor: Editor,
    /// When the story's timer last fell due.
    tick: Instant,
    drawn: Instant,
}

impl<'a> Full<'a> {
    pub fn new(
        term: &'a mut Terminal,
        model: Model,
        mut settings: Settings,
        bounds: Bounds,
    ) -> Self {
        if !term.look().has_color() {
            settings.palette = Palette::MONO;
        }
        term.whole_screen().clear();
        let now = Instant::now();
        Self {
            term,
            model,
            settings,
            bounds,
            editor: Editor::default(),
            tick: now,
            drawn: now,
        }
    }

    fn draw(&mut self, overlay: &Overlay) {
        self.fit();
        if std::mem::take(&mut self.model.bleeped) {
            self.term.beep();
        }
        let screen = self.term.whole_screen();
        view::story(screen, &self.model, &self.settings.palette, overlay);
        view::bar(screen, &self.settings.title, overlay);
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
                Some(key) => return Ok(key),
                None => {}
            }
        }
    }

    /// Shows `text` and `keys` in a panel until a key comes.
    async fn panel(&mut self, text: &str, keys: &str) -> Result<Key, Ended> {
        let mut lines = view::paragraph(text, self.term.size().width, Style::BOLD);
        lines.push(Line::default());
        lines.push(Line::marked(keys, Style::NORMAL, THEME.key));
        self.key(&Overlay::Panel(&lines, None)).await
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
    fn model(&mut self) -> &mut Model {
        &mut self.model
    }

    fn fit(&mut self) -> Capabilities {
        let (look, size) = (self.term.look(), self.term.size());
        let room = Size::new(size.width, size.height.saturating_sub(1));
        self.model.resize(self.bounds.or(room).within(room));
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
        if prompt.line.is_some() {
            self.model.make_room(LEAST_FIELD);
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
                Some(key) => {
                    if let Some(answer) = self.press(key, prompt) {
                        return Ok(answer);
                    }
                }
            }
        }
    }

    async fn ask(&mut self, lines: &[String], question: &str) -> Result<Option<String>, Ended> {
        let width = self.term.size().width;
        let wrapped = |line: &String| view::paragraph(line, width, Style::NORMAL);
        let mut lines: Vec<Line> = lines.iter().flat_map(wrapped).collect();
        lines.extend((!lines.is_empty()).then(Line::default));
        lines.extend(view::paragraph(question, width, Style::BOLD));
        let (mut editor, mut text) = (Editor::default(), String::new());
        loop {
            let typing = Typing {
                text: &text,
                cursor: editor.cursor(&text),
            };
            match self.key(&Overlay::Panel(&lines, Some(typing))).await? {
                Key::Enter => return Ok(Some(text)),
                key if key == Key::Esc || is_exit(key) => return Ok(None),
                key => editor.press(key, &mut text, LONGEST_ANSWER),
            }
        }
    }

    async fn yes_or_no(&mut self, question: &str, usual: bool) -> Result<bool, Ended> {
        let keys = if usual { "[{Y}/{n}]" } else { "[{y}/{N}]" };
        loop {
            match self.panel(question, keys).await?.upper() {
                Key::Char('Y') => return Ok(true),
                Key::Char('N') => return Ok(false),
                Key::Esc | Key::Enter => return Ok(usual),
                _ => {}
            }
        }
    }

    async fn tell(&mut self, message: &str) -> Result<(), Ended> {
        self.panel(message, "Press {Enter} to go on.").await?;
        Ok(())
    }

    async fn list_hot_keys(&mut self, keys: &[HotKey]) -> Result<Option<HotKey>, Ended> {
        let title = Line::new(Style::BOLD, &self.settings.title);
        let mut lines = vec![title, Line::default()];
        for key in keys.iter().filter(|&&key| key != HotKey::Help) {
            let (letter, purpose) = key.describe();
            lines.push(Line::new(THEME.key, format!("{letter}  ")).then(Style::NORMAL, purpose));
        }
        let key = self.key(&Overlay::Panel(&lines, None)).await?;
        Ok(match key.upper() {
            Key::Char(letter) => HotKey::from_letter(letter).filter(|key| keys.contains(key)),
            key => is_exit(key).then_some(HotKey::Exit),
        })
    }

    async fn finish(&mut self, linger: bool) -> Result<(), Ended> {
        if linger {
            return self.key(&Overlay::End).await.map(drop);
        }
        // The screen stays when the shell comes back, and the bar would only be in its way.
        let screen = self.term.whole_screen();
        screen.clear();
        view::story(screen, &self.model, &self.settings.palette, &Overlay::None);
        self.term.flush().await
    }
}
