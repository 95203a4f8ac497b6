//! The host: everything that touches sockets, files, the clock or SQL.
//!
//! This library exists for the binary, its tests, fuzzers and benchmark; it is no public
//! interface. `docs/architecture.md` follows one call through it.

pub mod ansi_art;
mod bulletins;
pub mod cli;
mod clock;
mod config;
mod console;
mod doors;
mod event;
mod guard;
mod home;
mod lobby;
mod locks;
mod node;
mod passwords;
mod problem;
mod server;
mod store;
pub mod transport;
mod worker;
