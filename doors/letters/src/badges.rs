//! The badges that this door offers.

use kit::badge::{Badge, Game, most, total};

/// Places in a game's details.
const LEVEL: usize = 0;
const WORDS: usize = 1;
const WPM: usize = 2;

/// A few words typed in a rush prove nothing.
fn best_speed(games: &[Game]) -> i64 {
    most(games, |game| {
        if game.detail(WORDS) >= 50 {
            game.detail(WPM)
        } else {
            0
        }
    })
}

pub static BADGES: &[Badge] = &[
    Badge {
        id: "letters/40",
        title: "Touch Typist",
        goal: "Type 50 words of Letters at 40 WPM",
        needed: 40,
        progress: best_speed,
    },
    Badge {
        id: "letters/80",
        title: "Hot Keys",
        goal: "Type 50 words of Letters at 80 WPM",
        needed: 80,
        progress: best_speed,
    },
    Badge {
        id: "letters/level",
        title: "Last Defender",
        goal: "Reach level 15 in Letters",
        needed: 15,
        progress: |games| most(games, |game| game.detail(LEVEL)),
    },
    Badge {
        id: "letters/words",
        title: "Novelist",
        goal: "Type 10,000 words in all",
        needed: 10_000,
        progress: |games| total(games, |game| game.detail(WORDS)),
    },
];
