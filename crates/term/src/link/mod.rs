//! The line to a caller. Transports implement it; doors never see it.

mod hints;
mod meter;
mod pulse;

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

pub use hints::{Hints, Typing};
pub use meter::{Meter, Metered};
pub use pulse::Pulse;

use crate::Size;

/// The most that a link should take from its source at once.
pub const READ_SIZE: usize = 512;

/// What [`Link::poll_receive`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incoming {
    /// Something arrived, and the caller's bytes in it, if any, were appended.
    Data,
    Resize(Size),
    /// A tap or a click on a cell of the window, counted from 0.
    Click {
        x: usize,
        y: usize,
    },
    /// The terminal's name for itself.
    TerminalName(String),
    /// So many bytes came that were only framing or padding. They count as input all the same.
    Overhead(usize),
    /// The caller is gone.
    Closed,
}

/// A two-way stream of bytes, free of any transport's own framing.
pub trait Link: Send {
    /// Appends the caller's next bytes to `data`, or reports something else.
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming>;

    /// Queues bytes. The sender bounds the queue by watching [`Link::backlog`].
    fn send(&mut self, bytes: &[u8]);

    /// How many bytes are queued.
    fn backlog(&self) -> usize;

    /// Sends what is queued. Ready once a new frame would not have to wait behind old ones.
    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>>;

    /// The same for one call of a crowd. The link may hold a small frame back for a moment, to send it
    /// along with those of other calls.
    fn poll_flush_soon(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.poll_flush(cx)
    }

    /// Ends the call, after a flush. Most links need only be dropped.
    fn poll_close(&mut self, _cx: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }

    /// Has the closing tell the caller's program to call again by itself, if the link has a way.
    fn invite_redial(&mut self) {}

    /// Whether the caller's program wants [`Link::hint`].
    fn takes_hints(&self) -> bool {
        false
    }

    /// Queues hints that have changed, ahead of the bytes that go with them.
    fn hint(&mut self, _hints: &Hints) {}

    /// Stops the whole process until it is continued, if this is its own terminal.
    fn suspend(&mut self) {}

    /// Whether [`Link::suspend`] does anything.
    fn can_suspend(&self) -> bool {
        false
    }
}

/// A link over any byte stream.
#[derive(Debug)]
pub struct StreamLink<S> {
    stream: S,
    queue: Vec<u8>,
}

impl<S> StreamLink<S> {
    pub fn new(stream: S) -> Self {
        Self {
            stream,
            queue: Vec::new(),
        }
    }
}

impl<S: AsyncRead + AsyncWrite + Send + Unpin> Link for StreamLink<S> {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        let mut space = [const { std::mem::MaybeUninit::uninit() }; READ_SIZE];
        let mut buffer = ReadBuf::uninit(&mut space);
        let read = ready!(Pin::new(&mut self.stream).poll_read(cx, &mut buffer));
        if read.is_err() || buffer.filled().is_empty() {
            return Poll::Ready(Incoming::Closed);
        }
        data.extend_from_slice(buffer.filled());
        Poll::Ready(Incoming::Data)
    }

    fn send(&mut self, bytes: &[u8]) {
        self.queue.extend_from_slice(bytes);
    }

    fn backlog(&self) -> usize {
        self.queue.len()
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while !self.queue.is_empty() {
            match ready!(Pin::new(&mut self.stream).poll_write(cx, &self.queue))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => drop(self.queue.drain(..written)),
            }
        }
        // Thousands of callers should not each keep room that they use for a moment.
        self.queue = Vec::new();
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_close(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        Pin::new(&mut self.stream).poll_shutdown(cx).map(drop)
    }
}
