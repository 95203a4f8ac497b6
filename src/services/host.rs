//! What one door can ask for on behalf of one caller.

use chrono::NaiveDate;
use kit::matches::Matchmaker;
use kit::replay::Replay;
use kit::{
    Board, Change, DoorInfo, Host, HostError, Lock, Moment, PlayerKind, Query, Screen, Standing,
    Standings, Stored, Week, async_trait,
};

use super::{Caller, Services};
use crate::catalog::Door;
use crate::clock;
use crate::ids::Origin;
use crate::settings::Settings;
use crate::store::seen_cards::{self, SeenCards};
use crate::store::values::Values;
use crate::store::{cards, replays, standings};

pub struct DoorHost<'a> {
    pub(super) services: &'a Services,
    pub(super) settings: &'a Settings,
    pub(super) door: &'a Door,
    pub(super) caller: &'a Caller,
    player: kit::Player,
}

impl<'a> DoorHost<'a> {
    pub fn new(
        services: &'a Services,
        settings: &'a Settings,
        door: &'a Door,
        caller: &'a Caller,
    ) -> Self {
        let kind = match caller.who.player() {
            Some(player) if player.origin == Origin::Play => PlayerKind::Local,
            Some(_) => PlayerKind::Caller,
            None => PlayerKind::Guest,
        };
        let name = caller.who.name().to_owned();
        Self {
            services,
            settings,
            door,
            caller,
            player: kit::Player { name, kind },
        }
    }

    fn name(&self) -> &str {
        &self.door.info.name
    }

    fn table(&self, mode: Option<&str>) -> Result<&DoorInfo, HostError> {
        let table = self.door.info.table(mode);
        table.ok_or_else(HostError::no_such_mode)
    }

    /// `None` for a guest.
    fn values(&self) -> Option<Values> {
        Some(Values {
            player: self.caller.who.player()?.id,
            door: self.name().to_owned(),
        })
    }

    /// `None` for a guest.
    fn seen_cards(&self) -> Option<SeenCards> {
        let Values { player, door } = self.values()?;
        Some(SeenCards { player, door })
    }
}

fn no_cards() -> HostError {
    HostError("this door has no puzzles".into())
}

