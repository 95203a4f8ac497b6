//! What a player chooses before a game, and the page for it.

use std::path::Path;

use kit::widgets::{self, Choice, Field};
use kit::{Ended, Host, Terminal};
use serde::{Deserialize, Serialize};

use crate::DOOR;
use crate::library::Library;
use crate::rules::{HANDICAPS, LEVELS};
use crate::words::{Drill, Source};

const DRILL_WIDTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub level: i64,
    pub handicap: i64,
    pub beeps: bool,
    /// The name of one of the library's other lists. Anything else means the standard one.
    pub list: String,
    /// Characters to practise. If there are any, no list is used.
    pub drill: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: 1,
            handicap: 1,
            beeps: false,
            list: String::new(),
            drill: String::new(),
        }
    }
}

impl Options {
    /// What the player chose last time.
    pub async fn load(host: &dyn Host) -> Self {
        let mut options: Self = kit::load_options(host).await;
        options.level = options.level.clamp(*LEVELS.start(), *LEVELS.end());
        options.handicap = options.handicap.clamp(*HANDICAPS.start(), *HANDICAPS.end());
        options
    }

    /// The daily challenge is the same game for everyone.
    pub fn for_daily(&self) -> Self {
        Self {
            beeps: self.beeps,
            ..Self::default()
        }
    }

    pub fn source<'a>(&self, library: &'a Library) -> Source<'a> {
        match (Drill::new(&self.drill), library.position(&self.list)) {
            (Some(drill), _) => Source::Drill(drill),
            (None, Some(index)) => Source::List(&library.others[index].1),
            (None, None) => Source::List(&library.standard),
        }
    }

    /// Why a game with these options enters no leaderboard, if it does not.
    pub fn unranked(&self, library: &Library) -> Option<&'static str> {
        if Drill::new(&self.drill).is_some() {
            Some("A drill is not ranked.")
        } else if library.position(&self.list).is_some() {
            Some("Only the standard word list is ranked.")
        } else {
            (self.handicap > 1).then_some("A game with a handicap is not ranked.")
        }
    }

    /// Runs the options page, and remembers the result.
    pub async fn edit(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        library: &Library,
    ) -> Result<Choice, Ended> {
        let titles = library.others.iter().map(|(name, _)| title(name));
        let titles: Vec<String> = std::iter::once("Standard".into()).chain(titles).collect();
        let mut list = library.position(&self.list).map_or(0, |index| index + 1);
        let mut fields = [
            Field::number("Starting level", &mut self.level, LEVELS)
                .help("Higher is faster and scores more."),
            Field::number("Handicap", &mut self.handicap, HANDICAPS)
                .help("Words fall so many times slower. Above 1, the game is not ranked."),
            Field::pick("Word list", &mut list, &titles).help("Only the standard list is ranked."),
            Field::text("Drill", &mut self.drill, DRILL_WIDTH).help(
                "Keys to practise in place of a word list, such as asdfjkl; for the home row. \
                 Not ranked.",
            ),
            Field::toggle("Beeps", &mut self.beeps)
                .help("One for a wrong key, two for a finished word."),
        ];
        let choice = widgets::options(term, &DOOR.title, "Play", &mut fields).await?;
        let other = list.checked_sub(1).map(|index| &library.others[index].0);
        self.list = other.cloned().unwrap_or_default();
        kit::save_options(host, self).await;
        Ok(choice)
    }
}

/// A list's name as callers see it.
fn title(file: &str) -> String {
    let stem = Path::new(file).file_stem().unwrap_or_default();
    text::clean(&stem.to_string_lossy())
}
