//! The fiction door: Z-machine stories for callers, and for `doorsrv play fiction`.
//!
//! The machine draws on one screen `model`, which either `frontend` shows: full-screen, or as
//! a stream of lines. The `game` loop joins the two. For a caller, `door` stores saves and scores
//! with the host; for `doorsrv play`, `local` stores saves in files.

mod badges;
mod built_in;
mod door;
mod frontend;
mod game;
mod library;
mod local;
mod model;
pub mod saves;
mod slots;

use std::borrow::Cow::Borrowed;

use kit::{BuiltIn, Color, Crown, DoorInfo, Scoring, Tally, Theme};

const THEME: Theme = Theme::new(Color::Blue, Color::Yellow);
const BY_STORY: Scoring = Scoring {
    crown: Crown::EachLeaderboard,
    leaderboard: Some("Story"),
    details: &["Moves"],
    tiebreak: Some(0),
    ..Scoring::BEST
};

/// Each story's weekly race. Points come before moves, because the best score that is known for
/// a story may rise in the middle of a week.
pub static RACE: DoorInfo = DoorInfo::mode(
    "fiction/race",
    "Fiction Race",
    "Fiction race",
    THEME,
    BY_STORY,
);

/// How this door is named, shown and ranked.
pub static DOOR: DoorInfo = DoorInfo {
    name: Borrowed("fiction"),
    title: Borrowed("Interactive Fiction"),
    short_title: Borrowed("Fiction"),
    blurb: Borrowed("Text adventures, saved as you go"),
    key: Some('F'),
    theme: THEME,
    scoring: Scoring {
        tally: Tally::Sum,
        ..BY_STORY
    },
    modes: &[&RACE],
    watchable: false,
    replays: None,
    merge: door::merge,
};

/// How the host makes this door.
pub static BUILT_IN: BuiltIn = BuiltIn {
    info: &DOOR,
    top_scores: 10,
    settings: &[
        slots::SAVES_PER_STORY,
        slots::SAVE_KILOBYTES,
        door::MILLION_STEPS,
    ],
    content: &[],
    badges: badges::BADGES,
    load: door::load,
};
