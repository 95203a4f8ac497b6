//! Pages and prompts that work on every terminal: full-screen where it can be, line by line
//! where it is plain. Enter alone always takes the default.

pub mod arcade;
mod dialog;
mod input;
mod menu;
mod options;
mod page;
pub mod scores;
mod table;

pub use dialog::{confirm, dialog, message, with_cursor_addressing};
pub use input::{Entry, Input, Leave};
pub use menu::Menu;
pub use options::{Choice, Field, options};
pub use page::{BODY, article, chrome, hints, pages, plain_heading, title_bar};
pub use table::{Align, Table};
