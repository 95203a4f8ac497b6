//! The weeks for which the event has run, and what it has left to do.

use kit::Week;
use rusqlite::{Connection, params};

use super::{SqlResult, run, value};
use crate::clock;

/// The latest opened week that is not after `week`.
pub fn latest_up_to(db: &Connection, week: Week) -> SqlResult<Option<Week>> {
    let sql = "SELECT week FROM weeks WHERE week <= ? ORDER BY week DESC LIMIT 1";
    Ok(value(db, sql, [week.monday()])?.map(Week::of))
}

pub fn open(db: &Connection, week: Week) -> SqlResult<()> {
    let sql = "INSERT OR IGNORE INTO weeks (week, opened) VALUES (?, ?)";
    run(db, sql, params![week.monday(), clock::now().timestamp()]).map(drop)
}

/// The week, if by the clock its opening has yet to happen.
const AHEAD: &str = "FROM weeks WHERE week = ? AND opened > ? + 300";

/// Whether the present week was opened while the clock was wrongly ahead. Of later weeks nothing
/// can be said, since the clock may be wrongly behind now.
pub fn was_opened_ahead(db: &Connection, week: Week) -> SqlResult<bool> {
    let now = params![week.monday(), clock::now().timestamp()];
    Ok(value::<i64>(db, &format!("SELECT 1 {AHEAD}"), now)?.is_some())
}

/// Forgets such an opening, so that the week's real Monday has its event.
pub fn forget_opened_ahead(db: &Connection, week: Week) -> SqlResult<()> {
    let now = params![week.monday(), clock::now().timestamp()];
    run(db, &format!("DELETE {AHEAD}"), now).map(drop)
}

/// Notes that an external door's maintenance has to run.
pub fn owe_maintenance(db: &Connection, door: &str) -> SqlResult<()> {
    run(
        db,
        "INSERT OR IGNORE INTO owed_maintenance (door) VALUES (?)",
        [door],
    )
    .map(drop)
}

pub fn owes_maintenance(db: &Connection, door: &str) -> SqlResult<bool> {
    Ok(value::<i64>(db, "SELECT 1 FROM owed_maintenance WHERE door = ?", [door])?.is_some())
}

pub fn maintained(db: &Connection, door: &str) -> SqlResult<()> {
    run(db, "DELETE FROM owed_maintenance WHERE door = ?", [door]).map(drop)
}
