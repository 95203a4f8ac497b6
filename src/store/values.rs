//! The values that a door stores for a player, such as options and saved games.

use std::sync::Arc;

use kit::{DoorInfo, Keep};
use rusqlite::{Connection, params};

use super::{SqlResult, rows, run, value};
use crate::clock;
use crate::ids::PlayerId;

/// One player's values for one door.
#[derive(Clone, Debug)]
pub struct Values {
    pub player: PlayerId,
    pub door: String,
}

impl Values {
    pub fn get(&self, db: &Connection, key: &str) -> SqlResult<Option<Vec<u8>>> {
        let sql = "SELECT value FROM shelves WHERE player = ? AND door = ? AND key = ?";
        value(db, sql, params![self.player, self.door, key])
    }

    /// `None` deletes.
    pub fn set(&self, db: &Connection, key: &str, value: Option<&[u8]>) -> SqlResult<()> {
        self.set_at(db, key, value, clock::now().timestamp())
    }

    /// Sets a value that has waited since `saved`, unless a newer one has been stored meanwhile.
    pub fn set_late(
        &self,
        db: &Connection,
        key: &str,
        value: Option<&[u8]>,
        saved: i64,
    ) -> SqlResult<()> {
        // A time that has yet to come is from a wrong clock, and proves nothing.
        let sql = "SELECT 1 FROM shelves WHERE player = ? AND door = ? AND key = ? AND saved BETWEEN ? AND ?";
        let since = params![
            self.player,
            self.door,
            key,
            saved + 1,
            clock::now().timestamp()
        ];
        match super::value::<i64>(db, sql, since)? {
            Some(_) => Ok(()),
            None => self.set_at(db, key, value, saved),
        }
    }

    fn set_at(
        &self,
        db: &Connection,
        key: &str,
        value: Option<&[u8]>,
        saved: i64,
    ) -> SqlResult<()> {
        match value {
            Some(value) => run(
                db,
                "INSERT INTO shelves (player, door, key, value, saved) VALUES (?, ?, ?, ?, ?)
                 ON CONFLICT DO UPDATE SET value = excluded.value, saved = excluded.saved",
                params![self.player, self.door, key, value, saved],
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
    pub fn list(&self, db: &Connection, prefix: &str) -> SqlResult<Vec<(String, u32, i64)>> {
        let sql = "SELECT key, length(value), saved FROM shelves
                   WHERE player = ?1 AND door = ?2 AND substr(key, 1, length(?3)) = ?3 ORDER BY key";
        rows(db, sql, params![self.player, self.door, prefix], |row| {
            row.try_into()
        })
    }
}

/// Before a merge, deletes each value of `into` that loses to the value of `from` with the same
/// key. The door chooses; if it is not among `doors`, the newer value wins.
pub(super) fn drop_rivals(
    db: &Connection,
    doors: &[Arc<DoorInfo>],
    from: PlayerId,
    into: PlayerId,
) -> SqlResult<()> {
    let sql = "SELECT door, key, a.value, b.value, a.saved > b.saved
               FROM shelves a JOIN shelves b USING (door, key) WHERE a.player = ? AND b.player = ?";
    let rivals: Vec<(String, String, Vec<u8>, _, bool)> =
        rows(db, sql, [from, into], |row| row.try_into())?;
    for (door, key, theirs, own, own_is_older) in rivals {
        let (older, newer) = if own_is_older {
            (own, theirs)
        } else {
            (theirs, own)
        };
        let info = doors.iter().find(|info| info.name == door);
        let keep = info.map_or(Keep::Newer, |info| (info.merge)(&key, &older, &newer));
        if own_is_older == (keep == Keep::Newer) {
            Values { player: into, door }.set(db, &key, None)?;
        }
    }
    Ok(())
}
