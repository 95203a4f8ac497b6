//! Whether the daemon could open its ports.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::net::UnixStream;

use anyhow::Result;

use crate::cli::serve::telnet_override;
use crate::config::{Config, Listen};
use crate::daemon::console;
use crate::daemon::listeners::{bind, cannot_listen};
use crate::home::Home;
use crate::problem::Problem;

pub fn problems(home: &Home, mut config: Config) -> Result<Vec<Problem>> {
    if let Some(address) = telnet_override(None)? {
        config.telnet = Some(Listen::overridden(config.telnet.take(), address));
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    let _context = runtime.enter();
    let daemon = Daemon::find(home);
    let problem = |(_, listen): (_, &Listen)| {
        let error = bind(listen.address).err()?;
        let is_held = matches!(
            error.kind(),
            ErrorKind::AddrInUse | ErrorKind::PermissionDenied
        );
        let is_fine = is_held && daemon.may_hold(listen.address.port());
        (!is_fine).then(|| {
            listen
                .location
                .problem(cannot_listen(listen.address, &error))
        })
    };
    Ok(config.ports().into_iter().filter_map(problem).collect())
}

/// This home's daemon.
enum Daemon {
    Stopped,
    Listening(Vec<u16>),
    /// It is running, but this user cannot see which ports it has.
    Hidden,
}

impl Daemon {
    fn find(home: &Home) -> Self {
        let is_locked = |file: File| file.try_lock_shared().is_err();
        match console::connect(home) {
            Ok(Some(console)) => ports_of_peer(console).map_or(Self::Hidden, Self::Listening),
            Err(_) if File::open(home.join("run/console.lock")).is_ok_and(is_locked) => {
                Self::Hidden
            }
            _ => Self::Stopped,
        }
    }

    fn may_hold(&self, port: u16) -> bool {
        match self {
            Self::Stopped => false,
            Self::Listening(ports) => ports.contains(&port),
            Self::Hidden => true,
        }
    }
}

/// The TCP ports of the process at the far end, where Linux's `/proc` tells.
fn ports_of_peer(stream: UnixStream) -> Option<Vec<u16>> {
    stream.set_nonblocking(true).ok()?;
    let stream = tokio::net::UnixStream::from_std(stream).ok()?;
    let pid = stream.peer_cred().ok()?.pid()?;
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).ok()?.flatten();
    let open: HashSet<_> = descriptors
        .filter_map(|entry| Some(entry.path().read_link().ok()?.into_os_string()))
        .collect();
    let read = |name| fs::read_to_string(format!("/proc/{pid}/net/{name}")).unwrap_or_default();
    let port = |row: &str| {
        let mut columns = row.split_whitespace();
        let (address, inode) = (columns.nth(1)?, columns.nth(7)?);
        let port = u16::from_str_radix(address.rsplit(':').next()?, 16).ok()?;
        let name = std::ffi::OsString::from(format!("socket:[{inode}]"));
        open.contains(&name).then_some(port)
    };
    let table = read("tcp") + &read("tcp6");
    Some(table.lines().filter_map(port).collect::<Vec<_>>()).filter(|ports| !ports.is_empty())
}
