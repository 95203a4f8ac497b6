//! A local door's end of the line to the daemon's hall.

use std::time::Duration;

use kit::HostError;
use kit::matches::{Chair, Entrant, ORDERS, Wish};
use serde::de::DeserializeOwned;
use tokio::net::UnixStream;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::wire::{self, Question, Receiver, Request, Seating, Sender};
use crate::home::Home;

/// A daemon that takes longer is as good as none. A table that is storing a result may be slow.
const LIST_TIME: Duration = Duration::from_secs(2);
const SEAT_TIME: Duration = Duration::from_secs(15);

pub struct Connection(Receiver, Sender);

impl Connection {
    /// `None` if no daemon is listening.
    pub async fn open(home: &Home) -> Option<Self> {
        let path = home.socket(wire::FOLDER, wire::SOCKET).ok()?;
        let (receiver, sender) = wire::split(UnixStream::connect(&*path).await.ok()?);
        Some(Self(receiver, sender))
    }

    async fn ask<T: DeserializeOwned>(&mut self, question: Question) -> Option<T> {
        let request = Request {
            release: wire::RELEASE.to_owned(),
            question,
        };
        self.1.send(&request).await.ok()?;
        self.0.next().await
    }

    /// For a question that waits for no table.
    pub async fn look_up<T: DeserializeOwned>(mut self, question: Question) -> Option<T> {
        timeout(LIST_TIME, self.ask(question)).await.ok()?
    }

    /// `None` if the daemon hangs up, as one of another release does.
    pub async fn sit(
        mut self,
        door: &str,
        entrant: Entrant,
        wish: Wish,
    ) -> Option<Result<Chair, HostError>> {
        let asking = self.ask::<Seating>(Question::Sit(door.to_owned(), entrant, wish));
        let seating = timeout(SEAT_TIME, asking).await;
        let seating = seating.unwrap_or_else(|_| Some(Err("The tables do not answer.".into())))?;
        Some(seating.map_err(HostError).map(|(number, first)| {
            let Self(mut receiver, mut sender) = self;
            let ((orders, mut given), (shown, sights)) =
                (mpsc::channel(ORDERS), watch::channel(first));
            let sending = async move {
                while let Some(order) = given.recv().await
                    && sender.send(&order).await.is_ok()
                {}
            };
            let receiving = async move {
                while let Some(sight) = receiver.next().await {
                    shown.send_replace(sight);
                }
            };
            tokio::spawn(async {
                tokio::select! {
                    () = sending => {}
                    () = receiving => {}
                }
            });
            Chair {
                number,
                orders,
                sights,
            }
        }))
    }
}
