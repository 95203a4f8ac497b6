//! The browser transport: a page with a terminal, the WebSocket behind it, and the leaderboards.
//!
//! [`Server::serve`] answers one connection. If that becomes a WebSocket, it yields a [`Call`].
//! The page's own files are in `page/` and `templates/`, and are built into the binary.

mod gate;
mod link;
mod logo;
mod pages;
mod routes;
mod server;
mod site;
mod socket;
mod trust;
mod xterm;

pub use link::WebLink;
pub use server::Server;
pub use site::{DoorScores, Entry, News, Online, Scores, Site, Unavailable, Winner};
pub use socket::{Call, Framing};
pub use trust::{Origin, Trust};
pub use xterm::{MissingFile, Xterm};
