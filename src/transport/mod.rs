//! The ways in. Each turns a connection into a link and what it knows of the caller, and hands
//! that to [`crate::node::answer`].

pub(crate) mod listeners;
pub(crate) mod local;
pub mod proxy;
pub mod rlogin;
pub(crate) mod ssh;
mod tcp;
pub mod telnet;
mod web;
