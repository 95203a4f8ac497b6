//! The badges that this door offers.

use kit::badge::{Badge, most, total};

pub static BADGES: &[Badge] = &[
    Badge {
        id: "wheel/ten",
        title: "Solver",
        goal: "Solve ten puzzles in Wheel",
        needed: 10,
        progress: |games| games.len() as i64,
    },
    Badge {
        id: "wheel/big",
        title: "Big Money",
        goal: "Win $5,000 with one puzzle",
        needed: 5_000,
        progress: |games| most(games, |game| game.points),
    },
    Badge {
        id: "wheel/hundred",
        title: "Phrase Book",
        goal: "Solve a hundred puzzles",
        needed: 100,
        progress: |games| games.len() as i64,
    },
    Badge {
        id: "wheel/fortune",
        title: "Fortune",
        goal: "Win $250,000 in all",
        needed: 250_000,
        progress: |games| total(games, |game| game.points),
    },
];
