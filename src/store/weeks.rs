//! The weeks for which the event has run.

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
