//! A link with the extras of a browser's: resizes, clicks and hints.

use std::io;
use std::task::{Context, Poll};

use tokio::io::DuplexStream;
use tokio::sync::{mpsc, watch};

use crate::link::{Hints, Incoming, Link, StreamLink};

pub(super) struct WindowLink {
    pub stream: StreamLink<DuplexStream>,
    pub news: mpsc::UnboundedReceiver<Incoming>,
    pub hints: watch::Sender<Hints>,
}

impl Link for WindowLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        match self.news.poll_recv(cx) {
            Poll::Ready(Some(news)) => Poll::Ready(news),
            _ => self.stream.poll_receive(cx, data),
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        self.stream.send(bytes);
    }

    fn backlog(&self) -> usize {
        self.stream.backlog()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stream.poll_flush(cx)
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        self.stream.poll_close(cx)
    }

    fn takes_hints(&self) -> bool {
        true
    }

    fn hint(&mut self, hints: &Hints) {
        self.hints.send_replace(hints.clone());
    }
}
