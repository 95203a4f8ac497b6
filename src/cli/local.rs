//! What `door` and `play` share: one call in a process of its own.

use std::sync::Arc;

use anyhow::Result;
use kit::Ended;
use tokio::signal::unix::{SignalKind, signal};

use crate::bulletins::Bulletins;
use crate::event;
use crate::server::Server;

/// Opens the week, sees `call` through, and returns when everything is on disk.
/// A signal ends the call as a hang-up would, so its game is saved.
pub async fn run_call(server: &Arc<Server>, call: impl Future<Output = Result<()>>) -> Result<()> {
    let endings = [
        (SignalKind::hangup(), Ended::HungUp),
        (SignalKind::terminate(), Ended::Shutdown),
        (SignalKind::interrupt(), Ended::Shutdown),
        (SignalKind::quit(), Ended::Shutdown),
    ];
    for (kind, why) in endings {
        let (mut signal, server) = (signal(kind)?, server.clone());
        tokio::spawn(async move {
            signal.recv().await;
            server.stop(why);
        });
    }
    // If this fails, the puzzles are drawn as they are played.
    event::open_week(server, server.settings().config.calendar.week())
        .await
        .ok();
    server.tasks.spawn(Bulletins::keep(server.clone()));
    let outcome = call.await;
    server.finish().await;
    outcome
}
