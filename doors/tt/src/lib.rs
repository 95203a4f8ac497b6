//! tt: Tetris for terminals.

#[cfg(feature = "bot")]
pub mod bot;
mod controls;
mod flags;
mod options;
mod play;
mod rules;
mod view;

use std::sync::Arc;

use kit::widgets::arcade;
use kit::{
    Color, Crown, Door, DoorInfo, Ended, Host, Launch, Scoring, Tally, Terminal, Theme, async_trait,
};

const THEME: Theme = Theme {
    base: Color::Blue,
    accent: Color::LightCyan,
};

/// The door, as the host knows it.
pub static DOOR: DoorInfo = DoorInfo {
    name: "tt",
    title: "tt: Tetris for Terminals",
    short_title: "tt (Tetris)",
    blurb: "Turn the pieces, clear the rows",
    key: 'T',
    theme: THEME,
    scoring: Scoring {
        tally: Tally::Best,
        crown: Crown::Overall,
        board: Some("Level"),
        prefix: "",
        details: &["Pieces", "Rows"],
    },
    watchable: true,
    top_scores: 10,
    settings: &[],
    content: &[],
    load: |_| Arc::new(Tt),
};

struct Tt;

#[async_trait]
impl Door for Tt {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        let seat = play::Seat {
            options: options::Options::load(host).await,
            label: None,
        };
        arcade::visit(seat, &DOOR, term, host).await
    }

    fn launch(self: Arc<Self>, args: &[String], _piped: bool) -> Result<Launch, String> {
        flags::launch(args, |name| std::env::var(name).ok())
    }
}
