//! What `door` and `play` share: one call in a process of its own.

use anyhow::Result;
use kit::Ended;
use tokio::signal::unix::{SignalKind, signal};

use crate::daemon::Parts;
use crate::home::Home;

/// Opens the week, sees `call` through, and returns when everything is on disk.
/// A signal ends the call as a hang-up would, so its game is saved.
pub async fn run_call(
    home: &Home,
    parts: &Parts,
    call: impl Future<Output = Result<()>>,
) -> Result<()> {
    let endings = [
        (SignalKind::hangup(), Ended::HungUp),
        (SignalKind::terminate(), Ended::Shutdown),
        (SignalKind::interrupt(), Ended::Shutdown),
        (SignalKind::quit(), Ended::Shutdown),
    ];
    for (kind, why) in endings {
        let (mut signal, parts) = (signal(kind)?, parts.clone());
        tokio::spawn(async move {
            signal.recv().await;
            parts.stop(why);
        });
    }
    // If this fails, the puzzles are drawn as they are played.
    parts.open_week().await.ok();
    parts.start(home).await;
    let outcome = call.await;
    parts.finish().await.and(outcome)
}
