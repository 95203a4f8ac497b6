//! The talk between a local door and the daemon's hall: lines of JSON on a Unix socket.
//!
//! A connection carries one request and its reply. If that gives a chair, orders then go to the
//! daemon and sights come back, until either end closes it.

use std::io;

use kit::matches::{Entrant, PlayerNumber, Sight, Wish};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

pub const FOLDER: &str = "run";
pub const SOCKET: &str = "matches";
/// Game states are sent as they are in memory, so only a daemon of the same release is asked.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
const MAX_LINE: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub release: String,
    pub question: Question,
}

#[derive(Serialize, Deserialize)]
pub enum Question {
    /// The reply is the list of a door's rooms.
    Tables(String, Option<PlayerNumber>),
    /// The reply is a door's name, if any.
    DoorWithSeat(PlayerNumber),
    /// In this door. The reply is a [`Seating`].
    Sit(String, Entrant, Wish),
}

/// The chair's number and its first sight, or why there is none.
pub type Seating = Result<(u32, Sight), String>;

pub struct Receiver(BufReader<OwnedReadHalf>);
pub struct Sender(OwnedWriteHalf);

pub fn split(stream: UnixStream) -> (Receiver, Sender) {
    let (reading, writing) = stream.into_split();
    (Receiver(BufReader::new(reading)), Sender(writing))
}

impl Receiver {
    /// `None` once the other end has gone, or has sent something else.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Option<T> {
        let (mut line, mut bounded) = (Vec::new(), (&mut self.0).take(MAX_LINE));
        bounded.read_until(b'\n', &mut line).await.ok()?;
        serde_json::from_slice(&line).ok()
    }
}

impl Sender {
    pub async fn send(&mut self, message: &(impl Serialize + Sync)) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.0.write_all(&line).await
    }
}
