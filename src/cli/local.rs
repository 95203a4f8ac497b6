//! What the commands share that run one call, or one screen, in a process of their own.

use anyhow::Result;
use kit::{Ended, Size};
use term::{Session, Signal};
use tokio::signal::unix::{SignalKind, signal};

use crate::daemon::Parts;
use crate::home::Home;
use crate::transport::local::{Ends, LocalLink, look_from_environment};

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

/// The sysop's terminal, for a screen that is no call. A signal ends the wait for a key, so that
/// the terminal is put back as it was.
pub fn own_terminal() -> Result<Session> {
    let link = LocalLink::open(Ends::stdio()?, true)?;
    let size = link.size().unwrap_or(Size::STANDARD);
    let mut term = Session::new(Box::new(link));
    term.set_look(look_from_environment());
    term.set_size(size);
    for kind in [SignalKind::terminate(), SignalKind::interrupt()] {
        let (mut stop, signals) = (signal(kind)?, term.signals());
        tokio::spawn(async move {
            stop.recv().await;
            signals.send(Signal::End(Ended::Shutdown));
        });
    }
    Ok(term)
}
