//! Real programs, run for a simulated caller.

mod channels;
mod dos;
mod endings;
mod handoff;
mod heartbeat;
mod maintenance;
mod problems;
mod remote;
mod support;
