//! Real programs, run for a simulated caller.

mod channels;
mod dos;
mod endings;
mod handoff;
mod maintenance;
mod problems;
mod support;
