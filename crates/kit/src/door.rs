//! What a door is to the host.

use std::borrow::Cow;
use std::sync::Arc;

use async_trait::async_trait;
use chrono::NaiveDate;

use crate::badge::Badge;
use crate::matches::Contest;
use crate::replay::Opener;
use crate::{Crown, Ended, Host, Launch, Scoring, Setting, Setup, Terminal, Theme};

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
    /// Its further tables, each made by [`DoorInfo::mode`].
    pub modes: &'static [&'static DoorInfo],
    /// Whether it ever lets other callers watch.
    pub watchable: bool,
    /// How its games are played again, if it records them. See [`DoorInfo::opener`].
    pub replays: Option<Opener>,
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
            modes: &[],
            watchable: false,
            replays: None,
            merge: |_, _, _| Keep::Newer,
        }
    }

    /// A further table of a door, which is stored, ranked, crowned and shown like a door's own.
    /// `name` is the door's, a slash and the mode's, such as `tt/daily`. Scores are stored under
    /// it, so it never changes. The titles stand alone, so they name the door too.
    pub const fn mode(
        name: &'static str,
        title: &'static str,
        short_title: &'static str,
        theme: Theme,
        scoring: Scoring,
    ) -> Self {
        Self {
            name: Cow::Borrowed(name),
            title: Cow::Borrowed(title),
            short_title: Cow::Borrowed(short_title),
            blurb: Cow::Borrowed(""),
            key: None,
            theme,
            scoring,
            modes: &[],
            watchable: false,
            replays: None,
            merge: |_, _, _| Keep::Newer,
        }
    }

    /// The same mode, with games that its door's opener cannot play again.
    #[must_use]
    pub const fn with_replays(mut self, open: Opener) -> Self {
        self.replays = Some(open);
        self
    }

    /// How the games of the door's own table, or of one of its modes, are played again.
    pub fn opener(&self, mode: Option<&str>) -> Option<Opener> {
        self.table(mode)?.replays.or(self.replays)
    }

    /// `tt`, for both `tt` and `tt/daily`.
    pub fn door_name(&self) -> &str {
        split_table_name(&self.name).0
    }

    /// `daily` for `tt/daily`, and `None` for a door.
    pub fn mode_name(&self) -> Option<&str> {
        split_table_name(&self.name).1
    }

    /// The door's own table, and then its modes.
    pub fn tables(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.modes.iter().map(|mode| &**mode))
    }

    /// The table that a score or a query with this `mode` means.
    pub fn table(&self, mode: Option<&str>) -> Option<&Self> {
        match mode {
            None => Some(self),
            Some(_) => self.tables().find(|table| table.mode_name() == mode),
        }
    }

    /// The leaderboard of that day, if its leaderboards are days.
    pub fn leaderboard_on(&self, day: NaiveDate) -> Option<String> {
        (self.scoring.crown == Crown::MostDays).then(|| day.to_string())
    }
}

/// The door and the mode in a table's name, such as `tt/daily`.
pub fn split_table_name(name: &str) -> (&str, Option<&str>) {
    name.split_once('/')
        .map_or((name, None), |(door, mode)| (door, Some(mode)))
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
    pub badges: &'static [Badge],
    /// Makes the door from its settings and files. It cannot fail: it warns, and falls back.
    pub load: fn(&mut Setup) -> Arc<dyn Door>,
}

/// Cards, such as puzzles, from which the weekly event draws: never-used ones first, then
/// those used longest ago. A card is known by its text.
#[derive(Clone, Debug)]
pub struct Deck {
    pub cards: Arc<[String]>,
    /// How many the event draws. Higher slots are drawn when first asked for.
    pub per_week: usize,
    /// What two cards share if a player who has had one must not draw the other.
    pub identity: fn(card: &str) -> String,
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

    /// Its [`crate::matches::Dealer`], if callers can play together in it.
    fn matches(&self) -> Option<Arc<dyn Contest>> {
        None
    }

    fn deck(&self) -> Option<Deck> {
        None
    }
}
