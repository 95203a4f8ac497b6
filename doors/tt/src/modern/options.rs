//! The keys and the ghost of the modern games, and the page on which a player chooses them.

use kit::widgets::{self, Choice, Field};
use kit::{Change, Ended, Format, Host, Key, Terminal};
use serde::{Deserialize, Serialize};

use super::rules::Action;
use crate::controls::{position, rebind};

/// They are apart from the classic's options, which an older release would write without them.
const STORED_AS: &str = "modern/options";
const FORMAT: Format = Format(1);

/// What a key asks for during a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Act(Action),
    Pause,
    Suspend,
    Quit,
}

/// What the characters of [`Keys`] do, in order, and their names on the screen.
pub const COMMANDS: [(Command, &str); 9] = [
    (Command::Act(Action::Left), "Left"),
    (Command::Act(Action::Right), "Right"),
    (Command::Act(Action::Clockwise), "Turn"),
    (Command::Act(Action::Anticlockwise), "CCW"),
    (Command::Act(Action::SoftDrop), "Soft"),
    (Command::Act(Action::HardDrop), "Drop"),
    (Command::Act(Action::Hold), "Hold"),
    (Command::Pause, "Pause"),
    (Command::Quit, "Quit"),
];

/// A different character for each of the [`COMMANDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keys(pub [char; COMMANDS.len()]);

impl Default for Keys {
    fn default() -> Self {
        Self([',', '/', 'x', 'z', '.', ' ', 'c', 'p', 'q'])
    }
}

impl TryFrom<String> for Keys {
    type Error = String;

    /// Fewer than nine characters rebind only the first commands.
    fn try_from(text: String) -> Result<Self, String> {
        let refusal = "give up to nine printable keys: \
                       left, right, turn, turn back, soft drop, drop, hold, pause, quit";
        rebind(Self::default().0, &text, COMMANDS.map(|it| it.1), refusal).map(Self)
    }
}

impl From<Keys> for String {
    fn from(keys: Keys) -> Self {
        keys.0.iter().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub keys: Keys,
    pub ghost: bool,
    /// Whether a soft drop goes all the way down.
    pub sinks: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            keys: Keys::default(),
            ghost: true,
            sinks: false,
        }
    }
}

impl Options {
    /// What the player chose last time.
    pub async fn load(host: &dyn Host) -> Self {
        let stored = host.load(STORED_AS).await.ok().flatten();
        (FORMAT.read_json(&stored.unwrap_or_default())).unwrap_or_default()
    }

    /// The keys that cannot be rebound are those of a phone's pad.
    pub fn command(&self, key: Key) -> Option<Command> {
        let command = match key {
            Key::Left => Command::Act(Action::Left),
            Key::Right => Command::Act(Action::Right),
            Key::Up => Command::Act(Action::Clockwise),
            Key::Tab => Command::Act(Action::Anticlockwise),
            Key::Down => Command::Act(Action::SoftDrop),
            Key::Enter => Command::Act(Action::Hold),
            Key::Char(ch) => match position(&self.keys.0, ch) {
                Some(index) => COMMANDS[index].0,
                None if ch == ' ' => Command::Act(Action::HardDrop),
                None => return None,
            },
            Key::Esc => Command::Pause,
            Key::Ctrl('z') => Command::Suspend,
            Key::Ctrl('c') => Command::Quit,
            _ => return None,
        };
        Some(match command {
            Command::Act(Action::SoftDrop) if self.sinks => Command::Act(Action::Sink),
            other => other,
        })
    }

    /// Runs the options page until the keys on it make sense, and remembers the result.
    pub async fn edit(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
        loop {
            let mut keys = String::from(self.keys);
            let choice = self.page(term, &mut keys).await?;
            match Keys::try_from(keys) {
                Ok(keys) => {
                    self.keys = keys;
                    // Failing to remember them is no reason to stop a game.
                    let change = Change::default().put(STORED_AS, FORMAT.to_json(self));
                    host.commit(change).await.ok();
                    return Ok(choice);
                }
                Err(why) => {
                    let text = format!("The keys stay as they were: {why}.");
                    widgets::message(term, &text).await?;
                }
            }
        }
    }

    async fn page(&mut self, term: &mut Terminal, keys: &mut String) -> Result<Choice, Ended> {
        let mut sinks = usize::from(self.sinks);
        let mut fields = [
            Field::toggle("Ghost", &mut self.ghost).help("Marks where the piece would land."),
            Field::pick("Soft drop", &mut sinks, &["One row", "All the way"])
                .help("Neither locks the piece, so it can still slide and spin."),
            Field::text("Keys", keys, COMMANDS.len()).help(
                "Left, right, turn, turn back, soft drop, drop, hold, pause, quit. \
                 They serve in battles too.",
            ),
        ];
        let choice = widgets::options(term, "tt: Modern options", "Play", &mut fields).await?;
        self.sinks = sinks == 1;
        Ok(choice)
    }
}
