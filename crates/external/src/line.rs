//! Our end of the line to a door, for each kind of channel.

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use command_fds::{CommandFdExt, FdMapping};
use nix::sys::termios::{self, InputFlags, SetArg, SpecialCharacterIndices};
use term::Size;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, DuplexStream, WriteHalf};
use tokio::net::unix::pipe;
use tokio::sync::watch;

use crate::placeholders;

/// How much a line to another server holds in each direction.
const REMOTE_BUFFER: usize = 4096;

/// What the door writes.
pub(crate) type Reader = Box<dyn AsyncRead + Send + Unpin>;

/// What the door reads.
pub(crate) enum Writer {
    Pty(pty_process::OwnedWritePty),
    Stream(Box<dyn AsyncWrite + Send + Unpin>),
    Remote {
        stream: WriteHalf<DuplexStream>,
        size: watch::Sender<Size>,
        follows_window: Arc<AtomicBool>,
    },
}

/// The end of a line at which a protocol stands in for a door on another server.
pub(crate) struct FarEnd {
    pub stream: DuplexStream,
    pub size: watch::Receiver<Size>,
    /// To be set once the server has asked for the size.
    pub follows_window: Arc<AtomicBool>,
}

impl Writer {
    /// Writes some of `bytes`. Cancel safe.
    pub(crate) async fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Pty(pty) => pty.write(bytes).await,
            Self::Stream(stream) => stream.write(bytes).await,
            Self::Remote { stream, .. } => stream.write(bytes).await,
        }
    }

    /// Tells the door of a new window size, if its channel has a way to.
    pub(crate) fn resize(&self, size: Size) {
        match self {
            Self::Pty(pty) => drop(pty.resize(pty_size(size))),
            Self::Remote { size: told, .. } => drop(told.send_replace(size)),
            Self::Stream(_) => {}
        }
    }

    /// Whether the door is on a server that has asked for the window's size.
    pub(crate) fn is_asked_for_size(&self) -> bool {
        matches!(self, Self::Remote { follows_window, .. } if follows_window.load(Ordering::Relaxed))
    }
}

/// Both directions. Dropping it is the door's loss of carrier.
pub(crate) struct Line {
    pub reader: Reader,
    pub writer: Writer,
    /// The device that the door is on, if it is on one.
    pub terminal: Option<PathBuf>,
}

impl Line {
    /// Puts `command` on a pty that edits lines with the `erase` key, as a login's does.
    pub(crate) fn pty(command: &mut Command, size: Size, erase: u8) -> io::Result<Self> {
        let (pty, far_end) = pty_process::open().map_err(io::Error::other)?;
        pty.resize(pty_size(size)).map_err(io::Error::other)?;
        let mut modes = termios::tcgetattr(&far_end)?;
        modes.control_chars[SpecialCharacterIndices::VERASE as usize] = erase;
        // A stray Ctrl-S would look like a hung door.
        modes.input_flags.remove(InputFlags::IXON);
        termios::tcsetattr(&far_end, SetArg::TCSANOW, &modes)?;
        command.stdin(far_end.as_fd().try_clone_to_owned()?);
        command.stdout(far_end.as_fd().try_clone_to_owned()?);
        let (reader, writer) = pty.into_split();
        Ok(Self {
            reader: Box::new(reader),
            writer: Writer::Pty(writer),
            terminal: nix::unistd::ttyname(&far_end).ok(),
        })
    }

    /// Puts `command` on a pair of pipes.
    pub(crate) fn pipes(command: &mut Command) -> io::Result<Self> {
        let (input, to_door) = io::pipe()?;
        let (from_door, output) = io::pipe()?;
        command.stdin(input).stdout(output);
        Ok(Self {
            reader: Box::new(pipe::Receiver::from_owned_fd(from_door.into())?),
            writer: Writer::Stream(Box::new(pipe::Sender::from_owned_fd(to_door.into())?)),
            terminal: None,
        })
    }

    /// Hands `command` a connected socket. It is TCP because doors set TCP's options on it.
    pub(crate) fn socket(command: &mut Command) -> io::Result<Self> {
        let listener = listen()?;
        let far_end = TcpStream::connect(listener.local_addr()?)?;
        let (near_end, peer) = listener.accept()?;
        if peer != far_end.local_addr()? {
            return Err(io::Error::other("another program took the door's socket"));
        }
        far_end.set_nodelay(true)?;
        near_end.set_nonblocking(true)?;
        let mapping = FdMapping {
            parent_fd: far_end.into(),
            child_fd: placeholders::SOCKET,
        };
        command
            .fd_mappings(vec![mapping])
            .map_err(io::Error::other)?;
        // Such a door may draw a copy of the screen for the sysop.
        command.stdin(Stdio::null()).stdout(Stdio::null());
        Self::over(tokio::net::TcpStream::from_std(near_end)?)
    }

    /// A line in memory, for a caller whose window has this size.
    pub(crate) fn remote(size: Size) -> (Self, FarEnd) {
        let (near_end, stream) = tokio::io::duplex(REMOTE_BUFFER);
        let (reader, keys) = tokio::io::split(near_end);
        let (sizes, size) = watch::channel(size);
        let far_end = FarEnd {
            stream,
            size,
            follows_window: Arc::default(),
        };
        let writer = Writer::Remote {
            stream: keys,
            size: sizes,
            follows_window: far_end.follows_window.clone(),
        };
        let line = Self {
            reader: Box::new(reader),
            writer,
            terminal: None,
        };
        (line, far_end)
    }

    pub(crate) fn over(stream: tokio::net::TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        let (reader, writer) = stream.into_split();
        Ok(Self {
            reader: Box::new(reader),
            writer: Writer::Stream(Box::new(writer)),
            terminal: None,
        })
    }
}

/// A listener on a free port that only this machine can reach.
pub(crate) fn listen() -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
}

fn pty_size(size: Size) -> pty_process::Size {
    pty_process::Size::new(size.height as u16, size.width as u16)
}
