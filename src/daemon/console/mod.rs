//! The sysop's line to the running daemon: a Unix socket in a folder that only the daemon's own
//! account can enter. Each connection carries one request and one reply, a line of JSON each.

mod client;
pub mod orders;
mod server;

use std::io;
use std::path::Path;

use kit::Look;
use serde::{Deserialize, Serialize};

pub use client::{ask, connect};
pub use server::Console;

use crate::home::Home;
use crate::ids::NodeId;

const FOLDER: &str = "run/console";
const MAX_LINE: u64 = 4096;

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// To one node, or to all.
    Message {
        node: Option<NodeId>,
        text: String,
    },
    Kick {
        node: NodeId,
    },
    /// The bans in the database have changed.
    LoadBans,
    Reload,
    /// After the reply, the socket is the watcher's terminal.
    Watch(Watch),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Watch {
    pub node: NodeId,
    pub look: Look,
    pub width: usize,
    pub height: usize,
}

/// What to tell the sysop.
type Reply = Result<String, String>;

fn with_socket_path<T>(home: &Home, use_it: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    use_it(&home.socket(FOLDER, "socket")?)
}
