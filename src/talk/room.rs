//! The chat room. Its latest lines are in the database, and who is in it is in the node table.

use std::time::Duration;

use tokio::sync::broadcast::{self, error::RecvError};
use tokio::time::Instant;

use super::pace::Act;
use super::{Refusal, Talk, Talker, tidy};
use crate::ids::{NodeId, Speaker};
use crate::inbox::{RoomEvent, Speech};
use crate::nodes::{Node, Presence, Talking};
use crate::store::talk::{self as stored, StoredLine};

const MOST_INSIDE: usize = 99;
/// A process that crashes says no goodbye, so the node table is looked at this often.
const RECOUNT: Duration = Duration::from_secs(30);
/// The lock that a console holds while the sysop is in the room.
const SYSOP_LOCK: &str = "sysop/room";

/// What someone in the room is to be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomNews {
    Came(Speaker),
    Left(Speaker),
    Said(Speaker, String),
    /// Someone may have come or gone unannounced, so it is time for [`Seat::recount`].
    RecountDue,
    /// The sysop has switched the room off.
    Closed,
}

/// A place in the room. Dropping it leaves.
pub struct Seat<'a> {
    talk: &'a Talk,
    /// `None` for the sysop.
    caller: Option<(&'a Node, &'a Talker)>,
    events: broadcast::Receiver<RoomEvent>,
    inside: Vec<(Speaker, Option<NodeId>)>,
    /// The last line that was read from the database, which may also be among the events.
    read_up_to: i64,
    recount_at: Instant,
    _sysop_lock: Option<crate::locks::NamedLock>,
}

impl Talk {
    /// Who is in the chat room, each with their node.
    pub async fn in_room(&self) -> Vec<(Speaker, Option<NodeId>)> {
        let sysop = self
            .0
            .locks
            .is_held(SYSOP_LOCK)
            .then_some((Speaker::Sysop, None));
        let is_inside = |on: &Presence| on.talking == Some(Talking::InRoom);
        let callers = self.0.nodes.list_where(is_inside).await.into_iter();
        let callers = callers.filter_map(|on| Some((on.speaker()?, Some(on.node))));
        sysop.into_iter().chain(callers).collect()
    }

    /// Seats a caller, or with `None` the sysop. Returns the lines that they find there too.
    pub async fn enter_room<'a>(
        &'a self,
        caller: Option<(&'a Node, &'a Talker)>,
    ) -> Result<(Seat<'a>, Vec<StoredLine>), Refusal> {
        if !self.config().has_room {
            return Err(Refusal::SwitchedOff);
        }
        if let Some((_, talker)) = caller {
            self.charge(talker, Act::EnterRoom)?;
        }
        let events = self.0.room.subscribe();
        let inside = self.in_room().await;
        if caller.is_some() && inside.len() >= MOST_INSIDE {
            return Err(Refusal::RoomFull);
        }
        // The room is of use even if the database is not.
        let mut lines = self.0.store.read(stored::room).await.unwrap_or_default();
        let sysop_lock = match caller {
            Some((node, _)) => {
                node.update(|on| on.talking = Some(Talking::InRoom));
                None
            }
            None => self.0.locks.try_lock(SYSOP_LOCK).ok().flatten(),
        };
        let mut seat = Seat {
            talk: self,
            caller,
            events,
            inside,
            read_up_to: lines.last().map_or(0, |line| line.id),
            recount_at: Instant::now() + RECOUNT,
            _sysop_lock: sysop_lock,
        };
        seat.add(seat.speaker(), seat.node());
        lines.retain(|line| seat.hears(&line.by));
        self.announce(Speech::Room(RoomEvent::Came(seat.speaker(), seat.node())));
        Ok((seat, lines))
    }
}

impl Seat<'_> {
    pub fn speaker(&self) -> Speaker {
        self.caller
            .map_or(Speaker::Sysop, |(_, talker)| talker.speaker().clone())
    }

    fn node(&self) -> Option<NodeId> {
        self.caller.map(|(node, _)| node.id())
    }

    fn hears(&self, speaker: &Speaker) -> bool {
        self.caller.is_none_or(|(_, talker)| talker.hears(speaker))
    }

    /// Everyone in the room, in the order in which they came.
    pub fn inside(&self) -> impl Iterator<Item = &Speaker> {
        self.inside.iter().map(|(speaker, _)| speaker)
    }

    /// The line comes back among the news, so that everyone sees it in the same place.
    pub async fn say(&self, line: &str) -> Result<(), Refusal> {
        let text = match self.caller {
            _ if !self.talk.config().has_room => return Err(Refusal::SwitchedOff),
            Some((_, talker)) => self.talk.check(talker, line)?,
            None => tidy(line),
        };
        let (by, own) = (self.speaker(), (self.speaker(), text.clone()));
        let storing = (self.talk.0.store).write(move |db| stored::add_to_room(db, &own.0, &own.1));
        let id = storing.await.ok();
        self.talk
            .announce(Speech::Room(RoomEvent::Said { id, by, text }));
        Ok(())
    }

    pub async fn recount(&mut self) {
        self.inside = self.talk.in_room().await;
        self.recount_at = Instant::now() + RECOUNT;
    }

    /// Waits for something to show. It is cancel safe.
    pub async fn next(&mut self) -> RoomNews {
        loop {
            let event = tokio::time::timeout_at(self.recount_at, self.events.recv()).await;
            let news = match event {
                _ if !self.talk.config().has_room => return RoomNews::Closed,
                Ok(Ok(event)) => self.take(event),
                Ok(Err(RecvError::Closed)) => return RoomNews::Closed,
                Ok(Err(RecvError::Lagged(_))) | Err(_) => return RoomNews::RecountDue,
            };
            if let Some(news) = news {
                return news;
            }
        }
    }

    fn add(&mut self, speaker: Speaker, node: Option<NodeId>) {
        self.inside.retain(|(_, other)| *other != node);
        self.inside.push((speaker, node));
    }

    /// Of someone who is ignored, only the list of those inside tells.
    fn take(&mut self, event: RoomEvent) -> Option<RoomNews> {
        let news = match event {
            RoomEvent::Said { id, by, text } => {
                let is_new = id.is_none_or(|id| id > self.read_up_to);
                return (is_new && self.hears(&by)).then(|| RoomNews::Said(by, tidy(&text)));
            }
            RoomEvent::Came(speaker, node) => {
                self.add(speaker.clone(), node);
                self.hears(&speaker).then_some(RoomNews::Came(speaker))
            }
            RoomEvent::Left(speaker, node) => {
                self.inside.retain(|(_, other)| *other != node);
                self.hears(&speaker).then_some(RoomNews::Left(speaker))
            }
        };
        news.or(Some(RoomNews::RecountDue))
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        if let Some((node, _)) = self.caller {
            node.update(|on| on.talking = None);
        }
        (self.talk).announce(Speech::Room(RoomEvent::Left(self.speaker(), self.node())));
    }
}
