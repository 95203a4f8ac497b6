//! Which key does what.

use kit::Key;
use serde::{Deserialize, Serialize};

use crate::rules::Action;

/// What a key asks for during a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Act(Action),
    Pause,
    Suspend,
    Quit,
}

/// What the characters of [`Keys`] do, in order, and their names on the screen.
pub const COMMANDS: [(Command, &str); 6] = [
    (Command::Act(Action::Left), "Left"),
    (Command::Act(Action::Right), "Right"),
    (Command::Act(Action::Rotate), "Rotate"),
    (Command::Act(Action::Drop), "Drop"),
    (Command::Pause, "Pause"),
    (Command::Quit, "Quit"),
];

/// A different character for each of the [`COMMANDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Keys(pub [char; COMMANDS.len()]);

impl Default for Keys {
    fn default() -> Self {
        Self([',', '/', '.', ' ', 's', 'q'])
    }
}

impl TryFrom<String> for Keys {
    type Error = String;

    /// Fewer than six characters rebind only the first commands.
    fn try_from(text: String) -> Result<Self, String> {
        let refusal = "give up to six printable keys: left, right, rotate, drop, pause, quit";
        rebind(Self::default().0, &text, COMMANDS.map(|it| it.1), refusal).map(Self)
    }
}

/// Replaces the first `keys` by the characters of `text`, if each then has just one of the `jobs`.
/// `refusal` is the error for too many characters, or for one that cannot be shown.
pub fn rebind<const COUNT: usize>(
    mut keys: [char; COUNT],
    text: &str,
    jobs: [&str; COUNT],
    refusal: &str,
) -> Result<[char; COUNT], String> {
    if text.chars().count() > keys.len() || !text.chars().all(text::is_narrow) {
        return Err(refusal.into());
    }
    for (key, ch) in keys.iter_mut().zip(text.chars()) {
        *key = ch;
    }
    for (second, key) in keys.iter().enumerate() {
        if let Some(first) = keys[..second].iter().position(|other| other == key) {
            let (first, second) = (jobs[first], jobs[second]);
            return Err(format!("'{key}' cannot be both {first} and {second}"));
        }
    }
    Ok(keys)
}

/// Which of `keys` a character is. The other letter case counts too, so that Caps Lock does not
/// lose a game.
pub fn position(keys: &[char], ch: char) -> Option<usize> {
    let exact = keys.iter().position(|&key| key == ch);
    exact.or_else(|| keys.iter().position(|key| key.eq_ignore_ascii_case(&ch)))
}

impl From<Keys> for String {
    fn from(keys: Keys) -> Self {
        keys.0.iter().collect()
    }
}

/// What the up or the down arrow does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrow {
    Rotate,
    Drop,
    Nothing,
}

impl Arrow {
    pub const ALL: [Self; 3] = [Self::Rotate, Self::Drop, Self::Nothing];
    pub const NAMES: [&str; 3] = ["Rotate", "Drop", "Nothing"];

    fn command(self) -> Option<Command> {
        match self {
            Self::Rotate => Some(Command::Act(Action::Rotate)),
            Self::Drop => Some(Command::Act(Action::Drop)),
            Self::Nothing => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    pub keys: Keys,
    pub up: Arrow,
    pub down: Arrow,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            keys: Keys::default(),
            up: Arrow::Rotate,
            down: Arrow::Drop,
        }
    }
}

impl Controls {
    pub fn command(&self, key: Key) -> Option<Command> {
        match key {
            Key::Left => Some(Command::Act(Action::Left)),
            Key::Right => Some(Command::Act(Action::Right)),
            Key::Up => self.up.command(),
            Key::Down => self.down.command(),
            Key::Char(ch) => self.typed(ch),
            Key::Esc => Some(Command::Pause),
            Key::Ctrl('z') => Some(Command::Suspend),
            Key::Ctrl('c') => Some(Command::Quit),
            _ => None,
        }
    }

    fn typed(&self, ch: char) -> Option<Command> {
        match position(&self.keys.0, ch) {
            Some(index) => Some(COMMANDS[index].0),
            None => matches!(ch, 'p' | 'P').then_some(Command::Pause),
        }
    }
}