#[async_trait]
impl Host for DoorHost<'_> {
    fn board(&self) -> &Board {
        &self.settings.config.board
    }

    fn score_art(&self) -> Option<&Screen> {
        self.settings.decor.scores.as_ref()
    }

    fn player(&self) -> &kit::Player {
        &self.player
    }

    fn matchmaker(&self) -> &dyn Matchmaker {
        self
    }

    fn now(&self) -> Moment {
        self.settings.config.calendar.now()
    }

    fn seed(&self) -> u64 {
        clock::seed()
    }

    async fn daily_seed(&self, day: NaiveDate) -> Result<u64, HostError> {
        let (store, door, fresh) = (&self.services.store, self.name().to_owned(), self.seed());
        let drawing = store.write(move |db| replays::daily_seed(db, &door, day, fresh));
        Ok(drawing.await?)
    }

    fn top_scores(&self) -> usize {
        self.door.top_scores
    }

    async fn load(&self, key: &str) -> Result<Option<Vec<u8>>, HostError> {
        let (Services { store, unsaved, .. }, key) = (self.services, key.to_owned());
        let Some(values) = self.values() else {
            return Ok(self.caller.guest_values.get(self.name(), &key));
        };
        match unsaved.values(values.player, self.name()).remove(&key) {
            Some(waiting) => Ok(waiting.map(|(value, _)| value)),
            None => Ok(store.read(move |db| values.get(db, &key)).await?),
        }
    }

    async fn list(&self, prefix: &str) -> Result<Vec<Stored>, HostError> {
        let (Services { store, unsaved, .. }, prefix) = (self.services, prefix.to_owned());
        let listed = if let Some(values) = self.values() {
            let mut waiting = unsaved.values(values.player, self.name());
            waiting.retain(|key, _| key.starts_with(&prefix));
            let mut listed = store.read(move |db| values.list(db, &prefix)).await?;
            listed.retain(|(key, ..)| !waiting.contains_key(key));
            for (key, value) in waiting {
                listed.extend(value.map(|(value, made)| (key, value.len() as u32, made)));
            }
            listed.sort();
            listed
        } else {
            let own = self
                .caller
                .guest_values
                .list(self.name(), &prefix)
                .into_iter();
            own.map(|(key, bytes)| (key, bytes, self.now().timestamp()))
                .collect()
        };
        let stored = listed.into_iter().map(|(key, bytes, saved)| Stored {
            key,
            bytes: bytes as usize,
            saved: self.settings.config.calendar.at_second(saved),
        });
        Ok(stored.collect())
    }

    async fn commit(&self, change: Change) -> Result<(), HostError> {
        self.table(
            change
                .score
                .as_ref()
                .and_then(|score| score.mode.as_deref()),
        )?;
        let Some(player) = self.caller.who.player() else {
            return self.caller.guest_values.commit(self.name(), change);
        };
        let minutes = change.minutes;
        self.services
            .unsaved
            .commit(player, &self.door.info, change)
            .await?;
        if let Some(allowance) = self.caller.allowance.as_ref().filter(|_| minutes > 0) {
            allowance.win(minutes).await;
        }
        Ok(())
    }

    async fn lock(&self, name: &str) -> Result<Option<Lock>, HostError> {
        let Some(Values { player, door }) = self.values() else {
            return Ok(Some(Box::new(())));
        };
        let (services, name) = (self.services, format!("player/{}/{door}/{name}", player.0));
        let lock = match &self.caller.signals {
            Some(call) => services.locks.take_over(&name, call).await,
            None => services.locks.try_lock(&name),
        };
        // The last holder may have been another process, which could not store all that it had.
        services.unsaved.take_in().await;
        let lock = lock.map_err(|error| HostError(format!("a lock failed ({error})")))?;
        Ok(lock.map(|lock| Box::new(lock) as Lock))
    }

    async fn card(&self, week: Week, slot: usize) -> Result<String, HostError> {
        let (door, seen) = (self.name().to_owned(), self.seen_cards());
        let deck = self.door.deck().ok_or_else(no_cards)?;
        let drawing = self.services.store.write(move |db| {
            let card = cards::play(db, &door, week, slot, &deck)?;
            if let (Some(seen), Some(card)) = (seen, &card) {
                seen.add(db, week, card)?;
            }
            Ok(card)
        });
        drawing.await?.ok_or_else(no_cards)
    }

    async fn own_card(&self) -> Result<String, HostError> {
        let (seen, deck) = (self.seen_cards().zip(self.door.deck())).ok_or_else(no_cards)?;
        let (store, now) = (&self.services.store, self.now());
        let drawing = store.write(move |db| seen.draw(db, now, &deck, &mut rand::rng()));
        drawing.await?.ok_or_else(no_cards)
    }

    async fn cards(&self, week: Week) -> Result<Vec<String>, HostError> {
        let (store, door) = (&self.services.store, self.name().to_owned());
        let reading = store.read_long(move |db| {
            let shared = cards::all(db, &door, week)?;
            Ok([shared, seen_cards::in_week(db, &door, week)?].concat())
        });
        Ok(reading.await?)
    }

    async fn standings(&self, query: Query) -> Result<Standings, HostError> {
        let (store, door) = (
            &self.services.store,
            self.table(query.mode.as_deref())?.clone(),
        );
        let asker = self.caller.who.player().map(|player| player.id);
        let reading = store.read_long(move |db| standings::standings(db, &door, &query, asker));
        Ok(reading.await?)
    }

    async fn replay(&self, game: i64) -> Result<Option<Replay>, HostError> {
        let (store, calendar) = (&self.services.store, &self.settings.config.calendar);
        let game = store.read(move |db| replays::game(db, game)).await?;
        Ok(game.and_then(|game| game.replay(&self.door.info, |time| calendar.at_second(time))))
    }

    async fn winners(&self, week: Week, mode: Option<&str>) -> Result<Vec<Standing>, HostError> {
        let (store, door) = (&self.services.store, self.table(mode)?.clone());
        let reading = store.read(move |db| standings::winners(db, &door, week));
        Ok(reading.await?)
    }
}
