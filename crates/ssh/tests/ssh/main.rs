//! The server against russh's client, over a pipe in memory.

mod keys;
mod login;
mod session;
mod support;
