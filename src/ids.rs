//! The names by which every layer knows a node, a caller and a player.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A node's number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(NonZeroU16);

impl NodeId {
    pub fn new(number: impl TryInto<u16>) -> Option<Self> {
        NonZeroU16::new(number.try_into().ok()?).map(Self)
    }

    pub fn get(self) -> u16 {
        self.0.get()
    }

    pub fn index(self) -> usize {
        usize::from(self.get() - 1)
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for NodeId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .map(Self)
            .map_err(|_| "a node is a number from 1 to 65535")
    }
}

/// Who is on a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    LoggingIn,
    Guest,
    Player(Player),
}

impl Who {
    pub fn name(&self) -> &str {
        match self {
            Self::LoggingIn => "(logging in)",
            Self::Guest => "Guest",
            Self::Player(player) => &player.name,
        }
    }

    pub fn player(&self) -> Option<&Player> {
        match self {
            Self::Player(player) => Some(player),
            _ => None,
        }
    }

    /// The player's [`Origin::tag`].
    pub fn tag(&self, board_has_bbs: bool) -> Option<String> {
        self.player()?.origin.tag(board_has_bbs)
    }
}

/// How a caller came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Telnet,
    Rlogin,
    Ssh,
    Web,
    /// `doorsrv door`.
    Door,
    /// `doorsrv play`.
    Play,
}

impl fmt::Display for Via {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub i64);

/// Someone whose scores and saved games are kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
    pub origin: Origin,
}

/// Whoever says a line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Speaker {
    Player(Player),
    /// Known only for one call, by its node and the number that tells it from others there.
    Guest {
        node: NodeId,
        serial: u32,
    },
    /// At the console.
    Sysop,
}

impl Speaker {
    pub fn player(&self) -> Option<PlayerId> {
        match self {
            Self::Player(player) => Some(player.id),
            _ => None,
        }
    }
}

/// A player is the same under any name.
impl PartialEq for Speaker {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Player(one), Self::Player(other)) => one.id == other.id,
            (Self::Guest { serial: one, .. }, Self::Guest { serial: other, .. }) => one == other,
            (Self::Sysop, Self::Sysop) => true,
            _ => false,
        }
    }
}

impl Eq for Speaker {}

/// A player as other callers see them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Person {
    pub id: PlayerId,
    pub name: String,
    /// See [`Origin::tag`].
    pub tag: Option<String>,
}

impl Person {
    /// The name and its tag in at most `width` characters.
    pub fn who(&self, width: usize) -> String {
        kit::tagged(&self.name, self.tag.as_deref(), width)
    }
}

/// Who vouches for a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Origin {
    /// A handle and password here.
    Account,
    /// The BBS whose drop files we read.
    Bbs,
    /// An RLogin board, by its tag.
    Remote(String),
    /// A user of this machine, in `doorsrv play`.
    Play,
}

impl Origin {
    /// What is shown after a name. The BBS's own callers have no tag, so where it has any,
    /// accounts get one: no handle can then pass for theirs, however it is spelled.
    pub fn tag(&self, board_has_bbs: bool) -> Option<String> {
        match self {
            Self::Account => board_has_bbs.then(|| "direct".to_owned()),
            Self::Bbs => None,
            Self::Remote(tag) => Some(tag.clone()),
            Self::Play => Some("console".to_owned()),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Account => f.write_str("account"),
            Self::Bbs => f.write_str("bbs"),
            Self::Remote(tag) => write!(f, "rlogin:{tag}"),
            Self::Play => f.write_str("play"),
        }
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':') {
            None if text == "account" => Ok(Self::Account),
            None if text == "bbs" => Ok(Self::Bbs),
            None if text == "play" => Ok(Self::Play),
            Some(("rlogin", tag)) => Ok(Self::Remote(tag.to_ascii_uppercase())),
            _ => Err("an origin is account, bbs, play or rlogin:TAG".into()),
        }
    }
}

impl From<Origin> for String {
    fn from(origin: Origin) -> Self {
        origin.to_string()
    }
}

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
