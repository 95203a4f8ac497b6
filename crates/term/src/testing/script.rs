//! A link that plays back packets, for the tests of transports.

use std::collections::VecDeque;
use std::io;
use std::task::{Context, Poll, Waker};

use crate::link::{Incoming, Link};

/// Yields its packets one by one, then closes.
#[derive(Debug)]
pub struct Script {
    packets: VecDeque<Vec<u8>>,
    /// All that it was sent.
    pub sent: Vec<u8>,
    /// Whether it has been told that a frame may wait, by [`Link::poll_flush_soon`].
    pub may_wait: bool,
}

impl Script {
    pub fn new(packets: &[&[u8]]) -> Self {
        Self {
            packets: packets.iter().map(|packet| packet.to_vec()).collect(),
            sent: Vec::new(),
            may_wait: false,
        }
    }
}

impl Link for Script {
    fn poll_receive(&mut self, _: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        Poll::Ready(self.packets.pop_front().map_or(Incoming::Closed, |packet| {
            data.extend(packet);
            Incoming::Data
        }))
    }

    fn send(&mut self, bytes: &[u8]) {
        self.sent.extend_from_slice(bytes);
    }

    fn backlog(&self) -> usize {
        0
    }

    fn poll_flush(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_flush_soon(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.may_wait = true;
        self.poll_flush(cx)
    }
}

/// Reads a link that never has to wait to its end. Returns the data, and all other news.
pub fn drain(link: &mut impl Link) -> (Vec<u8>, Vec<Incoming>) {
    let (mut data, mut news) = (Vec::new(), Vec::new());
    loop {
        match link.poll_receive(&mut Context::from_waker(Waker::noop()), &mut data) {
            Poll::Ready(Incoming::Closed) | Poll::Pending => return (data, news),
            Poll::Ready(Incoming::Data) => {}
            Poll::Ready(other) => news.push(other),
        }
    }
}
