//! Copying the first of what a door complains about into our log.

use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

use crate::Channel;

const MAX_LINES: usize = 40;
/// Room for all of the DOS machine's notices, and then its screens.
const MAX_MACHINE_LINES: usize = 300;
const MAX_LINE_BYTES: u64 = 300;
/// The pause between reads once nothing more is logged, so that a flood costs us little.
const DISCARD_PAUSE: Duration = Duration::from_millis(10);

/// Logs the first lines of `source`, then reads the rest so that the door never blocks on it.
pub(crate) async fn copy(door: String, channel: Channel, source: impl AsyncRead + Unpin) {
    let most = if channel == Channel::Dos {
        MAX_MACHINE_LINES
    } else {
        MAX_LINES
    };
    let mut source = BufReader::new(source);
    for _ in 0..most {
        let mut line = Vec::new();
        let mut limited = (&mut source).take(MAX_LINE_BYTES);
        let Ok(1..) = limited.read_until(b'\n', &mut line).await else {
            return;
        };
        let line = text::clean(&String::from_utf8_lossy(&line));
        if !line.is_empty() {
            tracing::info!(door, "said: {line}");
        }
    }
    tracing::info!(door, "the rest of what it says is not logged");
    let mut discarded = vec![0; 1 << 16];
    while let Ok(1..) = source.read(&mut discarded).await {
        tokio::time::sleep(DISCARD_PAUSE).await;
    }
}
