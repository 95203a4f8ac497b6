//! The lines that players have written on the wall.

use rusqlite::{Connection, params};

use super::{SqlResult, players, rows, run, value};
use crate::clock;
use crate::ids::{Person, PlayerId};

/// How many lines are kept, besides any of the last day.
pub const KEPT: u32 = 200;
const DAY: i64 = 24 * 60 * 60;

#[derive(Clone, Debug)]
pub struct WallLine {
    pub id: i64,
    pub by: Person,
    /// Unix seconds.
    pub at: i64,
    pub text: String,
}

/// The newest first.
pub fn latest(db: &Connection, most: u32) -> SqlResult<Vec<WallLine>> {
    let sql =
        "SELECT id, player, at, text FROM wall WHERE text IS NOT NULL ORDER BY id DESC LIMIT ?";
    let mut lines = Vec::new();
    for (id, player, at, text) in rows(db, sql, [most], |row| row.try_into())? {
        let by = players::person(db, PlayerId(player))?;
        lines.extend(by.map(|by| WallLine { id, by, at, text }));
    }
    Ok(lines)
}

/// Whether the player has written fewer than `limit` lines in the last 24 hours.
pub fn may_write(db: &Connection, player: PlayerId, limit: u32) -> SqlResult<bool> {
    let sql = "SELECT count(*) FROM wall WHERE player = ? AND at > ?";
    let written: Option<u32> = value(db, sql, params![player, clock::now().timestamp() - DAY])?;
    Ok(written.unwrap_or(0) < limit)
}

/// Says whether the limit allowed it.
pub fn write(db: &Connection, player: PlayerId, text: &str, limit: u32) -> SqlResult<bool> {
    if !may_write(db, player, limit)? {
        return Ok(false);
    }
    let now = clock::now().timestamp();
    run(
        db,
        "INSERT INTO wall (player, at, text) VALUES (?, ?, ?)",
        params![player, now, text],
    )?;
    let old = params![db.last_insert_rowid() - i64::from(KEPT), now - DAY];
    run(db, "DELETE FROM wall WHERE id <= ? AND at <= ?", old).map(|_| true)
}

/// Removes the line with this id, those of this player, or with neither all. Returns how many.
pub fn remove(db: &Connection, id: Option<i64>, player: Option<PlayerId>) -> SqlResult<usize> {
    let sql = "UPDATE wall SET text = NULL
               WHERE text IS NOT NULL AND coalesce(id = ?, 1) AND coalesce(player = ?, 1)";
    db.execute(sql, params![id, player])
}
