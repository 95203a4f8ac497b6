//! The maintenance that external doors are owed, and how far their schedules have been followed.

use rusqlite::{Connection, params};

use super::{SqlResult, rows, run, value};

/// How far a schedule has been followed, in Unix seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// No time up to this one is still to be owed.
    pub counted: i64,
    /// When the clock was found to be far behind `counted`.
    pub restarted: Option<i64>,
}

/// `None` if the door's schedule is new.
pub fn progress(db: &Connection, door: &str, schedule: &str) -> SqlResult<Option<Progress>> {
    let sql = "SELECT counted, restarted FROM maintenance_times WHERE door = ? AND schedule = ?";
    let found = rows(db, sql, [door, schedule], |row| {
        Ok(Progress {
            counted: row.get(0)?,
            restarted: row.get(1)?,
        })
    });
    Ok(found?.pop())
}

pub fn set_progress(db: &Connection, door: &str, schedule: &str, to: Progress) -> SqlResult<()> {
    let sql = "INSERT OR REPLACE INTO maintenance_times (door, schedule, counted, restarted)
               VALUES (?, ?, ?, ?)";
    run(db, sql, params![door, schedule, to.counted, to.restarted]).map(drop)
}

pub fn forget_schedules(db: &Connection, door: &str) -> SqlResult<()> {
    run(db, "DELETE FROM maintenance_times WHERE door = ?", [door]).map(drop)
}

/// Notes that a door's maintenance has to run. However often it is owed, it runs once.
pub fn owe(db: &Connection, door: &str) -> SqlResult<()> {
    let sql = "INSERT OR IGNORE INTO owed_maintenance (door) VALUES (?)";
    run(db, sql, [door]).map(drop)
}

pub fn owed(db: &Connection) -> SqlResult<Vec<String>> {
    rows(db, "SELECT door FROM owed_maintenance", [], |row| {
        row.get(0)
    })
}

pub fn is_owed(db: &Connection, door: &str) -> SqlResult<bool> {
    Ok(value::<i64>(db, "SELECT 1 FROM owed_maintenance WHERE door = ?", [door])?.is_some())
}

pub fn settle(db: &Connection, door: &str) -> SqlResult<()> {
    run(db, "DELETE FROM owed_maintenance WHERE door = ?", [door]).map(drop)
}
