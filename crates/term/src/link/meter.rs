//! Counting what a caller sends beneath a protocol's library, which swallows some of it unseen.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{Incoming, READ_SIZE};

/// With this much overhead unreported, the stream fails. That stops a flood which comes before
/// the call has begun, or which keeps the library from ever returning.
const MAX_OVERHEAD: i64 = 512 * 1024;
/// Half of a long message looks like overhead, and is made up for when the rest has come.
const MAX_CREDIT: i64 = 64 * 1024;

/// Tells how many of a stream's bytes were not the caller's own. Its clones are one meter.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<Mutex<Counts>>);

#[derive(Debug, Default)]
struct Counts {
    total: u64,
    overhead: i64,
}

impl Meter {
    /// The stream, with all that is read from it counted.
    pub fn measure<S>(&self, stream: S) -> Metered<S> {
        Metered {
            stream,
            meter: self.clone(),
        }
    }

    /// How many bytes have been read.
    pub fn total(&self) -> u64 {
        self.counts().total
    }

    /// Notes that so many bytes had a purpose, and are not overhead.
    pub fn excuse(&self, bytes: usize) {
        let mut counts = self.counts();
        counts.overhead = (counts.overhead - bytes as i64).max(-MAX_CREDIT);
    }

    /// Forgets the overhead so far, which was the handshake.
    pub fn begin_call(&self) {
        let mut counts = self.counts();
        counts.overhead = counts.overhead.min(0);
    }

    /// The overhead since the last report, once there is enough of it to be worth one.
    pub fn report(&self) -> Option<Incoming> {
        let mut counts = self.counts();
        (counts.overhead >= READ_SIZE as i64)
            .then(|| Incoming::Overhead(std::mem::take(&mut counts.overhead) as usize))
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A stream that a [`Meter`] counts.
#[derive(Debug)]
pub struct Metered<S> {
    stream: S,
    meter: Meter,
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.meter.counts().overhead > MAX_OVERHEAD {
            return Poll::Ready(Err(io::Error::other("too much input")));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(cx, buffer))?;
        let count = buffer.filled().len() - before;
        let mut counts = self.meter.counts();
        counts.total += count as u64;
        counts.overhead += count as i64;
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
