//! What a door is to the host.

use std::io::{self, BufRead, Write};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::SystemTime;

use async_trait::async_trait;

use crate::{Ended, Host, Query, Scoring, Terminal, Theme};

/// All that the host knows of a door. Each door's crate has one, named `DOOR`.
#[derive(Debug)]
pub struct DoorInfo {
    /// As in commands, config and folders: `wheel`.
    pub name: &'static str,
    pub title: &'static str,
    /// For lists: at most 16 characters.
    pub short_title: &'static str,
    /// One line for the lobby, of at most 34 characters.
    pub blurb: &'static str,
    /// Its upper-case hot key in the lobby.
    pub key: char,
    pub theme: Theme,
    pub scoring: Scoring,
    /// Whether it ever lets other callers watch.
    pub watchable: bool,
    /// The default of the `top_scores` setting, which every door has.
    pub top_scores: usize,
    /// Its own keys under `[doors.NAME]`.
    pub settings: &'static [Setting],
    /// Built-in files that a sysop can write out and edit, by name.
    pub content: &'static [(&'static str, &'static [u8])],
    /// Makes the door from its settings and files. It cannot fail: it warns, and falls back.
    pub load: fn(&mut Setup) -> Arc<dyn Door>,
}

/// A whole-number setting. The host refuses a value outside the range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: &'static str,
    pub range: RangeInclusive<i64>,
    pub default: i64,
    /// One line for the config file.
    pub help: &'static str,
}

/// Something wrong in one of the door's files, which the sysop should fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// Its name in the door's folder.
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

/// What a door is loaded from.
pub struct Setup {
    /// The settings that the sysop gave.
    pub values: Vec<(&'static str, i64)>,
    pub folder: Arc<dyn Folder>,
    pub warnings: Vec<Warning>,
}

impl Setup {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        Self {
            values: Vec::new(),
            folder,
            warnings: Vec::new(),
        }
    }

    /// The sysop's value, or the default.
    pub fn value(&self, setting: &Setting) -> i64 {
        let given = self.values.iter().find(|(key, _)| *key == setting.key);
        given.map_or(setting.default, |&(_, value)| value)
    }

    pub fn warn(&mut self, file: &str, line: Option<usize>, message: impl Into<String>) {
        self.warnings.push(Warning {
            file: file.to_owned(),
            line,
            message: message.into(),
        });
    }
}

/// A file in a door's folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileInfo {
    pub name: String,
    pub bytes: u64,
    pub modified: SystemTime,
}

/// The door's own folder under the home. These calls block: during a call, make them
/// through `tokio::task::spawn_blocking`.
pub trait Folder: Send + Sync {
    /// Its files and links to files, by name. A missing folder is empty.
    fn list(&self) -> Vec<FileInfo>;

    /// Reads a file that [`Folder::list`] named. One over `limit` bytes is an error.
    fn read(&self, name: &str, limit: u64) -> io::Result<Vec<u8>>;
}

/// Cards, such as puzzles, from which the weekly event draws: never-used ones first, then
/// those used longest ago. A card is known by its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck {
    pub cards: Arc<[String]>,
    /// How many the event draws. Higher slots are drawn when first asked for.
    pub per_week: usize,
}

/// A loaded door, shared by all its callers.
#[async_trait]
pub trait Door: Send + Sync {
    /// One visit, from the title page until the caller leaves.
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended>;

    /// Reads the words after `doorsrv play NAME`. `piped` says that standard input or output
    /// is not a terminal. The error is shown as it is.
    fn launch(self: Arc<Self>, args: &[String], piped: bool) -> Result<Launch, String>;

    fn deck(&self) -> Option<Deck> {
        None
    }
}

/// What `doorsrv play` should do.
pub enum Launch {
    /// Print this, such as the help, and succeed.
    Print(String),
    /// Print a table of scores.
    Scores(Query),
    /// Play in this terminal.
    Play(Box<dyn LocalGame>),
    /// Run on standard input and output as they are, with no database.
    Filter(Filter),
}

/// A blocking run over two streams. The error is shown as it is.
pub type Filter = Box<dyn FnOnce(&mut dyn BufRead, &mut dyn Write) -> Result<(), String>>;

/// A door with the options from its command line.
#[async_trait]
pub trait LocalGame: Send {
    async fn play(self: Box<Self>, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended>;
}
