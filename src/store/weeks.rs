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

/// The weeks after the present one. Either they were opened by a clock that was ahead, or it is
/// behind now.
const LATER: &str = "week > ?1 AND NOT doubted";
/// The present week, if it was such a one and by the clock its opening has yet to happen.
const OPENED_AHEAD: &str = "week = ?1 AND doubted AND opened > ?2 + 300";

/// Whether the clock has gone back in a way that [`follow_clock`] has yet to deal with.
pub fn is_ahead_of_clock(db: &Connection, week: Week) -> SqlResult<bool> {
    let sql = format!("SELECT 1 FROM weeks WHERE {LATER} OR {OPENED_AHEAD}");
    let now = params![week.monday(), clock::now().timestamp()];
    Ok(value::<i64>(db, &sql, now)?.is_some())
}

/// Doubts the later weeks, and forgets an opening that came too early, so that the week's real
/// Monday has its event.
pub fn follow_clock(db: &Connection, week: Week) -> SqlResult<()> {
    let now = params![week.monday(), clock::now().timestamp()];
    run(db, &format!("DELETE FROM weeks WHERE {OPENED_AHEAD}"), now)?;
    let doubt = format!("UPDATE weeks SET doubted = 1 WHERE {LATER}");
    run(db, &doubt, [week.monday()]).map(drop)
}
