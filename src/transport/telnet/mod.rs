//! Telnet, over any other link: a socket, a WebSocket or a BBS's pipe.

mod codec;
mod options;

use std::io;
use std::task::{Context, Poll, ready};

use bytes::BytesMut;
use nectar::constants::IAC;
use nectar::event::TelnetEvent;
use nectar::subnegotiation::SubnegotiationType;
use term::Size;
use term::link::{Incoming, Link};
use tokio::net::TcpStream;
use tokio_util::codec::{Decoder, Encoder};

use super::tcp::TcpLink;
use crate::call::{Arrival, Credentials};
use crate::guard::Ticket;
use crate::ids::Via;
use codec::{Codec, Frame};
use options::Options;

const TIMING_MARK: u8 = 6;
/// A client that has left this much unread is not waiting for an answer.
const MAX_BACKLOG: usize = 64 * 1024;

pub(crate) fn greet(
    stream: TcpStream,
    ticket: Ticket,
    credentials: Credentials,
) -> Option<Arrival> {
    Some(Arrival {
        link: Box::new(Telnet::new(TcpLink::new(stream)?)),
        via: Via::Telnet,
        ticket: Some(ticket),
        credentials,
        door: None,
    })
}

/// Negotiates, and keeps telnet's commands out of the data in both directions.
pub struct Telnet<L> {
    inner: L,
    codec: Codec,
    options: Options,
    unread: BytesMut,
}

impl<L: Link> Telnet<L> {
    /// Queues the opening, so that it leaves together with the first output.
    pub fn new(inner: L) -> Self {
        let (options, opening) = Options::open();
        let mut telnet = Self {
            inner,
            codec: Codec::default(),
            options,
            unread: BytesMut::new(),
        };
        telnet.say(opening);
        telnet
    }

    fn say(&mut self, commands: Vec<TelnetEvent>) {
        let mut bytes = BytesMut::new();
        for command in commands {
            self.codec.encode(command, &mut bytes).ok();
        }
        self.inner.send(&bytes);
    }

    fn hear(&mut self, command: TelnetEvent) -> Option<Incoming> {
        match command {
            TelnetEvent::Subnegotiate(SubnegotiationType::WindowSize(width, height)) => {
                Size::reported(width.into(), height.into()).map(Incoming::Resize)
            }
            TelnetEvent::Subnegotiate(SubnegotiationType::Unknown(options::NAME, reply)) => {
                let name = reply.strip_prefix(&[0])?;
                Some(Incoming::TerminalName(
                    String::from_utf8_lossy(name).into_owned(),
                ))
            }
            // Not an option but a question, which some clients wait on after each Ctrl-C.
            TelnetEvent::Do(option) if u8::from(option) == TIMING_MARK => {
                if self.inner.backlog() < MAX_BACKLOG {
                    self.say(vec![TelnetEvent::Will(option)]);
                }
                None
            }
            command => {
                let replies = self.options.hear(&command);
                self.say(replies);
                None
            }
        }
    }
}

impl<L: Link> Link for Telnet<L> {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        if self.unread.is_empty() {
            let before = data.len();
            let incoming = ready!(self.inner.poll_receive(cx, data));
            // Keys seldom come with a command, and then there is nothing to take out.
            if incoming == Incoming::Data && self.codec.is_all_data(&data[before..]) {
                return Poll::Ready(incoming);
            }
            self.unread.extend_from_slice(&data[before..]);
            data.truncate(before);
            if incoming != Incoming::Data {
                return Poll::Ready(incoming);
            }
        }
        while let Ok(Some(frame)) = self.codec.decode(&mut self.unread) {
            match frame {
                Frame::Data(byte) => data.push(byte),
                Frame::Command(command) => {
                    if let Some(news) = self.hear(command) {
                        return Poll::Ready(news);
                    }
                }
            }
        }
        Poll::Ready(Incoming::Data)
    }

    fn send(&mut self, bytes: &[u8]) {
        if bytes.contains(&IAC) {
            let mut escaped = BytesMut::new();
            codec::escape(bytes, &mut escaped);
            self.inner.send(&escaped);
        } else {
            self.inner.send(bytes);
        }
    }

    fn backlog(&self) -> usize {
        self.inner.backlog()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner.poll_flush(cx)
    }

    fn poll_flush_soon(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.inner.poll_flush_soon(cx)
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.inner.poll_close(cx)
    }

    fn invite_redial(&mut self) {
        self.inner.invite_redial();
    }
}

#[cfg(test)]
mod tests;
