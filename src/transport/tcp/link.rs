//! A link over a TCP socket, which keeps no backlog in the socket's own buffer.

use std::io;
use std::net::Shutdown;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use socket2::SockRef;
use term::link::{Incoming, Link};
use tokio::net::TcpStream;

use super::socket::Socket;
use super::{Outbox, UNSENT};

pub(in crate::transport) struct TcpLink {
    socket: Arc<Socket>,
    outbox: Outbox,
    /// A copy of the socket's waker, to compare without taking its lock.
    waker: Waker,
    /// How much of the socket's queue the call has to write, rather than the outbox.
    backlog: usize,
    /// Whether the caller has sent something since our last output, and so may be waiting for more.
    owes_answer: bool,
    /// Whether the kernel may be behind, because it has refused a write or been given a large one.
    must_check: bool,
    is_shut_down: bool,
}

impl TcpLink {
    pub fn new(stream: TcpStream, outbox: Outbox) -> Self {
        Self {
            socket: Arc::new(Socket::new(stream)),
            outbox,
            waker: Waker::noop().clone(),
            backlog: 0,
            owes_answer: false,
            must_check: false,
            is_shut_down: false,
        }
    }
}

impl Link for TcpLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        let Poll::Ready(read) = self.socket.poll_read(cx, data) else {
            term::note_footprint(&*self.socket);
            return Poll::Pending;
        };
        self.owes_answer = true;
        Poll::Ready(match read {
            Ok(1..) => Incoming::Data,
            Ok(0) | Err(_) => Incoming::Closed,
        })
    }

    fn send(&mut self, bytes: &[u8]) {
        self.backlog = self.socket.queue(bytes);
        self.must_check |= self.backlog >= UNSENT;
    }

    fn backlog(&self) -> usize {
        self.backlog
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if !self.waker.will_wake(cx.waker()) {
            self.waker = cx.waker().clone();
            self.socket.set_waker(cx.waker());
        }
        self.must_check |= self.socket.is_stuck();
        if self.backlog == 0 && !self.must_check {
            return Poll::Ready(Ok(()));
        }
        let is_awaited = std::mem::take(&mut self.owes_answer);
        if !is_awaited && !self.must_check && self.outbox.has_crowd() {
            self.backlog = 0;
            self.outbox.add(self.socket.clone());
            return Poll::Ready(Ok(()));
        }
        let written = self.socket.poll_write(cx, &mut self.backlog);
        self.must_check |= self.backlog > 0;
        ready!(written)?;
        if self.must_check {
            ready!(self.socket.poll_caught_up(cx))?;
            self.must_check = false;
        }
        Poll::Ready(Ok(()))
    }

    /// Closing with input unread would reset the connection and lose our last words.
    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if !self.is_shut_down {
            ready!(self.socket.poll_write(cx, &mut self.backlog)).ok();
            let socket = SockRef::from(&self.socket.stream);
            socket.shutdown(Shutdown::Write).ok();
            self.is_shut_down = true;
        }
        while ready!(self.poll_receive(cx, &mut Vec::new())) != Incoming::Closed {}
        Poll::Ready(())
    }
}
