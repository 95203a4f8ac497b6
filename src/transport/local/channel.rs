//! Finding where the caller really is. DOOR32.SYS often misstates it.

use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dropfile::Caller;
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};

use crate::config::Channel;

/// Where to read and write.
#[derive(Debug)]
pub struct Ends {
    pub(super) input: File,
    pub(super) output: File,
    /// For a serial device: bits a second, or 0 to leave it as it is.
    pub(super) speed: Option<u32>,
}

impl Ends {
    pub fn stdio() -> io::Result<Self> {
        Ok(Self {
            input: io::stdin().as_fd().try_clone_to_owned()?.into(),
            output: io::stdout().as_fd().try_clone_to_owned()?.into(),
            speed: None,
        })
    }

    fn both(file: File, speed: Option<u32>) -> io::Result<Self> {
        Ok(Self {
            input: file.try_clone()?,
            output: file,
            speed,
        })
    }
}

/// Call this before the process opens any socket, or one of ours could pass for the BBS's.
pub fn choose(channel: Channel, caller: &Caller, device: Option<&Path>) -> Result<Ends> {
    let socket = || caller.socket.and_then(inherited_socket);
    Ok(match channel {
        Channel::Auto if device.is_some() => serial(caller, device)?,
        // On a terminal, the BBS is still reading the socket that it names.
        Channel::Auto if !io::stdin().is_terminal() => {
            socket().map_or_else(Ends::stdio, |file| Ends::both(file, None))?
        }
        Channel::Auto | Channel::Stdio => Ends::stdio()?,
        Channel::Socket => {
            let problem =
                "the drop file names no socket that this process inherited; try --channel stdio";
            Ends::both(socket().context(problem)?, None)?
        }
        Channel::Serial => serial(caller, device)?,
    })
}

#[allow(unsafe_code)]
fn inherited_socket(descriptor: i32) -> Option<File> {
    if descriptor <= 2 {
        return None;
    }
    // SAFETY: nothing in this process owns or closes an inherited descriptor, and no other thread
    // opens any yet. If the number is not open, the first call on it fails and it is not used again.
    let inherited = unsafe { BorrowedFd::borrow_raw(descriptor) };
    let file = File::from(inherited.try_clone_to_owned().ok()?);
    // A door that we go on to host must not get it.
    fcntl(inherited, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).ok()?;
    file.metadata()
        .ok()?
        .file_type()
        .is_socket()
        .then_some(file)
}

fn serial(caller: &Caller, device: Option<&Path>) -> Result<Ends> {
    let by_port = caller
        .port
        .and_then(|port| port.checked_sub(1))
        .map(|index| PathBuf::from(format!("/dev/ttyS{index}")));
    let path = device.map(Path::to_owned).or(by_port);
    let path = path.context("the drop file names no COM port; name the device with --device")?;
    // Without O_NONBLOCK, opening would wait for a carrier.
    let flags = OFlag::O_NOCTTY | OFlag::O_NONBLOCK;
    let file = OpenOptions::new()
        .read(true)
        .write(true)
        .custom_flags(flags.bits())
        .open(&path);
    let file = file.with_context(|| format!("cannot open {}", path.display()))?;
    ensure!(
        file.is_terminal(),
        "{} is not a serial device",
        path.display()
    );
    Ok(Ends::both(file, Some(caller.speed.unwrap_or(0)))?)
}
