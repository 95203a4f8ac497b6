//! A caller's socket and its queue, which either the call or the [outbox](super::outbox) writes.

use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use smallvec::SmallVec;
use socket2::SockRef;
use term::link::READ_SIZE;
use tokio::io::Interest;
use tokio::net::TcpStream;

use super::UNSENT;

/// The flags for most writes, and for the last of a packet. Linux adds a small write to a packet that
/// is still unsent without looking at how much is waiting. It looks only when it begins a new one.
#[cfg(target_os = "linux")]
const FLAGS: [i32; 2] = {
    use nix::libc::{MSG_EOR, MSG_NOSIGNAL};
    [MSG_NOSIGNAL, MSG_NOSIGNAL | MSG_EOR]
};
#[cfg(not(target_os = "linux"))]
const FLAGS: [i32; 2] = [0, 0];

pub(super) struct Socket {
    pub stream: TcpStream,
    outgoing: Mutex<Outgoing>,
    /// Whether the outbox has failed to write the queue, and left that to the call.
    is_stuck: AtomicBool,
}

struct Outgoing {
    /// A game's usual frame fits without an allocation. A larger one is freed once it is written.
    queue: SmallVec<[u8; 96]>,
    /// The bytes that have been written since a packet was last ended.
    in_packet: usize,
    /// The task that last flushed the link.
    waker: Waker,
}

impl Socket {
    pub fn new(stream: TcpStream) -> Self {
        let outgoing = Outgoing {
            queue: SmallVec::new(),
            in_packet: 0,
            waker: Waker::noop().clone(),
        };
        Self {
            stream,
            outgoing: Mutex::new(outgoing),
            is_stuck: AtomicBool::new(false),
        }
    }

    fn outgoing(&self) -> MutexGuard<'_, Outgoing> {
        self.outgoing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads once into `data`, and says how many bytes came. None come once the caller has hung up.
    pub fn poll_read(&self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.stream.poll_read_ready(cx))?;
            let (mut space, mut count) = ([0; READ_SIZE], None);
            let outcome = self.stream.try_io(Interest::READABLE, || {
                count = Some((&*SockRef::from(&self.stream)).read(&mut space)?);
                // A short read has emptied the socket. Saying so spares a read that finds nothing.
                match count {
                    Some(1..READ_SIZE) => Err(ErrorKind::WouldBlock.into()),
                    _ => Ok(()),
                }
            });
            if let Some(count) = count {
                data.extend_from_slice(&space[..count]);
                return Poll::Ready(Ok(count));
            }
            if let Err(error) = outcome
                && error.kind() != ErrorKind::WouldBlock
            {
                return Poll::Ready(Err(error));
            }
        }
    }

    /// Adds to the queue, and says how long it is now.
    pub fn queue(&self, bytes: &[u8]) -> usize {
        let mut outgoing = self.outgoing();
        outgoing.queue.extend_from_slice(bytes);
        outgoing.queue.len()
    }

    /// Names the call that [`Socket::write_or_wake`] is to wake.
    pub fn set_waker(&self, waker: &Waker) {
        self.outgoing().waker.clone_from(waker);
    }

    /// Writes the queue now. If that fails the call is woken, to wait for room or meet the error.
    pub fn write_or_wake(&self) {
        let mut outgoing = self.outgoing();
        if outgoing.write(&self.stream).is_err() {
            self.is_stuck.store(true, Ordering::Release);
            outgoing.waker.wake_by_ref();
        }
    }

    /// Whether [`Socket::write_or_wake`] has failed since the last [`Socket::poll_write`].
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Acquire)
    }

    /// Writes the queue, and sets `left` to the length of what remains.
    pub fn poll_write(&self, cx: &mut Context<'_>, left: &mut usize) -> Poll<io::Result<()>> {
        let mut outgoing = self.outgoing();
        self.is_stuck.store(false, Ordering::Relaxed);
        let outcome = match outgoing.queue.is_empty() {
            true => Poll::Ready(Ok(())),
            false => self.when_writable(cx, || outgoing.write(&self.stream)),
        };
        *left = outgoing.queue.len();
        outcome
    }

    /// Ready once little is waiting unsent in the kernel, which takes a large write whole.
    pub fn poll_caught_up(&self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.when_writable(cx, || {
            let mut asked = [PollFd::new(self.stream.as_fd(), PollFlags::POLLOUT)];
            match poll(&mut asked, PollTimeout::ZERO) {
                Ok(0) => Err(ErrorKind::WouldBlock.into()),
                _ => Ok(()),
            }
        })
    }

    fn when_writable(
        &self,
        cx: &mut Context<'_>,
        mut attempt: impl FnMut() -> io::Result<()>,
    ) -> Poll<io::Result<()>> {
        loop {
            ready!(self.stream.poll_write_ready(cx))?;
            match self.stream.try_io(Interest::WRITABLE, &mut attempt) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                outcome => return Poll::Ready(outcome),
            }
        }
    }
}

impl Outgoing {
    /// Writes as much as the kernel takes now. It is an error if anything is left.
    fn write(&mut self, stream: &TcpStream) -> io::Result<()> {
        while !self.queue.is_empty() {
            let is_last = self.in_packet + self.queue.len() >= UNSENT / 2;
            let flags = FLAGS[usize::from(is_last)];
            let written = SockRef::from(stream).send_with_flags(&self.queue, flags)?;
            self.in_packet = if is_last { 0 } else { self.in_packet + written };
            match written {
                0 => return Err(ErrorKind::WriteZero.into()),
                _ if written == self.queue.len() => self.queue = SmallVec::new(),
                _ => drop(self.queue.drain(..written)),
            }
        }
        Ok(())
    }
}
