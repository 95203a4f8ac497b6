//! The SSH transport. [`Server::accept`] turns a connection into a [`term::link::Link`].
//!
//! The only thing that a client can open is one session channel, and the only thing behind it
//! is the link: nothing here starts a process, reads a caller's files or connects anywhere.

mod accounts;
mod algorithms;
mod client;
mod handler;
mod inbox;
mod keys;
mod link;
mod login;
mod ration;
mod server;
mod stream;

pub use accounts::{Accounts, Login, Verdict};
pub use algorithms::Algorithms;
pub use keys::{Fingerprint, KeyError};
pub use link::SshLink;
pub use ration::{Ration, Rations};
pub use server::{Call, HandshakeError, Server};
