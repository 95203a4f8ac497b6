//! A link over a TCP socket, which keeps no backlog in the socket's own buffer.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use term::link::{Incoming, Link, READ_SIZE};
use tokio::io::unix::AsyncFd;
use tokio::net::TcpStream;

use super::socket::Socket;
use super::{UNSENT, outbox};

pub(in crate::transport) struct TcpLink {
    socket: AsyncFd<Arc<Socket>>,
    /// A copy of the socket's waker, to compare without taking its lock.
    waker: Waker,
    /// How much of the socket's queue the call has to write, rather than the outbox.
    backlog: usize,
    /// Whether the kernel may be behind, because it has refused a write or been given a large one.
    must_check: bool,
    is_shut_down: bool,
}

impl TcpLink {
    /// This fails, with a line in the log, only if the system can watch no more sockets.
    pub fn new(stream: TcpStream) -> Option<Self> {
        let socket = (stream.into_std().and_then(Socket::register))
            .inspect_err(|error| tracing::warn!("cannot take a call: {error}"));
        Some(Self {
            socket: socket.ok()?,
            waker: Waker::noop().clone(),
            backlog: 0,
            must_check: false,
            is_shut_down: false,
        })
    }

    /// The socket, which from now on wakes the task that is running.
    fn socket_for(&mut self, cx: &Context<'_>) -> &Socket {
        if !self.waker.will_wake(cx.waker()) {
            self.waker = cx.waker().clone();
            self.socket.get_ref().set_waker(cx.waker());
        }
        self.socket.get_ref()
    }

    /// Reads once into `data`, and says how many bytes came. None come once the caller has hung up.
    fn poll_read(&self, data: &mut Vec<u8>) -> Poll<io::Result<usize>> {
        let socket = self.socket.get_ref();
        let waker = Waker::from(socket.clone());
        let cx = &mut Context::from_waker(&waker);
        loop {
            let mut readiness = ready!(self.socket.poll_read_ready(cx))?;
            match socket.read(data) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => readiness.clear_ready(),
                outcome => {
                    // A short read has emptied the socket. That spares a read that finds nothing.
                    if matches!(outcome, Ok(1..READ_SIZE)) {
                        readiness.clear_ready();
                    }
                    return Poll::Ready(outcome);
                }
            }
        }
    }

    /// Writes the whole queue.
    fn poll_write(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let backlog = &mut self.backlog;
        let written = when_writable(&self.socket, cx, |socket| socket.write(backlog));
        self.must_check |= written.is_pending();
        written
    }
}

/// Makes `attempt` now, and again each time that the kernel has room, until it need not wait.
fn when_writable(
    socket: &AsyncFd<Arc<Socket>>,
    cx: &mut Context<'_>,
    mut attempt: impl FnMut(&Socket) -> io::Result<()>,
) -> Poll<io::Result<()>> {
    match attempt(socket.get_ref()) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => {}
        outcome => return Poll::Ready(outcome),
    }
    loop {
        let mut readiness = ready!(socket.poll_write_ready(cx))?;
        if let Ok(outcome) = readiness.try_io(|socket| attempt(socket.get_ref())) {
            return Poll::Ready(outcome);
        }
    }
}

impl Link for TcpLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        if self.socket_for(cx).take_input_notice()
            && let Poll::Ready(read) = self.poll_read(data)
        {
            // A poll that is ready registers no waker, so the next call has to poll again.
            self.socket.get_ref().leave_input_notice();
            return Poll::Ready(match read {
                Ok(1..) => Incoming::Data,
                Ok(0) | Err(_) => Incoming::Closed,
            });
        }
        term::note_footprint(&**self.socket.get_ref());
        Poll::Pending
    }

    fn send(&mut self, bytes: &[u8]) {
        self.backlog = self.socket.get_ref().queue(bytes);
        self.must_check |= self.backlog >= UNSENT;
    }

    fn backlog(&self) -> usize {
        self.backlog
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.must_check |= self.socket_for(cx).is_stuck();
        if self.backlog > 0 || self.must_check {
            ready!(self.poll_write(cx))?;
        }
        if self.must_check {
            ready!(when_writable(&self.socket, cx, Socket::check_caught_up))?;
            self.must_check = false;
        }
        Poll::Ready(Ok(()))
    }

    fn poll_flush_soon(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let may_wait = self.backlog > 0 && !self.must_check;
        if !may_wait || self.socket_for(cx).is_stuck() {
            return self.poll_flush(cx);
        }
        self.backlog = 0;
        outbox::add(self.socket.get_ref().clone());
        Poll::Ready(Ok(()))
    }

    /// Closing with input unread would reset the connection and lose our last words.
    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if !self.is_shut_down {
            ready!(self.poll_write(cx)).ok();
            self.socket.get_ref().shut_down();
            self.is_shut_down = true;
        }
        while ready!(self.poll_receive(cx, &mut Vec::new())) != Incoming::Closed {}
        Poll::Ready(())
    }
}
