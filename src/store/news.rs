//! Which news each player has seen.

use rusqlite::{Connection, params};

use super::{SqlResult, rows, run};
use crate::ids::PlayerId;

pub fn seen(db: &Connection, player: PlayerId) -> SqlResult<Vec<i64>> {
    let sql = "SELECT item FROM news_seen WHERE player = ?";
    rows(db, sql, [player], |row| row.get(0))
}

pub fn mark_seen(db: &Connection, player: PlayerId, item: i64) -> SqlResult<()> {
    let sql = "INSERT OR IGNORE INTO news_seen (player, item) VALUES (?, ?)";
    run(db, sql, params![player, item]).map(drop)
}
