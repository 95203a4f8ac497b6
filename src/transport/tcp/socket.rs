//! A caller's socket and its queue, which either the call or the [outbox](super::outbox) writes.

use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, TcpStream};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use smallvec::SmallVec;
use socket2::SockRef;
use term::link::READ_SIZE;
use tokio::io::unix::AsyncFd;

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

/// None of its methods waits. It is also the waker by which the runtime reports its input.
pub(super) struct Socket {
    stream: TcpStream,
    outgoing: Mutex<Outgoing>,
    /// Whether the runtime has to be asked for input. A game mostly wakes for its clock, and this
    /// spares it a look at the runtime's record of the socket, which has left the cache by then.
    has_input_notice: AtomicBool,
    /// Whether the outbox has failed to write the queue, and left that to the call.
    is_stuck: AtomicBool,
}

struct Outgoing {
    /// A game's usual frame fits without an allocation. A larger one is freed once it is written.
    queue: SmallVec<[u8; 96]>,
    /// The bytes that have been written since a packet was last ended.
    in_packet: usize,
    /// The task that last used the link.
    waker: Waker,
}

impl Socket {
    /// Has the runtime watch `stream`, which must not be one that blocks.
    #[allow(unsafe_code)]
    pub fn register(stream: TcpStream) -> io::Result<AsyncFd<Arc<Self>>> {
        let outgoing = Outgoing {
            queue: SmallVec::new(),
            in_packet: 0,
            waker: Waker::noop().clone(),
        };
        let socket = Arc::new(Self {
            stream,
            outgoing: Mutex::new(outgoing),
            has_input_notice: AtomicBool::new(true),
            is_stuck: AtomicBool::new(false),
        });
        // SAFETY: A socket owns its stream and never replaces it, so the descriptor stays open and
        // the same for as long as the `AsyncFd` holds the socket.
        Ok(unsafe { AsyncFd::register(socket) }?)
    }

    fn outgoing(&self) -> MutexGuard<'_, Outgoing> {
        self.outgoing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Names the call that is to be woken for input, or by [`Socket::write_or_wake`].
    pub fn set_waker(&self, waker: &Waker) {
        self.outgoing().waker.clone_from(waker);
    }

    /// Says that input may be waiting.
    pub fn leave_input_notice(&self) {
        self.has_input_notice.store(true, Ordering::Release);
    }

    /// Whether input may be waiting. If so the link has to poll the runtime, with this socket as the
    /// waker. Unless that poll is pending, nothing will wake it, so the link leaves the notice again.
    pub fn take_input_notice(&self) -> bool {
        let notice = &self.has_input_notice;
        notice.load(Ordering::Relaxed) && notice.swap(false, Ordering::Acquire)
    }

    /// Appends what one read brings to `data`, and says how many bytes that was.
    pub fn read(&self, data: &mut Vec<u8>) -> io::Result<usize> {
        let mut space = [0; READ_SIZE];
        let count = (&self.stream).read(&mut space)?;
        data.extend_from_slice(&space[..count]);
        Ok(count)
    }

    /// Adds to the queue, and says how long it is now.
    pub fn queue(&self, bytes: &[u8]) -> usize {
        let mut outgoing = self.outgoing();
        outgoing.queue.extend_from_slice(bytes);
        outgoing.queue.len()
    }

    /// Writes the queue now. If that fails the call is woken, to wait for room or meet the error.
    pub fn write_or_wake(&self) {
        let mut outgoing = self.outgoing();
        if outgoing.write(&self.stream).is_err() {
            self.is_stuck.store(true, Ordering::Release);
            outgoing.waker.wake_by_ref();
        }
    }

    /// Whether [`Socket::write_or_wake`] has failed since the last [`Socket::write`].
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.load(Ordering::Acquire)
    }

    /// Writes the queue, and sets `left` to the length of what remains. That is an error if any does.
    pub fn write(&self, left: &mut usize) -> io::Result<()> {
        let mut outgoing = self.outgoing();
        self.is_stuck.store(false, Ordering::Relaxed);
        let outcome = outgoing.write(&self.stream);
        *left = outgoing.queue.len();
        outcome
    }

    /// Fails with `WouldBlock` while much is waiting unsent in the kernel, which takes a large
    /// write whole.
    pub fn check_caught_up(&self) -> io::Result<()> {
        let mut asked = [PollFd::new(self.stream.as_fd(), PollFlags::POLLOUT)];
        match poll(&mut asked, PollTimeout::ZERO) {
            Ok(0) => Err(ErrorKind::WouldBlock.into()),
            _ => Ok(()),
        }
    }

    /// Tells the caller that no more output will come.
    pub fn shut_down(&self) {
        self.stream.shutdown(Shutdown::Write).ok();
    }
}

impl Wake for Socket {
    fn wake(self: Arc<Self>) {
        self.leave_input_notice();
        self.outgoing().waker.wake_by_ref();
    }
}

impl AsRawFd for Socket {
    fn as_raw_fd(&self) -> RawFd {
        self.stream.as_raw_fd()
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
