//! A caller's terminal: the [`link`] that carries its bytes, the keys that come in, and the
//! [`Screen`] that goes out.
//!
//! The host holds a [`Session`], and lends a door only the [`Terminal`] inside it.

mod keys;
pub mod link;
mod look;
mod render;
mod screen;
mod style;
mod terminal;
#[cfg(feature = "testing")]
pub mod testing;

pub use keys::{Key, KeyDecoder, Token};
pub use look::{Charset, Display, Look, Size};
pub use render::Renderer;
pub use screen::{Cell, Rect, Screen};
pub use style::{Color, Line, Style};
pub use terminal::{
    Ended, Event, Limits, Probe, Relay, Session, Signal, Signals, Terminal, TimeLimit, View,
    Visibility, Watcher,
};
