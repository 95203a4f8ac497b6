//! The dumb frontend: the screen as a plain stream of lines, and input a line at a time.
//!
//! It serves printing terminals, screen readers and scripts. The story's clock stands still
//! while a line is typed, and catches up when it is entered.

mod console;
mod lines;
mod settings;
mod typed;

use std::collections::VecDeque;

use kit::Ended;
use tokio::time::Instant;
use zmachine::{Capabilities, Key};

pub use console::{Console, Pipe};
pub use settings::Settings;

use super::{Answer, Bounds, Frontend, HotKey, Prompt, basic_capabilities};
use crate::model::{FrontendNeeds, Hold, Model};
use lines::{FollowedBy, Lines};
use typed::{Typed, Wait};

const HELP: &str = include_str!("../../../content/dumb-help.txt");
/// The clock is never more than an hour ahead, which bounds the timer calls of one input.
const MOST_AHEAD: u32 = 36_000;

pub struct Dumb<C> {
    console: C,
    model: Model,
    settings: Settings,
    bounds: Bounds,
    /// What was entered and has not been delivered. An empty line is an Enter here.
    entered: VecDeque<Answer>,
    /// Whether `entered` was typed for a one-key read, in which case a line read discards it.
    entered_for_key: bool,
    /// Tenths of a second that have passed and that the story has yet to be told of.
    ahead: u32,
    /// Whether the last answer was a time-out.
    timed_out: bool,
    /// Whether the last thing printed was text that goes on.
    continuing: bool,
}

/// A line that is for the story or its clock.
enum Input {
    Keys(Vec<Answer>),
    Discard,
    Wait(Wait),
}

impl<C: Console> Dumb<C> {
    pub fn new(console: C, model: Model, settings: Settings, bounds: Bounds) -> Self {
        Self {
            console,
            model,
            settings,
            bounds,
            entered: VecDeque::new(),
            entered_for_key: false,
            ahead: 0,
            timed_out: false,
            continuing: false,
        }
    }

    fn lines(&self) -> Lines<'_> {
        Lines {
            model: &self.model,
            settings: &self.settings,
        }
    }

    fn show(&mut self, followed_by: FollowedBy) {
        let new_rows = self.lines().new_rows(followed_by, self.continuing);
        if std::mem::take(&mut self.model.bleeped) {
            let is_visual = self.settings.visual_bell;
            let bell = if is_visual { "[BEEP]\n" } else { "\x07" };
            self.console.write(bell);
        }
        self.console.write(&new_rows);
        self.model.mark_shown();
        self.continuing =
            followed_by == FollowedBy::Text && (self.continuing || !new_rows.is_empty());
    }

    /// Prints the interpreter's own `text`, after any story text that is still unshown.
    fn print_own_text(&mut self, text: &str) {
        self.show(FollowedBy::Text);
        self.continuing = false;
        self.write_wrapped(text);
    }

    fn say(&mut self, text: &str) {
        self.write_wrapped(&format!("{}\n", text.trim_end()));
    }

    fn write_wrapped(&mut self, text: &str) {
        let text = self.console.wrapped(text);
        self.console.write(&text);
    }

    /// Prompts until a line comes that is not one of the commands that the frontend answers itself.
    async fn input(&mut self, prompt: impl Fn(&Self) -> String) -> Result<Input, Ended> {
        loop {
            let prompt = prompt(self);
            self.console.write(&prompt);
            self.console.flush().await?;
            let line = self.console.read_line().await?;
            let unknown = |what, name: &str| {
                format!("Unknown {what} \\{}. \\help lists them.", text::clean(name))
            };
            let reply = match typed::parse(&line) {
                Typed::Keys(keys) => return Ok(Input::Keys(keys)),
                Typed::Discard => return Ok(Input::Discard),
                Typed::Wait(wait) => return Ok(Input::Wait(wait)),
                Typed::Help => HELP.to_owned(),
                Typed::ShowSettings => self.settings.summary(),
                Typed::ShowScreen => {
                    let screen = self.lines().screen(0);
                    self.console.write(&screen);
                    continue;
                }
                Typed::Setting(command) => {
                    let confirmation = self.settings.apply(command);
                    confirmation.unwrap_or_else(|| unknown("command", command))
                }
                Typed::BadEscape(escape) => unknown("escape", &escape),
            };
            self.say(&reply);
        }
    }

    /// Reads a line that is not for the story, so has no clock.
    async fn own_input(&mut self, prompt: &str) -> Result<Vec<Answer>, Ended> {
        let prompt = self.console.wrapped(prompt);
        loop {
            if let Input::Keys(keys) = self.input(|_| prompt.clone()).await? {
                return Ok(keys);
            }
        }
    }

    /// Prompts for the story and reads one line, which either fills `entered` or moves the clock.
    async fn enter(&mut self, prompt: &mut Prompt) -> Result<(), Ended> {
        let began = Instant::now();
        let (kind, text) = (line_type(prompt), prompt.text());
        let shown = |frontend: &Self| frontend.lines().prompt(kind) + text;
        let input = self.input(shown).await?;
        let real_time = (began.elapsed().as_secs_f64() * 10.0 * self.settings.speed) as u32;
        let passed = match input {
            Input::Keys(keys) => {
                self.entered = keys.into();
                if self.entered.is_empty() {
                    self.entered.push_back(Answer::Key(Key::Enter));
                }
                self.entered_for_key = prompt.line.is_none();
                real_time
            }
            Input::Discard => {
                prompt.line.iter_mut().for_each(|draft| draft.text.clear());
                real_time
            }
            Input::Wait(Wait::Tenths(tenths)) => tenths,
            Input::Wait(Wait::RealTime) => real_time,
            Input::Wait(Wait::UntilTimeout) => {
                self.ahead = prompt.timeout.map_or(0, u32::from);
                return Ok(());
            }
        };
        if prompt.timeout.is_some() {
            self.ahead = self.ahead.saturating_add(passed).min(MOST_AHEAD);
        }
        Ok(())
    }

    /// Gives the story as much of what was entered as `prompt` takes.
    fn deliver(&mut self, prompt: &mut Prompt) -> Option<Answer> {
        let mut answer = self.entered.pop_front()?;
        self.ahead = 0;
        let Some(draft) = &mut prompt.line else {
            return Some(answer);
        };
        while let Answer::Key(key) = answer {
            if draft.is_ended_by(key) {
                self.model.echo(&draft.echo(key));
                // The terminal has echoed it already.
                self.model.mark_shown();
                break;
            }
            draft.type_key(key);
            answer = self.entered.pop_front().unwrap_or(Answer::Key(Key::Enter));
        }
        Some(answer)
    }
}

