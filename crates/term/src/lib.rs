//! A caller's terminal: the [`link`] that carries its bytes, the keys that come in, and the
//! [`Screen`] that goes out.
//!
//! The host holds a [`Session`], and lends a door only the [`Terminal`] inside it.

mod cell;
mod footprint;
mod grid;
mod keys;
mod layout;
pub mod link;
mod look;
mod past;
mod rect;
mod render;
mod screen;
mod style;
mod terminal;
#[cfg(feature = "testing")]
pub mod testing;
mod theme;

pub use cell::Cell;
pub use footprint::{Prefetching, note_footprint, prefetched};
pub use keys::{Key, KeyDecoder, Token};
pub use layout::Layout;
pub use link::Typing;
pub use look::{Charset, Display, Look, Size};
pub use rect::Rect;
pub use render::Renderer;
pub use screen::Screen;
pub use style::{Color, Line, Style};
pub use terminal::{
    Ended, Event, Limits, PageWait, Probe, Relay, RunsApart, Scene, Session, SharedTimer, Signal,
    Signals, Terminal, TimeLimit, View, Visibility, Watcher, give_way,
};
pub use theme::Theme;
