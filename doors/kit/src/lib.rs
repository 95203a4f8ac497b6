//! All that a door may touch: the caller's [`Terminal`], the [`Screen`] it draws on,
//! ready-made [`widgets`] and [`art`], and the services of its [`Host`].
//!
//! Doors write cells and text, never escape codes. A door's loop draws the newest state
//! and awaits [`Terminal::next`], which sends the difference when the link has room.

pub mod art;
mod door;
mod host;
mod keys;
pub mod link;
mod look;
mod render;
mod score;
mod screen;
mod style;
mod terminal;
#[cfg(feature = "testing")]
pub mod testing;
mod week;
pub mod widgets;

pub use async_trait::async_trait;
pub use door::{
    Deck, Door, DoorInfo, FileInfo, Filter, Folder, Launch, LocalGame, Setting, Setup, Warning,
};
pub use host::{
    Board, Change, Host, HostError, Lock, Player, PlayerKind, Stored, load_options, save_options,
};
pub use keys::{Key, KeyDecoder, Token};
pub use look::{Charset, Display, Look, Size};
pub use render::Renderer;
pub use score::{
    Crown, Period, Query, Score, Scoring, Standing, Standings, Tally, tagged, thousands,
};
pub use screen::{Cell, Rect, Screen};
pub use style::{Color, Line, Style, Theme};
pub use terminal::{
    Ended, Event, Limits, Probe, Relay, Signal, Terminal, View, Visibility, Watcher,
};
pub use week::{Moment, Week};
