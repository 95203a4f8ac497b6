//! The two ways of showing a story and taking its input: [`Full`] and [`Dumb`].

pub mod dumb;
pub mod full;

use kit::{Charset, Ended, Size};
use zmachine::{Capabilities, Key, KeyRequest, LineRequest};

pub use dumb::Dumb;
pub use full::Full;

use crate::model::Model;

/// Shows a [`Model`], which it owns, and talks to the player.
pub trait Frontend {
    fn model(&mut self) -> &mut Model;

    /// Fits the model to the terminal as it is now, and says what the story may use.
    fn fit(&mut self) -> Capabilities;

    /// Sends output and lets other callers run, between two slices of the machine's work.
    async fn give_way(&mut self) -> Result<(), Ended>;

    /// Says whether the exit key is among those typed ahead, and if so uses them up.
    fn take_exit_key(&mut self) -> bool;

    /// Deals with the reason that the model paused the machine. The player may press a hot key.
    async fn pause(&mut self) -> Result<Option<HotKey>, Ended>;

    /// Shows `prompt` early, because something slow comes before it is read.
    async fn present(&mut self, prompt: &Prompt) -> Result<(), Ended>;

    /// Waits for an answer, and echoes it.
    async fn read(&mut self, prompt: &mut Prompt) -> Result<Answer, Ended>;

    /// Shows `lines` and asks for a line of text. `None` if the player backs out.
    async fn ask(&mut self, lines: &[String], question: &str) -> Result<Option<String>, Ended>;

    async fn confirm(&mut self, question: &str) -> Result<bool, Ended> {
        self.yes_or_no(question, false).await
    }

    /// Enter, or backing out, gives the `usual` answer.
    async fn yes_or_no(&mut self, question: &str, usual: bool) -> Result<bool, Ended>;

    /// Replaces the story's name, where that stays on the screen.
    fn set_title(&mut self, _title: String) {}

    async fn tell(&mut self, message: &str) -> Result<(), Ended>;

    /// Lists the hot keys. A frontend may let the player pick one from the list.
    async fn list_hot_keys(&mut self, keys: &[HotKey]) -> Result<Option<HotKey>, Ended>;

    /// Shows the story's last words. With `linger`, something else is about to replace them.
    async fn finish(&mut self, linger: bool) -> Result<(), Ended>;
}

/// The input that the story is waiting for.
#[derive(Clone, Debug)]
pub struct Prompt {
    /// `None` if it wants one key.
    pub line: Option<TypedLine>,
    /// In tenths of a second.
    pub timeout: Option<u16>,
    /// Whether this read was open before, and has only been interrupted.
    pub resumed: bool,
}

/// A line that is being typed.
#[derive(Clone, Debug)]
pub struct TypedLine {
    pub text: String,
    pub max_len: usize,
    pub terminators: Vec<Key>,
}

impl TypedLine {
    pub fn is_ended_by(&self, key: Key) -> bool {
        key == Key::Enter || self.terminators.contains(&key)
    }

    /// What ending it with `key` adds to the screen.
    pub fn echo(&self, key: Key) -> String {
        format!("{}{}", self.text, if key == Key::Enter { "\n" } else { "" })
    }

    /// Takes a key as a teletype would: at the end, and only if there is room.
    pub fn type_key(&mut self, key: Key) {
        match key {
            Key::Char(ch) if self.text.chars().count() < self.max_len => self.text.push(ch),
            Key::Backspace => drop(self.text.pop()),
            _ => {}
        }
    }
}

impl Prompt {
    /// The line so far.
    pub fn text(&self) -> &str {
        self.line.as_ref().map_or("", |typed| &typed.text)
    }
}

impl From<LineRequest> for Prompt {
    fn from(request: LineRequest) -> Self {
        let typed = TypedLine {
            text: request.text,
            max_len: request.max_len,
            terminators: request.terminators,
        };
        Self {
            line: Some(typed),
            timeout: request.timeout,
            resumed: request.resumed,
        }
    }
}

impl From<KeyRequest> for Prompt {
    fn from(KeyRequest { resumed, timeout }: KeyRequest) -> Self {
        Self {
            line: None,
            timeout,
            resumed,
        }
    }
}

/// What ended a wait for input. The text of a line is in its [`Prompt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The key that was wanted, or the one that ended the line.
    Key(Key),
    TimedOut,
    Hot(HotKey),
}

/// Something that the player wants of the interpreter, not of the story.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HotKey {
    Undo,
    NewGame,
    Seed,
    Debug,
    Record,
    Playback,
    Help,
    Exit,
    Save,
    Restore,
}

impl HotKey {
    /// Those that can be typed after a backslash. The others are only on the menu.
    pub const TYPED: [Self; 8] = [
        Self::Undo,
        Self::NewGame,
        Self::Seed,
        Self::Debug,
        Self::Record,
        Self::Playback,
        Self::Help,
        Self::Exit,
    ];

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::TYPED
            .into_iter()
            .find(|key| key.describe().0 == letter)
    }

    /// Its letter, and what it does.
    pub fn describe(self) -> (char, &'static str) {
        match self {
            Self::Undo => ('U', "Undo one turn"),
            Self::NewGame => ('N', "New game"),
            Self::Seed => ('S', "Seed the random numbers"),
            Self::Debug => ('D', "Debugging options"),
            Self::Record => ('R', "Record input, or stop recording"),
            Self::Playback => ('P', "Play back input"),
            Self::Help => ('H', "Help: this list"),
            Self::Exit => ('X', "Exit the story"),
            Self::Save => ('V', "Save"),
            Self::Restore => ('L', "Restore"),
        }
    }
}

/// The player's limits on the size of the story's screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub width: Option<usize>,
    pub height: Option<usize>,
}

impl Bounds {
    /// The size asked for, with `natural` for what was left open.
    fn or(self, natural: Size) -> Size {
        Size {
            width: self.width.unwrap_or(natural.width),
            height: self.height.unwrap_or(natural.height),
        }
    }
}

/// What any frontend offers on a screen of this size.
fn basic_capabilities(size: Size, charset: Charset) -> Capabilities {
    let is_unicode = charset == Charset::Utf8;
    Capabilities {
        columns: size.width as u16,
        rows: size.height as u16,
        highest_char: if is_unicode { '\u{ffff}' } else { '\u{ff}' },
        ..Capabilities::default()
    }
}
