//! All that a door may touch: the caller's [`Terminal`], the [`Screen`] it draws on,
//! ready-made [`widgets`] and [`art`], and the services of its [`Host`].
//!
//! Doors write cells and text, never escape codes. A door's loop draws the newest state
//! and awaits [`Terminal::next`], which sends the difference when the link has room.
//!
//! A page starts with [`Terminal::new_screen`], and again on [`Event::Redraw`]. Its view lays
//! itself out in that screen's area, which is 80x24 or as little as [`Size::SMALLEST`], and takes
//! its colours from [`Screen::theme`].

pub mod art;
pub mod badge;
mod best;
mod dice;
mod door;
mod folder;
mod host;
mod launch;
pub mod matches;
pub mod replay;
mod score;
mod setup;
mod stored;
#[cfg(feature = "testing")]
pub mod testing;
mod week;
pub mod widgets;

pub use async_trait::async_trait;
pub use best::Best;
pub use dice::Dice;
pub use door::{BuiltIn, Deck, Door, DoorInfo, Keep, split_table_name};
pub use folder::{FileInfo, Folder, MemoryFolder};
pub use host::{Board, Change, Host, HostError, Lock, Player, PlayerKind, Stored, TAKING_OVER};
pub use launch::{Filter, Launch, LocalGame};
pub use score::{
    Crown, Period, Query, Score, Scoring, Standing, Standings, Tally, tagged, thousands,
};
pub use setup::{Allowed, Contents, Setting, Setup, Warning};
pub use stored::{Format, Unreadable, load_options, save_options};
pub use term::{
    Cell, Charset, Color, Display, Ended, Event, Key, Layout, Line, Look, Rect, RunsApart, Screen,
    Size, Style, Terminal, Theme, Typing, Visibility, give_way,
};
pub use week::{Moment, Week};
