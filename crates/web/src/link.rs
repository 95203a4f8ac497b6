//! A WebSocket as a link.

use std::io;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use term::Size;
use term::link::{Incoming, Link, READ_SIZE};
use tokio::time::{Instant, Interval, MissedTickBehavior};

use crate::Framing;

/// Proxies drop a socket that is quiet for a minute, as it is while a caller thinks.
const PING_EVERY: Duration = Duration::from_secs(25);
const MAX_PIECE: usize = 16 * 1024;
/// What our page's terminal is, in terms that the probe knows.
const PAGE_TERMINAL: &str = "xterm";

/// The one text message that our page sends.
#[derive(Deserialize)]
struct Window {
    columns: usize,
    rows: usize,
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
    pings: Interval,
    /// The close message, until it has been sent.
    farewell: Option<Message>,
}

impl WebLink {
    pub(crate) fn new(socket: WebSocket, framing: Framing) -> Self {
        let mut pings = tokio::time::interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self {
            socket: Box::new(socket),
            framing,
            name: (framing == Framing::Page).then_some(PAGE_TERMINAL),
            unread: Bytes::new(),
            queue: Vec::new(),
            pings,
            // By this code the page knows that the call ended on purpose, and does not redial.
            farewell: Some(Message::Close(Some(CloseFrame {
                code: close_code::NORMAL,
                reason: "".into(),
            }))),
        }
    }

    /// Sends whatever `next` has, one message at a time.
    fn poll_send(
        &mut self,
        cx: &mut Context<'_>,
        next: impl Fn(&mut Self, &mut Context<'_>) -> Option<Message>,
    ) -> Poll<Result<(), axum::Error>> {
        loop {
            ready!(self.socket.poll_flush_unpin(cx))?;
            ready!(self.socket.poll_ready_unpin(cx))?;
            match next(self, cx) {
                Some(message) => self.socket.start_send_unpin(message)?,
                None => return Poll::Ready(Ok(())),
            }
        }
    }

    fn next_message(&mut self, cx: &mut Context<'_>) -> Option<Message> {
        if self.queue.is_empty() {
            return self
                .pings
                .poll_tick(cx)
                .is_ready()
                .then(|| Message::Ping(Bytes::new()));
        }
        let rest = self.queue.split_off(self.queue.len().min(MAX_PIECE));
        Some(Message::binary(std::mem::replace(&mut self.queue, rest)))
    }
}

fn resize(message: &str) -> Option<Incoming> {
    let Window { columns, rows } = serde_json::from_str(message).ok()?;
    Size::reported(columns, rows).map(Incoming::Resize)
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
            self.unread = match ready!(self.socket.poll_next_unpin(cx)) {
                Some(Ok(Message::Binary(bytes))) => bytes,
                Some(Ok(Message::Text(message))) => match self.framing {
                    Framing::Page => {
                        return Poll::Ready(resize(&message).unwrap_or(Incoming::Data));
                    }
                    Framing::Telnet => bytes_of(&message),
                },
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => Bytes::new(),
                Some(Ok(Message::Close(_)) | Err(_)) | None => {
                    return Poll::Ready(Incoming::Closed);
                }
            };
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
        self.poll_send(cx, Self::next_message)
            .map_err(io::Error::other)
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if ready!(self.poll_send(cx, |link, _| link.farewell.take())).is_ok() {
            // Hanging up with input unread would reset the connection and lose our last words.
            while let Some(Ok(_)) = ready!(self.socket.poll_next_unpin(cx)) {}
        }
        Poll::Ready(())
    }
}
