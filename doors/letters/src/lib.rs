//! Letter Invaders: type the falling words before they land.

mod badges;
#[cfg(feature = "bot")]
pub mod bot;
mod entries;
mod flags;
mod library;
mod options;
mod play;
mod race;
mod replay;
mod rules;
mod view;
mod words;

use std::borrow::Cow::Borrowed;
use std::sync::Arc;

use kit::matches::{self, Contest};
use kit::widgets::arcade;
use kit::{
    BuiltIn, Color, Door, DoorInfo, Ended, Host, Keep, Launch, Scoring, Terminal, Theme,
    async_trait,
};

use library::Library;

const THEME: Theme = Theme::new(Color::Magenta, Color::Yellow);
const DETAILS: &[&str] = &["Level", "Words", "WPM"];

/// How this door is named, shown and ranked.
pub static DOOR: DoorInfo = DoorInfo {
    name: Borrowed("letters"),
    title: Borrowed("Letter Invaders"),
    short_title: Borrowed("Letter Invaders"),
    blurb: Borrowed("Type the words before they land"),
    key: Some('L'),
    theme: THEME,
    scoring: Scoring {
        details: DETAILS,
        ..Scoring::BEST
    },
    modes: &[&DAILY, &race::TABLE],
    watchable: true,
    replays: Some(replay::open),
    merge: |_, _, _| Keep::Newer,
};

static DAILY: DoorInfo = DoorInfo::mode(
    "letters/daily",
    "Letters: Daily Challenge",
    "Letters (daily)",
    THEME,
    Scoring {
        details: DETAILS,
        ..Scoring::DAILY
    },
);

/// How the host makes this door.
pub static BUILT_IN: BuiltIn = BuiltIn {
    info: &DOOR,
    top_scores: 10,
    settings: &[],
    content: &[(library::STANDARD_FILE, library::BUILT_IN.as_bytes())],
    badges: badges::BADGES,
    load: |setup| {
        Arc::new(Letters(
            setup.content("words", |setup| Library::load(setup).into()),
        ))
    },
};

struct Letters(Arc<Library>);

#[async_trait]
impl Door for Letters {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        matches::resume(term, host, &race::controls).await?;
        let visit = play::Visit {
            options: options::Options::load(host).await,
            library: &self.0,
        };
        arcade::visit(visit, &DOOR, term, host).await
    }

    async fn reminder(&self, host: &dyn Host) -> Option<String> {
        arcade::reminder(&DOOR, &DAILY, host).await
    }

    fn matches(&self) -> Option<Arc<dyn Contest>> {
        Some(Arc::new(race::Starter(self.0.standard.clone())))
    }

    fn launch(self: Arc<Self>, args: &[String], _piped: bool) -> Result<Launch, String> {
        Launch::with_flags(args, |flags| flags::launch(flags, &self.0))
    }
}
