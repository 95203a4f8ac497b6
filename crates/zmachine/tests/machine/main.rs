//! The machine, driven through its public interface with stories assembled here.

mod branches;
mod calls;
mod damage;
mod faults;
mod files;
mod host;
mod input;
mod instructions;
mod objects;
mod pairs;
mod saves;
mod screen;
mod shortcuts;
mod text;
mod undo;

use proptest::test_runner::{Config, RngSeed};

/// The usual number of cases, and the same ones in every run.
fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
