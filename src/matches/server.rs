//! The daemon's end: each connection from a local door gets a chair, like any of its own callers.
//!
//! The socket is open to the home's group, which can write the database too. So a door is believed
//! about who its caller is.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use kit::matches::Chair;
use tokio::net::{UnixListener, UnixStream};

use super::Matches;
use super::wire::{self, Question, Receiver, Request, Seating, Sender};
use crate::home;

const REQUEST_TIME: Duration = Duration::from_secs(5);
/// How long the last sight of a table that has closed may take to be sent.
const PARTING_TIME: Duration = Duration::from_secs(2);

pub fn start(matches: Arc<Matches>) -> Result<()> {
    let lock = matches.home.run_file("matches.lock")?;
    ensure!(
        lock.try_lock().is_ok(),
        "another daemon on this home has them"
    );
    let path = matches.home.socket(wire::FOLDER, wire::SOCKET)?;
    fs::remove_file(&*path).ok();
    let listener = UnixListener::bind(&*path)?;
    home::share_socket(&path)?;
    tokio::spawn(async move {
        // It says that the socket is ours, and not one left by a crash.
        let _lock = lock;
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(attend(matches.clone(), stream))),
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    });
    Ok(())
}

async fn attend(matches: Arc<Matches>, stream: UnixStream) -> Option<()> {
    let (mut receiver, mut sender) = wire::split(stream);
    let asking = tokio::time::timeout(REQUEST_TIME, receiver.next::<Request>());
    let request = (asking.await.ok()?).filter(|request| request.release == wire::RELEASE)?;
    match request.question {
        Question::Tables(door, player) => sender.send(&matches.hall.list(&door, player)).await.ok(),
        Question::DoorWithSeat(player) => {
            sender.send(&matches.hall.door_with_seat(player)).await.ok()
        }
        Question::Sit(door, entrant, wish) => {
            let door = matches.settings.get().catalog.all.find(&door).ok()?.clone();
            match matches.sit(&door, entrant, wish).await {
                Ok(chair) => relay(chair, receiver, sender).await,
                Err(refusal) => sender.send(&Seating::Err(refusal.0)).await.ok(),
            }
        }
    }
}

/// A door that reads slowly skips sights, as a slow caller skips screens.
async fn relay(chair: Chair, mut receiver: Receiver, mut sender: Sender) -> Option<()> {
    let Chair {
        number,
        orders,
        mut sights,
    } = chair;
    let showing = async {
        let first = sights.borrow_and_update().clone();
        sender.send(&Seating::Ok((number, first))).await.ok()?;
        while sights.changed().await.is_ok() {
            let sight = sights.borrow_and_update().clone();
            sender.send(&sight).await.ok()?;
        }
        Some(())
    };
    let obeying = async {
        while orders.send(receiver.next().await?).await.is_ok() {}
        tokio::time::sleep(PARTING_TIME).await;
        Some(())
    };
    tokio::select! {
        outcome = showing => outcome,
        outcome = obeying => outcome,
    }
}
