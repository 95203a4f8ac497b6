//! What a door keeps for a player.

use rusqlite::{Connection, params};

use super::players::PlayerId;
use super::{SqlResult, rows, run, value};
use crate::clock;

/// One player's values for one door.
#[derive(Clone, Copy, Debug)]
pub struct Shelf {
    pub player: PlayerId,
    pub door: &'static str,
}

impl Shelf {
    pub fn get(self, db: &Connection, key: &str) -> SqlResult<Option<Vec<u8>>> {
        let sql = "SELECT value FROM shelves WHERE player = ? AND door = ? AND key = ?";
        value(db, sql, params![self.player, self.door, key])
    }

    /// `None` deletes.
    pub fn set(self, db: &Connection, key: &str, value: Option<&[u8]>) -> SqlResult<()> {
        match value {
            Some(value) => run(
                db,
                "INSERT INTO shelves (player, door, key, value, saved) VALUES (?, ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET value = excluded.value, saved = excluded.saved",
                params![self.player, self.door, key, value, clock::now().timestamp()],
            ),
            None => run(
                db,
                "DELETE FROM shelves WHERE player = ? AND door = ? AND key = ?",
                params![self.player, self.door, key],
            ),
        }
        .map(drop)
    }

    /// The key, length and time of saving of each value whose key begins with `prefix`.
    pub fn list(self, db: &Connection, prefix: &str) -> SqlResult<Vec<(String, u32, i64)>> {
        let sql = "SELECT key, length(value), saved FROM shelves
                   WHERE player = ?1 AND door = ?2 AND substr(key, 1, length(?3)) = ?3 ORDER BY key";
        rows(db, sql, params![self.player, self.door, prefix], |row| {
            row.try_into()
        })
    }
}
