//! One change that must reach the database, however late.

use std::sync::Arc;

use kit::{Change, DoorInfo, Score};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::ids::{Player, PlayerId};
use crate::store::values::Values;
use crate::store::{SqlResult, players, scores};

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
        }
    }

    pub fn is_of(&self, player: PlayerId, door: &str) -> bool {
        self.player.id == player && self.door == door
    }

    /// Stores it, unless that has been done. Says whether its player is still there.
    pub fn store(&self, db: &Connection, door: &Arc<DoorInfo>, is_late: bool) -> SqlResult<bool> {
        if self.score.is_some() && scores::has(db, self.token)? {
            return Ok(true);
        }
        let Some(player) = self.player_now(db)? else {
            return Ok(false);
        };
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
        if let Some(score) = &self.score {
            scores::add(db, door, player, score, self.token)?;
        }
        Ok(true)
    }

    /// While the entry waited, the sysop may have merged or renamed its player.
    fn player_now(&self, db: &Connection) -> SqlResult<Option<PlayerId>> {
        let Player { id, name, origin } = &self.player;
        let same = players::by_id(db, *id)?.filter(|player| player.origin == *origin);
        Ok(match same {
            Some(player) => Some(player.id),
            None => players::login(db, origin, name)?.map(|(player, _)| player.id),
        })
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
    }
}
