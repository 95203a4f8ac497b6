//! tt: Tetris for terminals.

mod badges;
mod battle;
#[cfg(feature = "bot")]
pub mod bot;
mod controls;
mod flags;
mod held;
mod modern;
mod options;
mod play;
mod replay;
mod rules;
mod view;

use std::borrow::Cow::Borrowed;
use std::sync::Arc;

use kit::matches::Contest;
use kit::widgets::arcade;
use kit::{
    BuiltIn, Color, Door, DoorInfo, Ended, Host, Keep, Launch, Scoring, Terminal, Theme,
    async_trait,
};

const THEME: Theme = Theme::new(Color::Blue, Color::Yellow);
const DETAILS: &[&str] = &["Pieces", "Rows"];

/// How this door is named, shown and ranked.
pub static DOOR: DoorInfo = DoorInfo {
    name: Borrowed("tt"),
    title: Borrowed("tt: Tetris for Terminals"),
    short_title: Borrowed("tt (Tetris)"),
    blurb: Borrowed("Turn the pieces, clear the rows"),
    key: Some('T'),
    theme: THEME,
    scoring: Scoring {
        leaderboard: Some("Level"),
        details: DETAILS,
        ..Scoring::BEST
    },
    modes: &[&DAILY, &modern::MARATHON, &modern::SPRINT, &battle::BATTLE],
    watchable: true,
    replays: Some(replay::open),
    merge: |_, _, _| Keep::Newer,
};

static DAILY: DoorInfo = DoorInfo::mode(
    "tt/daily",
    "tt: Daily Challenge",
    "tt (daily)",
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
    content: &[],
    badges: badges::BADGES,
    load: |_| Arc::new(Tt),
};

struct Tt;

#[async_trait]
impl Door for Tt {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        // Boxed, so that a caller in the classic game carries no room for it.
        Box::pin(battle::resume(term, host)).await?;
        let visit = play::Visit {
            options: Box::pin(options::Options::load(host)).await,
            label: None,
        };
        arcade::visit(visit, &DOOR, term, host).await
    }

    async fn reminder(&self, host: &dyn Host) -> Option<String> {
        arcade::reminder(&DOOR, &DAILY, host).await
    }

    fn matches(&self) -> Option<Arc<dyn Contest>> {
        Some(Arc::new(battle::BattleDealer))
    }

    fn launch(self: Arc<Self>, args: &[String], _piped: bool) -> Result<Launch, String> {
        Launch::with_flags(args, |flags| {
            flags::launch(flags, |name| std::env::var(name).ok())
        })
    }
}
