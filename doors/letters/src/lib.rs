//! Letter Invaders: type the falling words before they land.

#[cfg(feature = "bot")]
pub mod bot;
mod flags;
mod library;
mod options;
mod play;
mod rules;
mod view;
mod words;

use std::sync::Arc;

use kit::widgets::arcade;
use kit::{
    Color, Crown, Door, DoorInfo, Ended, Host, Launch, Scoring, Tally, Terminal, Theme, async_trait,
};

use library::Library;

const THEME: Theme = Theme {
    base: Color::Magenta,
    accent: Color::Yellow,
};

/// The door, as the host knows it.
pub static DOOR: DoorInfo = DoorInfo {
    name: "letters",
    title: "Letter Invaders",
    short_title: "Letter Invaders",
    blurb: "Type the words before they land",
    key: 'L',
    theme: THEME,
    scoring: Scoring {
        tally: Tally::Best,
        crown: Crown::Overall,
        board: None,
        prefix: "",
        details: &["Level", "Words", "WPM"],
    },
    watchable: true,
    top_scores: 10,
    settings: &[],
    content: &[(library::STANDARD_FILE, library::BUILT_IN.as_bytes())],
    load: |setup| Arc::new(Letters(Library::load(setup))),
};

struct Letters(Library);

#[async_trait]
impl Door for Letters {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        let seat = play::Seat {
            options: options::Options::load(host).await,
            library: &self.0,
        };
        arcade::visit(seat, &DOOR, term, host).await
    }

    fn launch(self: Arc<Self>, args: &[String], _piped: bool) -> Result<Launch, String> {
        flags::launch(args, &self.0)
    }
}
