//! What a door is to the host.

use std::borrow::Cow;
use std::sync::Arc;

use async_trait::async_trait;

use crate::{Ended, Host, Launch, Scoring, Setting, Setup, Terminal, Theme};

/// How any door is named, shown and ranked. Each built-in door's crate has one, called `DOOR`.
#[derive(Clone, Debug)]
pub struct DoorInfo {
    /// As in commands, config and folders: `wheel`.
    pub name: Cow<'static, str>,
    pub title: Cow<'static, str>,
    /// For lists, which have room for 16 characters.
    pub short_title: Cow<'static, str>,
    /// One line for the lobby, which has room for 34 characters.
    pub blurb: Cow<'static, str>,
    /// Its upper-case hot key in the lobby. Without one, it is given a spare one for good.
    pub key: Option<char>,
    pub theme: Theme,
    pub scoring: Scoring,
    /// Whether it ever lets other callers watch.
    pub watchable: bool,
    /// Chooses between the values that two players have stored under one key, when the sysop
    /// merges them.
    pub merge: fn(key: &str, older: &[u8], newer: &[u8]) -> Keep,
}

impl DoorInfo {
    /// A door that has no art or figures of its own.
    pub fn plain(name: &str, title: &str, blurb: String) -> Self {
        Self {
            name: name.to_owned().into(),
            title: title.to_owned().into(),
            short_title: title.to_owned().into(),
            blurb: blurb.into(),
            key: None,
            theme: Theme::BOARD,
            scoring: Scoring::BEST,
            watchable: false,
            merge: |_, _, _| Keep::Newer,
        }
    }
}

/// Which of two stored values stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Older,
    Newer,
}

/// How the host makes a built-in door. Each door's crate has one, called `BUILT_IN`.
#[derive(Debug)]
pub struct BuiltIn {
    pub info: &'static DoorInfo,
    /// The default of the `top_scores` setting, which every ranked door has.
    pub top_scores: usize,
    /// Its own keys under `[doors.NAME]`.
    pub settings: &'static [Setting],
    /// Built-in files that a sysop can write out and edit, by name.
    pub content: &'static [(&'static str, &'static [u8])],
    /// Makes the door from its settings and files. It cannot fail: it warns, and falls back.
    pub load: fn(&mut Setup) -> Arc<dyn Door>,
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

    /// What waits for the player today, in a short sentence for the board's greeting.
    async fn reminder(&self, _host: &dyn Host) -> Option<String> {
        None
    }

    fn deck(&self) -> Option<Deck> {
        None
    }
}
