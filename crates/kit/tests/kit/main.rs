//! The kit from outside: its pages and the call under them, as a terminal emulator shows them.

extern crate doorsrv_kit as kit;

mod clicks;
mod layout;
mod matches;
mod stored;
mod terminal;
mod widgets;
