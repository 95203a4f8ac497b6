//! The socket to a door's server, and what passes between it and the caller's line.

use std::io;
use std::os::fd::AsRawFd;
use std::sync::atomic::Ordering;
use std::time::Duration;

use nix::libc::c_int;
use nix::sys::socket::{setsockopt, sockopt};
use term::Size;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{sleep_until, timeout};

use super::login::Login;
use crate::line::FarEnd;

const READ_SIZE: usize = 4096;
/// A server that asks questions and leaves this much of the answers unread is made to wait.
const MAX_UNSENT: usize = 16 * 1024;
/// How many of a name's addresses are tried.
const MAX_ADDRESSES: usize = 4;

/// What went wrong with a server. It follows the server's name in the log.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot be reached: {0}")]
    Unreachable(#[from] io::Error),
    #[error("did not answer within connect_seconds")]
    Silent,
    /// With the server's own words, which may repeat the secret.
    #[error("refused the call")]
    Refused(String),
    #[error("hung up at once; check the secret, the tag and the door's code")]
    HungUp,
    #[error("speaks telnet; use its RLogin port, or channel = \"telnet\"")]
    SpeaksTelnet,
    #[error("never showed prompt {0} of the login")]
    NoPrompt(usize),
}

/// A protocol's client side, with no I/O. `out` takes bytes for the server.
pub(super) trait Protocol: Send {
    /// Takes in what the server sent, and returns what of it is for the caller.
    fn receive(&mut self, bytes: &[u8], out: &mut Vec<u8>) -> Vec<u8>;
    /// Takes in a byte that the server sent as urgent data, and returns the same.
    fn receive_urgent(&mut self, byte: u8, out: &mut Vec<u8>) -> Vec<u8>;
    fn send(&mut self, keys: &[u8], out: &mut Vec<u8>);
    /// Whether the server has asked to be told the window's size.
    fn wants_size(&self) -> bool;
    fn send_size(&self, size: Size, out: &mut Vec<u8>);
}

/// Tries each of the host's addresses for its share of `time`.
pub(super) async fn connect(host: &str, time: Duration) -> Result<TcpStream, Fault> {
    let addresses: Vec<_> = lookup_host(host).await?.take(MAX_ADDRESSES).collect();
    let mut fault = Fault::Silent;
    for address in &addresses {
        match timeout(time / addresses.len() as u32, TcpStream::connect(address)).await {
            Ok(Ok(stream)) => return Ok(stream),
            Ok(Err(error)) => fault = error.into(),
            Err(_) => fault = Fault::Silent,
        }
    }
    Err(fault)
}

pub(super) struct Connection {
    pub stream: TcpStream,
    protocol: Box<dyn Protocol>,
    unsent: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream, protocol: impl Protocol + 'static) -> Result<Self, Fault> {
        stream.set_nodelay(true)?;
        // An urgent byte that is kept apart is lost as soon as a read passes its place.
        setsockopt(&stream, sockopt::OobInline, &true).map_err(io::Error::from)?;
        Ok(Self {
            stream,
            protocol: Box::new(protocol),
            unsent: Vec::new(),
        })
    }

    /// Passes bytes both ways until the server or the caller's line closes.
    pub async fn carry(mut self, mut far_end: FarEnd, mut login: Login) -> Result<(), Fault> {
        let (mut from_caller, mut to_caller) = tokio::io::split(far_end.stream);
        let (mut unshown, mut keys, mut size_sent) = (Vec::new(), [0; READ_SIZE], None);
        let mut has_spoken = false;
        loop {
            let (wants_size, is_idle) = (self.protocol.wants_size(), self.unsent.is_empty());
            far_end.follows_window.store(wants_size, Ordering::Relaxed);
            let size = wants_size.then(|| *far_end.size.borrow());
            if is_idle && size != size_sent {
                size.inspect(|&size| self.protocol.send_size(size, &mut self.unsent));
                size_sent = size;
            }
            tokio::select! {
                received = self.exchange(unshown.is_empty()) => {
                    let Some(received) = received else { return login.finish() };
                    self.protocol.send(&login.answer(&received), &mut self.unsent);
                    has_spoken |= !received.is_empty();
                    unshown.extend(received);
                }
                written = to_caller.write(&unshown), if !unshown.is_empty() => {
                    let Ok(count) = written else { return Ok(()) };
                    unshown.drain(..count);
                }
                read = from_caller.read(&mut keys), if is_idle => {
                    let Ok(count @ 1..) = read else { return Ok(()) };
                    self.protocol.send(&login.let_through(&keys[..count]), &mut self.unsent);
                }
                Ok(()) = far_end.size.changed() => {}
                () = sleep_until(login.deadline), if !login.is_done() || !has_spoken => {
                    return login.finish().and(Err(Fault::Silent));
                }
            }
        }
    }

    /// Writes once or, if `reading`, reads once. Returns what came for the caller, or `None` when
    /// the server has gone. Cancel safe.
    async fn exchange(&mut self, reading: bool) -> Option<Vec<u8>> {
        let reading = reading && self.unsent.len() < MAX_UNSENT;
        let mut first = [0];
        tokio::select! {
            peeked = self.stream.peek(&mut first), if reading => {
                peeked.ok().filter(|&count| count > 0).and_then(|_| self.read())
            }
            _ = self.stream.writable(), if !self.unsent.is_empty() => {
                match self.stream.try_write(&self.unsent) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    // A server that has stopped reading may still have things to show.
                    written => drop(self.unsent.drain(..written.unwrap_or(self.unsent.len()))),
                }
                Some(Vec::new())
            }
            else => std::future::pending().await,
        }
    }

    /// Reads bytes that have arrived. A read stops short of an urgent one, so only the first can be.
    fn read(&mut self) -> Option<Vec<u8>> {
        let is_urgent = sockatmark(self.stream.as_raw_fd()) == 1;
        let mut bytes = [0; READ_SIZE];
        let most = if is_urgent { 1 } else { READ_SIZE };
        match self.stream.try_read(&mut bytes[..most]) {
            Ok(1) if is_urgent => Some(self.protocol.receive_urgent(bytes[0], &mut self.unsent)),
            Ok(count @ 1..) => Some(self.protocol.receive(&bytes[..count], &mut self.unsent)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Some(Vec::new()),
            _ => None,
        }
    }
}

// SAFETY: this is the function's POSIX declaration, and it touches no memory of ours.
#[allow(unsafe_code)]
unsafe extern "C" {
    /// Gives 1 if the socket's next byte is urgent data.
    safe fn sockatmark(socket: c_int) -> c_int;
}
