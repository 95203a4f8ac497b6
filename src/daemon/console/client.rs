//! The sysop's end of the console.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::{Reply, Request, with_socket_path};
use crate::home::Home;

const PATIENCE: Duration = Duration::from_secs(60);
/// A reload may have many mistakes to report.
const MAX_REPLY: usize = 1 << 20;

/// `None` if no daemon is running on this home.
pub fn connect(home: &Home) -> Result<Option<UnixStream>> {
    match with_socket_path(home, |path| UnixStream::connect(path)) {
        Ok(stream) => Ok(Some(stream)),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused => Ok(None),
            io::ErrorKind::PermissionDenied => {
                bail!("only the account that runs the daemon may use its console")
            }
            _ => Err(error).context("cannot reach the daemon"),
        },
    }
}

/// Sends a request and returns the daemon's answer, reading not a byte beyond it.
pub fn ask(stream: &mut UnixStream, request: &Request) -> Result<String> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(format!("{}\n", serde_json::to_string(request)?).as_bytes())?;
    let (mut line, mut byte) = (Vec::new(), [0]);
    while byte != *b"\n" && line.len() < MAX_REPLY {
        stream
            .read_exact(&mut byte)
            .context("the daemon did not answer")?;
        line.extend(byte);
    }
    stream.set_read_timeout(None)?;
    let reply: Reply =
        serde_json::from_slice(&line).context("the daemon is another version; restart it")?;
    reply.map_err(|why| anyhow!(why))
}
