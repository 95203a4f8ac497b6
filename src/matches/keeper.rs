//! What tables ask of the host: the time, recorded games, and storing results.

use std::sync::Arc;

use kit::matches::{Scorekeeper, Share};
use kit::replay::Replay;
use kit::{DoorInfo, HostError, Moment, async_trait};

use crate::clock;
use crate::ids::PlayerId;
use crate::settings::CurrentSettings;
use crate::store::{SqlResult, Store, ratings, replays};
use crate::unsaved::Unsaved;

pub struct Keeper {
    pub settings: CurrentSettings,
    pub store: Store,
    pub unsaved: Arc<Unsaved>,
}

impl Keeper {
    fn door(&self, table: &DoorInfo) -> Option<Arc<DoorInfo>> {
        let settings = self.settings.get();
        Some(
            settings
                .catalog
                .all
                .find(table.door_name())
                .ok()?
                .info
                .clone(),
        )
    }
}

#[async_trait]
impl Scorekeeper for Keeper {
    fn now(&self) -> Moment {
        self.settings.get().config.calendar.now()
    }

    fn seed(&self) -> u64 {
        clock::seed()
    }

    async fn recorded_game(&self, table: &DoorInfo) -> Option<Replay> {
        let name = table.name.clone();
        let reading = self.store.read(move |db| replays::any_recent(db, &name));
        let (game, settings) = (reading.await.ok()??, self.settings.get());
        game.replay(&*self.door(table)?, |time| {
            settings.config.calendar.at_second(time)
        })
    }

    async fn store(
        &self,
        table: &DoorInfo,
        shares: Vec<Share>,
    ) -> Result<Vec<Option<i64>>, HostError> {
        let door = self.door(table).ok_or_else(HostError::no_such_mode)?;
        let (name, players) = (
            table.name.clone(),
            Vec::from_iter(shares.iter().filter_map(|share| share.entrant.player)),
        );
        self.unsaved.commit_match(&door, shares).await?;
        let reading = self.store.read(move |db| {
            let rating = |player| ratings::of(db, &name, PlayerId(player));
            players.into_iter().map(rating).collect::<SqlResult<_>>()
        });
        // The result is stored, even if the ratings cannot be shown.
        Ok(reading.await.unwrap_or_default())
    }
}
