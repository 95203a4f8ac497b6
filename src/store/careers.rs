//! All that one player has done, for their page and their badges.

use std::collections::BTreeMap;

use kit::badge::Game;
use kit::{Crown, DoorInfo, Period, Query, Standing, Week, split_table_name};
use rusqlite::{Connection, params};

use super::{SqlResult, rows, standings, value};
use crate::ids::PlayerId;

/// Badges are worked out from so many of a player's latest games on each table.
const MOST_GAMES: u32 = 10_000;

/// Unix seconds.
pub fn joined(db: &Connection, player: PlayerId) -> SqlResult<i64> {
    Ok(value(db, "SELECT created FROM players WHERE id = ?", [player])?.unwrap_or(0))
}

/// The games that count for a door's badges: its own, and those of each mode whose points and
/// details mean the same. A daily challenge is such a mode. A race for points that the door itself
/// pays only once is not.
pub fn games(db: &Connection, player: PlayerId, door: &DoorInfo) -> SqlResult<Vec<Game>> {
    let sql = "SELECT board, points, details FROM scores WHERE player = ? AND door = ? ORDER BY id DESC LIMIT ?";
    let meaning = |table: &DoorInfo| (table.scoring.tally, table.scoring.details);
    let mut games = Vec::new();
    for table in door
        .tables()
        .filter(|table| meaning(table) == meaning(door))
    {
        games.extend(rows(
            db,
            sql,
            params![player, table.name, MOST_GAMES],
            |row| {
                let (leaderboard, points, details): (_, _, String) = row.try_into()?;
                let details = serde_json::from_str(&details).unwrap_or_default();
                Ok(Game {
                    leaderboard,
                    points,
                    details,
                })
            },
        )?);
    }
    Ok(games)
}

/// The doors in which, or in a mode of which, the player has ever scored. One may be repeated.
pub fn doors(db: &Connection, player: PlayerId) -> SqlResult<Vec<String>> {
    let sql = "SELECT DISTINCT door FROM standings WHERE player = ?";
    rows(db, sql, [player], |row| {
        Ok(split_table_name(&row.get::<_, String>(0)?).0.to_owned())
    })
}

/// How many ranked games the player had in each week.
pub fn games_by_week(db: &Connection, player: PlayerId) -> SqlResult<BTreeMap<Week, u32>> {
    let sql = "SELECT week, count(*) FROM scores WHERE player = ? GROUP BY week";
    let weeks = rows(db, sql, [player], |row| {
        Ok((Week::of(row.get(0)?), row.get(1)?))
    });
    Ok(weeks?.into_iter().collect())
}

/// The best that the player has had on a table in any week.
pub fn best(db: &Connection, player: PlayerId, door: &DoorInfo) -> SqlResult<Option<i64>> {
    let sql = "SELECT max(points) FROM standings WHERE player = ? AND door = ? AND period != 'all'";
    let merit = value(db, sql, params![player, door.name])?.flatten();
    Ok(merit.map(|merit| door.scoring.merit(merit)))
}

/// The lines with which the player won a door in the weeks from `first` until before `end`.
pub fn crowns(
    db: &Connection,
    player: PlayerId,
    door: &DoorInfo,
    first: Option<Week>,
    end: Week,
) -> SqlResult<Vec<(Week, Standing)>> {
    let sql = "SELECT DISTINCT period, iif(?5, board, NULL) FROM standings
               WHERE player = ?1 AND door = ?2 AND period >= coalesce(?3, '') AND period < ?4";
    let each = door.scoring.crown == Crown::EachLeaderboard;
    let parameters = params![
        player,
        door.name,
        first.map(Week::monday),
        end.monday(),
        each
    ];
    let mut crowns = Vec::new();
    for (monday, leaderboard) in rows(db, sql, parameters, |row| row.try_into())? {
        let week = Week::of(monday);
        let winners = match leaderboard {
            None => standings::crowned(db, door, week)?,
            // The other leaderboards, of which there may be hundreds, need not be read.
            Some(_) => standings::top(
                db,
                door,
                &Query {
                    leaderboard,
                    ..Query::of(door, Period::Week(week), 1)
                },
            )?,
        };
        let won = winners.into_iter().filter(|line| line.player.id == player);
        crowns.extend(won.map(|line| (week, line.standing)));
    }
    Ok(crowns)
}