fn line_type(prompt: &Prompt) -> char {
    let [untimed, timed] = match &prompt.line {
        None => [')', 't'],
        Some(draft) if draft.text.is_empty() => ['>', 'T'],
        Some(_) => ['}', 'D'],
    };
    if prompt.timeout.is_some() {
        timed
    } else {
        untimed
    }
}

impl<C: Console> Frontend for Dumb<C> {
    fn model(&mut self) -> &mut Model {
        &mut self.model
    }

    fn fit(&mut self) -> Capabilities {
        self.model.resize(self.bounds.or(self.console.size()), 0);
        let size = self.model.size();
        let pages = self.settings.more && size.height < crate::model::LARGEST.height;
        self.model.needs = FrontendNeeds {
            pages,
            streams: true,
            graphics_font: false,
        };
        basic_capabilities(size, self.console.charset())
    }

    async fn give_way(&mut self) -> Result<(), Ended> {
        self.console.flush().await
    }

    fn take_exit_key(&mut self) -> bool {
        self.console.take_exit_key()
    }

    async fn pause(&mut self) -> Result<Option<HotKey>, Ended> {
        self.show(FollowedBy::Text);
        if self.model.hold == Hold::More {
            if let [Answer::Hot(key), ..] = self.own_input("***MORE***").await?[..] {
                return Ok(Some(key));
            }
            self.model.mark_read();
        }
        self.console.flush().await.map(|()| None)
    }

    /// Printing now would show a prompt for input that may time out at once.
    async fn present(&mut self, _prompt: &Prompt) -> Result<(), Ended> {
        Ok(())
    }

    async fn read(&mut self, prompt: &mut Prompt) -> Result<Answer, Ended> {
        let aborted = std::mem::take(&mut self.timed_out) && !prompt.resumed;
        if aborted || (self.entered_for_key && prompt.line.is_some()) {
            self.entered.clear();
        }
        if prompt.timeout.is_none() {
            self.ahead = 0;
        }
        let mut shown = false;
        loop {
            let due = prompt.timeout.map(u32::from);
            if let Some(rest) = due.and_then(|due| self.ahead.checked_sub(due)) {
                (self.ahead, self.timed_out) = (rest, true);
                return Ok(Answer::TimedOut);
            }
            // What a timer printed comes before the line that was waiting for it.
            if prompt.line.is_some() && !shown && !self.entered.is_empty() {
                self.show(FollowedBy::Prompt);
            }
            if let Some(answer) = self.deliver(prompt) {
                return Ok(answer);
            }
            if !std::mem::replace(&mut shown, true) {
                self.show(FollowedBy::Prompt);
            }
            self.enter(prompt).await?;
        }
    }

    async fn ask(&mut self, lines: &[String], question: &str) -> Result<Option<String>, Ended> {
        let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
        self.print_own_text(&lines);
        let mut text = String::new();
        for key in self.own_input(&format!("{question} ")).await? {
            match key {
                Answer::Key(Key::Char(ch)) => text.push(ch),
                Answer::Key(Key::Backspace) => drop(text.pop()),
                Answer::Key(Key::Enter) => break,
                _ => return Ok(None),
            }
        }
        Ok(Some(text))
    }

    async fn yes_or_no(&mut self, question: &str, usual: bool) -> Result<bool, Ended> {
        let keys = if usual { "[Y/n]" } else { "(y/n)" };
        let answer = self.ask(&[], &format!("{question} {keys}")).await?;
        match answer.and_then(|answer| answer.trim_start().chars().next()) {
            Some('y' | 'Y') => Ok(true),
            Some('n' | 'N') => Ok(false),
            _ => Ok(usual),
        }
    }

    async fn tell(&mut self, message: &str) -> Result<(), Ended> {
        self.print_own_text(&(textwrap::fill(message, self.model.size().width) + "\n"));
        self.console.flush().await
    }

    async fn list_hot_keys(&mut self, keys: &[HotKey]) -> Result<Option<HotKey>, Ended> {
        self.print_own_text("Hot keys:\n");
        let typed = keys.iter().filter(|key| HotKey::TYPED.contains(key));
        for (letter, purpose) in typed.map(|key| key.describe()) {
            self.say(&format!("  \\{letter}  {purpose}"));
        }
        Ok(None)
    }

    async fn finish(&mut self, linger: bool) -> Result<(), Ended> {
        self.show(FollowedBy::Text);
        if linger {
            self.own_input("\nThe story has ended. Press Enter. ")
                .await?;
        }
        self.console.flush().await
    }
}
