//! A WebSocket as a link.

use std::io;
use std::task::{Context, Poll, ready};

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use term::Size;
use term::link::{Hints, Incoming, Link, Meter, Pulse, READ_SIZE};

use crate::Framing;

/// The socket keeps room for its longest message until the call ends.
const MAX_PIECE: usize = 2 * 1024;
/// What our page's terminal is, in terms that the probe knows.
const PAGE_TERMINAL: &str = "xterm";

/// The text messages that our page sends.
#[derive(Deserialize)]
#[serde(untagged)]
enum Report {
    Window {
        columns: usize,
        rows: usize,
    },
    Click {
        click: [u16; 2],
    },
    /// Whether it wants hints. Until it says so, it is sent no text.
    Wish {
        hints: bool,
    },
}

/// The line to a caller in a browser.
pub struct WebLink {
    socket: Box<WebSocket>,
    framing: Framing,
    /// The terminal's name, until it has been reported.
    name: Option<&'static str>,
    /// The rest of the last message.
    unread: Bytes,
    queue: Vec<u8>,
    takes_hints: bool,
    /// The newest hints, until they have been sent. A slow line skips the older ones.
    hints: Option<Message>,
    meter: Meter,
    pulse: Pulse,
    /// Whether our page is owed an empty message. A script cannot see pings.
    heartbeat_due: bool,
    /// The close code, until it has been sent. The page redials after any but the normal one.
    farewell: Option<u16>,
}

impl WebLink {
    pub(crate) fn new(socket: WebSocket, framing: Framing, meter: Meter) -> Self {
        meter.begin_call();
        Self {
            socket: Box::new(socket),
            framing,
            name: (framing == Framing::Page).then_some(PAGE_TERMINAL),
            unread: Bytes::new(),
            queue: Vec::new(),
            takes_hints: false,
            hints: None,
            pulse: Pulse::new(meter.clone()),
            meter,
            heartbeat_due: false,
            farewell: Some(close_code::NORMAL),
        }
    }

    /// Sends whatever `next` has, one message at a time.
    fn poll_send(
        &mut self,
        cx: &mut Context<'_>,
        next: impl Fn(&mut Self) -> Option<Message>,
    ) -> Poll<Result<(), axum::Error>> {
        loop {
            ready!(self.socket.poll_flush_unpin(cx))?;
            ready!(self.socket.poll_ready_unpin(cx))?;
            match next(self) {
                Some(message) => self.socket.start_send_unpin(message)?,
                None => return Poll::Ready(Ok(())),
            }
        }
    }

    fn next_message(&mut self) -> Option<Message> {
        if self.pulse.take_ping() {
            self.heartbeat_due = self.framing == Framing::Page;
            return Some(Message::Ping(Bytes::new()));
        }
        if self.hints.is_some() {
            return self.hints.take();
        }
        if !std::mem::take(&mut self.heartbeat_due) && self.queue.is_empty() {
            return None;
        }
        Some(Message::binary(match self.queue.len() {
            ..=MAX_PIECE => std::mem::take(&mut self.queue),
            _ => self.queue.drain(..MAX_PIECE).collect(),
        }))
    }

    fn next_farewell(&mut self) -> Option<Message> {
        let (code, reason) = (self.farewell.take()?, "".into());
        Some(Message::Close(Some(CloseFrame { code, reason })))
    }

    /// Takes in the next message. The caller's bytes are left in `unread`.
    fn poll_message(&mut self, cx: &mut Context<'_>) -> Poll<Incoming> {
        self.pulse.poll(cx);
        let Poll::Ready(message) = self.socket.poll_next_unpin(cx) else {
            return match self.pulse.is_dead() {
                true => Poll::Ready(Incoming::Closed),
                false => Poll::Pending,
            };
        };
        self.unread = match message {
            Some(Ok(Message::Binary(bytes))) => bytes,
            Some(Ok(Message::Text(message))) => match self.framing {
                Framing::Page => {
                    return Poll::Ready(self.read_report(&message).unwrap_or(Incoming::Data));
                }
                Framing::Telnet => bytes_of(&message),
            },
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => Bytes::new(),
            Some(Ok(Message::Close(_)) | Err(_)) | None => return Poll::Ready(Incoming::Closed),
        };
        self.meter.excuse(self.unread.len());
        Poll::Ready(Incoming::Data)
    }

    fn read_report(&mut self, message: &str) -> Option<Incoming> {
        match serde_json::from_str(message).ok()? {
            Report::Window { columns, rows } => Size::reported(columns, rows).map(Incoming::Resize),
            Report::Click { click } => {
                let [x, y] = click.map(usize::from);
                self.takes_hints.then_some(Incoming::Click { x, y })
            }
            Report::Wish { hints } => {
                self.takes_hints = hints;
                None
            }
        }
    }
}

/// Terminals that send text mean one byte by each character.
fn bytes_of(message: &str) -> Bytes {
    message
        .chars()
        .map(|ch| u8::try_from(ch).unwrap_or(b'?'))
        .collect()
}

impl Link for WebLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        if let Some(name) = self.name.take() {
            return Poll::Ready(Incoming::TerminalName(name.to_owned()));
        }
        if self.unread.is_empty() {
            if let Some(overhead) = self.meter.report() {
                return Poll::Ready(overhead);
            }
            match self.poll_message(cx) {
                Poll::Ready(Incoming::Data) => {}
                // Fragments that never make a message are input too, and may be why it closed.
                nothing @ (Poll::Pending | Poll::Ready(Incoming::Closed)) => {
                    return self.meter.report().map_or(nothing, Poll::Ready);
                }
                news => return news,
            }
        }
        data.extend_from_slice(&self.unread.split_to(self.unread.len().min(READ_SIZE)));
        Poll::Ready(Incoming::Data)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.queue.extend_from_slice(bytes);
    }

    fn backlog(&self) -> usize {
        self.queue.len()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.pulse.poll(cx);
        self.poll_send(cx, Self::next_message)
            .map_err(io::Error::other)
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if ready!(self.poll_send(cx, Self::next_farewell)).is_ok() {
            // Hanging up with input unread would reset the connection and lose our last words.
            while let Some(Ok(_)) = ready!(self.socket.poll_next_unpin(cx)) {}
        }
        Poll::Ready(())
    }

    fn invite_redial(&mut self) {
        self.farewell = self.farewell.and(Some(close_code::RESTART));
    }

    fn takes_hints(&self) -> bool {
        self.takes_hints
    }

    fn hint(&mut self, hints: &Hints) {
        self.hints = serde_json::to_string(hints).ok().map(Message::text);
    }
}
