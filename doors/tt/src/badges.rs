//! The badges that this door offers.

use kit::badge::{Badge, most, total};

/// Its place in a game's details.
const ROWS: usize = 1;

pub static BADGES: &[Badge] = &[
    Badge {
        id: "tt/25",
        title: "Bricklayer",
        goal: "Clear 25 rows in one game of tt",
        needed: 25,
        progress: |games| most(games, |game| game.detail(ROWS)),
    },
    Badge {
        id: "tt/100",
        title: "Architect",
        goal: "Clear 100 rows in one game of tt",
        needed: 100,
        progress: |games| most(games, |game| game.detail(ROWS)),
    },
    Badge {
        id: "tt/rows",
        title: "Demolition",
        goal: "Clear 2,000 rows in all",
        needed: 2_000,
        progress: |games| total(games, |game| game.detail(ROWS)),
    },
];
