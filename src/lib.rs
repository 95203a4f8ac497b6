//! The host: everything that touches sockets, files, the clock or SQL.
//!
//! This library exists for the binary, its tests and fuzzers; it is no public interface.
//! `docs/architecture.md` shows the layers, and follows one call through them.

mod accounts;
mod allowance;
pub mod ansi_art;
mod badges;
mod bulletins;
mod call;
mod career;
mod catalog;
mod chronicle;
pub mod cli;
mod clock;
mod config;
mod crash_test;
mod daemon;
mod decor;
mod event;
mod greeting;
mod guard;
mod home;
mod ids;
mod inbox;
mod lobby;
mod locks;
mod maintenance;
mod matches;
mod news;
mod nodes;
mod priority;
mod problem;
mod services;
mod settings;
mod shutdown;
mod store;
mod talk;
mod temporary;
pub mod transport;
mod unsaved;
mod worker;
