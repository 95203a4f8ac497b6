//! Where the log goes. `DOORSRV_LOG` sets the level.

use std::fs::{self, File};
use std::io::{self, Write};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::layer;
use tracing_subscriber::prelude::*;

use crate::home::{self, Home};

/// Lines beyond this many are dropped while nobody reads the log, so that no call waits for it.
const QUEUE: usize = 8192;
const MAX_FILE: u64 = 1 << 20;

/// Keep the guard until the end: dropping it writes the last lines.
pub fn to_stderr() -> WorkerGuard {
    start(io::stderr())
}

/// For a process whose standard error is the caller's screen or cron's mail. `door.log` is moved
/// to `door.log.old` when it passes a megabyte.
pub fn to_file(home: &Home) -> WorkerGuard {
    match open_file(home) {
        Ok(file) => start(file),
        Err(_) => start(io::sink()),
    }
}

fn open_file(home: &Home) -> io::Result<File> {
    let path = home.join("door.log");
    home::create_folder(home.path())?;
    if fs::metadata(&path).is_ok_and(|log| log.len() > MAX_FILE) {
        fs::rename(&path, home.join("door.log.old"))?;
    }
    let file = home::open_shared(&path)?;
    fcntl(&file, FcntlArg::F_SETFL(OFlag::O_APPEND))?;
    Ok(file)
}

fn start(out: impl Write + Send + 'static) -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(QUEUE)
        .finish(out);
    let level = std::env::var("DOORSRV_LOG")
        .ok()
        .and_then(|level| level.parse().ok());
    // Libraries are left out: some log what a caller sent, which may be a password.
    let ours = Targets::new().with_target("doorsrv", level.unwrap_or(LevelFilter::INFO));
    tracing_subscriber::registry()
        .with(layer().with_target(false).with_writer(writer))
        .with(ours)
        .init();
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!("{}", text::clean(&panic.to_string()))
    }));
    guard
}
