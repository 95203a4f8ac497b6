//! The badges that this door offers.

use std::collections::BTreeSet;

use kit::badge::{Badge, Game, total};

fn stories(games: &[Game]) -> i64 {
    BTreeSet::from_iter(games.iter().map(|game| &game.leaderboard)).len() as i64
}

pub static BADGES: &[Badge] = &[
    Badge {
        id: "fiction/100",
        title: "Adventurer",
        goal: "Earn 100 points in fiction",
        needed: 100,
        progress: |games| total(games, |game| game.points),
    },
    Badge {
        id: "fiction/stories",
        title: "Bookworm",
        goal: "Earn points in three stories",
        needed: 3,
        progress: stories,
    },
];
