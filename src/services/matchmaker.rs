//! What the pages of a door's matches can ask for on behalf of one caller.

use std::sync::Arc;

use kit::matches::{
    Chair, Contestant, Entrant, Invitee, Matchmaker, PlayerNumber, Room, SeatKind, Wish,
};
use kit::{DoorInfo, HostError, Standings, async_trait};

use super::DoorHost;
use crate::ids::{NodeId, PlayerId, Speaker};
use crate::nodes::Presence;
use crate::store::{players, ratings};
use crate::talk::{Refusal, Talker, without_brackets};

impl From<Refusal> for HostError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.to_string())
    }
}

impl DoorHost<'_> {
    fn match_table(&self) -> Result<&'static DoorInfo, HostError> {
        let contest = self.door.contest().ok_or_else(HostError::no_such_mode)?;
        Ok(contest.info().table)
    }

    fn talker(&self) -> Result<&Talker, HostError> {
        let talker = self.caller.talker.as_ref();
        talker.ok_or_else(|| HostError("Call the board to talk to its callers.".into()))
    }

    /// If the database cannot say whether the board has a BBS, tags are shown: the safe side.
    async fn board_has_bbs(&self) -> bool {
        let reading = self.services.store.read(players::board_has_bbs);
        reading.await.unwrap_or(true)
    }

    async fn entrant(&self) -> Result<Entrant, HostError> {
        let (who, table) = (&self.caller.who, self.match_table()?);
        let guest = match self.talker().map(Talker::speaker) {
            Ok(Speaker::Guest { node, serial }) => Some((node.get(), *serial)),
            _ => None,
        };
        let (kind, tag, rating) = match who.player().map(|player| player.id) {
            Some(id) => {
                let store = &self.services.store;
                let rating = store.read(move |db| ratings::of(db, &table.name, id)).await;
                let tag = who.tag(self.board_has_bbs().await);
                (SeatKind::Player, tag, rating.unwrap_or_default())
            }
            None => (
                SeatKind::Guest,
                guest.map(|(node, _)| format!("node {node}")),
                None,
            ),
        };
        let name = without_brackets(who.name());
        Ok(Entrant {
            contestant: Contestant { name, tag, kind },
            player: self.number(),
            guest,
            origin: (who.player()).map_or(String::new(), |player| player.origin.to_string()),
            rating,
        })
    }
}

#[async_trait]
impl Matchmaker for DoorHost<'_> {
    fn number(&self) -> Option<PlayerNumber> {
        self.caller.who.player().map(|player| player.id.0)
    }

    async fn tables(&self) -> Option<Vec<Arc<Room>>> {
        self.services
            .matches
            .tables(&self.door.info.name, self.number())
            .await
    }

    async fn sit(&self, wish: Wish) -> Result<Chair, HostError> {
        let entrant = self.entrant().await?;
        self.services.matches.sit(self.door, entrant, wish).await
    }

    async fn ratings(&self, top: usize) -> Result<Standings, HostError> {
        let (table, asker) = (self.match_table()?, self.number().map(PlayerId));
        let reading = move |db: &_| ratings::standings(db, &table.name, top as u32, asker);
        Ok(self.services.store.read_long(reading).await?)
    }

    async fn invitees(&self) -> Vec<Invitee> {
        if self.tables().await.is_none() {
            return Vec::new();
        }
        let (has_bbs, catalog) = (self.board_has_bbs().await, &self.settings.catalog);
        let everyone = self.services.nodes.list().await.into_iter();
        let reachable = everyone.filter(|on| {
            on.takes_messages && catalog.on(on.node).find(&self.door.info.name).is_ok()
        });
        let invitees = reachable.filter_map(|on| {
            let door = on
                .door
                .as_ref()
                .and_then(|door| catalog.all.find(door).ok());
            Some(Invitee {
                node: on.node.get(),
                player: on.who.player()?.id.0,
                name: without_brackets(on.who.name()),
                tag: on.who.tag(has_bbs),
                place: door
                    .map_or("Lobby", |door| &door.info.short_title)
                    .to_owned(),
            })
        });
        invitees.collect()
    }

    async fn invite(&self, invitee: &Invitee) -> Result<(), HostError> {
        let nodes = &self.services.nodes;
        let node = NodeId::new(invitee.node).and_then(|node| nodes.on(node));
        let is_theirs =
            |on: &Presence| (on.who.player()).is_some_and(|player| player.id.0 == invitee.player);
        let node = node.filter(is_theirs).ok_or(Refusal::Gone)?.node;
        let (table, door) = (&self.match_table()?.title, &self.door.info.short_title);
        let words = format!("invites you to {table}. Open {door} to join.");
        Ok(self.services.talk.invite(self.talker()?, node, &words)?)
    }

    async fn permit(&self, text: &str) -> Result<String, HostError> {
        Ok(self.services.talk.check(self.talker()?, text)?)
    }

    fn hears(&self, other: &Entrant) -> bool {
        let guest = (other.guest).and_then(|(node, serial)| Some((NodeId::new(node)?, serial)));
        match (&self.caller.talker, other.player, guest) {
            (Some(talker), Some(player), _) => talker.hears_player(PlayerId(player)),
            (Some(talker), _, Some((node, serial))) => {
                talker.hears(&Speaker::Guest { node, serial })
            }
            _ => true,
        }
    }
}
