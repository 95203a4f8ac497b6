//! A caller on descriptors that this process was handed: pipes, a terminal, an inherited socket
//! or a serial device.
//!
//! The descriptors are shared with the BBS or the shell, so their flags are left alone and a
//! thread at each end does the waiting. Such a process has only the one caller.

mod channel;
mod tty;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::task::{Context, Poll, ready};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use term::link::{Incoming, Link, READ_SIZE};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc;

pub use channel::{Ends, choose};
pub use tty::{Tty, look_from_environment};

pub struct LocalLink {
    input: mpsc::Receiver<Vec<u8>>,
    output: mpsc::Sender<Vec<u8>>,
    /// One message for each piece of output that has left.
    written: mpsc::Receiver<io::Result<()>>,
    queue: Vec<u8>,
    writing: usize,
    tty: Option<Tty>,
    resized: Signal,
    size_is_news: bool,
    job_control: bool,
}

impl LocalLink {
    /// Puts a terminal in raw mode until this is dropped. With `job_control`, Ctrl-Z suspends.
    pub fn open(ends: Ends, job_control: bool) -> io::Result<Self> {
        let tty = Tty::raw(&ends.input, ends.speed)?;
        let (keys, input) = mpsc::channel(4);
        let (output, to_write) = mpsc::channel(1);
        let (done, written) = mpsc::channel(1);
        let Ends {
            input: from,
            output: to,
            speed,
        } = ends;
        std::thread::Builder::new().spawn(move || read_all(from, &keys))?;
        std::thread::Builder::new()
            .spawn(move || write_all(to, speed.is_some(), to_write, &done))?;
        Ok(Self {
            input,
            output,
            written,
            queue: Vec::new(),
            writing: 0,
            job_control: job_control && tty.is_some(),
            tty,
            resized: signal(SignalKind::window_change())?,
            size_is_news: true,
        })
    }

    /// The window's size, if this is a terminal that knows it.
    pub fn size(&self) -> Option<kit::Size> {
        self.tty.as_ref()?.size()
    }
}

impl Link for LocalLink {
    fn poll_receive(&mut self, cx: &mut Context<'_>, data: &mut Vec<u8>) -> Poll<Incoming> {
        while let Poll::Ready(Some(())) = self.resized.poll_recv(cx) {
            self.size_is_news = true;
        }
        if std::mem::take(&mut self.size_is_news)
            && let Some(size) = self.size()
        {
            return Poll::Ready(Incoming::Resize(size));
        }
        Poll::Ready(
            ready!(self.input.poll_recv(cx)).map_or(Incoming::Closed, |bytes| {
                data.extend(bytes);
                Incoming::Data
            }),
        )
    }

    fn send(&mut self, bytes: &[u8]) {
        self.queue.extend_from_slice(bytes);
    }

    fn backlog(&self) -> usize {
        self.queue.len() + self.writing
    }

    fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        let gone = || io::Error::from(io::ErrorKind::BrokenPipe);
        while self.backlog() > 0 {
            if self.writing == 0 {
                self.writing = self.queue.len();
                self.output
                    .try_send(std::mem::take(&mut self.queue))
                    .map_err(|_| gone())?;
            }
            let outcome = ready!(self.written.poll_recv(cx));
            self.writing = 0;
            outcome.ok_or_else(gone)??;
        }
        Poll::Ready(Ok(()))
    }

    fn suspend(&mut self) {
        if let Some(tty) = &self.tty {
            tty.suspend();
            self.size_is_news = true;
        }
    }

    fn can_suspend(&self) -> bool {
        self.job_control
    }
}

/// Tries `io` until it does not ask to be tried again. The BBS may have left its socket
/// non-blocking.
fn patiently(
    file: &mut File,
    ready: PollFlags,
    mut io: impl FnMut(&mut File) -> io::Result<usize>,
) -> io::Result<usize> {
    loop {
        match io(file) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) =>
            {
                poll(&mut [PollFd::new(file.as_fd(), ready)], PollTimeout::NONE).ok();
            }
            outcome => return outcome,
        }
    }
}

fn read_all(mut from: File, keys: &mpsc::Sender<Vec<u8>>) {
    let mut buffer = [0; READ_SIZE];
    while let Ok(count @ 1..) =
        patiently(&mut from, PollFlags::POLLIN, |file| file.read(&mut buffer))
    {
        if keys.blocking_send(buffer[..count].to_vec()).is_err() {
            return;
        }
    }
}

fn write_all(
    mut to: File,
    serial: bool,
    mut pieces: mpsc::Receiver<Vec<u8>>,
    done: &mpsc::Sender<io::Result<()>>,
) {
    let mut write = |mut bytes: &[u8]| {
        while !bytes.is_empty() {
            match patiently(&mut to, PollFlags::POLLOUT, |file| file.write(bytes))? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                count => bytes = &bytes[count..],
            }
        }
        // At 2400 bps the driver's buffer alone holds many seconds of stale frames.
        if serial {
            nix::sys::termios::tcdrain(&to).ok();
        }
        Ok(())
    };
    while let Some(bytes) = pieces.blocking_recv() {
        if done.blocking_send(write(&bytes)).is_err() {
            return;
        }
    }
}
