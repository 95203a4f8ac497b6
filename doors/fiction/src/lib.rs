//! The fiction door: Z-machine stories for callers, and for `doorsrv play fiction`.
//!
//! The machine draws on one screen `model`, which either `face` shows: full-screen, or as a
//! stream of lines. The `game` loop joins the two. Under it, the `door` keeps saves and scores
//! with the host, and `local` keeps them in files.

mod door;
mod face;
mod game;
mod library;
mod local;
mod model;
pub mod saves;
mod slots;

use kit::{Color, Crown, DoorInfo, Scoring, Tally, Theme};

const THEME: Theme = Theme {
    base: Color::Blue,
    accent: Color::Yellow,
};

/// The door, for the host's list.
pub static DOOR: DoorInfo = DoorInfo {
    name: "fiction",
    title: "Interactive Fiction",
    short_title: "Fiction",
    blurb: "Text adventures, saved as you go",
    key: 'F',
    theme: THEME,
    scoring: Scoring {
        tally: Tally::Sum,
        crown: Crown::EachBoard,
        board: Some("Story"),
        prefix: "",
        details: &[],
    },
    watchable: false,
    top_scores: 10,
    settings: &[
        slots::SAVES_PER_STORY,
        slots::SAVE_KILOBYTES,
        door::MILLION_STEPS,
    ],
    content: &[],
    load: door::load,
};
