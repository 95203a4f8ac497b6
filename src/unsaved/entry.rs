//! One change that must reach the database, however late.

use std::sync::Arc;

use kit::matches::Share;
use kit::{Best, Change, DoorInfo, Score, Week};
use rusqlite::{Connection, ErrorCode};
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::ids::{Player, PlayerId};
use crate::store::values::Values;
use crate::store::{SqlResult, happenings, players, ratings, replays, scores};

/// It is put aside as JSON, which every later release must read: never rename a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Random. It is stored with the score, so that the entry counts once however often it is tried.
    pub token: i64,
    pub player: Player,
    pub door: String,
    /// Unix seconds.
    pub made: i64,
    pub values: Vec<(String, Option<Vec<u8>>)>,
    pub score: Option<Score>,
    pub best: Option<Best>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Vec<u8>>,
    /// The player's place, in a rated match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    /// The entries of the match's other players, which are stored in the same transaction.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Entry>,
}

impl Entry {
    pub fn new(player: &Player, door: &str, change: Change) -> Self {
        Self {
            token: rand::random(),
            player: player.clone(),
            door: door.to_owned(),
            made: clock::now().timestamp(),
            values: change.values,
            score: change.score,
            best: change.best,
            replay: change.replay,
            place: None,
            rivals: Vec::new(),
        }
    }

    /// One entry for all the players of a match. `None` if there are none.
    pub fn of_match(door: &str, shares: Vec<Share>) -> Option<Self> {
        let mut entries = shares.into_iter().filter_map(|share| {
            let player = Player {
                id: PlayerId(share.entrant.player?),
                name: share.entrant.contestant.name,
                origin: share.entrant.origin.parse().ok()?,
            };
            Some(Self {
                replay: share.replay,
                place: share.rated_place,
                ..Self::new(&player, door, Change::default().score(share.score))
            })
        });
        let first = entries.next()?;
        let rivals = entries.collect();
        Some(Self { rivals, ..first })
    }

    fn with_rivals(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.rivals)
    }

    pub fn has_replay(&self) -> bool {
        self.with_rivals().any(|entry| entry.replay.is_some())
    }

    pub fn without_replays(&self) -> Self {
        Self {
            replay: None,
            rivals: self.rivals.iter().map(Self::without_replays).collect(),
            ..self.clone()
        }
    }

    /// Stores it, unless that has been done. Says whether any of its players is still there.
    pub fn store(&self, db: &Connection, door: &Arc<DoorInfo>, is_late: bool) -> SqlResult<bool> {
        for entry in self.with_rivals() {
            if entry.score.is_some() && scores::has(db, entry.token)? {
                return Ok(true);
            }
        }
        let (mut places, mut is_stored) = (Vec::new(), false);
        // The winner goes first, or a runner-up could make the news by leading for no time at all.
        let mut entries = Vec::from_iter(self.with_rivals());
        entries.sort_by_key(|entry| entry.place);
        for entry in entries {
            if let Some(player) = entry.player_now(db)? {
                entry.store_for(player, db, door, is_late)?;
                is_stored = true;
                // The sysop may have merged two of them meanwhile.
                let is_new = places.iter().all(|&(other, _)| other != player);
                places.extend(entry.place.filter(|_| is_new).map(|place| (player, place)));
            }
        }
        let table = (self.score.as_ref()).and_then(|score| door.table(score.mode.as_deref()));
        if let Some(table) = table.filter(|_| places.len() > 1) {
            ratings::add(db, &table.name, &places)?;
        }
        Ok(is_stored)
    }

    fn store_for(
        &self,
        player: PlayerId,
        db: &Connection,
        door: &Arc<DoorInfo>,
        is_late: bool,
    ) -> SqlResult<()> {
        let values = Values {
            player,
            door: self.door.clone(),
        };
        for (key, value) in &self.values {
            match is_late {
                true => values.set_late(db, key, value.as_deref(), self.made)?,
                false => values.set(db, key, value.as_deref())?,
            }
        }
        let mut score = self.score.clone();
        if let Some(best) = &self.best {
            let stored = best
                .keys
                .iter()
                .filter_map(|key| values.get(db, key).transpose());
            let value;
            (value, score) = best.settle(&stored.collect::<SqlResult<Vec<_>>>()?, score);
            for key in &best.keys {
                values.set(db, key, Some(&value))?;
            }
        }
        if let Some(score) = &score {
            let add = || scores::add(db, door, player, score, self.token);
            happenings::around(db, door, player, score, add)?;
            if let Some((table, replay)) =
                door.table(score.mode.as_deref()).zip(self.replay.as_ref())
            {
                replays::add(db, table, self.token, Week::at(score.began), replay)?;
            }
        }
        Ok(())
    }

    /// [`Entry::store`] for one that has waited. One that can never be stored must not hold up the rest.
    pub fn store_late(&self, db: &Connection, door: &Arc<DoorInfo>) -> SqlResult<bool> {
        match self.store(db, door, true) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                Ok(false)
            }
            outcome => outcome,
        }
    }

    /// While the entry waited, the sysop may have merged or renamed its player, or restored a
    /// backup and so let a newcomer have the player's id.
    fn player_now(&self, db: &Connection) -> SqlResult<Option<PlayerId>> {
        let Player { id, name, origin } = &self.player;
        if let Some(player) = players::by_id(db, *id)?
            && player.origin == *origin
            && (player.name == *name || players::existed_at(db, *id, self.made)?)
        {
            return Ok(Some(player.id));
        }
        Ok(players::login(db, origin, name)?.map(|(player, _)| player.id))
    }

    /// The last resort, from which a sysop can at least tell what happened.
    pub fn log_as_lost(&self) {
        let (door, Player { name, origin, .. }) = (&self.door, &self.player);
        match &self.score {
            Some(score) => {
                tracing::error!("a {door} score was never saved: {name} ({origin}), {score:?}")
            }
            None => tracing::error!("a {door} game was never saved: {name} ({origin})"),
        }
        self.rivals.iter().for_each(Self::log_as_lost);
    }
}
