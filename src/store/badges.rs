//! The badges that players have earned.

use rusqlite::{Connection, params};

use super::{SqlResult, rows, run};
use crate::clock;
use crate::ids::PlayerId;

#[derive(Clone, Debug)]
pub struct Earned {
    pub badge: String,
    /// Whether the player has been told of it.
    pub told: bool,
}

/// The earliest first.
pub fn of(db: &Connection, player: PlayerId) -> SqlResult<Vec<Earned>> {
    let sql = "SELECT badge, told FROM badges WHERE player = ? ORDER BY earned";
    rows(db, sql, [player], |row| {
        let (badge, told) = row.try_into()?;
        Ok(Earned { badge, told })
    })
}

/// Says whether the player did not have it yet.
pub fn add(db: &Connection, player: PlayerId, badge: &str) -> SqlResult<bool> {
    let sql = "INSERT OR IGNORE INTO badges (player, badge, earned, told) VALUES (?, ?, ?, 0)";
    run(db, sql, params![player, badge, clock::now().timestamp()])
}

pub fn mark_told(db: &Connection, player: PlayerId, badge: &str) -> SqlResult<()> {
    let sql = "UPDATE badges SET told = 1 WHERE player = ? AND badge = ?";
    run(db, sql, params![player, badge]).map(drop)
}
