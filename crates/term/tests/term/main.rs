//! The terminal from outside: what a terminal emulator shows, and what keys arrive.

extern crate doorsrv_term as term;

mod apart;
mod crowd;
mod keys;
mod notices;
mod relay;
mod render;
mod slow_link;
mod waiting;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
