//! The log of calls, and the time that each player has used today.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use rusqlite::{Connection, params};

use super::{SqlResult, rows, run, value};
use crate::ids::{Player, PlayerId};

/// How many calls the log keeps.
const KEPT: i64 = 10_000;

/// A call that has ended.
#[derive(Clone, Debug)]
pub struct CallRecord {
    /// `None` for a guest.
    pub player: Option<Player>,
    pub node: u16,
    pub via: String,
    pub address: Option<String>,
    pub began: i64,
    pub seconds: i64,
    pub ending: String,
}

pub fn add(db: &Connection, call: &CallRecord) -> SqlResult<()> {
    let player = call.player.as_ref().map(|player| player.id);
    run(
        db,
        "INSERT INTO calls (player, node, via, address, began, seconds, ending) VALUES (?, ?, ?, ?, ?, ?, ?)",
        params![
            player,
            call.node,
            call.via,
            call.address,
            call.began,
            call.seconds,
            call.ending
        ],
    )?;
    run(
        db,
        "DELETE FROM calls WHERE id <= ?",
        [db.last_insert_rowid() - KEPT],
    )
    .map(drop)
}

/// Newest first.
pub fn latest(db: &Connection, most: u32) -> SqlResult<Vec<CallRecord>> {
    let sql = "SELECT player, name, origin, node, via, address, began, seconds, ending
               FROM calls LEFT JOIN players ON players.id = player ORDER BY calls.id DESC LIMIT ?";
    rows(db, sql, [most], |row| {
        Ok(CallRecord {
            player: row
                .get::<_, Option<i64>>(0)?
                .map(|_| Player::from_row(row))
                .transpose()?,
            node: row.get(3)?,
            via: row.get(4)?,
            address: row.get(5)?,
            began: row.get(6)?,
            seconds: row.get(7)?,
            ending: row.get(8)?,
        })
    })
}

/// The players who called last, each once and the latest first, with the time of that call. One
/// that was refused, as a banned player's is, does not count.
pub fn last_callers(db: &Connection, most: u32) -> SqlResult<Vec<(PlayerId, i64)>> {
    let sql = "SELECT player, max(began) FROM (SELECT * FROM calls WHERE player IS NOT NULL ORDER BY id DESC LIMIT 1000)
               WHERE ending NOT LIKE 'refused:%'
               GROUP BY player ORDER BY max(began) DESC, max(id) DESC LIMIT ?";
    rows(db, sql, [most], |row| {
        Ok((PlayerId(row.get(0)?), row.get(1)?))
    })
}

/// Below zero if the player has won more than was used.
pub fn seconds_used(db: &Connection, player: PlayerId, day: NaiveDate) -> SqlResult<i64> {
    let sql = "SELECT seconds FROM time_used WHERE player = ? AND day = ?";
    Ok(value(db, sql, params![player, day])?.unwrap_or(0))
}

/// Adds to the seconds that each player has used on a day. Time won is a negative charge. A player
/// who has been removed is passed over.
pub fn charge(db: &Connection, charges: &[(PlayerId, NaiveDate, i64)]) -> SqlResult<()> {
    // A whole crowd is charged at once, so each day has one statement.
    let mut days = BTreeMap::<_, serde_json::Map<_, _>>::new();
    for &(player, day, seconds) in charges {
        days.entry(day)
            .or_default()
            .insert(player.0.to_string(), seconds.into());
    }
    let sql = "INSERT INTO time_used (player, day, seconds)
               SELECT players.id, ?, value FROM json_each(?) CROSS JOIN players
               WHERE players.id = CAST(key AS INTEGER)
               ON CONFLICT DO UPDATE SET
                   seconds = excluded.seconds + iif(day = excluded.day, seconds, 0), day = excluded.day";
    days.into_iter().try_for_each(|(day, seconds)| {
        let seconds = serde_json::Value::Object(seconds).to_string();
        run(db, sql, params![day, seconds]).map(drop)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tests::{caller, database};

    #[test]
    fn charges_add_up_within_a_day_and_pass_over_a_player_who_has_gone() {
        let db = database();
        let [owl, fox] = ["Owl", "Fox"].map(|name| caller(&db, name).id);
        let [monday, tuesday] = [4, 5].map(|day| NaiveDate::from_ymd_opt(2027, 1, day).unwrap());
        charge(
            &db,
            &[
                (owl, monday, 30),
                (PlayerId(99), monday, 30),
                (fox, monday, 20),
            ],
        )
        .unwrap();
        charge(&db, &[(owl, monday, -90), (fox, tuesday, 7)]).unwrap();
        let used = [(owl, monday), (fox, monday), (fox, tuesday)];
        let used = used.map(|(player, day)| seconds_used(&db, player, day).unwrap());
        assert_eq!(used, [-60, 0, 7]);
    }
}
