//! The ways in. Each turns a connection into a [`crate::call::Arrival`], and runs no call.

pub(crate) mod local;
pub mod proxy;
pub mod rlogin;
pub(crate) mod ssh;
pub(crate) mod tcp;
pub mod telnet;
pub(crate) mod web;
