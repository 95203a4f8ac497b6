//! One change that must reach the database, however late.

use std::sync::Arc;

use kit::{Best, Change, DoorInfo, Score, Week};
use rusqlite::{Connection, ErrorCode};
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::ids::{Player, PlayerId};
use crate::store::values::Values;
use crate::store::{SqlResult, happenings, players, replays, scores};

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
        Ok(true)
    }

    /// The same for one that has waited. One that can never be stored must not hold up the rest.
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
    }
}
