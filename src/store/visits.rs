//! Visits to doors: how much each is played, and what each player played last.

use std::collections::HashMap;

use chrono::NaiveDate;
use rusqlite::{Connection, params};

use super::{SqlResult, calls, rows, run, value};
use crate::ids::PlayerId;

#[derive(Clone, Debug)]
pub struct Visit {
    pub door: String,
    /// `None` for a guest.
    pub player: Option<PlayerId>,
    /// The day on which it began.
    pub day: NaiveDate,
}

/// How much a door has been played. Guests count in all but the players.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    pub plays: i64,
    pub players: i64,
    pub seconds: i64,
}

impl Visit {
    /// Counts it as it begins, so that it is counted even if the process dies.
    pub fn begin(&self, db: &Connection) -> SqlResult<()> {
        let sql = "INSERT INTO door_days (day, door, plays, seconds) VALUES (?, ?, 1, 0)
                   ON CONFLICT DO UPDATE SET plays = plays + 1";
        run(db, sql, params![self.day, self.door])?;
        let sql = "INSERT INTO door_players (player, door, visit, day, seconds)
                   SELECT id, ?2, 1 + (SELECT coalesce(max(visit), 0) FROM door_players WHERE player = ?1), ?3, 0
                   FROM players WHERE id = ?1
                   ON CONFLICT DO UPDATE
                   SET visit = excluded.visit, day = ?3, seconds = iif(day = ?3, seconds, 0)";
        run(db, sql, params![self.player, self.door, self.day]).map(drop)
    }

    pub fn end(&self, db: &Connection, seconds: i64) -> SqlResult<()> {
        let sql = "INSERT INTO door_days (day, door, plays, seconds) VALUES (?, ?, 0, ?)
                   ON CONFLICT DO UPDATE SET seconds = seconds + excluded.seconds";
        run(db, sql, params![self.day, self.door, seconds])?;
        let sql = "UPDATE door_players SET seconds = seconds + ? WHERE player = ? AND door = ? AND day = ?";
        run(db, sql, params![seconds, self.player, self.door, self.day]).map(drop)
    }

    /// How long the player's earlier visits to the door lasted on that day.
    pub fn seconds_used(&self, db: &Connection) -> SqlResult<u32> {
        let sql = "SELECT seconds FROM door_players WHERE player = ? AND door = ? AND day = ?";
        Ok(value(db, sql, params![self.player, self.door, self.day])?.unwrap_or(0))
    }
}

/// Those of the last callers who have been in a door, with the time of their last call.
pub fn last_callers(db: &Connection, door: &str, most: usize) -> SqlResult<Vec<(PlayerId, i64)>> {
    let mut found = Vec::new();
    for (player, time) in calls::last_callers(db, u32::MAX)? {
        if found.len() < most && last_day(db, player, door)?.is_some() {
            found.push((player, time));
        }
    }
    Ok(found)
}

/// The day of a player's latest visit to a door.
pub fn last_day(db: &Connection, player: PlayerId, door: &str) -> SqlResult<Option<NaiveDate>> {
    value(
        db,
        "SELECT day FROM door_players WHERE player = ? AND door = ?",
        params![player, door],
    )
}

/// The doors that a player has visited, the latest first.
pub fn recent(db: &Connection, player: PlayerId) -> SqlResult<Vec<String>> {
    let sql = "SELECT door FROM door_players WHERE player = ? ORDER BY visit DESC";
    rows(db, sql, [player], |row| row.get(0))
}

/// The doors that have been visited since a day, the most visited first.
pub fn popular(db: &Connection, since: NaiveDate) -> SqlResult<Vec<String>> {
    let sql = "SELECT door FROM door_days WHERE day >= ?
               GROUP BY door ORDER BY sum(plays) DESC, sum(seconds) DESC, door";
    rows(db, sql, [since], |row| row.get(0))
}

/// By door, for all time.
pub fn figures(db: &Connection) -> SqlResult<HashMap<String, Figures>> {
    let sql = "SELECT door, plays, coalesce(players, 0), seconds
               FROM (SELECT door, sum(plays) AS plays, sum(seconds) AS seconds FROM door_days GROUP BY door)
               LEFT JOIN (SELECT door, count(*) AS players FROM door_players GROUP BY door) USING (door)";
    let found = rows(db, sql, [], |row| {
        let (door, plays, players, seconds) = row.try_into()?;
        Ok((
            door,
            Figures {
                plays,
                players,
                seconds,
            },
        ))
    });
    Ok(found?.into_iter().collect())
}
