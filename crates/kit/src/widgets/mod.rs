//! Pages and prompts that work on every terminal: full-screen where it can be, line by line
//! where it is plain. Enter alone always takes the default.

pub mod arcade;
mod chrome;
mod dialog;
mod input;
mod listing;
mod menu;
mod options;
mod page;
mod plain;
pub mod replays;
pub mod scores;
mod table;

pub(crate) use chrome::title_column;
pub use chrome::{chrome, hints, title_bar};
pub use dialog::{confirm, dialog, message, with_cursor_addressing};
pub use input::{Entry, Input, Leave};
pub use listing::{Listing, ListingPages, banner, listings, print_listings};
pub use menu::Menu;
pub use options::{Choice, Field, options};
pub use page::{article, instructions, pages, pages_within, turn_pages};
pub use plain::{one_key, plain_heading, prompt, say};
pub use table::{Align, Table, TableCell};
