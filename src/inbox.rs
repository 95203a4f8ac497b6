//! Orders that pass between the processes of one home, such as to end a call.
//!
//! Each process that has callers reads a named pipe of its own in `run/inboxes`. An order is one
//! line of JSON, short enough to be written whole, and it goes to every process.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use nix::libc::{O_NOFOLLOW, O_NONBLOCK};
use nix::sys::stat::Mode;
use serde::{Deserialize, Serialize};
use term::Ended;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::unix::pipe;

use crate::home::{self, Home};
use crate::ids::{NodeId, PlayerId, Speaker};

const FOLDER: &str = "run/inboxes";
/// The most that a pipe takes in one piece on Linux.
const MAX_LINE: u64 = 4096;
/// Marks this process's own orders. A process id would not do, since containers reuse them.
static SENDER: LazyLock<u64> = LazyLock::new(rand::random);

/// Two releases may run side by side, so add to this and never change it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    Notice(Calls, String),
    End(Calls, Ended),
    /// The calls that hold the lock of this name, or wait for it, are to save and end.
    Release(String),
    Talk(Speech),
}

/// What callers say to each other, and what changes who hears it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speech {
    /// A line for one call, which keeps it to be answered.
    Message {
        to: Calls,
        from: Speaker,
        text: String,
    },
    /// The same, but only shown, and as a sentence that begins with the name.
    Invitation {
        to: Calls,
        from: Speaker,
        text: String,
    },
    /// For the console that is talking with this node.
    ToSysop {
        node: NodeId,
        text: String,
    },
    Room(RoomEvent),
    Ignore {
        player: PlayerId,
        other: PlayerId,
        ignores: bool,
    },
    Merge {
        from: PlayerId,
        into: PlayerId,
    },
}

/// What happens in the chat room. The sysop has no node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomEvent {
    Came(Speaker, Option<NodeId>),
    Left(Speaker, Option<NodeId>),
    /// With its id in the database, unless it could not be stored.
    Said {
        id: Option<i64>,
        by: Speaker,
        text: String,
    },
}

/// The calls that an order is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Calls {
    All,
    /// The call on a node, if it is still the one with this serial number.
    One {
        node: NodeId,
        serial: u32,
    },
    Player {
        id: PlayerId,
        except: Option<NodeId>,
    },
}

/// Sends an order to every other process that reads an inbox. It never waits.
pub fn post(home: &Home, order: &Order) {
    let line = serde_json::to_string(&(*SENDER, order)).unwrap_or_default() + "\n";
    for entry in fs::read_dir(home.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten()
    {
        // This fails at once for a pipe whose process has gone.
        if let Ok(mut pipe) = open_pipe(&entry.path(), false) {
            pipe.write_all(line.as_bytes()).ok();
        }
    }
}

fn open_pipe(path: &Path, to_read: bool) -> io::Result<File> {
    let flags = O_NONBLOCK | O_NOFOLLOW;
    let pipe = File::options()
        .read(to_read)
        .write(true)
        .custom_flags(flags)
        .open(path)?;
    let is_pipe = pipe.metadata()?.file_type().is_fifo();
    is_pipe
        .then_some(pipe)
        .ok_or(io::ErrorKind::InvalidInput.into())
}

/// This process's own inbox.
pub struct Inbox(BufReader<pipe::Receiver>);

impl Inbox {
    /// Takes the first pipe that no other process has locked, so that they never pile up.
    pub fn open(home: &Home) -> Result<Self> {
        let folder = home.create(FOLDER)?;
        let take = |number: u16| {
            let path = folder.join(number.to_string());
            let is_new = nix::unistd::mkfifo(&path, Mode::S_IRUSR | Mode::S_IWUSR).is_ok();
            // Open for writing too, so that it does not end each time that a sender leaves.
            let pipe = open_pipe(&path, true).ok()?;
            if is_new {
                home::share(&pipe, &path);
            }
            pipe.try_lock().is_ok().then_some(pipe)
        };
        let pipe = (1..=4096).find_map(take);
        let pipe = pipe.with_context(|| format!("cannot make a pipe in {}", folder.display()))?;
        Ok(Self(BufReader::with_capacity(
            512,
            pipe::Receiver::from_file(pipe)?,
        )))
    }

    /// The next order that this release understands. `None` if the pipe has failed.
    pub async fn next(&mut self) -> Option<Order> {
        loop {
            let mut line = Vec::new();
            let reading = (&mut self.0)
                .take(MAX_LINE)
                .read_until(b'\n', &mut line)
                .await;
            reading.ok().filter(|&count| count > 0)?;
            if let Ok((sender, order)) = serde_json::from_slice::<(u64, _)>(&line)
                && sender != *SENDER
            {
                return Some(order);
            }
        }
    }
}
